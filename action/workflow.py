"""Talks to the runner: its variables, its event, its outputs and its log."""

from __future__ import annotations

import json
import os
import secrets
from contextlib import contextmanager
from pathlib import Path
from typing import Any, Iterator


class ActionError(Exception):
    """Ends the step. The message names the cause and the next step."""


def setting(name: str) -> str:
    return os.environ.get(name, "").strip()


def event() -> Any:
    path = setting("GITHUB_EVENT_PATH")
    return json.loads(Path(path).read_text(encoding="utf-8")) if path else {}


def temporary(name: str) -> Path:
    """Return a path that lasts as long as the job."""
    return Path(os.environ["RUNNER_TEMP"], name)


def append(variable: str, text: str) -> None:
    """Add to one of the runner's files, such as `GITHUB_OUTPUT`."""
    with open(os.environ[variable], "a", encoding="utf-8") as file:
        file.write(text + "\n")


def annotate(level: str, message: str) -> None:
    escaped = message.replace("%", "%25").replace("\r", "%0D").replace("\n", "%0A")
    print(f"::{level} title=witness::{escaped}", flush=True)


@contextmanager
def commands_stopped() -> Iterator[None]:
    """Keep the runner from obeying what is printed meanwhile, which may quote the pull request."""
    token = secrets.token_hex(16)
    print(f"::stop-commands::{token}", flush=True)
    try:
        yield
    finally:
        print(f"::{token}::", flush=True)
