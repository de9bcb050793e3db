"""The pytest plugin."""

from __future__ import annotations

import os
import traceback
from importlib import import_module
from typing import Any, Callable, Iterator

import pytest

from . import with_django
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


def run(like: Job, receive: Callable[[], Job]) -> int:
    """pytest reads its settings and loads its plugins for a job `like` the real one, which it then receives."""
    os.environ["INLINE_SNAPSHOT_DEFAULT_FLAGS"] = "disable"
    cache = os.path.join(os.environ["TMPDIR"], "pytest-cache")
    options = ["--continue-on-collection-errors", "--color=no", "-q", "-o", f"cache_dir={cache}"]
    # pytest would import it in each fork.
    import_module("pdb")
    plugin = Plugin(like, receive)
    status = pytest.main([*options, *like.paths()], plugins=[plugin])
    if not plugin.collected:
        job = plugin.job if plugin.has_begun else receive()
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


class OnlyThese:
    """From version 8, pytest makes a node for every file in the folders above a test module."""

    def __init__(self, paths: list[str]) -> None:
        self.paths = paths

    @pytest.hookimpl(tryfirst=True)
    def pytest_ignore_collect(self, collection_path: object) -> bool | None:
        return None if any(path.startswith(str(collection_path)) for path in self.paths) else True


class Plugin:
    def __init__(self, like: Job, receive: Callable[[], Job]) -> None:
        self.job, self.receive = like, receive
        self.has_begun = self.collected = False
        self.problem = ""
        self.outermost: set[str] | None = None
        self.results: list[tuple[Failure, str]] = []

    def identify(self, node: Any) -> tuple[str, str]:
        chain = node.listchain()
        last = max((index for index, link in enumerate(chain) if isinstance(link, pytest.File)), default=len(chain) - 1)
        path = str(getattr(chain[last], "path", None) or chain[last].fspath)
        return self.job.relative(path) or path, "::".join(link.name for link in chain[last + 1 :] if link.name != "()")

    @pytest.hookimpl(hookwrapper=True, tryfirst=True)
    def pytest_load_initial_conftests(self, early_config: Any) -> Iterator[None]:
        self.job, self.has_begun = self.receive(), True
        if self.job.only is not None:
            self.outermost = {name.split("[")[0].split("::")[0] for _, name in self.job.only}
        _override(early_config.known_args_namespace)
        early_config.known_args_namespace.file_or_dir = self.job.paths()
        if early_config.pluginmanager.has_plugin("django") and not early_config.getini(with_django.VARIABLE):
            with_django.name_settings()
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
    def pytest_collection(self, session: Any) -> None:
        if not session.config.pluginmanager.has_plugin("django"):
            with_django.set_up()
        if hasattr(pytest, "Dir"):
            session.config.pluginmanager.register(OnlyThese(self.job.paths()))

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
        self.job.collected()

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
        self.job.result(file, name, message=message, **failure._asdict())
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
            self.results.append((Failure(report.outcome), str(excinfo.value)[:200] if excinfo else ""))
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
