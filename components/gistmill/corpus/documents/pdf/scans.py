"""Refuses a PDF that is mostly scans. A summary of the rest would pass for one of the whole."""

from itertools import groupby
from pathlib import Path

from gistmill.corpus.documents.pdf.lines import Line, Page
from gistmill.errors import GistmillError
from gistmill.text.scripts import REPLACEMENT

_MAX_RANGES = 8  # of pages, in a message


def refuse_scans(pages: list[Page], bodies: list[list[Line]], path: Path) -> None:
    """`bodies` has each page's lines without its header and footer, which a scan may have too."""
    if not any(page.lines for page in pages):
        raise GistmillError(f"{path} has no text. If it is a scan, run OCR on it first.")
    texts = ["".join(line.text for line in lines) for lines in bodies]
    used = [index for index, page in enumerate(pages) if page.has_graphics or texts[index]]
    unread = [index + 1 for index in used if not _is_readable(texts[index])]
    if len(unread) > len(used) / 2:
        raise GistmillError(
            f"{path} has no readable text on {len(unread)} of its {len(pages)} pages "
            f"({_ranges(unread)}). If they are scans, run OCR on it first."
        )


def _is_readable(text: str) -> bool:
    return sum(map(str.isalnum, text)) > text.count(REPLACEMENT)


def _ranges(numbers: list[int]) -> str:
    """Such as "2-5, 9"."""
    # Within a run of consecutive numbers, each is the same distance from its index.
    groups = groupby(enumerate(numbers), lambda pair: pair[1] - pair[0])
    runs = [[number for _, number in group] for _, group in groups]
    named = [f"{run[0]}-{run[-1]}" if len(run) > 1 else str(run[0]) for run in runs]
    return ", ".join(named[:_MAX_RANGES]) + (" and more" if len(named) > _MAX_RANGES else "")
