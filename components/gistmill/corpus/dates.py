"""Reads dates as people write them and spreadsheets export them."""

import re
import unicodedata
from collections.abc import Iterable
from contextlib import suppress
from datetime import datetime, timedelta
from typing import Literal, cast, get_args

from dateutil import parser

from gistmill.errors import GistmillError
from gistmill.text.languages.date_words import DATE_REWRITES
from gistmill.text.words import visible

DateOrder = Literal["dmy", "mdy", "ymd"]

_LONGEST = 80  # characters
_YEARS = range(1500, 2200)
# Three numbers that don't start with a full year, as in 5/3/2024 and 05.03.24.
_NUMERIC = re.compile(r"(?<![\d:/.])(\d\d?)([/. -]) ?(\d\d?)\2 ?(\d{4}|\d\d?)(?![\d:])")
_NUMBER = re.compile(r"(\d+)(?:[.,]\d+)?")
# What dateutil doesn't skip: "(Indochina Time)", "GMT+7", and marks between a date and its time.
_EXTRAS = re.compile(r"\([^)]*\)|\b(?:gmt|utc)(?: ?[+-][\d:]+)?| - |\||^the ")
_EXCEL_EPOCH, _UNIX_EPOCH = datetime(1899, 12, 30), datetime(1970, 1, 1)
# By its digits, what a bare number counts, and from when.
_COUNTS = {
    5: (timedelta(days=1), _EXCEL_EPOCH),
    **dict.fromkeys((9, 10), (timedelta(seconds=1), _UNIX_EPOCH)),
    **dict.fromkeys((12, 13), (timedelta(milliseconds=1), _UNIX_EPOCH)),
}


class AmbiguousDate(GistmillError):
    """A date could have its day or its month first."""


def checked_order(given: str | None) -> DateOrder | None:
    if given not in (None, *get_args(DateOrder)):
        raise GistmillError(f"--date-order is dmy, mdy or ymd, not {given!r}.")
    return cast(DateOrder | None, given)


def read_date(text: str, order: DateOrder | None = None) -> str | None:
    """The date in ISO 8601, or None if the text is no date. A time zone is ignored.

    Args:
        text: It must give a year and a month. A missing day is the first.
        order: Of the numbers in a date such as 03/04/2024. Without it, that date raises.

    Example:
        >>> read_date("Tuesday, 5 March 2024"), read_date("5/3/24 14:30", "dmy")
        ('2024-03-05', '2024-03-05T14:30:00')
    """
    is_open = order is None and _NUMERIC.search(_cleaned(text))
    orders: tuple[DateOrder, ...] = ("dmy", "mdy") if is_open else (order or "dmy",)
    readings = {_reading(text, each) for each in orders} - {None}
    if len(readings) > 1:
        raise AmbiguousDate(
            f"the date {text!r} could have its day or its month first. Give --date-order dmy or "
            "--date-order mdy, or write dates as 2024-03-31."
        )
    return readings.pop() if readings else None


def column_order(texts: Iterable[str]) -> DateOrder | None:
    """The order that a column's dates show, as 25/03/2024 does. None if they show none, or both."""
    shown: set[DateOrder] = set()
    for text in texts:
        if found := _NUMERIC.search(_cleaned(text)):
            first, second = int(found[1]), int(found[3])
            if min(first, second) <= 12 < max(first, second) <= 31:
                shown.add("dmy" if first > second else "mdy")
    return shown.pop() if len(shown) == 1 else None


def may_be_year_first(texts: Iterable[str]) -> bool:
    """Whether a column such as 24/03/05, 24/03/06 would have more years than days if read so."""
    found = [each for text in texts if (each := _NUMERIC.search(_cleaned(text)))]
    short = [each for each in found if len(each[4]) < 4]
    return len({each[4] for each in short}) > len({each[1] for each in short})


def _reading(text: str, order: DateOrder) -> str | None:
    with suppress(ValueError, ArithmeticError):
        if len(text) <= _LONGEST and (date := _parse(_cleaned(text), order)).year in _YEARS:
            return date.replace(tzinfo=None).isoformat("T", "seconds").removesuffix("T00:00:00")
    return None


def _cleaned(text: str) -> str:
    # A spreadsheet keeps a date as text with a leading apostrophe, or as ="2024-03-05".
    return " ".join(unicodedata.normalize("NFKC", visible(text[:_LONGEST])).split()).strip("'\"=")


def _parse(text: str, order: DateOrder) -> datetime:
    if (number := _NUMBER.fullmatch(text)) and len(number[1]) in _COUNTS:
        unit, epoch = _COUNTS[len(number[1])]
        return epoch + timedelta(
            seconds=round(float(text.replace(",", ".")) * unit.total_seconds())
        )
    with suppress(ValueError):
        return datetime.fromisoformat(text)
    text = text.lower()
    for pattern, replacement in DATE_REWRITES:
        text = re.sub(pattern, replacement, text)
    text = _NUMERIC.sub(lambda found: _year_first(found, order), _EXTRAS.sub(" ", text), count=1)
    return _parse_words(text.upper())  # dateutil knows a zone such as EST only in capitals


def _year_first(found: re.Match[str], order: DateOrder) -> str:
    parts = dict(zip(order, found.group(1, 3, 4), strict=True))
    year = "%Y" if len(parts["y"]) == 4 else "%y"
    date = datetime.strptime(f"{parts['y']} {parts['m']} {parts['d']}", f"{year} %m %d")
    return f" {date:%Y-%m-%d} "


def _parse_words(text: str) -> datetime:
    """dateutil fills in a missing year or month from a default, so two defaults must agree."""
    defaults = datetime(2000, 1, 1), datetime(2004, 3, 1)
    first, second = (parser.parse(text, default=each, ignoretz=True) for each in defaults)
    if first != second or re.fullmatch(r"\s*\d{6}\s*", text):
        raise ValueError("it has no year or no month, or its digits could be in any order")
    return first
