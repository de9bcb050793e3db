"""Does one job and exits, or stays as a warm parent and forks for each job."""

from __future__ import annotations

import atexit
import gc
import importlib
import os
import sys
import traceback
from typing import Callable, NoReturn

from . import warm
from .job import Job

# Each of these modules has `run(template, receive)`. It loads what it can for jobs like `template`, then calls
# `receive` for the real job, does that, and returns an exit status. A warm parent forks inside `receive`.
MODULE_OF_ACTION = {"pytest": "with_pytest", "unittest": "with_unittest", "compile": "bytecode"}


def main() -> None:
    """Take the job's file from the arguments, then a token that is empty unless this is to be a warm parent."""
    job_file, token = sys.argv[1:]
    process = Process(job_file, token)
    sys.argv = [process.job.action]
    # Loading leaves little garbage, so collecting it would only take time. That starts again before the first test.
    gc.disable()
    process.work(process.receive)


class Process:
    """This process and its job, which a fork replaces with its own."""

    def __init__(self, job_file: str, token: str) -> None:
        self._job_file = job_file
        self._token = token
        self.job = Job(job_file, is_template=bool(token))

    def work(self, receive: Callable[[], Job]) -> NoReturn:
        """Hand the job to the module for its action, then exit."""
        try:
            module = importlib.import_module(f"witness_reporter.{MODULE_OF_ACTION[self.job.action]}")
            status = module.run(self.job, receive)
            self.job.end()
        except BaseException:
            traceback.print_exc()
            status = 1
        _exit(status)

    def receive(self) -> Job:
        """Return the job to do. A warm parent stops here, and each fork goes on with the job that is then on file."""
        if self._token:
            prepared_action = self.job.action
            warm.serve(self._token, self.job.libraries)
            self.job = Job(self._job_file, is_template=False)
            if self.job.action != prepared_action:
                self.work(self.job.begin)
        return self.job.begin()


def _exit(status: int) -> NoReturn:
    """Let the tests clean up at exit, but skip tearing the interpreter down, which is only slow."""
    try:
        atexit._run_exitfuncs()
        for stream in (sys.stdout, sys.stderr, sys.__stdout__, sys.__stderr__):
            if stream:
                stream.flush()
    finally:
        os._exit(status)
