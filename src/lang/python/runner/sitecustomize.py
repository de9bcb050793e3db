"""Points every interpreter that a test starts at the checkout, whatever an editable install says."""

from __future__ import annotations

import os
import sys


def _redirect_import_path() -> None:
    """Replace each folder of the user's working tree on `sys.path` with the same folder of the checkout."""
    user_tree = os.environ.get("WITNESS_USER_TREE")
    checkout = os.environ.get("WITNESS_CHECKOUT")
    if not user_tree or not checkout:
        return
    for index, entry in enumerate(sys.path):
        real = os.path.realpath(entry) + os.sep
        if os.path.isabs(entry) and real.startswith(user_tree + os.sep):
            in_checkout = os.path.normpath(os.path.join(checkout, real[len(user_tree) + 1 :]))
            # A virtual environment inside the user's tree is not in the checkout, so its entry stays.
            if os.path.isdir(in_checkout):
                sys.path[index] = in_checkout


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


_redirect_import_path()
_run_hidden_sitecustomize()
