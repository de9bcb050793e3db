"""What witness asks for, and the file of events that answers it."""

from __future__ import annotations

import os
import re
import sys
from importlib import invalidate_caches
from json import dumps, load
from os import getpid, write  # Bound now, as a test may replace them.
from typing import Any

from .compiled import share_compiled
from .reach import Reach


class Job:
    def __init__(self, path: str) -> None:
        with open(path, encoding="utf-8") as file:
            fields = load(file)
        self.action: str = fields["action"]
        self.root: str = fields["root"]
        self.folder: str = fields["folder"]
        self.files: list[str] = fields["files"]
        self.only: set[tuple[str, str]] | None = None if fields["only"] is None else set(map(tuple, fields["only"]))
        self.may_stop: bool = fields["may_stop"]
        self.watch_checks: bool = fields["watch_checks"]
        self.test_code: frozenset[str] = frozenset(fields["test_code"])
        self.changed: dict[str, str] = fields["changed"]
        self.user_tree: str | None = os.environ.get("WITNESS_USER_TREE")
        # The tests import these whatever the mutant is, and no project sets up the standard library for them.
        standard = getattr(sys, "stdlib_module_names", ())
        self.libraries = [name for name in fields["imported"] if name.split(".")[0] in standard] + fields["libraries"]
        self.has_failed = False
        self._fields = fields
        self._pid = 0
        os.environ["PWD"] = self.folder
        os.chdir(self.folder)

    def begin(self) -> Job:
        """Call this in the process that does the job, before any of the project is loaded."""
        self._events = os.open(self._fields["events"], os.O_WRONLY | os.O_APPEND | os.O_CREAT, 0o600)
        self._pid = getpid()
        self._modules = set(sys.modules)
        self._reach = Reach({os.path.join(self.root, file): lines for file, lines in self._fields["watched"].items()})
        if self._fields["compiled"]:
            share_compiled(self._fields["compiled"], {os.path.join(self.root, file) for file in self.changed})
        # The checkout's files have changed since a warm parent listed them.
        invalidate_caches()
        return self

    def collected(self) -> None:
        self.check_copies()
        self._reach.take()
        if self._fields["watched"]:
            loaded = [(name, origin_of(module)) for name, module in list(sys.modules.items())]
            self.emit(
                "libraries", names=[name for name, at in loaded if name not in self._modules and "-packages" in at]
            )

    def result(self, file: str, name: str, **fields: Any) -> None:
        reached = [(self.relative(path), line) for path, line in self._reach.take()]
        self.emit("result", file=file, name=name, reached=reached, **fields)

    def end(self) -> None:
        self.check_copies()
        self.emit("end")

    def emit(self, event: str, **fields: Any) -> None:
        self.has_failed |= event == "broken" or fields.get("status") in ("assertion", "crash", "missing", "broken")
        # A test that forks must not report twice.
        if getpid() == self._pid:
            line = dumps({"event": event, **fields}, ensure_ascii=False) + "\n"
            write(self._events, line.encode("utf-8", "backslashreplace").replace(b"\\ud", b"ud"))

    def relative(self, path: str) -> str | None:
        """Where this path lies in the checkout, if it does."""
        path = os.path.normpath(path)
        return path[len(self.root) + 1 :] if path.startswith(self.root + os.sep) else None

    def paths(self) -> list[str]:
        return [os.path.join(self.root, file) for file in self.files]

    def wants(self, file: str, name: str) -> bool:
        return self.only is None or (file, name) in self.only or (file, name.split("[")[0]) in self.only

    def check_copies(self) -> None:
        """Report a changed file that was imported from anywhere but the checkout."""
        for path, name in self.changed.items():
            for origin in filter(None, [origin_of(sys.modules.get(name))]):
                is_namesake = origin.startswith(os.path.dirname(os.__file__)) and "-packages" not in origin
                inside = self.relative(origin)
                # `setup` or the working tree may have brought a built copy into the checkout.
                is_built = inside != path and re.search(r"(^|/)(build|site-packages)/|\.so$", inside or "")
                if inside is None and not is_namesake or is_built:
                    self.emit("wrong-copy", message=f"{path} was imported from {origin}")
        if self.user_tree:
            twins = {os.path.join(self.user_tree, path): path for path in self.changed}
            for origin in map(origin_of, list(sys.modules.values())):
                if origin in twins:
                    self.emit("wrong-copy", message=f"{twins[origin]} was imported from {origin}")


def origin_of(module: object) -> str:
    # A lazy module would load itself on any ordinary attribute access.
    try:
        origin = object.__getattribute__(module, "__dict__").get("__file__")
    except AttributeError:
        return ""
    return os.path.abspath(origin) if isinstance(origin, str) else ""
