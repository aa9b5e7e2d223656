"""Finds the right edge of the column that each line is in, which shows whether the line is full."""

import re
from collections.abc import Iterator
from itertools import pairwise

from gistmill.corpus.documents.cues import LIST_ITEM
from gistmill.corpus.documents.pdf.layout import (
    NARROWEST_COLUMN,
    Layout,
    continues_sentence,
    is_wide,
    same_size,
)
from gistmill.corpus.documents.pdf.lines import Line
from gistmill.text.scripts import HAN

# Distances are in ems.
_FLUSH = 0.3  # between the right ends of two justified lines
_CJK_FLUSH = 1.1  # a CJK stop may hang in the margin
_CJK_NARROWEST_COLUMN = 4.5
_AT_EDGE = 1.5

_WINDOW = 5  # lines on each side that show where a column ends
_ENDS_IN_HAN = re.compile(f"[{HAN}]$")
_CJK_PUNCTUATION = re.compile("[，。；]")


def right_edges(stack: list[Line], layout: Layout) -> Iterator[float]:
    """The column's right edge at each line of a stack, from the nearby lines that clearly wrap."""
    # Whether each line is justified with the next. The final False also serves as index -1.
    justified = [*_justified(stack, layout), False]
    continues = [*(continues_sentence(line, below) for line, below in pairwise(stack)), False]
    wraps = [continues[i] or justified[i] or justified[i - 1] for i in range(len(stack))]
    for index, line in enumerate(stack):
        if justified[index]:
            window = range(index, index + 1)
        elif index and wraps[index - 1]:
            window = range(index - 1, index)  # the nearest is best where text flows round a figure
        else:
            window = range(max(index - _WINDOW, 0), min(index + _WINDOW + 1, len(stack)))
        ends = [stack[i].right for i in window if wraps[i] and same_size(line, stack[i])]
        yield max(line.right, max(ends, default=layout.margin(line)))


def reaches(line: Line, edge: float) -> bool:
    return edge - line.right < _AT_EDGE * line.size


def _justified(stack: list[Line], layout: Layout) -> Iterator[bool]:
    """Whether each line is justified with the next. Ending at the same place isn't enough."""
    flush = [*(_is_flush(line, below) for line, below in pairwise(stack)), False]
    for index, (line, below) in enumerate(pairwise(stack)):
        has_third = flush[index - 1] or flush[index + 1]
        breaks_off = _ENDS_IN_HAN.search(line.text) and _CJK_PUNCTUATION.search(below.text)
        yield flush[index] and bool(has_third or breaks_off or reaches(line, layout.margin(line)))


def _is_flush(line: Line, below: Line) -> bool:
    """Whether two lines of prose end at the same place."""
    if LIST_ITEM.match(below.text) or not same_size(line, below):
        return False
    difference = abs(line.right - below.right) / line.size
    if line.is_cjk and is_wide(line):
        return difference < _CJK_FLUSH
    narrowest = _CJK_NARROWEST_COLUMN if line.is_cjk else NARROWEST_COLUMN
    return difference < _FLUSH and min(line.width_in_ems, below.width_in_ems) > narrowest
