"""Forks for each job, from a process that has loaded all it can short of the project."""

from __future__ import annotations

import gc
import importlib
import os
import sys
from contextlib import suppress

from .origins import origin_of


def serve(token: str, libraries: list[str]) -> None:
    """Fork for each byte of standard input, and return only in the forks.

    The parent says that it is ready, and then how each fork ended, on a line that opens with `token`.
    """
    requests = os.fdopen(os.dup(0), "rb", buffering=0)
    # A test that reads its standard input must not take a request.
    os.dup2(os.open(os.devnull, os.O_RDONLY), 0)
    _preload(libraries)
    if not _forks_cleanly():
        os._exit(1)
    # Otherwise a child's first collection would touch, and so copy, every page.
    gc.freeze()
    exit_status = 0
    while True:
        sys.stdout.flush()
        os.write(1, f"\n{token} {exit_status}\n".encode())
        if not requests.read(1):
            os._exit(0)
        child = os.fork()
        if child == 0:
            requests.close()
            return
        exit_status = _wait_for(child)


def _preload(libraries: list[str]) -> None:
    for name in libraries:
        # A library that needs the project to be set up first is left for the project to import.
        with suppress(Exception):
            importlib.import_module(name)


def _forks_cleanly() -> bool:
    """Whether a fork would start as a fresh process does: with one thread, and none of the project loaded."""
    checkout = os.environ["WITNESS_CHECKOUT"] + os.sep
    has_project = any(origin_of(module).startswith(checkout) for module in list(sys.modules.values()))
    return len(os.listdir("/proc/self/task")) == 1 and not has_project


def _wait_for(child: int) -> int:
    """Return the child's exit status, as a shell would give it."""
    _, status = os.waitpid(child, 0)
    return os.WEXITSTATUS(status) if os.WIFEXITED(status) else 128 + os.WTERMSIG(status)
