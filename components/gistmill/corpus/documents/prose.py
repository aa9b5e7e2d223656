"""Puts a document's paragraphs together, without the labels that stand among them."""

import re
from collections.abc import Iterable, Iterator
from itertools import pairwise
from pathlib import Path
from typing import NamedTuple

from gistmill.corpus.documents.cues import ENDED, LIST_ITEM, PAUSED, UNSPACED
from gistmill.corpus.files import within_limit

# With less prose than both of these, the labels are the content, as in an outline or a form.
_LEAST_SHARE = 0.2
_LEAST_CHARACTERS = 2000
_UNSPACED = re.compile(f"[{UNSPACED}]")


class Paragraph(NamedTuple):
    text: str
    is_label: bool = False  # a heading, a caption or the like, which a summary shouldn't quote


def body_text(paragraphs: Iterable[Paragraph], path: Path) -> str:
    """The paragraphs, with a blank line between them."""
    found = [paragraph for paragraph in paragraphs if paragraph.text]
    prose = [paragraph for paragraph in found if not paragraph.is_label]
    kept = prose if _size(prose) >= min(_LEAST_SHARE * _size(found), _LEAST_CHARACTERS) else found
    return within_limit("\n\n".join(paragraph.text for paragraph in kept), path)


def _size(paragraphs: list[Paragraph]) -> int:
    return sum(len(paragraph.text) for paragraph in paragraphs)


def is_ended(text: str) -> bool:
    """Whether it ends as a sentence does."""
    return bool(ENDED.search(text[-100:]))


def is_paused(text: str) -> bool:
    """Whether it ends as the opening of a list does, or one of its items."""
    return bool(PAUSED.search(text[-10:]))


def separator(line: str, following: str) -> str:
    """What a line break inside a sentence stands for: a space, or nothing in Chinese."""
    return "" if _UNSPACED.search(line[-1] + following[0]) else " "


def split_at_breaks(text: str) -> Iterator[str]:
    """A typed line break starts a paragraph, unless it is plainly inside a sentence."""
    lines = [" ".join(words) for line in text.split("\n") if (words := line.split())]
    parts = lines[:1]
    for line, following in pairwise(lines):
        runs_on = line[-1] in ",，、" or (following[0].islower() and not is_ended(line))
        if runs_on and not LIST_ITEM.match(following):
            parts += [separator(line, following), following]
        else:
            yield "".join(parts)
            parts = [following]
    if parts:
        yield "".join(parts)
