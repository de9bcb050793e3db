"""Notices an input that reaches outside its process.

The kernel stops such an input here. But a suggested test would run unconfined, so none may be made of it.
"""

from __future__ import annotations

import os
import sys
from typing import Any

from .origins import TEMP_FOLDER, path_below

OUTWARD_EVENTS = frozenset(
    {
        "os.exec",
        "os.fork",
        "os.kill",
        "os.killpg",
        "os.posix_spawn",
        "os.spawn",
        "os.system",
        "socket.bind",
        "socket.connect",
        "socket.getaddrinfo",
        "socket.gethostbyname",
        "socket.sendto",
        "subprocess.Popen",
    }
)
# For each event that changes files, these arguments are their paths.
CHANGING_EVENTS = {
    "os.chmod": (0,),
    "os.chown": (0,),
    "os.link": (1,),
    "os.mkdir": (0,),
    "os.remove": (0,),
    "os.rename": (0, 1),
    "os.rmdir": (0,),
    "os.symlink": (1,),
    "os.truncate": (0,),
    "os.utime": (0,),
    "shutil.rmtree": (0,),
}
WRITING_FLAGS = os.O_WRONLY | os.O_RDWR | os.O_CREAT


class Escape(BaseException):
    """Ends an input that tried to reach outside."""


class EscapeWatcher:
    """Watches the rest of this process's life."""

    def __init__(self) -> None:
        self.has_seen_escape = False
        sys.addaudithook(self._on_event)

    def _on_event(self, event: str, arguments: tuple[Any, ...]) -> None:
        if event == "open":
            places: tuple[int, ...] = (0,) if arguments[2] & WRITING_FLAGS else ()
        else:
            places = CHANGING_EVENTS.get(event, ())
        if event in OUTWARD_EVENTS or not all(_is_temporary(arguments[place]) for place in places):
            self.has_seen_escape = True
            raise Escape


def _is_temporary(path: Any) -> bool:
    if isinstance(path, int):
        return True
    full = os.path.abspath(os.fsdecode(path))
    return full in (os.devnull, TEMP_FOLDER) or path_below(TEMP_FOLDER, full) is not None
