"""What the benchmarks and the soak test share."""

import os
import subprocess
import time
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import NamedTuple

Command = Sequence[str | Path]


class Timed(NamedTuple):
    seconds: float
    # Of the largest single process, and never less than this script held when it started that.
    megabytes: float
    status: int
    output: str


def timed(command: Command, folder: Path, env: Mapping[str, str] | None = None) -> Timed:
    started = time.perf_counter()
    child = subprocess.Popen(
        command, cwd=folder, env={**os.environ, **(env or {})}, stdin=subprocess.DEVNULL, stdout=subprocess.PIPE
    )
    assert child.stdout
    output = child.stdout.read().decode(errors="replace")
    _, status, usage = os.wait4(child.pid, 0)
    child.returncode = os.waitstatus_to_exitcode(status)
    return Timed(time.perf_counter() - started, usage.ru_maxrss / 1024, child.returncode, output)


def git(folder: Path, *arguments: str | Path) -> str:
    identity = ["-c", "user.name=Bench", "-c", "user.email=bench@example.invalid", "-c", "gc.auto=0"]
    return subprocess.check_output(["git", *identity, *arguments], cwd=folder, text=True).strip()


def history(folder: Path, *commits: Mapping[str, str]) -> Path:
    """A new repository with a commit for each set of files."""
    folder.mkdir(parents=True)
    git(folder, "init", "--quiet")
    for files in commits:
        for name, text in files.items():
            (folder / name).parent.mkdir(parents=True, exist_ok=True)
            (folder / name).write_text(text)
        git(folder, "add", "--all")
        git(folder, "commit", "--quiet", "--message", "Change")
    return folder


def print_row(*cells: object) -> None:
    print(
        "| " + " | ".join(f"{cell:.3g}" if isinstance(cell, float) else str(cell) for cell in cells) + " |", flush=True
    )


def print_head(*names: str) -> None:
    print()
    print_row(*names)
    print_row(*("---" for _ in names))
