"""Splits a page's lines into blocks: its paragraphs, headings and cells, as they look."""

from collections.abc import Iterator
from dataclasses import dataclass

from gistmill.corpus.documents.cues import CAPTION, DOT_LEADER, FIELD, LIST_ITEM, SECTION_NUMBER
from gistmill.corpus.documents.pdf.edges import reaches, right_edges
from gistmill.corpus.documents.pdf.layout import (
    NARROWEST_COLUMN,
    Layout,
    continues_sentence,
    is_full,
    is_under,
    is_wide,
    line_spacing,
    overlap,
    same_size,
)
from gistmill.corpus.documents.pdf.lines import Line
from gistmill.corpus.documents.prose import ends_list_clause, ends_with_stop

# Distances are in ems.
INDENT = 0.8
_DOUBLE_SPACING = 2.4

_RECENT_STACKS = 12  # how many of the latest stacks a line may extend


@dataclass(eq=False)
class Block:
    lines: list[Line]
    edge: float  # the right edge of its column, at its last line

    @property
    def is_column(self) -> bool:
        """Whether it is shaped as running text is, unlike most cells and labels."""
        last = self.lines[-1]
        return is_wide(last) or (len(self.lines) > 2 and last.width_in_ems > NARROWEST_COLUMN)

    @property
    def reaches_edge(self) -> bool:
        return reaches(self.lines[-1], self.edge)


def page_blocks(lines: list[Line], layout: Layout) -> Iterator[Block]:
    for stack in _stacks(lines):
        blocks: list[Block] = []
        for line, edge in zip(stack, right_edges(stack, layout), strict=True):
            if blocks and _wraps(blocks[-1], line, layout):
                blocks[-1].lines.append(line)
                blocks[-1].edge = edge
            else:
                blocks.append(Block([line], edge))
        yield from blocks


def _stacks(lines: list[Line]) -> list[list[Line]]:
    """The lines that stand one under another. This separates columns that were drawn row by row."""
    stacks: list[list[Line]] = []
    for line in lines:
        above = [stack for stack in stacks[-_RECENT_STACKS:] if is_under(line, stack[-1])]
        nearest = max(above, key=lambda stack: _nearness(stack[-1], line), default=None)
        if nearest is None or (nearest is not stacks[-1] and _starts_new_stack(nearest[-1], line)):
            stacks.append([line])
        else:
            nearest.append(line)
    return stacks


def _nearness(line: Line, below: Line) -> float:
    return overlap(line, below) / line_spacing(line, below) ** 2


def _starts_new_stack(line: Line, below: Line) -> bool:
    """Whether a line that was drawn later only happens to stand below this one."""
    is_label = not is_wide(line) and line.left > below.left + INDENT * line.size
    return not same_size(line, below) or (is_label and is_wide(below))


def _wraps(block: Block, below: Line, layout: Layout) -> bool:
    """Whether the line below a block continues it."""
    line = block.lines[-1]
    if line.ends_cell or DOT_LEADER.search(line.text):
        return False
    is_close, full = layout.is_close(line, below), is_full(line, below, block.edge)
    is_alike = same_size(line, below)
    has_stop = ends_with_stop(line.text) or ends_list_clause(line.text)
    if CAPTION.match(block.lines[0].text) and not (is_close and is_alike and full):
        return False
    if continues_sentence(line, below):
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
        return not (line.bold and not below.bold and (is_indented or len(block.lines) == 1))
    # A formula in a line pushes its neighbours apart, and CJK has no lower case to go by.
    is_near = line.is_cjk or line_spacing(line, below) < _DOUBLE_SPACING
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
