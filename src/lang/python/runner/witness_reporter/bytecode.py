"""Reports a digest of what the compiler makes of a file, positions aside."""

from __future__ import annotations

import ast
import hashlib
from types import CodeType
from typing import Callable

from .job import Job

# These attributes of a code object, less their `co_`, say what it does.
CODE_FIELDS = (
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
START_OF_FILE = {"lineno": 1, "end_lineno": 1, "col_offset": 0, "end_col_offset": 0}


def run(_template: Job, receive: Callable[[], Job]) -> int:
    """Compile the one file of the job that is received, and return the exit status."""
    job = receive()
    with open(job.paths()[0], "rb") as file:
        tree = ast.parse(file.read())
    _erase_positions(tree)
    code = compile(tree, "", "exec", dont_inherit=True, optimize=0)
    job.emit("compiled", digest=hashlib.sha256(ascii(_comparable(code)).encode()).hexdigest())
    return 0


def _erase_positions(tree: ast.AST) -> None:
    """Put every node on one line, since the compiler keeps an idle instruction for a line that would have none."""
    for node in ast.walk(tree):
        for name, value in START_OF_FILE.items():
            if hasattr(node, name):
                setattr(node, name, value)


def _comparable(constant: object) -> object:
    """Return a value that prints alike for equal constants, with no address and no order that hashes decide."""
    if isinstance(constant, CodeType):
        fields = [getattr(constant, f"co_{name}", None) for name in CODE_FIELDS]
        return fields, [_comparable(inner) for inner in constant.co_consts]
    if isinstance(constant, frozenset):
        return sorted(map(ascii, constant))
    return constant
