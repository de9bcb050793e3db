"""Reads what a caller can see of a value, as pairs of an expression and a literal that equals it."""

from __future__ import annotations

import enum
import math
import sys
from collections import deque
from collections.abc import Iterable, Iterator, Mapping, Sized
from contextlib import suppress
from functools import lru_cache
from itertools import islice
from types import MemberDescriptorType, ModuleType
from typing import Any, NamedTuple

from .origins import CHECKOUT, origin_of, path_below

MOST_VIEWS = 60
MOST_ITEMS = 100
# Only this many items of a collection are looked into.
MOST_PARTS = 8
DEEPEST = 3
SHORT_LITERAL = 60
LONGEST_TEXT = 2000
# A longer number cannot be printed under Python's own limit.
MOST_BITS = 1000
BRACKETS: dict[type, str] = {list: "[]", tuple: "()", set: "{}", frozenset: "{}", dict: "{}"}


class View(NamedTuple):
    """The code around a variable that gives a value."""

    before: str
    variable: str
    after: str
    depth: int = 0

    def call(self, function: str) -> View:
        return View(f"{function}({self.before}", self.variable, f"{self.after})", self.depth)

    def part(self, suffix: str) -> View:
        return View(self.before, self.variable, self.after + suffix, self.depth + 1)


class NoLiteralError(Exception):
    """The value is not plain data, or is too large."""


class ValueReader:
    def __init__(self, quote: str) -> None:
        self._quote = quote
        self._found: list[list[str]] = []
        self._waiting: deque[tuple[View, Any]] = deque()

    def read(self, values: dict[str, Any]) -> list[list[str]]:
        """Return the fields of each reading. The nearest come first."""
        self._found = []
        self._waiting = deque((View("", name, ""), value) for name, value in values.items())
        # These keep their values, so that no id is used twice.
        seen: dict[int, Any] = {}
        for _ in range(MOST_VIEWS):
            if not self._waiting:
                break
            view, value = self._waiting.popleft()
            if not self._add(view, value) and id(value) not in seen and view.depth <= DEEPEST:
                seen[id(value)] = value
                self._look_into(view, value)
        return self._found

    def _add(self, view: View, value: Any, is_weak: bool = False) -> bool:
        """Add a reading if the value has a literal. Say whether that is all that is worth reading."""
        try:
            literal, essence = self._literal(value, False, 0), self._literal(value, True, 0)
        except NoLiteralError:
            return False
        self._found.append([view.before, view.variable, view.after, literal, essence, str(is_weak).lower()])
        if view == View("", "", ""):
            self._add_type(view, value)
        return type(value) not in BRACKETS or (len(literal) <= SHORT_LITERAL and type(value) is not dict)

    def _add_type(self, view: View, value: Any) -> None:
        if not type(value).__name__.startswith("_"):
            self._add(view.call("type").part(".__name__"), type(value).__name__, is_weak=True)

    def _look_into(self, view: View, value: Any) -> None:
        kind: type = type(value)
        if isinstance(value, (type, ModuleType)) or kind.__module__ == "unittest.mock":
            return
        if isinstance(value, Iterator):
            # The work of a generator is done only now, so an error here is the scenario's own.
            items = list(islice(value, MOST_ITEMS + 1)) if view == View("", "", "") else []
            if len(items) <= MOST_ITEMS and not view.variable and not view.after:
                self._waiting.appendleft((view.call("list"), items))
            return
        if kind not in BRACKETS:
            self._add_texts(view, value)
        if isinstance(value, BaseException):
            return
        with suppress(Exception):
            self._add_items(view, value)
        if _is_projects(kind):
            for name in _public_names(value):
                with suppress(Exception):
                    self._waiting.append((view.part(f".{name}"), getattr(value, name)))

    def _add_texts(self, view: View, value: Any) -> None:
        """The text of an error is only its wording, and that of a `repr` may show what is private."""
        kind: type = type(value)
        with suppress(Exception):
            if isinstance(value, enum.Enum):
                self._add(view.part(".name"), value.name)
            elif _has_own_text(kind) and not isinstance(value, BaseException):
                self._add(view.call("str"), str(value))
            elif isinstance(value, (int, float)):
                self._add(view.call("repr"), repr(value))
        self._add_type(view, value)

    def _add_items(self, view: View, value: Any) -> None:
        kind: type = type(value)
        if isinstance(value, (str, bytes)) or not isinstance(value, Iterable):
            return
        if kind not in BRACKETS:
            if isinstance(value, Sized) and len(value) <= MOST_ITEMS:
                plain: Any = dict if isinstance(value, Mapping) else list
                self._waiting.append((view.call(plain.__name__), plain(value)))
            return
        items: Any = value
        self._add(view.call("len"), len(items))
        if kind is dict:
            for key in islice(items, MOST_PARTS):
                self._waiting.append((view.part(f"[{self._literal(key, False, 0)}]"), items[key]))
        elif kind in (list, tuple):
            self._waiting.extend((view.part(f"[{index}]"), item) for index, item in enumerate(items[:MOST_PARTS]))

    def _literal(self, value: Any, is_essence: bool, depth: int) -> str:
        """Two values that are equal have one essence, as 1 and 1.0 have."""
        kind: type = type(value)
        if kind in (str, bytes) and len(value) <= LONGEST_TEXT:
            return self._quoted(repr(value))
        is_number = kind is bool or (kind is float and math.isfinite(value))
        if is_number or (kind is int and value.bit_length() <= MOST_BITS):
            return repr(int(value) if is_essence and value == int(value) else value)
        if value is None:
            return "None"
        if kind not in BRACKETS or len(value) > MOST_ITEMS or depth > DEEPEST:
            raise NoLiteralError
        parts = [self._literal(item, is_essence, depth + 1) for item in value]
        if kind is dict:
            parts = [f"{key}: {self._literal(item, is_essence, depth + 1)}" for key, item in zip(parts, value.values())]
        if kind in (set, frozenset) or (kind is dict and is_essence):
            parts.sort()
        if kind in (set, frozenset) and not parts:
            return "set()"
        opening, closing = BRACKETS[kind][0], BRACKETS[kind][1]
        return opening + ", ".join(parts) + ("," if kind is tuple and len(parts) == 1 else "") + closing

    def _quoted(self, text: str) -> str:
        prefix, _, inside = text.partition("'")
        if self._quote == "'" or '"' in text:
            return text
        return f'{prefix}"{inside[:-1]}"'


def _has_own_text(kind: type) -> bool:
    return any("__str__" in vars(base) for base in kind.__mro__[:-1])


@lru_cache(maxsize=None)
def _is_projects(kind: type) -> bool:
    return path_below(CHECKOUT, origin_of(sys.modules.get(kind.__module__))) is not None


@lru_cache(maxsize=None)
def _properties(kind: type) -> list[str]:
    members = (item for base in kind.__mro__ for item in vars(base).items())
    return [name for name, member in members if isinstance(member, (property, MemberDescriptorType))]


def _public_names(value: Any) -> list[str]:
    kind: type = type(value)
    names = {*getattr(value, "__dict__", ()), *_properties(kind)}
    return sorted(name for name in names if isinstance(name, str) and name.isidentifier() and name[0] != "_")
