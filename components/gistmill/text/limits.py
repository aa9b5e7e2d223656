"""Sizes past which input is refused."""

from gistmill.errors import GistmillError

# In one record. A 500-page report has about 1.5 million characters and 12,000 sentences.
MAX_CHARACTERS = 10_000_000
MAX_SENTENCES = 200_000
MAX_LINES = 200_000

MAX_LINE = 64_000_000  # characters in one line of a file; JSON may spend six on one
MAX_WHOLE_FILE = 500_000_000  # for a format that can't be read a row at a time


def too_many(what: str, limit: int) -> GistmillError:
    """The error for a text with more than `limit` of `what`, such as "sentences"."""
    return GistmillError(f"The text is past the limit of {limit:,} {what}. Split it into parts.")
