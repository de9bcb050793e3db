"""Runs a job's tests under unittest, and reports each one."""

from __future__ import annotations

import importlib
import os
import sys
import traceback
import unittest
from contextlib import ExitStack, suppress
from types import ModuleType
from typing import Any, Callable, Iterator

from . import with_django
from .checks import watching_checks
from .examples import classify_example, record_failed_examples
from .failure import classify
from .frames import describe
from .job import Job
from .outcome import Outcome, deciding_outcome

# A test has the first of these statuses that it or any of its subtests has.
PRECEDENCE = ("assertion", "crash", "missing", "broken", "expected", "passed", "skipped")


def run(_template: Job, receive: Callable[[], Job]) -> int:
    """Run the job that is received, and return the exit status."""
    job = receive()
    with_django.set_up()
    modules = [(file, _load_tests(job, file)) for file in job.files]
    job.end_collection()
    failed_examples: list[Exception] = []
    record_failed_examples(failed_examples)
    for file, tests in modules:
        result = ReportingResult(job, file, tests, failed_examples)
        unittest.TestSuite(tests).run(result)
        if result.shouldStop:
            break
    return int(job.has_failed)


def _load_tests(job: Job, file: str) -> list[unittest.TestCase]:
    """Return the wanted tests of one module. If it does not load, report that and return none."""
    try:
        suite = unittest.defaultTestLoader.loadTestsFromModule(_import_file(job, file))
    except unittest.SkipTest:
        job.report_skipped(file)
        return []
    except BaseException as error:
        traceback.print_exc()
        job.report_broken(f"{file}: {describe(error)}")
        return []
    return [test for test in _flatten(suite) if job.wants(file, _name(test))]


def _import_file(job: Job, file: str) -> ModuleType:
    """Import a module from the nearest folder above it that is not a package."""
    folder, name = os.path.split(os.path.join(job.root, file)[: -len(".py")])
    while os.path.exists(os.path.join(folder, "__init__.py")):
        folder, package = os.path.split(folder)
        name = f"{package}.{name}"
    if folder not in sys.path:
        sys.path.insert(0, folder)
    module = importlib.import_module(name)
    if job.relative(module.__file__ or "") != file:
        raise ImportError(f"another module named {name} was imported first, from {module.__file__}")
    return module


def _flatten(suite: unittest.TestSuite) -> Iterator[unittest.TestCase]:
    for test in suite:
        if isinstance(test, unittest.TestSuite):
            yield from _flatten(test)
        else:
            yield test


def _name(test: unittest.TestCase) -> str:
    """Name a test as pytest would. One with an id of its own making, such as a doctest, keeps that."""
    class_name = type(test).__name__
    method = test._testMethodName
    return f"{class_name}::{method}" if test.id().endswith(f"{class_name}.{method}") else test.id()


class ReportingResult(unittest.TestResult):
    """Reports the tests of one module as unittest runs them.

    When the fixture of a class or a module fails or skips, unittest passes a `test` that is no `TestCase`.
    """

    def __init__(self, job: Job, file: str, tests: list[unittest.TestCase], failed_examples: list[Exception]) -> None:
        super().__init__()
        self._job = job
        self._file = file
        self._failed_examples = failed_examples
        self._classes_and_names = [(type(test), _name(test)) for test in tests]
        # These are the outcomes of the running test and its subtests so far.
        self._parts: list[Outcome] = []
        self._watching = ExitStack()

    def startTest(self, test: unittest.TestCase) -> None:
        self._parts = []
        self._failed_examples.clear()
        self._job.report_start(self._file, _name(test))
        self._watching.enter_context(watching_checks(self._job, self._file, _name(test)))

    def stopTest(self, test: unittest.TestCase) -> None:
        self._watching.close()
        outcome = deciding_outcome(self._parts, PRECEDENCE) if self._parts else Outcome("skipped")
        self._job.report_result(self._file, _name(test), outcome)
        # This tells witness that the run is getting on.
        with suppress(OSError, ValueError):
            print(end=".", file=sys.__stdout__, flush=True)
        self._parts = []
        if self._job.may_stop and outcome.status == "assertion":
            self.stop()

    def addSuccess(self, test: unittest.TestCase) -> None:
        self._parts.append(Outcome("passed"))

    def addSkip(self, test: unittest.TestCase, reason: str) -> None:
        if isinstance(test, unittest.TestCase):
            self._parts.append(Outcome("skipped").saying(reason))
        else:
            self._report_skipped_by(fixture=str(test))

    def addExpectedFailure(self, test: unittest.TestCase, err: Any) -> None:
        self._parts.append(Outcome("expected"))

    def addUnexpectedSuccess(self, test: unittest.TestCase) -> None:
        self._parts.append(Outcome("assertion").saying("passed, though expected to fail"))

    def addError(self, test: unittest.TestCase, err: Any) -> None:
        print(f"FAILED {test}", file=sys.__stderr__)
        traceback.print_exception(*err, file=sys.__stderr__)
        _, error, _ = err
        if self._failed_examples and type(test).__module__ == "doctest":
            self._parts.append(classify_example(self._job, self._failed_examples[0]))
        elif isinstance(test, unittest.TestCase):
            self._parts.append(classify(self._job, error, (test.failureException,)).saying(describe(error)))
        else:
            self._job.report_broken(f"{self._file}: {test}: {describe(error)}")

    addFailure = addError

    def addSubTest(self, test: unittest.TestCase, subtest: unittest.TestCase, err: Any) -> None:
        if err:
            self.addError(test, err)
            # Each further subtest that fails may take long to describe, and cannot change the outcome.
            is_last_test = self._job.may_stop or len(self._classes_and_names) == 1
            self.failfast = is_last_test and self._parts[-1].status == "assertion"
        else:
            self.addSuccess(test)

    def _report_skipped_by(self, fixture: str) -> None:
        """Report the tests that never start, since this fixture skipped their class or their module."""
        for test_class, name in self._classes_and_names:
            if f"({test_class.__module__}.{test_class.__qualname__})" in fixture or "setUpModule" in fixture:
                self._job.report_skipped(self._file, name)
