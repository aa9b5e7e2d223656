"""Which column holds which field of a record."""

import re
from collections.abc import Iterable
from functools import lru_cache

from gistmill.corpus.options import ReadOptions
from gistmill.errors import GistmillError
from gistmill.text.words import normalize

# For each field, its own names, and then the names that other tools give it.
_NAMES = {
    "documents": (
        {"documents", "text"},
        {"document", "texts", "article", "articles", "body", "content"},
    ),
    "references": (
        {"references", "summary"},
        {"reference", "summaries", "highlights", "abstract"},
    ),
    "id": ({"id"}, set()),
    "language": ({"language"}, {"lang"}),
    "title": ({"title"}, {"headline"}),
    "topic": ({"topic"}, {"category"}),
    "date": (
        {"date"},
        {"published", "publishedat", "publisheddate", "publishdate", "pubdate", "datepublished"},
    ),
    "query": ({"query"}, set()),
    "extracts": ({"extracts"}, set()),
}
KNOWN_NAMES = {name for own, others in _NAMES.values() for name in own | others}
# The option of `ReadOptions` that names each field's column.
COLUMN_OPTIONS = {
    "documents": "text_column",
    "references": "summary_column",
    **{field: f"{field}_column" for field in ("id", "title", "topic", "date")},
}


class ColumnError(GistmillError):
    """No column, or several, hold a record's `field`. The `advice` is for the command line."""

    def __init__(self, field: str, problem: str, advice: str) -> None:
        super().__init__(field, problem, advice)
        self.field, self.problem, self.advice = field, problem, advice

    def __str__(self) -> str:
        return f"{self.problem} {self.advice}"


def normalized_name(column: str) -> str:
    """A column's name without its case, spaces and punctuation."""
    return re.sub(r"[\W_]+", "", normalize(column))


def header_names(options: ReadOptions) -> set[str]:
    """The names that the required column may have. A row with one of them is the header."""
    named = getattr(options, COLUMN_OPTIONS[options.required])
    return {normalized_name(named)} if named else set.union(*_NAMES[options.required])


@lru_cache(maxsize=256)
def match_columns(
    columns: tuple[str, ...], options: ReadOptions, fields: tuple[str, ...] = tuple(_NAMES)
) -> dict[str, str]:
    """The column for each of the `fields` that has one. A column that `options` names wins."""
    named = {
        field: normalized_name(name)
        for field, option in COLUMN_OPTIONS.items()
        if (name := getattr(options, option))
    }
    unnamed = [column for column in columns if normalized_name(column) not in named.values()]
    matched = {}
    for field in fields:
        if field in named:
            found = [column for column in columns if normalized_name(column) == named[field]]
        else:
            own, others = (
                [column for column in unnamed if normalized_name(column) in names]
                for names in _NAMES[field]
            )
            found = own or others
        if len(found) > 1 and field == "date":
            continue  # few runs need a date, and those that do ask for its column
        if len(found) > 1:
            raise _column_error(f"{_listed(found)} could each be", field, columns)
        if found:
            matched[field] = found[0]
    return matched


def missing_column(field: str, columns: Iterable[str]) -> GistmillError:
    return _column_error("no column holds", field, columns)


def _column_error(cause: str, field: str, columns: Iterable[str]) -> ColumnError:
    option = COLUMN_OPTIONS.get(field)
    noun = option.removesuffix("_column") if option else field
    advice = f"Name it with --{noun}-column." if option else "Keep one."
    return ColumnError(field, f"{cause} the {noun}. The columns are {_listed(columns)}.", advice)


def _listed(columns: Iterable[str]) -> str:
    return ", ".join(repr(column[:40]) for column in list(columns)[:30]) or "none"
