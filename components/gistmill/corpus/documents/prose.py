"""Puts a document's paragraphs together, without the labels that stand among them."""

import re
from collections.abc import Iterable, Iterator
from itertools import pairwise
from pathlib import Path
from typing import Any, NamedTuple

from gistmill.corpus.documents.cues import LIST_CLAUSE_END, LIST_ITEM
from gistmill.corpus.files import within_limit
from gistmill.text.scripts import CJK, CJK_COMMAS
from gistmill.text.stops import is_ended

# With less prose than both of these, the labels are the content, as in an outline or a form.
_MIN_PROSE_SHARE = 0.2
_MIN_PROSE_CHARACTERS = 2000
_CJK = re.compile(f"[{CJK}]")

Element = Any  # of an lxml tree, which the readers of HTML and Word walk


class Paragraph(NamedTuple):
    text: str
    is_label: bool = False  # a heading, a caption or the like, which a summary shouldn't quote


def body_text(paragraphs: Iterable[Paragraph], path: Path) -> str:
    """The paragraphs, with a blank line between them."""
    everything = [paragraph for paragraph in paragraphs if paragraph.text]
    prose = [paragraph for paragraph in everything if not paragraph.is_label]
    minimum = min(_MIN_PROSE_SHARE * _size(everything), _MIN_PROSE_CHARACTERS)
    kept = prose if _size(prose) >= minimum else everything
    return within_limit("\n\n".join(paragraph.text for paragraph in kept), path)


def _size(paragraphs: list[Paragraph]) -> int:
    return sum(len(paragraph.text) for paragraph in paragraphs)


def ends_with_stop(text: str) -> bool:
    """Whether it ends as a sentence does, unlike a table's cell such as "Lee et al. (2019)"."""
    return is_ended(text, strict=True)


def ends_list_clause(text: str) -> bool:
    """Whether it ends as the opening of a list does, or one of its items."""
    return bool(LIST_CLAUSE_END.search(text[-10:]))


def separator(line: str, following: str) -> str:
    """What a line break inside a sentence stands for: a space, or nothing in CJK text."""
    return "" if _CJK.search(line[-1] + following[0]) else " "


def split_at_breaks(text: str) -> Iterator[str]:
    """A typed line break starts a paragraph, unless it is plainly inside a sentence."""
    lines = [" ".join(words) for line in text.split("\n") if (words := line.split())]
    parts = lines[:1]
    for line, following in pairwise(lines):
        ends_in_comma = line[-1] in "," + CJK_COMMAS
        is_mid_sentence = following[0].islower() and not ends_with_stop(line)
        if (ends_in_comma or is_mid_sentence) and not LIST_ITEM.match(following):
            parts += [separator(line, following), following]
        else:
            yield "".join(parts)
            parts = [following]
    if parts:
        yield "".join(parts)
