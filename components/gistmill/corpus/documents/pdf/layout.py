"""A document's usual measures, and what they say of one line and the next."""

from collections import Counter, defaultdict
from itertools import pairwise

from gistmill.corpus.documents.cues import LIST_ITEM
from gistmill.corpus.documents.pdf.lines import Line
from gistmill.corpus.documents.prose import is_ended, separator

# Distances are in ems. A pitch is from one baseline to the next.
_LEAST_PITCH = 0.5
_MOST_PITCH = 3.2
_SINGLE_SPACING = 1.5  # a pitch up to this is never a gap between paragraphs
_DEEPEST_INDENT = 2  # past the end of the line below
_SLACK = 1.5  # left at the end of a full line, besides the room for the next word
_WIDE = 16  # narrower lines are as likely to be cells or a list as prose
_HAN_SLACK = 0.8
_HAN_WIDE = 11
NARROWEST = 8  # column of prose

_LOOSER = 1.25  # times the usual pitch, for a gap between paragraphs
_LARGER = 1.1
_BODY_SHARE = 0.15  # of the text; a document may have body text in more than one size
_SAME_SIZE = 0.07  # relative difference
_MARGIN_RANK = 0.9  # the share of lines that end within the margin
_COLUMN_STEP = 150  # points; lines that start within one step are taken to share a column


class Layout:
    def __init__(self, pages: list[list[Line]]) -> None:
        sizes: Counter[float] = Counter()
        pitches: dict[int, Counter[float]] = defaultdict(Counter)
        rights, bold = defaultdict(list), 0
        for lines in pages:
            for line in filter(is_wide, lines):
                sizes[round(line.size)] += len(line.text)
                bold += line.bold * len(line.text)
                rights[_column(line)].append(line.right)
            for line, below in pairwise(lines):
                if is_under(below, line) and same_size(line, below) and not is_ended(line.text):
                    pitches[round(line.size)][round(pitch(line, below), 1)] += len(line.text)
        least = _BODY_SHARE * sizes.total()
        self._body_sizes = [size for size, count in sizes.items() if count >= least] or [*sizes]
        self._is_bold = bold > sizes.total() / 2
        self._pitches = {size: counts.most_common(1)[0][0] for size, counts in pitches.items()}
        self._margins = {
            step: sorted(ends)[int(_MARGIN_RANK * len(ends))] for step, ends in rights.items()
        }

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
        usual = self._pitches.get(round(line.size), 0)
        return pitch(line, below) <= max(_SINGLE_SPACING, _LOOSER * usual)


def _column(line: Line) -> tuple[int, float]:
    """Odd and even pages may have other margins."""
    return line.page % 2, line.left // _COLUMN_STEP


def pitch(line: Line, below: Line) -> float:
    return (below.baseline - line.baseline) / max(line.size, below.size)


def overlap(line: Line, other: Line) -> float:
    return min(line.right, other.right) - max(line.left, other.left)


def is_under(below: Line, line: Line) -> bool:
    is_near = _LEAST_PITCH < pitch(line, below) < _MOST_PITCH
    reach = _DEEPEST_INDENT * line.size if below.left < line.left else 0
    return is_near and overlap(line, below) > -reach


def same_size(line: Line, other: Line) -> bool:
    return abs(line.size - other.size) <= _SAME_SIZE * max(line.size, other.size)


def is_wide(line: Line) -> bool:
    return line.ems > _WIDE or (line.ems > _HAN_WIDE and line.is_chinese)


def is_full(line: Line, following: Line, edge: float) -> bool:
    """Whether the next line's first word would not have fitted on this one."""
    slack = _HAN_SLACK if line.is_chinese else _SLACK
    return edge - line.right < following.first_word + slack * line.size


def reads_on(line: Line, following: Line) -> bool:
    """Whether the words show one sentence: a Chinese comma, or no stop and then a small letter."""
    if line.text[-1] in "，、":
        return not LIST_ITEM.match(following.text)
    if not following.text[0].islower() or LIST_ITEM.match(following.text):
        return False
    return not is_ended(line.text) and bool(separator(line.text, following.text))
