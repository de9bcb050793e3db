"""Does one job and exits, or stays warm and forks for each."""

from __future__ import annotations

import atexit
import gc
import importlib
import os
import sys
import traceback
from typing import NoReturn

from .job import Job

HANDLERS = {"pytest": "with_pytest", "unittest": "with_unittest", "compile": "bytecode"}


def main() -> None:
    mode, job_file, action, token = sys.argv[1:]
    if mode == "once":
        do(job_file)
    requests = os.fdopen(os.dup(0), "rb", buffering=0)
    os.dup2(os.open(os.devnull, os.O_RDONLY), 0)
    if not warm_up(action):
        sys.exit(1)
    os.write(1, f"\n{token} 0\n".encode())
    while requests.read(1):
        child = os.fork()
        if child == 0:
            requests.close()
            do(job_file)
        status = os.waitpid(child, 0)[1]
        code = os.WEXITSTATUS(status) if os.WIFEXITED(status) else 128 + os.WTERMSIG(status)
        os.write(1, f"\n{token} {code}\n".encode())


def warm_up(action: str) -> bool:
    """Load the test runner. False if a fork would not start as a fresh process does."""
    gc.disable()
    importlib.import_module(f"witness_probe.{HANDLERS[action]}")
    if action == "pytest":
        from _pytest.config import default_plugins

        for name in default_plugins:
            importlib.import_module(f"_pytest.{name}")
    gc.freeze()
    gc.enable()
    checkout = os.environ["WITNESS_CHECKOUT"] + os.sep
    origins = (getattr(module, "__file__", None) or "" for module in list(sys.modules.values()))
    return len(os.listdir("/proc/self/task")) == 1 and not any(origin.startswith(checkout) for origin in origins)


def do(job_file: str) -> NoReturn:
    job = Job(job_file)
    os.environ["PWD"] = job.folder
    os.chdir(job.folder)
    sys.path.insert(0, job.folder)
    # The checkout's files have changed since a warm parent listed them.
    importlib.invalidate_caches()
    sys.argv = [job.action]
    try:
        status = importlib.import_module(f"witness_probe.{HANDLERS[job.action]}").run(job)
        job.check_copies()
        job.emit("end")
    except BaseException:
        traceback.print_exc()
        status = 1
    try:
        # Tests clean up at exit, but tearing the interpreter down is only slow.
        atexit._run_exitfuncs()
        for stream in filter(None, (sys.stdout, sys.stderr, sys.__stdout__, sys.__stderr__)):
            stream.flush()
    finally:
        os._exit(status)
