"""Notes which tests run the statements of the changed functions. `coverage.rs` says what that is for.

A changed file is compiled with a call before some of its statements. That is done only in this process's memory.
"""

from __future__ import annotations

import ast
import builtins
import os
import posix
import sys
from importlib.machinery import SourceFileLoader
from resource import RUSAGE_CHILDREN, getrusage
from typing import Any

PROBE = "__witness_ran__"
# These modules open a source file only to show its lines.
ONLY_SHOWING = ("linecache", "tokenize")
# This stands for a test where code ran outside any, as during an import.
NO_TEST = -1


class Reach:
    """A test is known by its place among the job's results."""

    def __init__(self, changes: dict[str, list[tuple[int, int]]]) -> None:
        """Start to watch. For the full path of each file, `changes` has the first and last line of each change."""
        self._changes = changes
        self._file_names = tuple(os.path.basename(path) for path in changes)
        self._numbers: dict[tuple[str, int], int] = {}
        self._tests: dict[int, set[int]] = {}
        # These started a process, or opened or compiled a changed file, and so may have run any of it unseen.
        self._unseen: set[int] = set()
        self._ran: set[int] = set()
        self._is_loading = False
        self._has_opened = False
        self._children = _children()
        setattr(builtins, PROBE, self._ran.add)
        sys.addaudithook(self._on_event)
        self._replace_loading()

    def credit(self, test: int) -> None:
        """Put down to this test all that has run since the last call."""
        while self._ran:
            self._tests.setdefault(self._ran.pop(), set()).add(test)
        before, self._children = self._children, _children()
        _, has_living_child = self._children
        if self._has_opened or self._children != before or (has_living_child and test != NO_TEST):
            self._unseen.add(test)
        self._has_opened = False

    def statements(self) -> list[tuple[str, int, list[int] | None]]:
        """Return the path, the line and the tests of each watched statement. `None` means that any may need it."""
        found = []
        for (path, line), number in self._numbers.items():
            tests = self._tests.get(number, set())
            found.append((path, line, None if NO_TEST in tests or NO_TEST in self._unseen else sorted(tests)))
        return found

    def unseen(self) -> list[int]:
        return sorted(self._unseen - {NO_TEST})

    def _on_event(self, event: str, arguments: tuple[Any, ...]) -> None:
        if event == "compile" and not self._is_loading:
            self._has_opened |= arguments[1] in self._changes
        elif event == "open" and not self._is_loading and isinstance(arguments[0], (str, os.PathLike)):
            path = str(arguments[0])
            if path.endswith(self._file_names) and os.path.abspath(path) in self._changes:
                self._has_opened |= sys._getframe(1).f_globals.get("__name__") not in ONLY_SHOWING

    def _replace_loading(self) -> None:
        usual_code: Any = SourceFileLoader.get_code

        def get_code(loader: Any, name: str) -> Any:
            if loader.path not in self._changes:
                return usual_code(loader, name)
            if type(loader) is not SourceFileLoader:
                self._has_opened = True
                return usual_code(loader, name)
            self._is_loading = True
            try:
                tree = ast.parse(loader.get_data(loader.path), loader.path)
                self._add_probes(loader.path, tree, is_in_function=False)
                return compile(tree, loader.path, "exec", dont_inherit=True)
            finally:
                self._is_loading = False

        SourceFileLoader.get_code = get_code  # type: ignore[method-assign, assignment]

    def _add_probes(self, path: str, node: Any, is_in_function: bool) -> None:
        """In each changed function, watch the statements that open a block or hold a change."""
        is_in_function |= isinstance(node, (ast.FunctionDef, ast.AsyncFunctionDef))
        for field in ("body", "orelse", "finalbody", "handlers", "cases"):
            parts = getattr(node, field, [])
            with_probes = []
            for place, part in enumerate(parts):
                if is_in_function or self._holds_change(path, part):
                    self._add_probes(path, part, is_in_function)
                with_probes.append(part)
                if is_in_function and isinstance(part, ast.stmt) and (place == 0 or self._holds_change(path, part)):
                    # A docstring must stay first.
                    is_text = isinstance(part, ast.Expr) and isinstance(part.value, ast.Constant)
                    with_probes.insert(len(with_probes) - (not is_text), self._probe(path, part))
            parts[:] = with_probes

    def _holds_change(self, path: str, part: Any) -> bool:
        if not hasattr(part, "lineno"):
            return True
        return any(first <= part.end_lineno + 1 and _first_line(part) <= last for first, last in self._changes[path])

    def _probe(self, path: str, statement: ast.stmt) -> ast.stmt:
        number = self._numbers.setdefault((path, _first_line(statement)), len(self._numbers))
        call = ast.Expr(ast.Call(ast.Name(PROBE, ast.Load()), [ast.Constant(number)], []))
        return ast.fix_missing_locations(ast.copy_location(call, statement))


def _first_line(statement: Any) -> int:
    return min(int(part.lineno) for part in [statement, *getattr(statement, "decorator_list", [])])


def _children() -> tuple[int, bool]:
    """Return a number that grows with each child process that has ended, and whether any has not."""
    page_faults = getrusage(RUSAGE_CHILDREN).ru_minflt
    try:
        # A test may have replaced the function of `os`.
        posix.waitid(posix.P_ALL, 0, posix.WEXITED | posix.WNOHANG | posix.WNOWAIT)
    except ChildProcessError:
        return page_faults, False
    return page_faults, True
