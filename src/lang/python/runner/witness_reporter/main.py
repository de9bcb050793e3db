"""Does one job and exits, or stays warm and forks for each."""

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

HANDLERS = {"pytest": "with_pytest", "unittest": "with_unittest", "compile": "bytecode"}


def main() -> None:
    job_file, token = sys.argv[1:]
    job = Job(job_file)

    def receive() -> Job:
        """A warm process stops here, and each of its forks goes on with the job that is then on file."""
        nonlocal job
        if token:
            warm.serve(token, job.libraries)
            job, action = Job(job_file), job.action
            if job.action != action:
                work(job.begin)
        gc.enable()
        return job.begin()

    def work(receive: Callable[[], Job]) -> NoReturn:
        try:
            status = importlib.import_module(f"witness_reporter.{HANDLERS[job.action]}").run(job, receive)
            job.end()
        except BaseException:
            traceback.print_exc()
            status = 1
        leave(status)

    sys.path.insert(0, job.folder)
    sys.argv = [job.action]
    # The test runner leaves no garbage as it loads.
    gc.disable()
    work(receive)


def leave(status: int) -> NoReturn:
    try:
        # Tests clean up at exit, but tearing the interpreter down is only slow.
        atexit._run_exitfuncs()
        for stream in filter(None, (sys.stdout, sys.stderr, sys.__stdout__, sys.__stderr__)):
            stream.flush()
    finally:
        os._exit(status)
