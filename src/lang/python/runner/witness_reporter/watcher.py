"""Has an interpreter load the changed files with their probes, and notices any other way to get at them.

This also runs in the interpreters that a test starts, so it imports only what those have loaded already.
"""

from __future__ import annotations

import builtins
import marshal
import os
import sys
from importlib.machinery import SourceFileLoader

TYPE_CHECKING = False
if TYPE_CHECKING:
    from types import CodeType
    from typing import Any, Callable

PROBE = "__witness_ran__"
# This names the folder that holds the code with probes, and the notes of child processes.
FOLDER_VARIABLE = "WITNESS_REACH"
# These modules open a source file only to show its lines.
ONLY_SHOWING = ("linecache", "tokenize")
# These start a process that will not say that it has started.
UNANNOUNCED_STARTS = frozenset({"os.exec", "os.fork", "os.forkpty", "os.spawn", "os.system"})

# A note is one of these words and an argument.
LAUNCHED = "launched"
STARTED = "started"
LOADED = "loaded"
RAN = "ran"
UNSEEN = "unseen"


def code_file(folder: str) -> str:
    """Only an interpreter of the same kind can load the code."""
    return os.path.join(folder, f"probed.{sys.implementation.cache_tag}.{sys.flags.optimize}")


def notes_file(folder: str) -> str:
    return os.path.join(folder, "notes")


def watch(codes: dict[str, CodeType], on_probe: Callable[[int], None], note: Callable[[str, object], None]) -> None:
    """For the rest of this process's life, load each file of `codes` as given there."""
    file_names = tuple(os.path.basename(path) for path in codes)
    usual_code: Any = SourceFileLoader.get_code

    def get_code(loader: Any, name: str) -> Any:
        if loader.path in codes and type(loader) is SourceFileLoader:
            note(LOADED, list(codes).index(loader.path))
            return codes[loader.path]
        if loader.path in codes:
            note(UNSEEN, "loader")
        return usual_code(loader, name)

    def on_event(event: str, arguments: tuple[Any, ...]) -> None:
        if event == "subprocess.Popen":
            note(LAUNCHED, os.getpid())
        elif event in UNANNOUNCED_STARTS or (event == "compile" and arguments[1] in codes):
            note(UNSEEN, event)
        elif event == "open" and isinstance(arguments[0], (str, os.PathLike)):
            path = str(arguments[0])
            is_changed_file = path.endswith(file_names) and os.path.abspath(path) in codes
            # The interpreter itself opens a script.
            opener = sys._getframe().f_back if is_changed_file else None
            if is_changed_file and not (opener and opener.f_globals.get("__name__") in ONLY_SHOWING):
                note(UNSEEN, event)

    setattr(builtins, PROBE, on_probe)
    sys.addaudithook(on_event)
    SourceFileLoader.get_code = get_code  # type: ignore[method-assign, assignment]


def watch_child(folder: str) -> None:
    """Watch an interpreter that a test has started. Each note is written at once, as the test may kill it."""
    if not os.path.exists(code_file(folder)):
        return
    with open(code_file(folder), "rb") as file:
        codes = marshal.load(file)
    ran: set[int] = set()

    def note(word: str, argument: object) -> None:
        notes = os.open(notes_file(folder), os.O_WRONLY | os.O_APPEND)
        os.write(notes, f"{word} {argument}\n".encode())
        os.close(notes)

    def on_probe(number: int) -> None:
        if number not in ran:
            ran.add(number)
            note(RAN, number)

    note(STARTED, os.getppid())
    watch(codes, on_probe, note)
