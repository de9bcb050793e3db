"""Spares each fork of a warm parent some of the work that pytest does after it has loaded the project."""

from __future__ import annotations

import sys
from contextlib import suppress
from importlib import import_module
from types import ModuleType

# pytest would import these in each fork.
LATE_IMPORTS = ("pdb", "readline", "_pytest._argcomplete", "faulthandler")


def prepare() -> None:
    """Call this when pytest has registered its own plugins."""
    for name in LATE_IMPORTS:
        with suppress(ImportError):
            import_module(name)
    for name, module in list(sys.modules.items()):
        if name.startswith("_pytest."):
            _list_only_hooks_and_fixtures(module)


def _list_only_hooks_and_fixtures(module: ModuleType) -> None:
    """pytest looks for fixtures among all the names of its own plugins, which takes a fifth of a short run."""
    names = [name for name, value in vars(module).items() if name.startswith("pytest") or _is_fixture(value)]
    vars(module).setdefault("__dir__", lambda: names)


def _is_fixture(value: object) -> bool:
    """A fixture is an object of its own from pytest 8.4, and before that a marked function."""
    return type(value).__name__ == "FixtureFunctionDefinition" or hasattr(value, "_pytestfixturefunction")
