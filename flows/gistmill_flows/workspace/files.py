"""Writes files and folders atomically: a write either finishes or leaves what was there."""

import json
import os
import shutil
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any
from uuid import uuid4

PRIVATE = 0o600

# The only way to read the umask is to set it.
os.umask(_UMASK := os.umask(0o077))


@contextmanager
def replacing(path: Path, mode: int = 0o666) -> Iterator[Path]:
    """Yields a private file to write. If that ends well, it takes the place of `path`."""
    path = path.resolve()
    path.parent.mkdir(parents=True, exist_ok=True)
    draft = path.with_name(f".{uuid4().hex[:8]}.draft")
    try:
        draft.touch(PRIVATE, exist_ok=False)
        yield draft
        move_into_place(draft, path, mode)
    finally:
        draft.unlink(missing_ok=True)


@contextmanager
def new_folder(path: Path) -> Iterator[Path]:
    """Yields a folder to make. If that ends well, it becomes `path`, which is absent or empty."""
    path = path.resolve()
    path.parent.mkdir(parents=True, exist_ok=True)
    with TemporaryDirectory(prefix=".gistmill-", dir=path.parent) as scratch:
        yield (draft := Path(scratch, "draft"))
        if path.exists():
            shutil.copymode(path, draft)
        draft.replace(path)


def move_into_place(draft: Path, path: Path, mode: int) -> None:
    """A file that is replaced keeps its group and mode. A new one gets `mode`, less the umask."""
    with draft.open("rb") as file:
        os.fsync(file.fileno())
    if path.exists():
        with suppress(PermissionError):  # a group that the user is not in
            os.chown(draft, -1, path.stat().st_gid)
        shutil.copymode(path, draft)
    else:
        draft.chmod(mode & ~_UMASK)
    draft.replace(path)


def write_text(path: Path, text: str, mode: int = 0o666) -> None:
    with replacing(path, mode) as draft:
        draft.write_text(text, "utf-8")


def make_private(path: Path) -> None:
    """Takes away all access but the owner's, if the path exists and is this user's."""
    if path.exists() and (status := path.stat()).st_mode & 0o077 and status.st_uid == os.getuid():
        path.chmod(status.st_mode & 0o700)


def absolute(path: str | Path) -> Path:
    """The path from the root. A link stays a link, since it may later point elsewhere."""
    path = Path(path).expanduser().absolute()
    head = next((part for part in (path, *path.parents) if part.name == ".."), None)
    return head.resolve() / path.relative_to(head) if head else path


def read_jsonl(path: Path) -> Iterator[dict[str, Any]]:
    with path.open("rb") as file:
        yield from map(json.loads, file)
