"""What witness asks for, and the file of events that answers it."""

from __future__ import annotations

import gc
import os
import re
import sys
from collections.abc import Iterator
from contextlib import contextmanager
from importlib import invalidate_caches
from json import dumps, load
from os import getpid, times, write  # These are bound now, as a test may replace them.
from typing import Any

from .code_cache import use_code_cache
from .origins import is_installed, origin_of, path_below, wrong_copies
from .outcome import FAILED_STATUSES, Outcome
from .reach import NO_TEST, Reach

LONE_SURROGATE = re.compile(r"[\ud800-\udfff]")


class Job:
    """One request from witness. `job.rs` says what each field means."""

    def __init__(self, path: str, *, is_template: bool) -> None:
        """Read the job from its file, and move to its folder. A template only shows a warm parent what to load."""
        self.is_template = is_template
        with open(path, encoding="utf-8") as file:
            fields = load(file)
        self.action: str = fields["action"]
        self.root: str = fields["root"]
        self.folder: str = fields["folder"]
        self.files: list[str] = fields["files"]
        self.only: set[tuple[str, str]] | None = None if fields["only"] is None else set(map(tuple, fields["only"]))
        self.may_stop: bool = fields["may_stop"]
        self.watch_checks: bool = fields["watch_checks"]
        self.test_code: frozenset[str] = frozenset(fields["test_code"])
        self.changed: dict[str, str] = fields["changed"]
        self.known_cases: dict[str, list[str]] = fields["known_cases"]
        self.libraries: list[str] = _standard_modules(fields["imported"]) + fields["libraries"]
        self.has_failed = False
        self._events_file: str = fields["events"]
        self._watched_lines: dict[str, list[tuple[int, int]]] = fields["watched_lines"]
        self._code_cache: str | None = fields["code_cache"]
        self._user_tree = os.environ.get("WITNESS_USER_TREE")
        self._pid = 0
        self._test_started = 0.0
        self._results = 0
        self._reach: Reach | None = None
        os.environ["PWD"] = self.folder
        os.chdir(self.folder)

    def paths(self) -> list[str]:
        """Return the full path of each of the job's files."""
        return [self._absolute(file) for file in self.files]

    def relative(self, path: str) -> str | None:
        """Return where this path lies in the checkout, if it does."""
        return path_below(self.root, path)

    def is_test_code(self, path: str) -> bool:
        """Whether this full path is that of a test module or of test support."""
        return self.relative(path) in self.test_code

    def wants(self, file: str, name: str) -> bool:
        """Whether this test is to run. A function that is asked for brings all its cases."""
        name = printable(name)
        return self.only is None or (file, name) in self.only or (file, name.split("[")[0]) in self.only

    def begin(self) -> Job:
        """Start the job. Call this in the process that does it, before any of the project is loaded."""
        self._events = os.open(self._events_file, os.O_WRONLY | os.O_APPEND | os.O_CREAT, 0o600)
        self._pid = getpid()
        self._modules_at_start = set(sys.modules)
        if self._watched_lines and self._code_cache:
            changes = {self._absolute(file): lines for file, lines in self._watched_lines.items()}
            self._reach = Reach(changes, self._code_cache)
        if self._code_cache:
            use_code_cache(self._code_cache, {self._absolute(file) for file in self.changed})
        # This comes only now, so that no file there hides a module that the test runner needs.
        sys.path.insert(0, self.folder)
        # The checkout's files have changed since a warm parent listed them.
        invalidate_caches()
        return self

    def end_collection(self) -> None:
        """Call this when the test modules are loaded, before any test runs."""
        gc.enable()
        self._report_wrong_copies()
        if self._watched_lines:
            self.emit("libraries", names=self._new_libraries())

    def report_start(self, file: str, name: str) -> None:
        """Say that a test starts."""
        self._credit(NO_TEST)
        # Libraries that freeze time leave this clock alone.
        self._test_started = times().elapsed
        self.emit("start", file=file, name=name)

    def report_result(self, file: str, name: str, outcome: Outcome) -> None:
        """Say how a test that has started ended."""
        self._credit(self._results)
        took_ms = round(1000 * (times().elapsed - self._test_started))
        self.emit("result", file=file, name=name, took_ms=took_ms, **outcome._asdict())

    @contextmanager
    def for_many_tests(self) -> Iterator[None]:
        """Run some set-up that other tests than the running one may use."""
        self._credit(self._results)
        yield
        self._credit(NO_TEST)

    def report_skipped(self, file: str, name: str = "") -> None:
        """Say that a test will never start. With no name, that goes for the whole module."""
        self.emit("result", file=file, name=name, status="skipped")

    def report_broken(self, message: str) -> None:
        """Say that something went wrong outside any test."""
        self.emit("broken", message=message)

    def end(self) -> None:
        """Say that the job ran to its end."""
        self._report_wrong_copies()
        if self._reach:
            self._reach.credit(NO_TEST)
            statements = [(self.relative(path), line, tests) for path, line, tests in self._reach.statements()]
            unseen = [test for test in self._reach.unseen() if test < self._results]
            self.emit("coverage", statements=statements, unseen=unseen)
        self.emit("end")

    def emit(self, event: str, **fields: Any) -> None:
        """Write one event, unbuffered, so that it is kept even if the process is killed."""
        if event == "broken" or fields.get("status") in FAILED_STATUSES:
            self.has_failed = True
        self._results += event == "result"
        # A test that forks must not report twice.
        if getpid() == self._pid:
            line = dumps({"event": event, **fields}, ensure_ascii=False) + "\n"
            write(self._events, printable(line).encode())

    def _credit(self, test: int) -> None:
        if self._reach:
            self._reach.credit(test)

    def _absolute(self, file: str) -> str:
        return os.path.join(self.root, file)

    def _new_libraries(self) -> list[str]:
        """Return the installed modules that were imported since the job began."""
        return [
            name
            for name, module in list(sys.modules.items())
            if name not in self._modules_at_start and is_installed(origin_of(module))
        ]

    def _report_wrong_copies(self) -> None:
        for path, origin in wrong_copies(self.changed, self.root, self._user_tree):
            self.emit("wrong-copy", message=f"{path} was imported from {origin}")


def printable(text: str) -> str:
    """Replace each lone surrogate, which UTF-8 cannot hold, with its number, as in `ud800`."""
    return LONE_SURROGATE.sub(lambda found: f"u{ord(found[0]):x}", text)


def _standard_modules(names: list[str]) -> list[str]:
    """Keep the names in the standard library. No project sets that up, so it is always safe to load ahead."""
    standard = getattr(sys, "stdlib_module_names", ())
    return [name for name in names if name.split(".")[0] in standard]
