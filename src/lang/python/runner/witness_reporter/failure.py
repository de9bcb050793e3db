"""Tells an assertion from a crash from a broken tree."""

from __future__ import annotations

import ast
import re

from .frames import Frame, call_stack, checkout_frames, describe, innermost_function, recurring_function
from .job import Job
from .missing import blame_missing_name, find_swallowed, is_missing_name
from .outcome import Outcome

FIXTURE = re.compile(r"(async)?(setUp|tearDown)(Class|Module)?|_call(SetUp|TearDown|Cleanup)", re.IGNORECASE)
# unittest runs the fixtures too inside `testPartExecutor`, which only sounds like a test.
TEST_BODY = re.compile(r"test(?!PartExecutor$).*|_callTestMethod")
STUB_MESSAGE = re.compile(r": ((not (yet )?implemented|unimplemented)\b|todo(:|$))", re.IGNORECASE)
# These helpers check that some code raises an exception.
RAISES_HELPER = re.compile(r"raises|assertRaises\w*|RaisesGroup|RaisesExc|assert_raises\w*")
RAISES_HELPER_PREFIXES = ("raises", "assertraises", "assert_raises")


def classify(job: Job, error: BaseException, check_errors: tuple[type[BaseException], ...]) -> Outcome:
    """Say how a test failed, given what it raised. `check_errors` are the types that a failed check raises."""
    frames = checkout_frames(job, error)
    if _arose_in_fixture(error):
        return Outcome("broken")

    # A group stands for its first member, unless the test was waiting for an exception.
    while type(error).__name__.endswith("ExceptionGroup") and not _is_in_raises_block(frames):
        error = error.exceptions[0]  # type: ignore[attr-defined]
        frames += checkout_frames(job, error)

    if is_missing_name(error):
        return blame_missing_name(error, frames, frames)

    arose_in_test = not frames or frames[-1].is_test
    is_failed_check = isinstance(error, check_errors) and arose_in_test
    if is_failed_check or _is_in_raises_block(frames) or _passed_through_raises_call(job, error):
        return find_swallowed(job, error, frames) or Outcome("assertion")

    # A library may wrap the error of a missing name in one of its own.
    cause = error.__cause__
    if isinstance(cause, (NameError, ImportError)):
        return blame_missing_name(cause, checkout_frames(job, cause), frames)

    function = recurring_function(frames) if isinstance(error, RecursionError) else innermost_function(frames)
    return Outcome("crash", type(error).__qualname__, function, is_stub=_is_from_stub(job, error))


def _is_from_stub(job: Job, error: BaseException) -> bool:
    """Whether the project's code says that it is not written yet. A library that says so was used wrongly."""
    stack = call_stack(error)
    arose_in_checkout = bool(stack) and job.relative(stack[-1].co_filename) is not None
    says_so = isinstance(error, NotImplementedError) or STUB_MESSAGE.search(describe(error)) is not None
    return arose_in_checkout and says_so


def _arose_in_fixture(error: BaseException) -> bool:
    """Whether the error came from unittest's set-up or clean-up, and not from one that the test called itself."""
    for code in call_stack(error):
        if TEST_BODY.fullmatch(code.co_name):
            return False
        if FIXTURE.fullmatch(code.co_name):
            return True
    return False


def _passed_through_raises_call(job: Job, error: BaseException) -> bool:
    """Whether test code was in a call such as `assertRaises(Error, function)`."""
    stack = call_stack(error)
    return any(
        job.is_test_code(caller.co_filename) and RAISES_HELPER.fullmatch(callee.co_name)
        for caller, callee in zip(stack, stack[1:])
    )


def _is_in_raises_block(frames: list[Frame]) -> bool:
    """Whether test code stood in a block such as `with pytest.raises(Error):`."""
    for frame in frames:
        # Parsing is slow, so it is done only for a function that names such a helper.
        if frame.is_test and _names_raises_helper(frame):
            nodes = ast.walk(ast.parse(frame.source()))
            if any(_is_raises_block_around(node, frame.line) for node in nodes):
                return True
    return False


def _names_raises_helper(frame: Frame) -> bool:
    return any(name.lower().startswith(RAISES_HELPER_PREFIXES) for name in frame.code.co_names)


def _is_raises_block_around(node: ast.AST, line: int) -> bool:
    if not isinstance(node, (ast.With, ast.AsyncWith)):
        return False
    holds_line = node.body[0].lineno <= line <= (node.end_lineno or 0)
    return holds_line and any(RAISES_HELPER.fullmatch(_called_name(item.context_expr)) for item in node.items)


def _called_name(expression: ast.expr) -> str:
    """Return `b` for `a.b()` and for `b()`, and nothing for any other expression."""
    if isinstance(expression, ast.Call):
        if isinstance(expression.func, ast.Attribute):
            return expression.func.attr
        if isinstance(expression.func, ast.Name):
            return expression.func.id
    return ""
