"""`score --keep`: columns of the input that are copied to each row."""

import json
from collections.abc import Iterable, Iterator, Sequence

from gistmill.corpus import Entry
from gistmill.corpus.columns import normalized_name
from gistmill.errors import GistmillError, unknown
from gistmill.summary import ROW_COLUMNS

_LOOKAHEAD = 1000  # rows among which each column must be, since JSON may leave one out of some


def columns_to_keep(names: Iterable[str]) -> tuple[str, ...]:
    """The names, once each. Every row has `id` already."""
    kept = tuple(name for name in dict.fromkeys(map(str.strip, names)) if name not in ("", "id"))
    for name in kept:
        if normalized_name(name) in ROW_COLUMNS:
            raise GistmillError(f"--keep {name}: the output has such a column. Rename the input's.")
    return kept


def checking_columns(entries: Iterable[Entry], keep: Sequence[str]) -> Iterator[Entry]:
    """The same entries. It raises early if none of the first has one of the columns."""
    missing, columns, count = [*keep], set[str](), 0
    for count, entry in enumerate(entries, 1):
        yield entry
        if missing:
            missing = [name for name in missing if name not in entry.cells]
            columns.update(entry.columns)
            if count == _LOOKAHEAD and missing:
                break
    if missing and count:
        raise unknown("column", missing[0], columns)


def kept_cells(entry: Entry, keep: Sequence[str]) -> dict[str, str | None]:
    """Each as text, so that a column has one type. A list or an object is JSON."""
    return {name: _as_text(entry.cells.get(name)) for name in keep}


def _as_text(cell: object) -> str | None:
    if cell is None:
        return None
    text = cell if isinstance(cell, str) else json.dumps(cell, ensure_ascii=False, default=str)
    return text.encode(errors="replace").decode()  # JSON may hold half of an emoji
