"""Recognises the error of a name or a parameter that is not there, and says who asked for it.

Reverting a hunk often takes a name away. A test that fails for that alone has not checked any behaviour.
"""

from __future__ import annotations

import builtins
import re
from typing import Any, Iterator

from .frames import Frame, checkout_frames, describe, innermost_function
from .job import Job
from .outcome import Outcome

WRONG_CALL = re.compile(
    r"\(\) (?:got an unexpected keyword argument|got multiple values for argument|got some positional-only"
    r"|missing \d+ required|takes (?:from )?(?:\d+|no) )|Can't instantiate abstract class"
)
MISSING_ATTRIBUTE = re.compile(r"no attribute|not have the attribute|no setter|^\w+$")
# This is how the errors read once a harness has caught them and a check has printed them.
QUOTED_ERROR = re.compile(
    r"name \\?'\w+\\?' is not defined|cannot import name \\?'\w+|No module named \\?'[\w.]+"
    r"|unexpected keyword argument \\?'\w+|module \\?'[\w.]+\\?' has no attribute \\?'\w+"
    r"|local variable \\?'\w+\\?' (?:where|referenced)|\(\) missing \d+ required|\(\) takes \d+ positional"
)
# These types are built in, though `builtins` has no name for them.
UNNAMED_BUILTIN_TYPES = ("NoneType", "function", "generator")
# These are the flags of a function that takes `*args`, and of one that takes `**kwargs`.
CO_VARARGS = 0x04
CO_VARKEYWORDS = 0x08

# The search for a swallowed error goes no further than this.
MOST_CAUSES = 8
MOST_ITEMS = 20
MOST_ATTRIBUTES = 50
MOST_CHARACTERS = 100_000


def is_missing_name(error: BaseException) -> bool:
    """Whether this error says that a name, an attribute or a parameter is not there."""
    if isinstance(error, AttributeError):
        message = str(error)
        # `None.strip()` is a wrong value, not a name that was taken away.
        return not _is_about_builtin_type(message) and MISSING_ATTRIBUTE.search(message) is not None
    if isinstance(error, (NameError, ImportError)):
        return True
    return isinstance(error, TypeError) and WRONG_CALL.search(str(error)) is not None


def blame_missing_name(error: BaseException, error_frames: list[Frame], failure_frames: list[Frame]) -> Outcome:
    """Return "broken" if the test asked for what is not there, even through production code, and else "missing".

    `failure_frames` are those of the exception that ended the test, which may be another than `error`.
    """
    frames = _without_forwarders(error, error_frames)
    if not frames or frames[-1].is_test or _is_keyword_from_test(str(error), failure_frames):
        return Outcome("broken")
    return Outcome("missing", describe(error), innermost_function(frames))


def find_swallowed(job: Job, failure: BaseException, frames: list[Frame]) -> Outcome | None:
    """Return the outcome of a check that failed only because a harness caught the error of a missing name."""
    for caught in _errors_at_hand(failure, frames):
        # A test that names the error's type may well have provoked it.
        if is_missing_name(caught) and not _names_type_of(caught, frames):
            return blame_missing_name(caught, checkout_frames(job, caught), frames)

    test_source = b"".join(frame.source() for frame in frames if frame.is_test)
    for quoted in QUOTED_ERROR.findall(str(failure)[:MOST_CHARACTERS]):
        if _is_spelled_in(test_source, quoted):
            continue
        return Outcome("broken") if _is_keyword_from_test(quoted, frames) else Outcome("missing", quoted)
    return None


def _is_about_builtin_type(message: str) -> bool:
    owner = re.match(r"'(\w+)' object has no attribute", message)
    return owner is not None and (owner[1] in UNNAMED_BUILTIN_TYPES or hasattr(builtins, owner[1]))


def _without_forwarders(error: BaseException, frames: list[Frame]) -> list[Frame]:
    """Drop the innermost frames that only repeat their caller's mistake."""
    ends_in_attribute_hook = bool(frames) and frames[-1].code.co_name in ("__getattr__", "__getattribute__")
    if isinstance(error, TypeError):
        while frames and _forwards_arguments(frames[-1]):
            frames = frames[:-1]
    return frames[:-1] if ends_in_attribute_hook else frames


def _forwards_arguments(frame: Frame) -> bool:
    return not frame.is_test and bool(frame.code.co_flags & (CO_VARARGS | CO_VARKEYWORDS))


def _is_keyword_from_test(message: str, frames: list[Frame]) -> bool:
    """Whether the message is about an unexpected keyword argument that the test code spells."""
    keyword = re.search(r"unexpected keyword argument \\?'(\w+)", message)
    if keyword is None:
        return False
    as_argument_or_key = rf"\b{keyword[1]}['\"]?\s*[=:]".encode()
    return any(re.search(as_argument_or_key, frame.source()) for frame in frames if frame.is_test)


def _names_type_of(error: BaseException, frames: list[Frame]) -> bool:
    return any(type(error).__name__ in frame.code.co_names for frame in frames)


def _is_spelled_in(source: bytes, message: str) -> bool:
    """Whether the source holds this message, quotes aside. A test that spells an error is expecting it."""
    return re.sub(r"\\?'", "", message).encode() in re.sub(rb"\\?['\"]", b"", source)


def _errors_at_hand(failure: BaseException, frames: list[Frame]) -> list[BaseException]:
    """Return the other exceptions that led to this one, or that the test's variables hold."""
    variables = [value for frame in frames if frame.is_test for value in list(frame.raw.f_locals.values())]
    members = [member for value in variables for member in _members(value)]
    values: list[Any] = [*_causes(failure), *variables, *members]
    # `isinstance` would ask a proxy for its `__class__`, which may run any code.
    return [value for value in values if issubclass(type(value), BaseException) and value is not failure]


def _causes(error: BaseException) -> Iterator[BaseException]:
    for _ in range(MOST_CAUSES):
        earlier = error.__cause__ or error.__context__
        if earlier is None:
            return
        yield earlier
        error = earlier


def _members(value: Any) -> list[object]:
    """Return the first items of a list or a tuple, or the first attributes of an instance."""
    if type(value) in (tuple, list):
        return list(value[:MOST_ITEMS])
    try:
        if isinstance(value, type):
            return []
        return list(object.__getattribute__(value, "__dict__").values())[:MOST_ATTRIBUTES]
    except Exception:
        return []
