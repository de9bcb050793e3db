"""Keeps the code of each version of a changed file, where Python's own cache holds only the latest."""

from __future__ import annotations

import _imp
import marshal
import os
from hashlib import sha256
from importlib.machinery import SourceFileLoader
from typing import Any


def use_code_cache(folder: str, paths: set[str]) -> None:
    """Make imports of these files keep their code in `folder`, under the digest of their source."""
    compile_source: Any = SourceFileLoader.source_to_code

    def source_to_code(loader: Any, data: Any, path: Any, *more: Any, **options: Any) -> Any:
        if path not in paths or not isinstance(data, bytes) or options:
            return compile_source(loader, data, path, *more, **options)
        entry = os.path.join(folder, sha256(data).hexdigest())
        try:
            code = marshal.loads(loader.get_data(entry))
        except OSError:
            code = compile_source(loader, data, path, *more)
            # This writes the whole file or none, and never raises.
            loader.set_data(entry, marshal.dumps(code))
        # The code names the file that it was compiled from, which may be in another worker's checkout.
        _imp._fix_co_filename(code, path)  # type: ignore[attr-defined]
        return code

    SourceFileLoader.source_to_code = source_to_code  # type: ignore[method-assign, assignment]
