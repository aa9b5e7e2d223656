"""Joins the blocks of a paragraph that a column, a page, a figure or a formula interrupts."""

import re
from collections.abc import Iterator

from gistmill.corpus.documents.pdf.blocks import INDENT, Block, opens_block
from gistmill.corpus.documents.pdf.layout import (
    Layout,
    continues_sentence,
    is_full,
    is_under,
    is_wide,
    overlap,
    same_size,
)
from gistmill.corpus.documents.pdf.lines import Line
from gistmill.corpus.documents.pdf.roles import Role, role
from gistmill.corpus.documents.prose import ends_list_clause, ends_with_stop

_MAX_BLOCKS = 1000  # in what interrupts a paragraph; a chart has one for each label
_MAX_PAGES = 3
_MIN_WIDTH_SHARE = 0.85  # of a column, which allows for an indent
_LONGEST_CELL = 4  # lines; more are likelier to be text beside a figure
_FOOTNOTE = re.compile(r"[*∗⋆†‡①-⑳]")
_NUMBER_AND_STOP = re.compile(r".*(?:\d{3}|[%)\]）］])[.。]")  # a sentence's end with no word


class BlockJoiner:
    """A document's blocks in the order in which they were drawn. Methods take a block's index."""

    def __init__(self, blocks: list[Block], layout: Layout) -> None:
        self._blocks = blocks
        self._roles = [role(block.lines, layout) for block in blocks]
        self._used: set[int] = set()

    def paragraphs(self) -> Iterator[list[Line]]:
        """The lines of each paragraph. What interrupted one comes after it."""
        for index, block in enumerate(self._blocks):
            if index not in self._used:
                lines, last = [*block.lines], index
                while continuation := self._continuation(last):
                    self._used.update(continuation)
                    lines += [line for i in continuation for line in self._blocks[i].lines]
                    last = continuation[-1]
                yield lines

    def _continuation(self, index: int) -> list[int]:
        """The blocks that continue this one."""
        block, block_role = self._blocks[index], self._roles[index]
        last = block.lines[-1]
        if ends_with_stop(last.text) or (last.ends_cell and not block.reaches_edge):
            return []
        is_first_line = block_role is Role.FRAGMENT and block.is_column and block.reaches_edge
        if block_role is not Role.PROSE and not is_first_line:
            return self._rest_of_sentence(index)
        found = self._through_formula(index) or self._after_break(index)
        return found or self._rest_of_sentence(index) or self._after_figure(index)

    def _rest_of_sentence(self, index: int) -> list[int]:
        """The very next block, if its words alone show that it finishes this one's sentence."""
        following = index + 1
        if following == len(self._blocks) or following in self._used:
            return []
        if self._roles[index] is Role.CAPTION_OR_NOTE or self._roles[following] is not Role.PROSE:
            return []
        last, rest = self._blocks[index].lines[-1], self._blocks[following].lines
        breaks_off = is_wide(last) and not last.ends_cell and last.text[-1].islower()
        is_alike = last.bold == rest[0].bold and same_size(last, rest[0])
        finishes = continues_sentence(last, rest[0]) and ends_with_stop(rest[-1].text)
        return [following] if breaks_off and is_alike and finishes else []

    def _candidates(self, index: int) -> Iterator[int]:
        """The blocks that may come next. One above this in its column was only drawn later."""
        last = self._blocks[index].lines[-1]
        for found in range(index + 1, min(index + _MAX_BLOCKS, len(self._blocks))):
            first = self._blocks[found].lines[0]
            if first.page > last.page + _MAX_PAGES:
                return
            is_above = first.page == last.page and first.baseline < last.baseline
            if found not in self._used and not (is_above and overlap(last, first) > first.size):
                yield found

    def _through_formula(self, index: int) -> list[int]:
        """A displayed formula in the middle of a sentence, and the block that goes on after it."""
        last, found = self._blocks[index].lines[-1], []
        for other in self._candidates(index):
            found.append(other)
            if self._roles[other] not in (Role.FORMULA, Role.FRAGMENT):
                has_formula = any(self._roles[i] is Role.FORMULA for i in found)
                goes_on = has_formula and continues_sentence(last, self._blocks[other].lines[0])
                return found if goes_on else []
        return []

    def _after_break(self, index: int) -> list[int]:
        """The next prose in the same size, if it goes on where this block stops."""
        block, past_heading, past_caption = self._blocks[index], False, False
        last = block.lines[-1]
        for found in self._candidates(index):
            other, block_role = self._blocks[found], self._roles[found]
            first = other.lines[0]
            past_caption |= block_role is Role.CAPTION_OR_NOTE
            # After a caption, what looks like a heading may be the head of a table.
            past_heading |= block_role is Role.HEADING and not (past_caption and block.reaches_edge)
            if block_role in (Role.CAPTION_OR_NOTE, Role.HEADING) or not same_size(last, first):
                continue
            if _FOOTNOTE.match(first.text) or (past_caption and _is_cell(other, last)):
                continue
            may_go_on = continues_sentence(last, first) or is_wide(first)
            is_last_line = found == index + 1 and may_go_on
            if block_role is Role.PROSE or is_last_line or _NUMBER_AND_STOP.fullmatch(first.text):
                return [found] if _continues(block, other, past_heading) else []
        return []

    def _after_figure(self, index: int) -> list[int]:
        """Prose that starts in mid-sentence after a figure whose own text looked like prose."""
        block = self._blocks[index]
        last = block.lines[-1]
        if len(block.lines) == 1 or not block.reaches_edge or ends_list_clause(last.text):
            return []
        for found in self._candidates(index):
            lines = self._blocks[found].lines
            first = lines[0]
            is_alike = self._roles[found] is Role.PROSE and same_size(last, first)
            is_as_wide = first.width_in_ems > last.width_in_ems * _MIN_WIDTH_SHARE
            if is_alike and is_as_wide and len(lines) > 1:
                follows_figure = self._roles[found - 1] in (Role.CAPTION_OR_NOTE, Role.FRAGMENT)
                return [found] if follows_figure and continues_sentence(last, first) else []
        return []


def _is_cell(block: Block, prose: Line) -> bool:
    """Whether it is so much narrower than a line of `prose` that it must be a table's cell."""
    is_narrow = max(line.width_in_ems for line in block.lines) < prose.width_in_ems / 2
    is_last_line = len(block.lines) == 1 and ends_with_stop(block.lines[0].text)
    return is_narrow and len(block.lines) <= _LONGEST_CELL and not is_last_line


def _continues(block: Block, other: Block, past_heading: bool) -> bool:
    """Whether `other` goes on with `block`'s paragraph. A heading may lie between the two."""
    last, first = block.lines[-1], other.lines[0]
    if last.ends_cell and first.page == last.page:
        return False
    full = block.is_column and is_full(last, first, block.edge)
    is_adjacent = last.page == first.page and is_under(first, last)
    is_separated = past_heading or is_adjacent or ends_list_clause(last.text)
    if continues_sentence(last, first):
        return full or (block.is_column and not is_separated)
    if is_separated or not full or first.bold != last.bold:
        return False
    is_below = first.page == last.page and first.baseline > last.baseline
    is_title = len(block.lines) == 1 and not (last.is_cjk and block.reaches_edge)
    if opens_block(first) or (is_below and is_title):
        return False
    return len(other.lines) == 1 or first.left < other.lines[1].left + INDENT * first.size
