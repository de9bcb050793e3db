"""Points every interpreter that a test starts at the checkout, whatever an editable install says."""

from __future__ import annotations

import os
import sys


def _redirect() -> None:
    user, checkout = os.environ.get("WITNESS_USER_TREE"), os.environ.get("WITNESS_CHECKOUT")
    if not user or not checkout:
        return
    for index, entry in enumerate(sys.path):
        real = os.path.realpath(entry) + os.sep
        if os.path.isabs(entry) and real.startswith(user + os.sep):
            twin = os.path.normpath(os.path.join(checkout, real[len(user) + 1 :]))
            # An environment inside the user's tree has no twin, and stays.
            if os.path.isdir(twin):
                sys.path[index] = twin


def _run_the_one_that_this_hides() -> None:
    from importlib.machinery import PathFinder

    here = os.path.dirname(__file__)
    spec = PathFinder.find_spec("sitecustomize", [entry for entry in sys.path if entry != here])
    if spec and spec.loader:
        from importlib.util import module_from_spec

        sys.modules["sitecustomize"] = module = module_from_spec(spec)
        spec.loader.exec_module(module)


_redirect()
_run_the_one_that_this_hides()
