"""Tells an assertion from a crash from a broken tree."""

from __future__ import annotations

import ast
import builtins
import re
import traceback
from io import open_code
from types import FrameType
from typing import Any, Iterator, NamedTuple

from .job import Job

FIXTURES = re.compile(r"(async)?(setUp|tearDown)(Class|Module)?|_call(SetUp|TearDown|Cleanup)", re.IGNORECASE)
EXPECTS = re.compile(r"raises|assertRaises\w*|RaisesGroup|RaisesExc|assert_raises\w*")
WRONG_CALL = re.compile(
    r"\(\) (?:got an unexpected keyword argument|got multiple values for argument|got some positional-only"
    r"|missing \d+ required|takes (?:from )?(?:\d+|no) )|Can't instantiate abstract class"
)
# How these errors read once a harness has caught them and a check has printed them.
CAUGHT = re.compile(
    r"name \\?'\w+\\?' is not defined|cannot import name \\?'\w+|No module named \\?'[\w.]+"
    r"|unexpected keyword argument \\?'\w+|module \\?'[\w.]+\\?' has no attribute \\?'\w+"
    r"|local variable \\?'\w+\\?' (?:where|referenced)|\(\) missing \d+ required|\(\) takes \d+ positional"
)


class Failure(NamedTuple):
    status: str
    kind: str = ""
    function: str = ""


class Frame(NamedTuple):
    """A frame whose code is in the checkout."""

    path: str
    line: int
    frame: FrameType
    is_test: bool


def classify(job: Job, error: BaseException, checks: tuple[type[BaseException], ...]) -> Failure:
    """How a test failed, given what left its body. `checks` are the types that a failed check raises."""
    frames = _frames(job, error)
    names = [frame.f_code.co_name for frame, _ in traceback.walk_tb(error.__traceback__)]
    first_own = next((index for index, name in enumerate(names) if name.startswith("test")), len(names))
    if any(map(FIXTURES.fullmatch, names[:first_own])):
        return Failure("broken")
    while type(error).__name__.endswith("ExceptionGroup") and not _is_expected(frames):
        error = error.exceptions[0]  # type: ignore[attr-defined]
        frames += _frames(job, error)
    if _is_missing(error):
        return _missing(job, error, frames, frames)
    in_test = not frames or frames[-1].is_test
    if isinstance(error, checks) and in_test or _is_expected(frames) or EXPECTS.fullmatch(_caller(job, error)):
        return _swallowed(job, error, frames) or Failure("assertion")
    # A library may wrap the error of a missing name in one of its own.
    for cause in _chain(error):
        if isinstance(cause, (NameError, ImportError)) and cause is error.__cause__:
            return _missing(job, cause, _frames(job, cause), frames)
    return Failure("crash", type(error).__qualname__, "" if isinstance(error, RecursionError) else _function(frames))


def describe(error: BaseException) -> str:
    return "".join(traceback.format_exception_only(type(error), error)).strip()[:2000]


def _frames(job: Job, error: BaseException) -> list[Frame]:
    steps = (
        (job.relative(frame.f_code.co_filename), line, frame) for frame, line in traceback.walk_tb(error.__traceback__)
    )
    return [
        Frame(path, line, frame, path in job.test_code)
        for path, line, frame in steps
        if path and not _is_runner(path, job)
    ]


def _is_runner(path: str, job: Job) -> bool:
    """Where pytest tests itself, its helpers raise on behalf of the test."""
    return (
        path.endswith(("_pytest/outcomes.py", "_pytest/raises.py", "_pytest/pytester.py")) and path not in job.changed
    )


def _caller(job: Job, error: BaseException) -> str:
    """The helper that the innermost test frame called, as in `assertRaises(Error, function)`."""
    steps = [frame.f_code for frame, _ in traceback.walk_tb(error.__traceback__)]
    own = [index for index, code in enumerate(steps[:-1]) if job.relative(code.co_filename) in job.test_code]
    return next((steps[index + 1].co_name for index in own if EXPECTS.fullmatch(steps[index + 1].co_name)), "")


def _function(frames: list[Frame]) -> str:
    codes = [frame.frame.f_code for frame in frames]
    named = [code for code in codes if not code.co_name.startswith("<")] or codes
    return str(getattr(named[-1], "co_qualname", named[-1].co_name)) if named else ""


def _text(frame: Frame) -> bytes:
    try:
        with open_code(frame.frame.f_code.co_filename) as file:
            return file.read()
    except OSError:
        return b""


def _is_expected(frames: list[Frame]) -> bool:
    """Whether the test stood in a `with` block that waits for an exception."""
    for frame in frames:
        if frame.is_test and {"raises", "assertraises", "assert_raises"} & {
            name.lower()[: len(start)]
            for name in frame.frame.f_code.co_names
            for start in ("raises", "assertraises", "assert_raises")
        }:
            for node in ast.walk(ast.parse(_text(frame))):
                if isinstance(node, (ast.With, ast.AsyncWith)) and node.body[0].lineno <= frame.line <= (
                    node.end_lineno or 0
                ):
                    calls = [item.context_expr.func for item in node.items if isinstance(item.context_expr, ast.Call)]
                    if any(EXPECTS.fullmatch(getattr(call, "attr", None) or getattr(call, "id", "")) for call in calls):
                        return True
    return False


def _is_missing(error: BaseException) -> bool:
    if isinstance(error, AttributeError):
        # `None.strip()` is a wrong value, not a name that was taken away.
        owner = re.match(r"'(\w+)' object has no attribute", str(error))
        is_builtin = owner and (owner[1] in ("NoneType", "function", "generator") or hasattr(builtins, owner[1]))
        return (
            not is_builtin and re.search("no attribute|not have the attribute|no setter|^\\w+$", str(error)) is not None
        )
    return (
        isinstance(error, (NameError, ImportError))
        or isinstance(error, TypeError)
        and bool(WRONG_CALL.search(str(error)))
    )


def _missing(job: Job, error: BaseException, own: list[Frame], outer: list[Frame]) -> Failure:
    """Broken if the test itself asked for what is not there, even through production code."""
    passed_on = bool(own) and own[-1].frame.f_code.co_name in ("__getattr__", "__getattribute__")
    # A wrapper that hands on `*args` and `**kwargs` only repeats its caller's mistake.
    while own and not own[-1].is_test and isinstance(error, TypeError) and own[-1].frame.f_code.co_flags & 0x0C:
        own = own[:-1]
    if passed_on:
        own = own[:-1]
    if not own or own[-1].is_test or _names_a_keyword(str(error), outer):
        return Failure("broken")
    return Failure("missing", describe(error), _function(own))


def _names_a_keyword(message: str, frames: list[Frame]) -> bool:
    keyword = re.search(r"unexpected keyword argument \\?'(\w+)", message)
    pattern = rf"\b{keyword[1]}['\"]?\s*[=:]".encode() if keyword else None
    return pattern is not None and any(re.search(pattern, _text(frame)) for frame in frames if frame.is_test)


def _chain(error: BaseException) -> Iterator[BaseException]:
    for _ in range(8):
        earlier = error.__cause__ or error.__context__
        if earlier is None:
            return
        yield earlier
        error = earlier


def _swallowed(job: Job, error: BaseException, frames: list[Frame]) -> Failure | None:
    """A check that failed only because a harness caught the error of a missing name."""
    held = [value for frame in frames if frame.is_test for value in list(frame.frame.f_locals.values())]
    inside = [inner for value in held for inner in _fields(value)]
    written = b"".join(_text(frame) for frame in frames if frame.is_test)
    values: list[Any] = [*_chain(error), *held, *inside]
    for caught in values:
        # A test that names the error's type may well have provoked it.
        is_error = issubclass(type(caught), BaseException) and caught is not error
        if (
            is_error
            and _is_missing(caught)
            and not any(type(caught).__name__ in frame.frame.f_code.co_names for frame in frames)
        ):
            return _missing(job, caught, _frames(job, caught), frames)
    for found in CAUGHT.finditer(str(error)[:100_000]):
        words = re.sub(r"\\?'", "", found[0]).encode()
        if words not in re.sub(rb"\\?['\"]", b"", written):
            return Failure("broken") if _names_a_keyword(found[0], frames) else Failure("missing", found[0])
    return None


def _fields(value: object) -> list[object]:
    if type(value) in (tuple, list):
        return list(value[:20])  # type: ignore[index]
    try:
        return list(object.__getattribute__(value, "__dict__").values())[:50] if not isinstance(value, type) else []
    except Exception:
        return []
