"""The hidden file that a batch fills, and that an interrupted one resumes."""

import json
import logging
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

from filelock import FileLock, Timeout

from gistmill.errors import GistmillError
from gistmill_flows.files import PRIVATE, write_text

log = logging.getLogger("gistmill")


def error_message(row: dict[str, Any]) -> str:
    """A failed row's error, with the record's id, which may be its file and line."""
    return (
        row["error"]
        if row["error"].startswith(f"{row['id']}:")
        else f"id {row['id']}: {row['error']}"
    )


class Draft:
    def __init__(self, out: Path, terms: dict[str, str]) -> None:
        """`terms` names what the rows depend on. Earlier rows are kept if none has changed."""
        self.path = out.with_name(f".{out.name}.rows")
        self._terms = out.with_name(f".{out.name}.terms")
        self.rows = self.errors = 0
        self.first_error: str | None = None
        if self._terms.exists() and self.path.exists():
            before = json.loads(self._terms.read_bytes())
            if not (changed := [name for name in terms if terms[name] != before.get(name)]):
                return
            log.info("Starting again: the %s changed since the interrupted run", changed[0])
        self.discard()
        self.path.touch(PRIVATE, exist_ok=False)
        write_text(self._terms, json.dumps(terms), PRIVATE)

    def resume(self) -> None:
        """Counts the whole rows that are there, and drops any half row after them."""
        self.rows, self.errors, self.first_error = 0, 0, None
        with self.path.open("rb+") as file:
            whole = 0
            for line in file:
                try:
                    row = json.loads(line[: line.index(b"\n")])
                except ValueError:  # the row that was being written
                    break
                whole += len(line)
                self._count(1, [error_message(row)] if "error" in row else [])
            file.truncate(whole)
        if self.rows:
            log.info("Resuming after %d rows", self.rows)

    def add(self, lines: list[bytes], errors: list[str]) -> None:
        with self.path.open("ab") as file:
            file.writelines(lines)
        self._count(len(lines), errors)

    def _count(self, rows: int, errors: list[str]) -> None:
        self.rows, self.errors = self.rows + rows, self.errors + len(errors)
        self.first_error = self.first_error or next(iter(errors), None)

    def discard(self) -> None:
        self._terms.unlink(missing_ok=True)
        self.path.unlink(missing_ok=True)


@contextmanager
def open_draft(out: Path, terms: dict[str, str]) -> Iterator[Draft]:
    """The draft outlives a crash, but not a finished batch or one that the user has to mend."""
    out.parent.mkdir(parents=True, exist_ok=True)
    lock = FileLock(out.with_name(f".{out.name}.lock"))
    try:
        lock.acquire(timeout=0)
    except Timeout:
        raise GistmillError(f"Another batch is writing {out}. Wait, or change --out.") from None
    try:
        draft = Draft(out, terms)
        try:
            yield draft
        except GistmillError:
            draft.discard()
            raise
        draft.discard()
    finally:
        Path(lock.lock_file).unlink(missing_ok=True)
        lock.release()
