"""How many of a dataset version's references came from whom."""

from collections import Counter
from collections.abc import Iterable
from typing import TypedDict

from gistmill.record import Provenance

# The counts are kept in a tag of MLflow, which holds 5,000 characters.
_MOST_AUTHORS, _LONGEST_NAME = 8, 40


class LabelCount(TypedDict):
    origin: str
    author: str
    count: int
    corrections: int  # those of them that began as a model's summary


def count_labels(labels: Iterable[Provenance]) -> list[LabelCount]:
    """The most prolific authors first. The rest of each origin are counted as "others"."""
    named = [((label.origin, _shortened(label.author)), label.suggested) for label in labels]
    totals = Counter(sorted(who for who, _ in named))
    listed = {who for who, _ in totals.most_common(_MOST_AUTHORS)}
    rows = sorted(
        (who if who in listed else (who[0], "others"), is_correction)
        for who, is_correction in named
    )
    corrections = Counter(who for who, is_correction in rows if is_correction)
    return [
        LabelCount(origin=who[0], author=who[1], count=count, corrections=corrections[who])
        for who, count in Counter(who for who, _ in rows).most_common()
    ]


def _shortened(author: str) -> str:
    """A model's name may be a path, whose end says the most."""
    return author if len(author) <= _LONGEST_NAME else f"…{author[1 - _LONGEST_NAME :]}"


def describe_counts(counts: list[LabelCount], records: int, quote: str = "") -> str:
    """One sentence on a dataset of this many `records`. `quote` goes around each name."""
    parts = []
    for row in counts:
        author = f"{quote}{row['author'].replace(quote, '')}{quote}"
        by = "model-labelled by the teacher" if row["origin"] == "teacher" else "by"
        corrections = f" (corrections: {row['corrections']:,})" if row["corrections"] else ""
        parts.append(f"{row['count']:,} {by} {author}{corrections}")
    if own := records - sum(row["count"] for row in counts):
        parts.append(f"{own:,} from the corpus")
    return f"{'; '.join(parts)}."
