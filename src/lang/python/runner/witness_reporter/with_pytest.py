"""Runs a job's tests under pytest, with a plugin that reports each one."""

from __future__ import annotations

import os
import traceback
from contextlib import nullcontext
from pathlib import Path
from typing import Any, Callable, Iterator

import pytest

from . import head_start, with_django
from .cases import first_names
from .checks import watching_checks
from .examples import classify_example, is_failed_example
from .failure import classify
from .frames import LONGEST_MESSAGE, call_stack, describe
from .job import Job
from .outcome import Outcome, deciding_outcome

# These options would break a partial or ordered run, or let a failure pass. Each is set only if a plugin has it.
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
# A test has the first of these statuses that its set-up, its call, a subtest or its teardown has.
PRECEDENCE = ("assertion", "stuck", "crash", "missing", "broken", "expected", "passed", "skipped")
LONGEST_SKIP_REASON = 200


def run(template: Job, receive: Callable[[], Job]) -> int:
    """Let pytest read its settings and load its plugins for `template`, then run the job that is received."""
    os.environ["INLINE_SNAPSHOT_DEFAULT_FLAGS"] = "disable"
    cache = os.path.join(os.environ["TMPDIR"], "pytest-cache")
    options = ["--continue-on-collection-errors", "--color=no", "-q", "-o", f"cache_dir={cache}"]
    plugin = Plugin(template, receive)
    status = int(pytest.main([*options, *template.paths()], plugins=[plugin]))
    if not plugin.has_collected:
        job = plugin.job if plugin.has_received else receive()
        # `session.rs` knows the second message by its first words.
        job.report_broken(plugin.conftest_problem or f"pytest stopped with status {status} before it ran a test")
        if plugin.conftest_problem:
            job.emit("no-module-loads")
    return status


class Plugin:
    """Keeps pytest to the job's tests, and reports them. The hooks are in the order that pytest calls them."""

    def __init__(self, template: Job, receive: Callable[[], Job]) -> None:
        self.job = template
        self.has_received = False
        self.has_collected = False
        self.conftest_problem = ""
        self._receive = receive
        # These are the classes and functions at the top of a module that hold a wanted test. `None` means all.
        self._wanted_names: set[str] | None = None
        self._first_names: dict[tuple[str, str], str] = {}
        # These are the outcomes of the running test's phases so far.
        self._phases: list[Outcome] = []

    @pytest.hookimpl(hookwrapper=True, tryfirst=True)
    def pytest_load_initial_conftests(self, early_config: Any) -> Iterator[None]:
        """Receive the job at the last moment before pytest loads any of the project."""
        if self.job.is_template:
            head_start.prepare()
        self.job = self._receive()
        self.has_received = True
        if self.job.only is not None:
            self._wanted_names = {name.split("[")[0].split("::")[0] for _, name in self.job.only}
        _override(early_config.known_args_namespace)
        early_config.known_args_namespace.file_or_dir = self.job.paths()
        if early_config.pluginmanager.has_plugin("django") and not early_config.getini(with_django.SETTINGS_VARIABLE):
            with_django.find_settings()
        hook: Any = yield
        if hook.excinfo:
            cause = _root_cause(hook.excinfo[1])
            self.conftest_problem = f"conftest.py: {describe(cause)}"
            # pytest would parse each file of the traceback to print it, which takes longer than the run.
            if hasattr(hook, "force_exception"):
                lines = traceback.format_exception(type(cause), cause, cause.__traceback__)
                hook.force_exception(pytest.UsageError("".join(lines)))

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
        # pytest has this name from version 7, and only since then takes the paths that we ask it about.
        if hasattr(pytest, "version_tuple"):
            self._leave_out_ignored_modules(session)
        if hasattr(pytest, "Dir"):
            session.config.pluginmanager.register(IgnoreOtherFiles(self.job.paths()))

    @pytest.hookimpl(hookwrapper=True)
    def pytest_make_collect_report(self, collector: Any) -> Iterator[None]:
        hook: Any = yield
        if not hook.excinfo and hook.get_result().skipped:
            file, _ = self._identify(collector)
            self.job.report_skipped(file)

    @pytest.hookimpl(tryfirst=True)
    def pytest_pycollect_makeitem(self, collector: Any, name: str, obj: object) -> Any:
        """Spare the work of collecting tests that will not run. `None` leaves the name to pytest."""
        if self.job.relative(str(getattr(collector, "path", ""))) in self.job.changed:
            # A production module is named only for its examples, whatever its functions are called.
            return []
        if self._wanted_names is None or name in self._wanted_names or not isinstance(collector, pytest.Module):
            return None
        may_hold_tests = collector.funcnamefilter(name) or isinstance(obj, type)
        return [] if may_hold_tests else None

    def pytest_exception_interact(self, node: Any, call: Any) -> None:
        if call.when == "collect":
            file, _ = self._identify(node)
            self.job.report_broken(f"{file}: {describe(_root_cause(call.excinfo.value))}")

    @pytest.hookimpl(hookwrapper=True, tryfirst=True)
    def pytest_collection_modifyitems(self, items: list[Any]) -> Iterator[None]:
        self._first_names = first_names(self.job, [self._identify(item) for item in items])
        yield
        items[:] = [item for item in items if self.job.wants(*self._identify(item))]
        self.has_collected = True
        self.job.end_collection()

    def pytest_deselected(self, items: list[Any]) -> None:
        for file, name in map(self._identify, items):
            self.job.report_skipped(file, name)

    @pytest.hookimpl(hookwrapper=True, tryfirst=True)
    def pytest_runtest_protocol(self, item: Any) -> Iterator[None]:
        file, name = self._identify(item)
        self._phases = []
        self.job.report_start(file, name)
        hook: Any = yield
        if hook.excinfo or not self._phases:
            return
        outcome = deciding_outcome(_without_empty_pass(self._phases), PRECEDENCE)
        self.job.report_result(file, name, outcome)
        if self.job.may_stop and outcome.status == "assertion":
            item.session.shouldfail = "stopped at the first failed assertion"

    @pytest.hookimpl(hookwrapper=True)
    def pytest_fixture_setup(self, fixturedef: Any) -> Iterator[None]:
        with nullcontext() if fixturedef.scope == "function" else self.job.for_many_tests():
            yield

    @pytest.hookimpl(hookwrapper=True, trylast=True)
    def pytest_runtest_call(self, item: Any) -> Iterator[None]:
        with watching_checks(self.job, *self._identify(item)):
            yield

    @pytest.hookimpl(hookwrapper=True, tryfirst=True)
    def pytest_runtest_makereport(self, item: Any, call: Any) -> Iterator[None]:
        # Plugins take the exception out of `call`, and for a TestCase put it there.
        pending = list(getattr(item, "_excinfo", None) or [])
        hook: Any = yield
        excinfo = call.excinfo or (pending[0] if pending else None)
        outcome = self._phase_outcome(call.when, hook.get_result(), excinfo)
        if outcome is not None:
            self._phases.append(outcome)

    def pytest_internalerror(self, excinfo: Any) -> None:
        self.job.report_broken(f"pytest failed: {describe(excinfo.value)}")

    def _leave_out_ignored_modules(self, session: Any) -> None:
        """pytest runs a module that it is given by name, even one that the project's own command would ignore.

        Where all are ignored, the project must run them by name too, so they stay.
        """
        ignored = [path for path in self.job.paths() if _is_ignored(session, Path(path), Path(self.job.folder))]
        if len(ignored) < len(self.job.files):
            session.config.args = [path for path in self.job.paths() if path not in ignored]
            for path in ignored:
                self.job.report_skipped(self.job.relative(path) or path)

    def _identify(self, node: Any) -> tuple[str, str]:
        """Return the file of a node of pytest's, and the node's name within that file."""
        chain = node.listchain()
        files = [index for index, link in enumerate(chain) if isinstance(link, pytest.File)]
        file_index = files[-1] if files else len(chain) - 1
        # Before version 7, pytest has `fspath` for `path`, and a node named `()` below each class.
        path = str(getattr(chain[file_index], "path", None) or chain[file_index].fspath)
        name = "::".join(link.name for link in chain[file_index + 1 :] if link.name != "()")
        file = self.job.relative(path) or path
        return file, self._first_names.get((file, name), name)

    def _phase_outcome(self, phase: str, report: Any, excinfo: Any) -> Outcome | None:
        """Say how one phase of a test ended. A set-up or a teardown that passes says nothing."""
        if hasattr(report, "wasxfail"):
            return Outcome("expected")
        if report.skipped or (report.passed and phase == "call"):
            reason = str(excinfo.value)[:LONGEST_SKIP_REASON] if excinfo else ""
            return Outcome(report.outcome).saying(reason)
        if not report.failed:
            return None
        if excinfo is None:
            status = "assertion" if phase == "call" else "broken"
            return Outcome(status).saying(str(report.longrepr)[:LONGEST_MESSAGE])
        if phase == "call" and is_failed_example(excinfo.value):
            return classify_example(self.job, excinfo.value)
        return self._classify(excinfo.value, phase).saying(describe(excinfo.value))

    def _classify(self, error: BaseException, phase: str) -> Outcome:
        if _is_from_pytest_timeout(error):
            return Outcome("stuck")
        if phase != "call":
            return Outcome("broken")
        return classify(self.job, error, (AssertionError, pytest.fail.Exception))


class IgnoreOtherFiles:
    """Keeps pytest, from version 8, from making a node for every file in the folders above a test module."""

    def __init__(self, paths: list[str]) -> None:
        self._paths = paths

    @pytest.hookimpl(tryfirst=True)
    def pytest_ignore_collect(self, collection_path: object) -> bool | None:
        leads_to_module = any(path.startswith(str(collection_path)) for path in self._paths)
        return None if leads_to_module else True


def _is_ignored(session: Any, module: Path, start: Path) -> bool:
    """Ask pytest whether it would pass over this module, or a folder on the way there from `start`."""
    return any(
        session.gethookproxy(path.parent).pytest_ignore_collect(collection_path=path, config=session.config)
        for path in (module, *module.parents)
        if start in path.parents
    )


def _override(options: Any) -> None:
    for name, value in OVERRIDES.items():
        if hasattr(options, name):
            setattr(options, name, value)
    if getattr(options, "randomly_seed", None) == "default":
        options.randomly_seed = 0


def _without_empty_pass(parts: list[Outcome]) -> list[Outcome]:
    """pytest ends a test with a pass even if it skipped every subtest, and so may have checked nothing."""
    *subtests, last = parts
    has_only_skips = bool(subtests) and all(part.status == "skipped" for part in subtests)
    return subtests if has_only_skips and last.status == "passed" else parts


def _root_cause(error: BaseException) -> BaseException:
    """Return the error that pytest wrapped in one of its own."""
    while type(error).__name__ in ("CollectError", "ConftestImportFailure"):
        cause = error.__cause__ or error.__context__
        if not cause:
            break
        error = cause
    return error


def _is_from_pytest_timeout(error: BaseException) -> bool:
    return any("pytest_timeout" in code.co_filename for code in call_stack(error)[-3:])
