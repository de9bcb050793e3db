"""Describes an error that a scenario raised, so that a test can expect it."""

from __future__ import annotations

import dis
import sys
import traceback

from .origins import CHECKOUT, origin_of, path_below

# These come of a slip, or of a test's own check, even where a `raise` makes them.
ACCIDENTS = (AssertionError, MemoryError, NameError, NotImplementedError, RecursionError, StopIteration, Warning)


def describe_raised(error: BaseException, line: int) -> list[str]:
    """Return a summary, whether the error is deliberate, the scenario's line, and the module and name of its class."""
    kind = next(kind for kind in type(error).__mro__ if not kind.__name__.startswith("_"))
    is_deliberate = "true" if _is_deliberate(error) else "false"
    return [f"raises {kind.__name__}", is_deliberate, str(line), _exporter(kind), kind.__name__]


def _is_deliberate(error: BaseException) -> bool:
    """Whether the project raised it, or let a `ValueError` through. That is how Python refuses a value."""
    if isinstance(error, ACCIDENTS) or not isinstance(error, (Exception, SystemExit)):
        return False
    frames = [frame for frame, _ in traceback.walk_tb(error.__traceback__)]
    # The first frame is the reporter's, and the second the scenario's.
    in_product = [
        frame
        for frame in frames[2:]
        if path_below(CHECKOUT, frame.f_code.co_filename) and frame.f_globals is not frames[1].f_globals
    ]
    if not in_product:
        return False
    last = error.__traceback__
    while last and last.tb_next:
        last = last.tb_next
    is_raise = last is not None and dis.opname[last.tb_frame.f_code.co_code[last.tb_lasti]] == "RAISE_VARARGS"
    is_own_class = path_below(CHECKOUT, origin_of(sys.modules.get(type(error).__module__))) is not None
    is_refusal = type(error) is ValueError and "unpack" not in str(error)
    return is_own_class or is_refusal or (is_raise and frames[-1] is in_product[-1])


def _exporter(kind: type) -> str:
    """Return the outermost module that offers this class by its name."""
    parts = kind.__module__.split(".")
    modules = (".".join(parts[:length]) for length in range(1, len(parts)))
    offering = (name for name in modules if getattr(sys.modules.get(name), kind.__name__, None) is kind)
    return next(offering, kind.__module__)
