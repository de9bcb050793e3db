"""Says how an example of the `doctest` module failed."""

from __future__ import annotations

import builtins
import re
import sys
from typing import Any

from .failure import classify
from .frames import describe
from .job import Job
from .missing import is_missing_name
from .outcome import Outcome

PRINTED_ERROR = re.compile(r"^(NameError|ImportError|ModuleNotFoundError|AttributeError|TypeError): (.*)", re.MULTILINE)


def is_failed_example(error: BaseException) -> bool:
    """Whether this is what `doctest` raises for an example, or what pytest raises for several."""
    return type(error).__name__ in ("DocTestFailure", "UnexpectedException", "MultipleDoctestFailures")


def classify_example(job: Job, failure: Any) -> Outcome:
    """Only the first failure counts, as those after it may follow from it."""
    first = getattr(failure, "failures", [failure])[0]
    if hasattr(first, "exc_info"):
        _, error, _ = first.exc_info
        return classify(job, error, (AssertionError,)).saying(describe(error))
    # An example that expects one error and gets another has only the text of that.
    printed = [getattr(builtins, kind)(message) for kind, message in PRINTED_ERROR.findall(first.got)]
    status = "broken" if any(map(is_missing_name, printed)) else "assertion"
    return Outcome(status).saying(f"{first.example.source.strip()} gave {first.got.strip() or 'nothing'}")


def record_failed_examples(failures: list[Exception]) -> None:
    """Have each example that fails added to this list. unittest makes the same assertion of every one."""
    doctest: Any = sys.modules.get("doctest")
    if doctest is None:
        return

    def record(method: str, failure_type: Any) -> None:
        report = getattr(doctest.DocTestRunner, method)

        def record_and_report(runner: Any, out: Any, test: Any, example: Any, result: Any) -> Any:
            failures.append(failure_type(test, example, result))
            return report(runner, out, test, example, result)

        setattr(doctest.DocTestRunner, method, record_and_report)

    record("report_failure", doctest.DocTestFailure)
    record("report_unexpected_exception", doctest.UnexpectedException)
