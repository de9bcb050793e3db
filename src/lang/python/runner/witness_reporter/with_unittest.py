"""The unittest harness."""

from __future__ import annotations

import importlib
import os
import sys
import traceback
import unittest
from contextlib import ExitStack
from typing import Any, Callable, Iterator

from . import with_django
from .checks import watched
from .failure import Failure, classify, describe
from .job import Job


def run(_like: Job, receive: Callable[[], Job]) -> int:
    job = receive()
    with_django.set_up()
    suites = [(file, _load(job, file)) for file in job.files]
    job.collected()
    for file, tests in suites:
        result = Result(job, file, tests)
        unittest.TestSuite(tests).run(result)
        if result.shouldStop:
            break
    return int(job.has_failed)


def _load(job: Job, file: str) -> list[unittest.TestCase]:
    folder, name = os.path.split(os.path.join(job.root, file)[: -len(".py")])
    while os.path.exists(os.path.join(folder, "__init__.py")):
        folder, package = os.path.split(folder)
        name = f"{package}.{name}"
    if folder not in sys.path:
        sys.path.insert(0, folder)
    try:
        module = importlib.import_module(name)
        if job.relative(module.__file__ or "") != file:
            raise ImportError(f"another module named {name} was imported first, from {module.__file__}")
        suite = unittest.defaultTestLoader.loadTestsFromModule(module)
    except unittest.SkipTest:
        job.emit("result", file=file, name="", status="skipped")
        return []
    except BaseException as error:
        traceback.print_exc()
        job.emit("broken", message=f"{file}: {describe(error)}")
        return []
    return [test for test in _flatten(suite) if job.wants(file, _name(test))]


def _flatten(suite: unittest.TestSuite) -> Iterator[unittest.TestCase]:
    for test in suite:
        yield from _flatten(test) if isinstance(test, unittest.TestSuite) else [test]


def _name(test: unittest.TestCase) -> str:
    kind, method = type(test).__name__, test._testMethodName
    return f"{kind}::{method}" if test.id().endswith(f"{kind}.{method}") else test.id()


class Result(unittest.TestResult):
    def __init__(self, job: Job, file: str, tests: list[unittest.TestCase]) -> None:
        super().__init__()
        self.job, self.file = job, file
        self.waiting = [(type(test), _name(test)) for test in tests]
        self.results: list[tuple[Failure, str]] = []
        self.watching = ExitStack()

    def startTest(self, test: unittest.TestCase) -> None:
        self.results = []
        self.job.emit("start", file=self.file, name=_name(test))
        self.watching.enter_context(watched(self.job, (self.file, _name(test))))

    def stopTest(self, test: unittest.TestCase) -> None:
        self.watching.close()
        order = ["assertion", "crash", "missing", "broken", "expected", "passed", "skipped"]
        failure, message = min(
            self.results or [(Failure("skipped"), "")], key=lambda result: order.index(result[0].status)
        )
        self.job.result(self.file, _name(test), message=message, **failure._asdict())
        self.results = []
        if self.job.may_stop and failure.status == "assertion":
            self.stop()

    def addSuccess(self, test: unittest.TestCase) -> None:
        self.results.append((Failure("passed"), ""))

    def addSkip(self, test: unittest.TestCase, reason: str) -> None:
        if isinstance(test, unittest.TestCase):
            self.results.append((Failure("skipped"), reason))
            return
        # A class or module was skipped by its fixture, and its tests never start.
        for kind, name in self.waiting:
            if f"({kind.__module__}.{kind.__qualname__})" in str(test) or "setUpModule" in str(test):
                self.job.emit("result", file=self.file, name=name, status="skipped")

    def addExpectedFailure(self, test: unittest.TestCase, err: Any) -> None:
        self.results.append((Failure("expected"), ""))

    def addUnexpectedSuccess(self, test: unittest.TestCase) -> None:
        self.results.append((Failure("assertion"), "passed, though expected to fail"))

    def addError(self, test: unittest.TestCase, err: Any) -> None:
        print(f"FAILED {test}", file=sys.__stderr__)
        traceback.print_exception(*err, file=sys.__stderr__)
        if isinstance(test, unittest.TestCase):
            self.results.append((classify(self.job, err[1], (test.failureException,)), describe(err[1])))
        else:
            self.job.emit("broken", message=f"{self.file}: {test}: {describe(err[1])}")

    addFailure = addError

    def addSubTest(self, test: unittest.TestCase, subtest: unittest.TestCase, err: Any) -> None:
        if err:
            self.addError(test, err)
        else:
            self.addSuccess(test)
