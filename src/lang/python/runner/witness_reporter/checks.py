"""Notes whether a test runs any check of its own."""

from __future__ import annotations

import linecache
import re
import sys
from contextlib import contextmanager
from types import FrameType
from typing import Any, Iterator

from .job import Job

CHECK = re.compile(r"\bassert|\.assert|\b(raises|warns|deprecated_call|fail\w*)\(|\braise\b")


@contextmanager
def watching_checks(job: Job, file: str, name: str) -> Iterator[None]:
    """Trace the test that runs in this block, if the job asks for that, and report whether it ran a check."""
    if not job.watch_checks:
        yield
        return
    has_checked = False

    def on_line(frame: FrameType, event: str, _argument: Any) -> Any:
        nonlocal has_checked
        if event == "line" and _is_at_check(frame):
            has_checked = True
        return on_line

    def on_call(frame: FrameType, _event: str, _argument: Any) -> Any:
        # Only test code is traced. A test calls a library's check by a name that says what it is.
        return on_line if job.is_test_code(frame.f_code.co_filename) else None

    earlier_tracer = sys.gettrace()
    sys.settrace(on_call)
    try:
        yield
    finally:
        sys.settrace(earlier_tracer)
        job.emit("checked", file=file, name=name, checked=has_checked)


def _is_at_check(frame: FrameType) -> bool:
    line = linecache.getline(frame.f_code.co_filename, frame.f_lineno)
    before_comment = line.split("#")[0]
    return CHECK.search(before_comment) is not None
