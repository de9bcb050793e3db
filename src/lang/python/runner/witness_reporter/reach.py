"""Notes which tests run the statements of the changed functions. `coverage.rs` says what that is for."""

from __future__ import annotations

import marshal
import os
import posix
from collections import Counter
from contextlib import suppress
from resource import RUSAGE_CHILDREN, getrusage

from . import watcher
from .probes import Probes

# This stands for a test where code ran outside any, as during an import.
NO_TEST = -1


class Reach:
    """A test is known by its place among the job's results."""

    def __init__(self, changes: dict[str, list[tuple[int, int]]], folder: str) -> None:
        """Start to watch. For the full path of each file, `changes` has the first and last line of each change.

        Child processes get their code, and leave their notes, in `folder`.
        """
        self._probes = Probes()
        codes = {}
        for path, lines in changes.items():
            with suppress(OSError, SyntaxError, ValueError):
                codes[path] = self._probes.compile(path, lines)
        self._paths = list(codes)
        self._loaded: set[str] = set()
        self._tests: dict[int, set[int]] = {}
        # These may have run any of the changed code unseen.
        self._unseen: set[int] = set()
        self._ran: set[int] = set()
        self._notes: list[tuple[str, object]] = []
        self._children = _children()

        with open(watcher.code_file(folder), "wb") as file:
            marshal.dump(codes, file)
        self._notes_of_children = os.open(watcher.notes_file(folder), os.O_RDONLY | os.O_CREAT | os.O_TRUNC, 0o600)
        os.environ[watcher.FOLDER_VARIABLE] = folder
        watcher.watch(codes, self._ran.add, lambda word, argument: self._notes.append((word, argument)))

    def credit(self, test: int) -> None:
        """Put down to this test all that has run since the last call."""
        notes = self._take_notes()
        self._loaded.update(self._paths[int(index)] for index in notes.get(watcher.LOADED, ()))
        self._ran.update(map(int, notes.get(watcher.RAN, ())))
        while self._ran:
            self._tests.setdefault(self._ran.pop(), set()).add(test)

        before, self._children = self._children, _children()
        _, has_living_child = self._children
        launchers = notes.get(watcher.LAUNCHED, [])
        has_unwatched_child = (
            Counter(launchers) != Counter(notes.get(watcher.STARTED, []))
            or (self._children != before and not launchers)
            or (has_living_child and test != NO_TEST)
        )
        if has_unwatched_child or watcher.UNSEEN in notes:
            self._unseen.add(test)

    def statements(self) -> list[tuple[str, int, list[int] | None]]:
        """Return the path, the line and the tests of each watched statement. `None` means that any may need it."""
        found = []
        for (path, line), number in self._probes.numbers.items():
            tests = self._tests.get(number, set())
            if path in self._loaded:
                found.append((path, line, None if NO_TEST in tests or NO_TEST in self._unseen else sorted(tests)))
        return found

    def unseen(self) -> list[int]:
        return sorted(self._unseen - {NO_TEST})

    def _take_notes(self) -> dict[str, list[str]]:
        """Return the arguments that each word has had since the last call, here and in child processes."""
        text = b"".join(iter(lambda: posix.read(self._notes_of_children, 1 << 16), b"")).decode()
        notes: dict[str, list[str]] = {}
        for word, argument in [*self._notes, *map(str.split, text.splitlines())]:
            notes.setdefault(str(word), []).append(str(argument))
        self._notes.clear()
        return notes


def _children() -> tuple[int, bool]:
    """Return a number that grows with each child process that has ended, and whether any has not."""
    page_faults = getrusage(RUSAGE_CHILDREN).ru_minflt
    try:
        # A test may have replaced the function of `os`.
        posix.waitid(posix.P_ALL, 0, posix.WEXITED | posix.WNOHANG | posix.WNOWAIT)
    except ChildProcessError:
        return page_faults, False
    return page_faults, True
