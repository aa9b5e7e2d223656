"""The error that users see, and parts of messages."""

from collections.abc import Iterable
from difflib import get_close_matches


class GistmillError(Exception):
    """An error that the user can fix. The message names the cause and the next step."""


def unknown(kind: str, name: str, known: Iterable[str]) -> GistmillError:
    """The error for a name that doesn't exist, with the nearest one that does.

    Args:
        kind: What was named, such as "method".
        name: The name that was given.
        known: The names that exist.
    """
    names = sorted(known)
    if nearest := get_close_matches(name.lower(), names, n=1):
        return GistmillError(f"There is no {kind} {name!r}. Did you mean {nearest[0]!r}?")
    choices = f"Choose from: {', '.join(names)}." if names else "There are none yet."
    return GistmillError(f"There is no {kind} {name!r}. {choices}")


def quoted(cell: str) -> str:
    """A bad cell, for a message. Messages are stored, so one that may be a text isn't shown."""
    is_short = len(cell) <= 40 and len(cell.split()) <= 4 and (cell.isascii() or len(cell) <= 12)
    return repr(cell) if is_short else f"a text of {len(cell):,} characters"


def counted(count: int, noun: str, plural: str = "") -> str:
    """As in "1 row" and "2,000 rows". `plural` is for a noun that doesn't just add an s."""
    return f"{count:,} {noun if count == 1 else plural or noun + 's'}"
