"""Reads all the dates of a corpus together, since one date can show how the others are meant."""

from collections import defaultdict
from dataclasses import dataclass, field

from gistmill.corpus.dates import (
    AmbiguousDate,
    DateOrder,
    column_order,
    may_be_year_first,
    read_date,
)
from gistmill.corpus.reader import Entry
from gistmill.errors import quoted


@dataclass
class CorpusDates:
    dates: list[str | None] = field(default_factory=list)  # in ISO 8601, for each entry
    # A message about the first date of each kind. Such dates are None.
    ambiguous: str | None = None
    unreadable: str | None = None


class DateColumn:
    """Collects the date of each entry of a stream."""

    def __init__(self) -> None:
        self._cells: list[tuple[str, str, str | None]] = []  # file, origin and date as written

    def add(self, entry: Entry) -> None:
        self._cells.append((entry.file, entry.origin, entry.record.date if entry.record else None))

    def read(self, order: DateOrder | None = None) -> CorpusDates:
        """Without an `order`, each file's dates are taken to be in the one that they show."""
        written = defaultdict(list)
        for file, _, text in self._cells:
            written[file].append(text or "")
        orders = {file: order or column_order(texts) for file, texts in written.items()}
        in_doubt = {
            file for file, texts in written.items() if not order and may_be_year_first(texts)
        }
        found = CorpusDates()
        for file, origin, text in self._cells:
            date = None
            try:
                if text and file in in_doubt:
                    raise AmbiguousDate(
                        f"dates such as {text[:40]!r} could have their year first or last. Give "
                        "--date-order ymd, dmy or mdy, or write dates as 2024-03-31."
                    )
                if text and not (date := read_date(text, orders[file])):
                    cause = f"{origin}: {quoted(text)} is no date. Write dates as 2024-03-31."
                    found.unreadable = found.unreadable or cause
            except AmbiguousDate as error:
                found.ambiguous = found.ambiguous or f"{origin}: {error}"
            found.dates.append(date)
        return found
