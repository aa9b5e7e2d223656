"""gistmill's own files. A write either finishes or leaves the old file."""

import json
import os
import shutil
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any
from uuid import uuid4

from gistmill.errors import GistmillError


@contextmanager
def replacing(path: Path) -> Iterator[Path]:
    """Yields a path to write. If that ends well, the file takes the place of `path`."""
    path = path.resolve()
    path.parent.mkdir(parents=True, exist_ok=True)
    draft = path.with_name(f".{uuid4().hex[:8]}.draft")
    try:
        yield draft
        move_into_place(draft, path)
    finally:
        draft.unlink(missing_ok=True)


def move_into_place(draft: Path, path: Path) -> None:
    with draft.open("rb") as file:
        os.fsync(file.fileno())
    if path.exists():
        shutil.copymode(path, draft)
    draft.replace(path)


def write_text(path: Path, text: str) -> None:
    with replacing(path) as draft:
        draft.write_text(text, "utf-8")


def read_jsonl(path: Path) -> Iterator[dict[str, Any]]:
    with path.open("rb") as file:
        yield from map(json.loads, file)


def check_page_name(path: Path | None) -> None:
    """Keeps a slip of the hand from writing a page over a text."""
    if path and path.suffix.lower() not in (".html", ".htm"):
        raise GistmillError(f"{path} can't be the page: its name must end in .html.")
