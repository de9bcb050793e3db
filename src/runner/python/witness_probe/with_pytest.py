"""The pytest plugin."""

from __future__ import annotations

import os
import traceback
from typing import Any, Iterator

import pytest

from .checks import watched
from .failure import Failure, classify, describe
from .job import Job

# Options that would break a partial or ordered run, or let a failure pass. Each is set only if a plugin has it.
OVERRIDES: dict[str, Any] = {
    "cov_source": [],
    "cov_fail_under": None,
    "numprocesses": 0,
    "dist": "no",
    "distload": False,
    "tx": [],
    "looponfail": False,
    "forked": False,
    "randomly_reorganize": False,
    "random_order_enabled": False,
    "random_order_bucket": "none",
    "reverse": False,
    "maxfail": 0,
    "stepwise": False,
    "usepdb": False,
    "reruns": 0,
    "testmon": False,
    "update_snapshots": False,
    "snapshot_update": False,
    "force_regen": False,
    "regen_all": False,
    "showlocals": False,
    "tbstyle": "native",
}


def run(job: Job) -> int:
    os.environ["INLINE_SNAPSHOT_DEFAULT_FLAGS"] = "disable"
    cache = os.path.join(os.environ["TMPDIR"], "pytest-cache")
    options = ["--continue-on-collection-errors", "--color=no", "-q", "-o", f"cache_dir={cache}"]
    plugin = Plugin(job)
    status = pytest.main([*options, *job.paths()], plugins=[plugin])
    if not plugin.collected:
        job.emit("broken", message=plugin.problem or f"pytest stopped with status {int(status)} before it ran a test")
    return int(status)


def _override(options: Any) -> None:
    for name, value in OVERRIDES.items():
        if hasattr(options, name):
            setattr(options, name, value)
    if getattr(options, "randomly_seed", None) == "default":
        options.randomly_seed = 0


def _root_cause(error: BaseException) -> BaseException:
    while type(error).__name__ in ("CollectError", "ConftestImportFailure") and (error.__cause__ or error.__context__):
        error = error.__cause__ or error.__context__ or error
    return error


class Plugin:
    def __init__(self, job: Job) -> None:
        self.job = job
        self.collected = False
        self.problem = ""
        self.outermost = None if job.only is None else {name.split("[")[0].split("::")[0] for _, name in job.only}
        self.results: list[tuple[Failure, str]] = []

    def identify(self, node: Any) -> tuple[str, str]:
        chain = node.listchain()
        last = max((index for index, link in enumerate(chain) if isinstance(link, pytest.File)), default=len(chain) - 1)
        path = str(getattr(chain[last], "path", None) or chain[last].fspath)
        return self.job.relative(path) or path, "::".join(link.name for link in chain[last + 1 :] if link.name != "()")

    @pytest.hookimpl(hookwrapper=True, tryfirst=True)
    def pytest_load_initial_conftests(self, early_config: Any) -> Iterator[None]:
        _override(early_config.known_args_namespace)
        outcome: Any = yield
        if outcome.excinfo:
            self.problem = f"conftest.py: {describe(_root_cause(outcome.excinfo[1]))}"

    @pytest.hookimpl(hookwrapper=True, tryfirst=True)
    def pytest_cmdline_main(self, config: Any) -> Iterator[None]:
        _override(config.option)
        # The project's own options may name more paths.
        config.args = self.job.paths()
        yield

    @pytest.hookimpl(tryfirst=True)
    def pytest_pycollect_makeitem(self, collector: Any, name: str, obj: object) -> Any:
        """Spares the work of collecting tests that will not run."""
        is_spare = self.outermost is not None and name not in self.outermost and isinstance(collector, pytest.Module)
        return [] if is_spare and name.lower().startswith("test") or is_spare and isinstance(obj, type) else None

    def pytest_exception_interact(self, node: Any, call: Any) -> None:
        if call.when == "collect":
            self.job.emit("broken", message=f"{self.identify(node)[0]}: {describe(_root_cause(call.excinfo.value))}")

    def pytest_internalerror(self, excinfo: Any) -> None:
        self.job.emit("broken", message=f"pytest failed: {describe(excinfo.value)}")

    @pytest.hookimpl(hookwrapper=True)
    def pytest_make_collect_report(self, collector: Any) -> Iterator[None]:
        outcome: Any = yield
        if not outcome.excinfo and outcome.get_result().skipped:
            self.job.emit("result", file=self.identify(collector)[0], name="", status="skipped")

    def pytest_deselected(self, items: list[Any]) -> None:
        for file, name in map(self.identify, items):
            self.job.emit("result", file=file, name=name, status="skipped")

    @pytest.hookimpl(hookwrapper=True, tryfirst=True)
    def pytest_collection_modifyitems(self, items: list[Any]) -> Iterator[None]:
        yield
        items[:] = [item for item in items if self.job.wants(*self.identify(item))]
        self.collected = True
        self.job.check_copies()

    @pytest.hookimpl(hookwrapper=True, tryfirst=True)
    def pytest_runtest_protocol(self, item: Any) -> Iterator[None]:
        file, name = self.identify(item)
        self.results = []
        self.job.emit("start", file=file, name=name)
        outcome: Any = yield
        if outcome.excinfo or not self.results:
            return
        order = ["assertion", "stuck", "crash", "missing", "broken", "expected", "skipped", "passed"]
        failure, message = min(self.results, key=lambda result: order.index(result[0].status))
        self.job.emit("result", file=file, name=name, message=message, **failure._asdict())
        if self.job.may_stop and failure.status == "assertion":
            item.session.shouldfail = "stopped at the first failed assertion"

    @pytest.hookimpl(hookwrapper=True, trylast=True)
    def pytest_runtest_call(self, item: Any) -> Iterator[None]:
        with watched(self.job, self.identify(item)):
            yield

    @pytest.hookimpl(hookwrapper=True, tryfirst=True)
    def pytest_runtest_makereport(self, item: Any, call: Any) -> Iterator[None]:
        # Plugins take the exception out of `call`, and for a TestCase put it there.
        pending = list(getattr(item, "_excinfo", None) or [])
        outcome: Any = yield
        report = outcome.get_result()
        excinfo = call.excinfo or (pending[0] if pending else None)
        if hasattr(report, "wasxfail"):
            self.results.append((Failure("expected"), ""))
        elif report.skipped or report.passed and call.when == "call":
            self.results.append((Failure(report.outcome), ""))
        elif report.failed and excinfo is None:
            self.results.append(
                (Failure("assertion" if call.when == "call" else "broken"), str(report.longrepr)[:2000])
            )
        elif report.failed and excinfo:
            self.results.append((self.classify(excinfo.value, call.when), describe(excinfo.value)))

    def classify(self, error: BaseException, phase: str) -> Failure:
        if any(
            "pytest_timeout" in frame.f_code.co_filename
            for frame, _ in list(traceback.walk_tb(error.__traceback__))[-3:]
        ):
            return Failure("stuck")
        if phase != "call":
            return Failure("broken")
        if type(error).__name__ in ("DocTestFailure", "MultipleDoctestFailures"):
            return Failure("assertion")
        return classify(self.job, error, (AssertionError, pytest.fail.Exception))
