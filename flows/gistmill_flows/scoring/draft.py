"""The hidden file that a batch fills, and that an interrupted one resumes."""

import json
import logging
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from filelock import FileLock, Timeout

from gistmill.errors import GistmillError
from gistmill_flows.scoring.chunks import error_message
from gistmill_flows.workspace.files import PRIVATE, write_text

log = logging.getLogger("gistmill")

# A hash of each thing that the rows depend on, under the name that a message gives it.
ResumeKey = dict[str, str]


class Draft:
    """The rows of `out` so far, as JSON Lines in a file beside it."""

    def __init__(self, out: Path) -> None:
        self.path = out.with_name(f".{out.name}.rows")
        self._key_file = out.with_name(f".{out.name}.terms")
        self.rows = self.errors = 0
        self.first_error: str | None = None

    def start(self, key: ResumeKey) -> None:
        """Keeps an interrupted batch's rows if it had the same key, and otherwise starts empty."""
        if self._key_file.exists() and self.path.exists():
            before = json.loads(self._key_file.read_bytes())
            if not (changed := [name for name in key if key[name] != before.get(name)]):
                return
            log.info("Starting again: the %s changed since the interrupted run", changed[0])
        self.discard()
        self.path.touch(PRIVATE, exist_ok=False)
        write_text(self._key_file, json.dumps(key), PRIVATE)

    def resume(self) -> None:
        """Counts the complete rows that are there, and drops any half row after them."""
        self.rows, self.errors, self.first_error = 0, 0, None
        with self.path.open("rb+") as file:
            complete_bytes = 0
            for line in file:
                try:
                    row = json.loads(line[: line.index(b"\n")])
                except ValueError:  # the row that was being written
                    break
                complete_bytes += len(line)
                self._count(1, [error_message(row)] if "error" in row else [])
            file.truncate(complete_bytes)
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
        self._key_file.unlink(missing_ok=True)
        self.path.unlink(missing_ok=True)


@contextmanager
def claim_draft(out: Path, key: ResumeKey) -> Iterator[Draft]:
    """Locks and starts the draft. It outlives a crash, but not success or a user's mistake."""
    out.parent.mkdir(parents=True, exist_ok=True)
    lock = FileLock(out.with_name(f".{out.name}.lock"))
    try:
        lock.acquire(timeout=0)
    except Timeout:
        raise GistmillError(f"Another batch is writing {out}. Wait, or change --out.") from None
    try:
        draft = Draft(out)
        draft.start(key)
        try:
            yield draft
        except GistmillError:
            draft.discard()
            raise
        draft.discard()
    finally:
        Path(lock.lock_file).unlink(missing_ok=True)
        lock.release()
