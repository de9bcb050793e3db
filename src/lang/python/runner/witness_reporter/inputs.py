"""Gives the search's inputs to the scenarios of a harness. `search/protocol.rs` has the format of its files."""

from __future__ import annotations

import mmap
import re
import signal
import sys
from collections.abc import Iterator
from contextlib import suppress
from io import FileIO
from posix import _exit, fork, unlink, waitpid  # A test may have replaced those of `os`.
from types import FrameType
from typing import Any, Callable, NamedTuple

from .escapes import EscapeWatcher
from .raised import describe_raised
from .views import ValueReader

# An input may take this many seconds of the processor's time. It has more once it imports a module.
USUAL_SECONDS = 0.25
IMPORTING_SECONDS = 1.5
# This bounds an input that only waits.
WAITING_SECONDS = 3
# Once a test has lost this many inputs, its others are left untried.
MOST_LOST = 4
# A sleep counts as this many calls.
CALLS_OF_A_SLEEP = 100_000
ESCAPED = {"\\": "\\", "t": "\t", "n": "\n"}


class Slots:
    """What the code of a scenario knows as `_witness`."""

    def __init__(self, fields: list[str]) -> None:
        self._fields = fields
        # This is the line of the scenario that is running.
        self.line = 0

    def __getitem__(self, slot: int) -> Any:
        return eval(self._fields[slot], {})

    def keyword(self, name: str, slot: int) -> dict[str, Any]:
        """Return an optional argument, or none if the input leaves it out."""
        return {name: self[slot]} if self._fields[slot] else {}


# A scenario returns its values by their names. The observed one has an empty name.
Scenario = Callable[[Slots], "dict[str, Any]"]


class Input(NamedTuple):
    scenario: Scenario
    number: str
    start: str
    fields: list[str]


def serve(folder: bytes, quote: str, scenarios: dict[int, Scenario]) -> None:
    """Answer the inputs on file for these scenarios. Text is written between `quote`s."""
    inputs = [one for number in scenarios for one in _take_inputs(b"%s/%d" % (folder, number), scenarios[number])]
    with FileIO(folder + b"/answers", "a") as answers:
        Batch(inputs, answers, ValueReader(quote)).run()


def _take_inputs(path: bytes, scenario: Scenario) -> list[Input]:
    try:
        with FileIO(path) as file:
            lines = file.readall().decode().split("\n")[:-1]
    except FileNotFoundError:
        return []
    unlink(path)
    rows = [[re.sub(r"\\(.)", lambda found: ESCAPED[found[1]], field) for field in line.split("\t")] for line in lines]
    return [Input(scenario, number, start, fields) for number, start, *fields in rows]


class Batch:
    """The inputs of one test. They run in forks, so the test's own process stays as it was."""

    def __init__(self, inputs: list[Input], answers: FileIO, reader: ValueReader) -> None:
        self._inputs = inputs
        self._answers = answers
        self._reader = reader
        self._calls = 0
        self._is_importing = False
        # The forks count here the inputs that they have started.
        self._started = memoryview(mmap.mmap(-1, 8)).cast("q")

    def run(self) -> None:
        lost = 0
        while self._started[0] < len(self._inputs) and lost < MOST_LOST:
            child = fork()
            if child == 0:
                try:
                    self._work()
                    _exit(0)
                finally:
                    _exit(1)
            lost += waitpid(child, 0)[1] != 0

    def _work(self) -> None:
        """Answer inputs until one must run alone. The kernel ends this process if one runs out of time."""
        sys.dont_write_bytecode = True
        for number in (signal.SIGPROF, signal.SIGALRM):
            signal.signal(number, signal.SIG_DFL)
        watcher = EscapeWatcher()
        sys.addaudithook(self._allow_for_import)
        for place, one in enumerate(self._inputs[self._started[0] :]):
            if place > 0 and one.start == "alone":
                return
            self._started[0] += 1
            self._write([["start", one.number]])
            self._is_importing = False
            signal.setitimer(signal.ITIMER_PROF, USUAL_SECONDS)
            signal.setitimer(signal.ITIMER_REAL, WAITING_SECONDS)
            watcher.has_seen_escape = False
            lines = self._answer(one)
            if not watcher.has_seen_escape:
                self._write([*lines, ["end"]])
            if one.start == "alone":
                return

    def _allow_for_import(self, event: str, _arguments: object) -> None:
        if event == "import" and not self._is_importing:
            self._is_importing = True
            signal.setitimer(signal.ITIMER_PROF, IMPORTING_SECONDS)

    def _answer(self, one: Input) -> list[list[str]]:
        marks: set[int] = set()
        vars(sys)["_witness_marks"] = marks
        slots = Slots(one.fields)
        self._calls = 0
        try:
            sys.setprofile(self._count_call if one.start == "measured" else None)
            values = one.scenario(slots)
            sys.setprofile(None)
            # A generator does its work only when it is read.
            if one.start in ("traced", "measured") and not isinstance(values.get(""), Iterator):
                values = {}
            lines = [["value", *reading] for reading in self._reader.read(values)]
        except BaseException as error:
            sys.setprofile(None)
            lines = [["error", *describe_raised(error, slots.line)]]
        return [*lines, ["cost", str(self._calls)], *(["mark", str(mark)] for mark in marks)]

    def _count_call(self, _frame: FrameType, event: str, function: Any) -> None:
        if event == "call":
            self._calls += 1
        elif event == "c_call":
            self._calls += CALLS_OF_A_SLEEP if getattr(function, "__name__", "") == "sleep" else 1

    def _write(self, lines: list[list[str]]) -> None:
        text = "".join("\t".join(map(_escape, fields)) + "\n" for fields in lines)
        # The input may have closed the file, and is then lost.
        with suppress(OSError):
            self._answers.write(text.encode(errors="replace"))


def _escape(field: str) -> str:
    return field.replace("\\", "\\\\").replace("\t", "\\t").replace("\n", "\\n")
