"""Reads an exception, and the part of its traceback that lies in the checkout."""

from __future__ import annotations

import traceback
from collections import Counter
from io import open_code
from types import CodeType, FrameType
from typing import NamedTuple

from .job import Job

LONGEST_MESSAGE = 2000
PYTEST_HELPERS = ("_pytest/outcomes.py", "_pytest/raises.py", "_pytest/pytester.py")


class Frame(NamedTuple):
    """A frame whose code is in the checkout."""

    raw: FrameType
    line: int
    is_test: bool

    @property
    def code(self) -> CodeType:
        return self.raw.f_code

    def source(self) -> bytes:
        """Return the text of the frame's whole file, or nothing if it cannot be read."""
        try:
            with open_code(self.code.co_filename) as file:
                return file.read()
        except OSError:
            return b""


def describe(error: BaseException) -> str:
    """Return the error's type and message, as the last lines of a traceback give them."""
    return "".join(traceback.format_exception_only(type(error), error)).strip()[:LONGEST_MESSAGE]


def call_stack(error: BaseException) -> list[CodeType]:
    """Return the code of every frame that the error passed through, the outermost first."""
    return [frame.f_code for frame, _ in traceback.walk_tb(error.__traceback__)]


def checkout_frames(job: Job, error: BaseException) -> list[Frame]:
    """Return the frames in the checkout that the error passed through, the outermost first."""
    frames = []
    for frame, line in traceback.walk_tb(error.__traceback__):
        path = job.relative(frame.f_code.co_filename)
        if path and not _is_pytest_helper(job, path):
            frames.append(Frame(frame, line, is_test=path in job.test_code))
    return frames


def innermost_function(frames: list[Frame]) -> str:
    """Name the function that the frames end in. A lambda or a comprehension counts only if there is no other."""
    if not frames:
        return ""
    named = [frame for frame in frames if not frame.code.co_name.startswith("<")]
    code = (named or frames)[-1].code
    return str(getattr(code, "co_qualname", code.co_name))


def recurring_function(frames: list[Frame]) -> str:
    """Name the first function that the frames hold many times. Where the stack runs out is a matter of chance."""
    calls = Counter(frame.code for frame in frames)
    recurring = [frame for frame in frames if 2 * calls[frame.code] > max(calls.values())]
    return innermost_function(recurring[:1])


def _is_pytest_helper(job: Job, path: str) -> bool:
    """Where pytest tests itself, its helpers are in the checkout, and raise on behalf of the test."""
    return path.endswith(PYTEST_HELPERS) and path not in job.changed
