"""Keeps the code of each version of a changed file, where Python's own cache holds only the latest."""

from __future__ import annotations

import _imp
import marshal
import os
from hashlib import sha256
from importlib.machinery import SourceFileLoader
from typing import Any


def share_compiled(folder: str, paths: set[str]) -> None:
    compile_source: Any = SourceFileLoader.source_to_code

    def source_to_code(loader: Any, data: Any, path: Any, *more: Any, **options: Any) -> Any:
        if path not in paths or not isinstance(data, bytes) or options:
            return compile_source(loader, data, path, *more, **options)
        kept = os.path.join(folder, sha256(data).hexdigest())
        try:
            code = marshal.loads(loader.get_data(kept))
        except OSError:
            code = compile_source(loader, data, path, *more)
            # This writes the whole file or none, and never raises.
            loader.set_data(kept, marshal.dumps(code))
        # Another worker's checkout may have compiled it.
        _imp._fix_co_filename(code, path)  # type: ignore[attr-defined]
        return code

    SourceFileLoader.source_to_code = source_to_code  # type: ignore[method-assign, assignment]
