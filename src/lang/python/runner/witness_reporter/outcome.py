"""How a test ended, in the words that `events.rs` reads."""

from __future__ import annotations

from typing import NamedTuple

FAILED_STATUSES = ("assertion", "crash", "missing", "broken")


class Outcome(NamedTuple):
    """How a test, or one of its phases or subtests, ended."""

    # This is one of `FAILED_STATUSES`, or "stuck", "expected", "skipped" or "passed".
    status: str
    # These say what was raised and in which function, where the status is "crash" or "missing".
    kind: str = ""
    function: str = ""
    message: str = ""
    # Whether the code that crashed only said that it is not written yet.
    is_stub: bool = False

    def saying(self, message: str) -> Outcome:
        """Return this outcome with a message for the user."""
        return self._replace(message=message)


def deciding_outcome(parts: list[Outcome], precedence: tuple[str, ...]) -> Outcome:
    """Return the part that stands for the whole test: the first whose status comes earliest in `precedence`."""
    return min(parts, key=lambda part: precedence.index(part.status))
