"""Groups the words of a page into lines, which stop at a gutter or at a table cell's edge."""

import re
from bisect import insort
from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import pairwise, takewhile
from typing import NamedTuple
from unicodedata import normalize

import regex

from gistmill.corpus.documents.cues import LIST_ITEM, ONE_WORD_HEADING, SECTION_NUMBER
from gistmill.corpus.documents.pdf.words import Word
from gistmill.text.scripts import CJK, CJK_NEVER_FIRST, CJK_PAIR, REPLACEMENT

# Distances are in ems, that is, in multiples of the font's size.
_SAME_ROW = 0.6  # between baselines, which allows for superscripts
_NEXT_ROW = 2.2  # between baselines, at most
_SPACE = 0.12  # the least gap that is a space, where PDFium saw a line break
_THIN_SPACE = 0.03  # the same, where it saw a space
_CJK_SPACE = 0.7  # CJK characters are spread by less, to fill a line
_GAP = 0.9  # more than a space, though a justified line may stretch its spaces this far
_CJK_GAP = 1.2  # a CJK space is one em
_WIDE_GAP = 3.0  # too wide for a stretched space
_ALIGNED = 0.1  # between the left ends of two lines of a column
_RAISED = 0.2  # a superscript's baseline, at least
_SUPERSCRIPT = 0.85  # its size, at most

BAND = 12  # points; neighbours are looked up by bands of the page's height
MAX_NEIGHBOURS = 50  # in a band, which bounds the work on a crowded page such as a map
_RECENT_LINES = 8  # how many of the latest lines a run that was drawn late may join
_MIN_SIZE_SHARE = 0.4  # of the width that is in the commonest size
_LONGEST_UNIT = 3  # letters, as in "km"
_NOTE_MARK = re.compile(r"(?:\d{1,3}|[*†‡])(?:[,–-]\d{1,3})*")
_BEFORE_NOTE_MARK = '.,;:!?”’"。，；'
_SENTENCE_START = regex.compile(r"\p{Lu}\p{Ll}*,? \p{Ll}")
_STRAY = re.compile(r"[,.;:!?，。、；：！？]+")
_FIRST_WORD = re.compile(f"[“（《]?[{CJK}][{CJK_NEVER_FIRST}]*|[^{CJK}]+")

Run = list[Word]  # words with no more than a space between them


@dataclass(slots=True, eq=False)
class Line:
    """Positions are in points from the page's top left."""

    text: str
    page: int
    left: float
    right: float
    baseline: float
    size: float
    first_word_width: float
    text_left: float  # where the text starts, after any bullet or number
    bold: bool
    bold_opening: str  # bold words at its start that may be a heading
    ends_cell: bool = False  # whether a table's rule is drawn under it

    @property
    def width_in_ems(self) -> float:
        return (self.right - self.left) / self.size

    @property
    def is_cjk(self) -> bool:
        return bool(CJK_PAIR.search(self.text))


class Page(NamedTuple):
    lines: list[Line]
    height: float
    has_graphics: bool


def page_lines(words: list[Word], page: int) -> list[Line]:
    """The lines in the order in which they were drawn."""
    runs = list(_runs(words))
    bands = defaultdict(list)
    for run in runs:
        bands[run[0].baseline // BAND].append(run)
    lines: list[list[Word]] = []
    for run in runs:
        # A subscript under a superscript is level with neither it nor the next word.
        base = max(reversed(lines[-1][-3:]), key=lambda word: word.size) if lines else None
        if base and _follows(base, run[0]) and _is_space(lines[-1], run[0], bands):
            lines[-1] += run
        elif line := _line_around(run, lines[-_RECENT_LINES:]):
            line[:] = sorted(line + run, key=lambda word: word.left)
        else:
            lines.append([*run])
    return [_line(line, page) for line in _with_punctuation(lines)]


def _with_punctuation(lines: list[list[Word]]) -> list[list[Word]]:
    """Puts stray marks into the line that they stand in. OCR often draws them last, and tiny."""
    texts, strays, bands = [], [], defaultdict(list)
    for line in lines:
        if all(_STRAY.fullmatch(word.text) for word in line):
            strays += line
        else:
            texts.append(line)
            main = _main_word(line)
            bands[main.baseline // BAND].append((main, line[0].left, line[-1].right, line))
    for mark in strays:
        band = mark.baseline // BAND
        nearby = [*bands[band], *bands[band + 1], *bands[band - 1]]
        for main, left, right, line in nearby[:MAX_NEIGHBOURS]:
            is_level = -_RAISED < (main.baseline - mark.baseline) / main.size < 1
            if is_level and left < mark.left < right + _WIDE_GAP * main.size / 2:
                insort(line, mark._replace(size=main.size), key=lambda word: word.left)
                break
    return texts


def _runs(words: list[Word]) -> Iterator[Run]:
    start = 0
    for end, (word, following) in enumerate(pairwise(words), 1):
        if not _follows(word, following) or following.left - word.right > _GAP * word.size:
            yield words[start:end]
            start = end
    if words:
        yield words[start:]


def _follows(word: Word, following: Word) -> bool:
    em = max(word.size, following.size)
    is_level = abs(word.baseline - following.baseline) < _SAME_ROW * em
    return is_level and following.left > word.left - em


def _line_around(run: Run, lines: list[list[Word]]) -> list[Word] | None:
    return next((line for line in lines if _belongs_in(line, run)), None)


def _belongs_in(line: list[Word], run: Run) -> bool:
    """Whether a run belongs in an earlier line, as a formula that was drawn out of order does."""
    first, last = line[0], line[-1]
    em = max(first.size, last.size, run[0].size)
    is_level = abs(first.baseline - run[0].baseline) < _SAME_ROW * em
    touches = run[0].left < last.right + _GAP * em and run[-1].right > first.left - _GAP * em
    if not (is_level and touches and len(line) < MAX_NEIGHBOURS):
        return False
    middle = (run[0].left + run[0].right) / 2
    return not any(word.left < middle < word.right and word.text.isalpha() for word in line)


def _is_space(line: list[Word], word: Word, bands: dict[float, list[Run]]) -> bool:
    """Whether a gap is inside a line. One between columns is in the neighbouring rows too."""
    start, end, em = line[-1].right, word.left, word.size
    if len(line) <= 2 and _is_marker("".join(word.text for word in line)):
        return True
    if end - start < _CJK_GAP * em and CJK_PAIR.match(line[-1].text[-1] + word.text):
        return True
    band = word.baseline // BAND
    neighbours = [
        run
        for offset in range(-3, 4)
        for run in bands.get(band + offset, [])[:MAX_NEIGHBOURS]
        if _SAME_ROW * em < abs(run[0].baseline - word.baseline) < _NEXT_ROW * em
    ]
    if any(run[0].left < start and run[-1].right > end for run in neighbours):
        return True
    is_column = any(abs(run[0].left - end) < _ALIGNED * em for run in neighbours)
    return not is_column and end - start < _WIDE_GAP * em


def _is_marker(text: str) -> bool:
    """Whether it is a bullet or an item's number. A symbol font's bullet has no Unicode."""
    return text == REPLACEMENT or bool(LIST_ITEM.fullmatch(text) or SECTION_NUMBER.fullmatch(text))


def _line(words: list[Word], page: int) -> Line:
    main = _main_word(words)
    first = words[0]
    is_item = len(words) > 1 and _is_marker(first.text)
    parts = ["•" if is_item and first.text == REPLACEMENT else first.text]
    for before, word in pairwise(words):
        if not _is_note_mark(word, before):
            parts += [_space(before, word), word.text]
    share = len(_FIRST_WORD.findall(first.text)[0]) / len(first.text)
    return Line(
        text=normalize("NFC", "".join(parts)),
        page=page,
        left=first.left,
        right=max(word.right for word in words),
        baseline=main.baseline,
        size=main.size,
        first_word_width=share * (first.right - first.left),
        text_left=words[1].left if is_item else first.left,
        bold=main.bold and all(word.bold for word in words if word.text[0].isalpha()),
        bold_opening=_bold_opening(words),
    )


def _space(before: Word, word: Word) -> str:
    minimum = {" ": _THIN_SPACE, "\n": _SPACE}.get(word.preceded_by, _CJK_SPACE)
    if CJK_PAIR.match(before.text[-1] + word.text):
        minimum = _CJK_SPACE
    return " " if word.left - before.right > minimum * max(before.size, word.size) else ""


def _main_word(words: list[Word]) -> Word:
    """The widest word in the line's main size, which is the largest that much of the line has."""
    widths: dict[float, float] = defaultdict(float)
    for word in words:
        widths[word.size] += word.right - word.left
    minimum = _MIN_SIZE_SHARE * max(widths.values())
    size = max(size for size, width in widths.items() if width >= minimum)
    return max((word for word in words if word.size == size), key=lambda w: w.right - w.left)


def _bold_opening(words: list[Word]) -> str:
    """Words in bold before a plain one with a capital, as in "**Results** The yield rose"."""
    bold = [word.text for word in takewhile(lambda word: word.bold, words)]
    rest = "".join(word.text + " " for word in words[len(bold) : len(bold) + 2])
    is_phrase = len(bold) > 1 or any(map(ONE_WORD_HEADING.fullmatch, bold))
    return " ".join(bold) if is_phrase and _SENTENCE_START.match(rest) else ""


def _is_note_mark(word: Word, before: Word) -> bool:
    """A raised number after punctuation or a word. After a number or a unit it is a power."""
    is_small = word.size < _SUPERSCRIPT * before.size
    if not (is_small and before.baseline - word.baseline > _RAISED * before.size):
        return False
    after_word = len(before.text) > _LONGEST_UNIT and before.text.isalpha()
    after_punctuation = before.text[-1] in _BEFORE_NOTE_MARK
    return (after_word or after_punctuation) and bool(_NOTE_MARK.fullmatch(word.text))
