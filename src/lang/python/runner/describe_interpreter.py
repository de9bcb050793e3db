"""Prints the interpreter's path, its version and the version of its pytest, as JSON.

An interpreter that is too old for witness must still get through this, so it uses no recent syntax.
"""

import importlib.util
import json
import os
import sys


def pytest_version() -> "str | None":
    """Read the version from the name of pytest's metadata folder if it can, since importing pytest is slow."""
    spec = importlib.util.find_spec("pytest")
    if spec is None:
        return None
    if spec.origin:
        prefix, suffix = "pytest-", ".dist-info"
        for name in os.listdir(os.path.dirname(os.path.dirname(spec.origin))):
            if name.startswith(prefix) and name.endswith(suffix):
                return name[len(prefix) : -len(suffix)]
    return getattr(importlib.import_module("pytest"), "__version__", "unknown")


description = {
    "path": sys.executable,
    "version": sys.version_info[:3],
    "pytest": pytest_version(),
    "has_pytest_cov": importlib.util.find_spec("pytest_cov") is not None,
}
print(json.dumps(description))
