"""Results of long searches, on disk. An entry is only a hint: whoever reads one checks it again."""

import hashlib
import json
import os
import tempfile
from contextlib import suppress
from pathlib import Path
from typing import Any


def root() -> Path:
    home = os.environ.get("XDG_CACHE_HOME") or Path.home() / ".cache"
    return Path(os.environ.get("PMNS_CACHE") or Path(home, "pmns"))


def _path(key: str) -> Path:
    return root() / "search" / f"{hashlib.sha256(key.encode()).hexdigest()}.json"


def _digest(key: str, value: Any) -> str:
    return hashlib.sha256(json.dumps([key, value]).encode()).hexdigest()


def read(key: str) -> Any:
    """None if there is no entry, or it is damaged."""
    with suppress(OSError, ValueError, TypeError, RecursionError):
        digest, value = json.loads(_path(key).read_bytes())
        if digest == _digest(key, value):
            return value
    return None


def write(key: str, value: Any) -> None:
    """Atomic, so that parallel builds can share the cache. A cache that cannot be written is no error."""
    path = _path(key)
    with suppress(OSError):
        path.parent.mkdir(parents=True, exist_ok=True)
        with tempfile.TemporaryDirectory(dir=path.parent) as staging:
            staged = Path(staging, path.name)
            staged.write_text(json.dumps([_digest(key, value), value]))
            staged.replace(path)
