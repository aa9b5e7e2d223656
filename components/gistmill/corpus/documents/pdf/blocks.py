"""Splits a page's lines into blocks: its paragraphs, headings and cells, as they look."""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import pairwise

from gistmill.corpus.documents.cues import CAPTION, FIELD, LEADER, LIST_ITEM, SECTION_NUMBER
from gistmill.corpus.documents.pdf.layout import (
    Layout,
    is_full,
    is_under,
    is_wide,
    overlap,
    pitch,
    reads_on,
    same_size,
)
from gistmill.corpus.documents.pdf.lines import Line
from gistmill.corpus.documents.prose import is_ended, is_paused

# Distances are in ems.
INDENT = 0.8
_FLUSH = 0.3  # between the right ends of two justified lines
_AT_EDGE = 1.5
_DOUBLE_SPACING = 2.4
_NARROWEST = 8  # column
_HAN_NARROWEST = 4.5
_HANGING = 1.1  # a Chinese stop may hang in the margin

_HAN_END = re.compile(r"[\u3400-\u9fff]$")
_HAN_PUNCTUATION = re.compile("[，。；]")

_OPEN_STACKS = 12  # how many of the latest stacks a line may extend
_WINDOW = 5  # lines on each side that show where a column ends


@dataclass(eq=False)
class Block:
    lines: list[Line]
    edge: float  # the right edge of its column, at its last line

    @property
    def is_column(self) -> bool:
        """Whether it is shaped as running text is, unlike most cells and labels."""
        last = self.lines[-1]
        return is_wide(last) or (len(self.lines) > 2 and last.ems > _NARROWEST)

    @property
    def reaches_edge(self) -> bool:
        return _is_at(self.lines[-1], self.edge)


def page_blocks(lines: list[Line], layout: Layout) -> Iterator[Block]:
    for stack in _stacks(lines):
        blocks: list[Block] = []
        for line, edge in zip(stack, _edges(stack, layout), strict=True):
            if blocks and _wraps(blocks[-1], line, layout):
                blocks[-1].lines.append(line)
                blocks[-1].edge = edge
            else:
                blocks.append(Block([line], edge))
        yield from blocks


def _stacks(lines: list[Line]) -> list[list[Line]]:
    """The lines that stand one under another. This parts columns that were drawn row by row."""
    stacks: list[list[Line]] = []
    for line in lines:
        above = [stack for stack in stacks[-_OPEN_STACKS:] if is_under(line, stack[-1])]
        nearest = max(above, key=lambda stack: _nearness(stack[-1], line), default=None)
        if nearest is None or (nearest is not stacks[-1] and _starts_anew(nearest[-1], line)):
            stacks.append([line])
        else:
            nearest.append(line)
    return stacks


def _nearness(line: Line, below: Line) -> float:
    return overlap(line, below) / pitch(line, below) ** 2


def _starts_anew(line: Line, below: Line) -> bool:
    """Whether a line that was drawn later only happens to stand below this one."""
    return not same_size(line.size, below.size) or (is_wide(below) and not is_wide(line))


def _edges(stack: list[Line], layout: Layout) -> Iterator[float]:
    """For each line, its column's right edge, as the lines that plainly wrap show it."""
    even = [_is_flush(line, below) for line, below in pairwise(stack)] + [False]
    # Two lines may end together by chance, unless a third does, or they are at the margin, or
    # the first breaks off in the middle of Chinese prose.
    flush = [
        even[i]
        and (
            even[i - 1]
            or even[i + 1]
            or _is_at(line, layout.margin(line))
            or _breaks_off(line, stack[i + 1])
        )
        for i, line in enumerate(stack)
    ]
    runs_on = [flush[i] or reads_on(*pair) for i, pair in enumerate(pairwise(stack))] + [False]
    wrapped = [runs_on[i] or flush[i - 1] for i in range(len(stack))]
    for index, line in enumerate(stack):
        if flush[index]:
            window = range(index, index + 1)
        elif index and wrapped[index - 1]:
            window = range(index - 1, index)  # the nearest is best where text flows round a figure
        else:
            window = range(max(index - _WINDOW, 0), min(index + _WINDOW + 1, len(stack)))
        alike = [stack[i] for i in window if wrapped[i] and same_size(line.size, stack[i].size)]
        yield max(line.right, max((other.right for other in alike), default=layout.margin(line)))


def _breaks_off(line: Line, below: Line) -> bool:
    return bool(_HAN_END.search(line.text) and _HAN_PUNCTUATION.search(below.text))


def _is_at(line: Line, edge: float) -> bool:
    return edge - line.right < _AT_EDGE * line.size


def _is_flush(line: Line, below: Line) -> bool:
    if LIST_ITEM.match(below.text) or not same_size(line.size, below.size):
        return False
    difference, width = abs(line.right - below.right) / line.size, min(line.ems, below.ems)
    if line.is_chinese and is_wide(line):
        return difference < _HANGING
    return difference < _FLUSH and width > (_HAN_NARROWEST if line.is_chinese else _NARROWEST)


def _wraps(block: Block, below: Line, layout: Layout) -> bool:
    """Whether the line below a block continues it."""
    line = block.lines[-1]
    if LEADER.search(line.text):
        return False
    is_close, full = layout.is_close(line, below), is_full(line, below, block.edge)
    is_alike = same_size(line.size, below.size)
    has_stop = is_ended(line.text) or is_paused(line.text)
    if CAPTION.match(block.lines[0].text) and not (is_close and is_alike and full):
        return False
    if reads_on(line, below):
        return (full and is_wide(line)) or (is_alike and is_close and not has_stop)
    if not (full and is_alike):
        return False
    if opens_block(below):
        return is_close and not has_stop and _is_next_word(block, below)
    is_indented = below.left > line.text_left + INDENT * line.size
    is_even = is_wide(line) and not is_indented and line.bold == below.bold
    if has_stop:
        return is_close and is_even
    if is_close:
        return not (is_indented and line.bold and not below.bold)
    # A formula in a line spreads its neighbours, and Chinese has no small letter to go by.
    is_near = line.is_chinese or pitch(line, below) < _DOUBLE_SPACING
    return is_even and block.reaches_edge and is_near


def opens_block(line: Line) -> bool:
    """Whether it starts as an item, a heading, a caption or a form's field does."""
    return any(cue.match(line.text) for cue in (LIST_ITEM, SECTION_NUMBER, CAPTION, FIELD))


def _is_next_word(block: Block, below: Line) -> bool:
    """Whether what looks like an item's number or dash is the next word of the sentence."""
    first, line = block.lines[0], block.lines[-1]
    if not is_wide(line) or not (below.text[0].isalnum() or below.text[0] in "-–(（["):
        return False
    if opens_block(first) and abs(below.left - first.left) < INDENT * line.size:
        return False
    is_dash = below.text[0] in "-–"
    return below.left < line.text_left + INDENT * line.size and (block.reaches_edge or not is_dash)
