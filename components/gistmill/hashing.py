"""Stable hashes of values and files."""

import hashlib
import json
from pathlib import Path
from typing import Any


def digest(*parts: Any) -> str:
    """A hash, in sixteen hex digits, of any JSON-like values."""
    data = json.dumps(parts, sort_keys=True, ensure_ascii=False, default=str)
    return hashlib.sha256(data.encode(errors="surrogatepass")).hexdigest()[:16]


def checksum(path: Path, algorithm: str = "sha256") -> str:
    """A file's hash, in hex digits."""
    with path.open("rb") as file:
        return hashlib.file_digest(file, algorithm).hexdigest()
