"""Notes which changed functions each test calls. That only orders later runs, so it may miss some."""

from __future__ import annotations

import sys
from types import CodeType
from typing import Any

# Debuggers, coverage tools and profilers have the ids below this one.
TOOL_ID = 4
# Past this many calls in one test, a function is no longer watched, since the baseline must not grow slow.
MOST_CALLS = 5000


class Reach:
    """Watches the calls of each function that holds a changed line."""

    def __init__(self, lines: dict[str, list[int]]) -> None:
        """Start to watch. `lines` are the changed ones, by the full path of their file."""
        self._lines = lines
        self._called: dict[int, CodeType] = {}
        self._calls_left = MOST_CALLS
        # Before Python 3.12 there is no way to watch only some functions.
        self._monitoring: Any = getattr(sys, "monitoring", None)
        if lines and self._monitoring and self._monitoring.get_tool(TOOL_ID) is None:
            self._monitoring.use_tool_id(TOOL_ID, "witness")
            self._monitoring.register_callback(TOOL_ID, self._monitoring.events.PY_START, self._on_call)
            self._monitoring.set_events(TOOL_ID, self._monitoring.events.PY_START)

    def take(self) -> list[tuple[str, int]]:
        """Return the changed lines of the functions that were called since this was last asked."""
        called = self._called
        self._called = {}
        self._calls_left = MOST_CALLS
        return sorted({place for code in called.values() for place in self._changed_lines_in(code)})

    def _on_call(self, code: Any, _offset: int) -> object:
        if id(code) not in self._called:
            if not self._changed_lines_in(code):
                return self._monitoring.DISABLE
            self._called[id(code)] = code
        self._calls_left -= 1
        return None if self._calls_left > 0 else self._monitoring.DISABLE

    def _changed_lines_in(self, code: Any) -> list[tuple[str, int]]:
        lines = self._lines.get(code.co_filename)
        if not lines:
            return []
        last_line = max(line or 0 for _, _, line in code.co_lines())
        return [(code.co_filename, line) for line in lines if code.co_firstlineno <= line <= last_line]
