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
def watched(job: Job, test: tuple[str, str]) -> Iterator[None]:
    if not job.watch_checks:
        yield
        return
    seen = []

    def on_line(frame: FrameType, event: str, _: Any) -> Any:
        if event == "line" and CHECK.search(linecache.getline(frame.f_code.co_filename, frame.f_lineno).split("#")[0]):
            seen.append(True)
        return on_line

    def on_call(frame: FrameType, _event: str, _: Any) -> Any:
        # A check may sit in a library's helper, which a test calls by a name that says so.
        return on_line if job.relative(frame.f_code.co_filename) in job.test_code else None

    earlier = sys.gettrace()
    sys.settrace(on_call)
    try:
        yield
    finally:
        sys.settrace(earlier)
        job.emit("checked", file=test[0], name=test[1], checked=bool(seen))
