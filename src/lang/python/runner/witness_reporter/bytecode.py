"""A digest of what the compiler makes of a file, positions aside."""

from __future__ import annotations

import ast
import hashlib
from types import CodeType
from typing import Callable

from .job import Job

FIELDS = (
    "name",
    "code",
    "names",
    "varnames",
    "freevars",
    "cellvars",
    "flags",
    "argcount",
    "posonlyargcount",
    "kwonlyargcount",
    "exceptiontable",
)


def run(_like: Job, receive: Callable[[], Job]) -> int:
    job = receive()
    with open(job.paths()[0], "rb") as file:
        tree = ast.parse(file.read())
    # The compiler keeps an idle instruction wherever a line would otherwise have none.
    for node in ast.walk(tree):
        for name, value in (("lineno", 1), ("end_lineno", 1), ("col_offset", 0), ("end_col_offset", 0)):
            if hasattr(node, name):
                setattr(node, name, value)
    code = compile(tree, "", "exec", dont_inherit=True, optimize=0)
    job.emit("compiled", digest=hashlib.sha256(ascii(_plain(code)).encode()).hexdigest())
    return 0


def _plain(value: object) -> object:
    if isinstance(value, CodeType):
        return [getattr(value, f"co_{name}", None) for name in FIELDS], [_plain(inner) for inner in value.co_consts]
    return sorted(map(ascii, value)) if isinstance(value, frozenset) else value
