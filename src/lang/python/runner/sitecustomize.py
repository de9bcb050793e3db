"""Points every interpreter that a test starts at the checkout, whatever an editable install says."""

from __future__ import annotations

import os
import sys

# Importing `typing` would slow the start of every interpreter.
TYPE_CHECKING = False
if TYPE_CHECKING:
    from importlib.machinery import ModuleSpec
    from typing import Any

USER_TREE = os.environ.get("WITNESS_USER_TREE", "")
CHECKOUT = os.environ.get("WITNESS_CHECKOUT", "")


def _in_checkout(path: str) -> str:
    """Return the checkout's counterpart of a path in the user's working tree, or the path itself if it has none."""
    real = os.path.realpath(path) + os.sep
    if not os.path.isabs(path) or not real.startswith(USER_TREE + os.sep):
        return path
    counterpart = os.path.normpath(os.path.join(CHECKOUT, real[len(USER_TREE) + 1 :]))
    # A virtual environment inside the user's tree is not in the checkout, so its paths stay.
    return counterpart if os.path.exists(counterpart) else path


class _RedirectedFinder:
    """Stands before a finder that an editable install added, and moves what that finds to the checkout."""

    def __init__(self, finder: Any) -> None:
        self._finder = finder

    def find_spec(self, name: str, path: Any = None, target: Any = None) -> ModuleSpec | None:
        spec: ModuleSpec | None = self._finder.find_spec(name, path, target)
        if spec is None or not spec.origin:
            return spec
        origin = _in_checkout(spec.origin)
        if origin == spec.origin:
            return spec
        from importlib.util import spec_from_file_location

        moved = spec_from_file_location(name, origin)
        if moved and spec.submodule_search_locations is not None:
            moved.submodule_search_locations = [_in_checkout(folder) for folder in spec.submodule_search_locations]
        return moved


def _redirect_imports() -> None:
    sys.path[:] = map(_in_checkout, sys.path)
    for finder in list(sys.meta_path):
        is_pythons_own = getattr(finder, "__module__", "").startswith("_frozen_importlib")
        if not is_pythons_own and hasattr(finder, "find_spec"):
            sys.meta_path.insert(sys.meta_path.index(finder), _RedirectedFinder(finder))


def _uncover_standard_library() -> None:
    """Move a folder that witness put on the path behind the standard library, if it would hide a module of that."""
    library = os.path.dirname(os.__file__)
    if library not in sys.path:
        return
    # Many projects have a `test` package, and mean their own.
    standard = {name.split(".")[0] for name in os.listdir(library)} - {"test"}
    for root in os.environ.get("WITNESS_IMPORT_ROOTS", "").split(os.pathsep):
        if root in sys.path and os.path.isdir(root) and standard & _module_names(root):
            sys.path.remove(root)
            sys.path.insert(sys.path.index(library) + 1, root)


def _module_names(folder: str) -> set[str]:
    names = os.listdir(folder)
    packages = {name for name in names if os.path.exists(os.path.join(folder, name, "__init__.py"))}
    return packages | {name[: -len(".py")] for name in names if name.endswith(".py")}


def _run_hidden_sitecustomize() -> None:
    """Run the `sitecustomize` that Python would have found without this one."""
    from importlib.machinery import PathFinder

    here = os.path.dirname(__file__)
    spec = PathFinder.find_spec("sitecustomize", [entry for entry in sys.path if entry != here])
    if spec and spec.loader:
        from importlib.util import module_from_spec

        module = module_from_spec(spec)
        sys.modules["sitecustomize"] = module
        spec.loader.exec_module(module)


if USER_TREE and CHECKOUT:
    _uncover_standard_library()
    _redirect_imports()
    if "WITNESS_REACH" in os.environ:
        from witness_reporter.watcher import watch_child

        watch_child(os.environ["WITNESS_REACH"])
_run_hidden_sitecustomize()
