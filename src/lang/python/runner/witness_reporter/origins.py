"""Says where modules were imported from, and so whether the tests ran the checkout's code."""

from __future__ import annotations

import os
import re
import sys
from typing import Iterator

BUILT_COPY = re.compile(r"(^|/)(build|site-packages)/|\.so$")
# These are read at the start, as a test may change the environment.
CHECKOUT = os.environ.get("WITNESS_CHECKOUT", "")
TEMP_FOLDER = os.environ.get("TMPDIR", "")


def origin_of(module: object) -> str:
    """Return the full path of a module's file, or nothing if it has none."""
    # A lazy module would load itself on any ordinary attribute access.
    try:
        origin = object.__getattribute__(module, "__dict__").get("__file__")
    except AttributeError:
        return ""
    return os.path.abspath(origin) if isinstance(origin, str) else ""


def path_below(folder: str, path: str) -> str | None:
    """Return where this path lies in the folder, if it does."""
    path = os.path.normpath(path)
    return path[len(folder) + 1 :] if path.startswith(folder + os.sep) else None


def is_installed(origin: str) -> bool:
    """Whether this file is in `site-packages` or `dist-packages`."""
    return "-packages" in origin


def wrong_copies(changed: dict[str, str], checkout: str, user_tree: str | None) -> Iterator[tuple[str, str]]:
    """Yield each changed file that was imported from anywhere but its place in the checkout, and from where.

    `changed` gives the name that each file is imported by.
    """
    for path, name in changed.items():
        origin = origin_of(sys.modules.get(name))
        if origin and _is_wrong_copy(path, origin, checkout):
            yield path, origin
    # The user's own copy may have been imported by some other name.
    if user_tree:
        users_copies = {os.path.join(user_tree, path): path for path in changed}
        for origin in map(origin_of, list(sys.modules.values())):
            if origin in users_copies:
                yield users_copies[origin], origin


def _is_wrong_copy(path: str, origin: str, checkout: str) -> bool:
    in_checkout = path_below(checkout, origin)
    if in_checkout is None:
        # A module of the standard library only shares the name.
        is_standard = origin.startswith(os.path.dirname(os.__file__)) and not is_installed(origin)
        return not is_standard
    # `setup` or the working tree may have brought a built copy into the checkout.
    return in_checkout != path and BUILT_COPY.search(in_checkout) is not None
