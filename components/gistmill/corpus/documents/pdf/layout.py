"""A document's usual sizes and spacing, and what they say of one line and the next."""

from collections import Counter, defaultdict
from itertools import pairwise

from gistmill.corpus.documents.cues import LIST_ITEM
from gistmill.corpus.documents.pdf.lines import Line
from gistmill.corpus.documents.prose import ends_with_stop, separator
from gistmill.text.scripts import CJK_COMMAS

# Distances are in ems. Line spacing is from one baseline to the next.
_MIN_SPACING = 0.5
_MAX_SPACING = 3.2
_SINGLE_SPACING = 1.5  # spacing up to this is never a gap between paragraphs
_DEEPEST_INDENT = 2  # past the end of the line below
_SLACK = 1.5  # left at the end of a full line, besides the room for the next word
_WIDE = 16  # narrower lines are as likely to be cells or a list as prose
_CJK_SLACK = 0.8
_CJK_WIDE = 11
NARROWEST_COLUMN = 8  # of prose

_LOOSER = 1.25  # times the usual spacing, for a gap between paragraphs
_LARGER = 1.1  # the ratio at which one font size differs from another
_BODY_SHARE = 0.15  # of the text; a document may have body text in more than one size
_SAME_SIZE = 0.07  # relative difference
_MARGIN_QUANTILE = 0.9  # the share of lines that end within the margin
_COLUMN_STEP = 150  # points; lines that start within one step are taken to share a column


class Layout:
    """The size, weight, spacing and margins of the body text, from each page's lines."""

    def __init__(self, pages: list[list[Line]]) -> None:
        wide = [line for lines in pages for line in lines if is_wide(line)]
        self._body_sizes = _body_sizes(wide)
        bold_characters = sum(len(line.text) for line in wide if line.bold)
        self._is_bold = bold_characters > sum(len(line.text) for line in wide) / 2
        self._spacings = _usual_spacings(pages)
        self._margins = _right_margins(wide)

    def stands_out(self, line: Line) -> bool:
        """Whether it is bolder or larger than the body."""
        is_large = line.size > _LARGER * max(self._body_sizes, default=line.size)
        return is_large or (line.bold and not self._is_bold)

    def is_small(self, line: Line) -> bool:
        return line.size * _LARGER < min(self._body_sizes, default=line.size)

    def margin(self, line: Line) -> float:
        """Where the lines that start near this one usually end."""
        return self._margins.get(_column(line), line.left + _WIDE * line.size)

    def is_close(self, line: Line, below: Line) -> bool:
        """Whether they are no farther apart than the lines of a paragraph."""
        usual = self._spacings.get(round(line.size), 0)
        return line_spacing(line, below) <= max(_SINGLE_SPACING, _LOOSER * usual)


def _body_sizes(lines: list[Line]) -> list[int]:
    """The font sizes that much of the text has, or else all of them."""
    characters: Counter[int] = Counter()
    for line in lines:
        characters[round(line.size)] += len(line.text)
    minimum = _BODY_SHARE * characters.total()
    return [size for size, count in characters.items() if count >= minimum] or [*characters]


def _usual_spacings(pages: list[list[Line]]) -> dict[int, float]:
    """For each font size, the commonest spacing of lines inside a sentence."""
    spacings: dict[int, Counter[float]] = defaultdict(Counter)
    for lines in pages:
        for line, below in pairwise(lines):
            if is_under(below, line) and same_size(line, below) and not ends_with_stop(line.text):
                spacing = round(line_spacing(line, below), 1)
                spacings[round(line.size)][spacing] += len(line.text)
    return {size: counts.most_common(1)[0][0] for size, counts in spacings.items()}


def _right_margins(lines: list[Line]) -> dict[tuple[int, float], float]:
    """For each `_column`, where nearly all of its lines have ended."""
    rights = defaultdict(list)
    for line in lines:
        rights[_column(line)].append(line.right)
    return {key: sorted(ends)[int(_MARGIN_QUANTILE * len(ends))] for key, ends in rights.items()}


def _column(line: Line) -> tuple[int, float]:
    """A key for the line's column. Odd and even pages may have other margins."""
    return line.page % 2, line.left // _COLUMN_STEP


def line_spacing(line: Line, below: Line) -> float:
    return (below.baseline - line.baseline) / max(line.size, below.size)


def overlap(line: Line, other: Line) -> float:
    return min(line.right, other.right) - max(line.left, other.left)


def is_under(below: Line, line: Line) -> bool:
    is_near = _MIN_SPACING < line_spacing(line, below) < _MAX_SPACING
    reach = _DEEPEST_INDENT * line.size if below.left < line.left else 0
    return is_near and overlap(line, below) > -reach


def same_size(line: Line, other: Line) -> bool:
    return abs(line.size - other.size) <= _SAME_SIZE * max(line.size, other.size)


def is_wide(line: Line) -> bool:
    return line.width_in_ems > _WIDE or (line.width_in_ems > _CJK_WIDE and line.is_cjk)


def is_full(line: Line, following: Line, edge: float) -> bool:
    """Whether the next line's first word would not have fitted on this one."""
    slack = _CJK_SLACK if line.is_cjk else _SLACK
    return edge - line.right < following.first_word_width + slack * line.size


def continues_sentence(line: Line, following: Line) -> bool:
    """Whether the words show one sentence: a CJK comma, or no stop and then lower case."""
    if line.text[-1] in CJK_COMMAS:
        return not LIST_ITEM.match(following.text)
    if not following.text[0].islower() or LIST_ITEM.match(following.text):
        return False
    return not ends_with_stop(line.text) and bool(separator(line.text, following.text))
