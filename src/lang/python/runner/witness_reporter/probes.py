"""Compiles a changed file with a call before some of its statements. That code is never written to the checkout."""

from __future__ import annotations

import ast
from types import CodeType
from typing import Any

from .watcher import PROBE


class Probes:
    """Gives each watched statement a number, which its probe is called with."""

    def __init__(self) -> None:
        # A statement is known by its file and its first line.
        self.numbers: dict[tuple[str, int], int] = {}

    def compile(self, path: str, changes: list[tuple[int, int]]) -> CodeType:
        """`changes` has the first and last line of each change in the file."""
        with open(path, "rb") as file:
            tree = ast.parse(file.read(), path)
        self._add(path, changes, tree, is_in_function=False)
        return compile(tree, path, "exec", dont_inherit=True)

    def _add(self, path: str, changes: list[tuple[int, int]], node: Any, is_in_function: bool) -> None:
        """In each changed function, watch the statements that open a block or hold a change."""
        is_in_function |= isinstance(node, (ast.FunctionDef, ast.AsyncFunctionDef))
        for field in ("body", "orelse", "finalbody", "handlers", "cases"):
            parts = getattr(node, field, [])
            with_probes = []
            for place, part in enumerate(parts):
                if is_in_function or _holds_change(part, changes):
                    self._add(path, changes, part, is_in_function)
                with_probes.append(part)
                if is_in_function and isinstance(part, ast.stmt) and (place == 0 or _holds_change(part, changes)):
                    # A docstring must stay first.
                    is_text = isinstance(part, ast.Expr) and isinstance(part.value, ast.Constant)
                    with_probes.insert(len(with_probes) - (not is_text), self._probe(path, part))
            parts[:] = with_probes

    def _probe(self, path: str, statement: ast.stmt) -> ast.stmt:
        number = self.numbers.setdefault((path, _first_line(statement)), len(self.numbers))
        call = ast.Expr(ast.Call(ast.Name(PROBE, ast.Load()), [ast.Constant(number)], []))
        return ast.fix_missing_locations(ast.copy_location(call, statement))


def _holds_change(part: Any, changes: list[tuple[int, int]]) -> bool:
    if not hasattr(part, "lineno"):
        return True
    return any(first <= part.end_lineno + 1 and _first_line(part) <= last for first, last in changes)


def _first_line(statement: Any) -> int:
    return min(int(part.lineno) for part in [statement, *getattr(statement, "decorator_list", [])])
