"""Reads the words of each page, and where they stand, with PDFium."""

import ctypes
import math
import re
from collections import Counter
from collections.abc import Callable, Iterator
from contextlib import closing
from itertools import accumulate
from pathlib import Path
from threading import RLock
from typing import NamedTuple, TypeVar

import pypdfium2 as pdfium
import pypdfium2.raw as raw

from gistmill.corpus.documents.cues import BOLD_FONT
from gistmill.corpus.documents.pdf.characters import plain
from gistmill.corpus.files import too_large
from gistmill.errors import GistmillError
from gistmill.text.limits import MAX_CHARACTERS
from gistmill.text.scripts import CJK_NEVER_FIRST, HAN, RIGHT_TO_LEFT

_PDFIUM_LOCK = RLock()  # PDFium isn't thread-safe, even across documents
_LINE_END_HYPHEN = "\x02"  # as PDFium marks one, with no line break after it

_WORD = re.compile(
    rf"""
    [{HAN}][{HAN}{CJK_NEVER_FIRST}]*  # Han text, up to anything else, such as a raised citation
    | [{RIGHT_TO_LEFT}][^\r\n]*  # the rest of a line that runs from right to left
    | \d{{1,3}}(?=\s)  # digits that end a word, which may be a footnote's mark
    | (?:
        [^\s\d\x02{HAN}]++
        | [ ](?=[\u0300-\u036f])  # an accent may be drawn over a space of its own
        | (?!(?<!\d)(?<!\d[.,．])\d{{1,3}}\s)\d++  # any other digits
    )++\x02?
    """,
    re.VERBOSE,
)
_QUARTER_TURN = math.pi / 2
_MAX_SLANT = math.radians(5)  # a watermark has more
_MIN_SHARE_ON_PAGE = 0.1  # of the words; with fewer on the page, the body has run off it
_THICKEST_RULE = 3  # points
_MIN_SIZE = 0.25  # of a character's height; a bitmap font states less than its true size

T = TypeVar("T")
_FontName = ctypes.c_char * 256
Box = tuple[float, float, float, float]


class Word(NamedTuple):
    """Positions are in points from the page's top left, with the page turned to read the word."""

    text: str
    left: float
    right: float
    baseline: float
    size: float
    bold: bool
    preceded_by: str  # a character: a space or a line break, where PDFium saw one
    turns: int  # quarter turns
    on_page: bool


class Rule(NamedTuple):
    """A horizontal line, such as a table's."""

    left: float
    right: float
    y: float


class PageWords(NamedTuple):
    words: list[Word]  # in the order in which they were drawn
    rules: list[Rule]
    height: float
    has_graphics: bool


def read_pages(path: Path) -> Iterator[PageWords]:
    """Each page's words. The size is checked first, as counting is far quicker than reading."""
    for size in accumulate(_each_page(path, _count_characters)):
        if size > MAX_CHARACTERS:
            raise too_large(path, MAX_CHARACTERS, "characters")
    return _each_page(path, _page_words)


def _each_page(path: Path, read: Callable[[pdfium.PdfPage], T]) -> Iterator[T]:
    with _PDFIUM_LOCK:
        document = _open(path)
        count = len(document)
    try:
        for index in range(count):
            with _PDFIUM_LOCK, closing(document[index]) as page:
                result = read(page)
            yield result
    finally:
        with _PDFIUM_LOCK:
            document.close()


def _count_characters(page: pdfium.PdfPage) -> int:
    with closing(page.get_textpage()) as text_page:
        return text_page.count_chars()


def _open(path: Path) -> pdfium.PdfDocument:
    try:
        return pdfium.PdfDocument(path)
    except pdfium.PdfiumError as error:
        if error.err_code in (raw.FPDF_ERR_PASSWORD, raw.FPDF_ERR_SECURITY):
            cause = "it is encrypted. Save a copy with no password"
        else:
            cause = "it is damaged, or is another kind of file"
        raise GistmillError(f"{path} can't be read as PDF: {cause}.") from error


def _page_words(page: pdfium.PdfPage) -> PageWords:
    """Leaves out words that are unlike most: a stamp along the margin, or text that is cropped."""
    frames = [_rotated(page.get_bbox(), turns) for turns in range(4)]
    with closing(page.get_textpage()) as text_page:
        words = list(_words(text_page.raw, frames))
    counts = Counter(word.turns for word in words)
    turns = max(counts, key=counts.__getitem__, default=0)
    words = [word for word in words if word.turns == turns]
    shown = [word for word in words if word.on_page]
    if len(shown) >= _MIN_SHARE_ON_PAGE * len(words):
        words = shown
    drawn = (raw.FPDFPage_GetObject(page, i) for i in range(raw.FPDFPage_CountObjects(page)))
    graphics = [item for item in drawn if raw.FPDFPageObj_GetType(item) != raw.FPDF_PAGEOBJ_TEXT]
    _, top, _, bottom = frame = frames[turns]
    return PageWords(words, list(_rules(graphics, frame, turns)), bottom - top, bool(graphics))


def _rules(graphics: list[ctypes.c_void_p], frame: Box, turns: int) -> Iterator[Rule]:
    bounds = [ctypes.c_float() for _ in range(4)]
    for item in graphics:
        if raw.FPDFPageObj_GetBounds(item, *bounds):
            left, bottom, right, top = (bound.value for bound in bounds)
            left, top, right, bottom = _rotated((left, bottom, right, top), turns)
            if bottom - top < _THICKEST_RULE < right - left:
                yield Rule(left - frame[0], right - frame[0], bottom - frame[1])


def _words(text_page: ctypes.c_void_p, frames: list[Box]) -> Iterator[Word]:
    """The words that aren't slanted. `frames` has the page's box at each turn."""
    count = raw.FPDFText_CountChars(text_page)
    characters = "".join([chr(raw.FPDFText_GetUnicode(text_page, i)) for i in range(count)])
    for match in _WORD.finditer(characters):
        word = _word(text_page, match, frames)
        if word and word.text and word.size:
            yield word


def _word(text_page: ctypes.c_void_p, match: re.Match[str], frames: list[Box]) -> Word | None:
    (start, end), text = match.span(), match[0]
    middle = (start + end - 1) // 2  # the least likely to be a superscript
    matrix = raw.FS_MATRIX()
    raw.FPDFText_GetMatrix(text_page, middle, matrix)
    angle = math.atan2(matrix.b, matrix.a)
    if abs(math.remainder(angle, _QUARTER_TURN)) > _MAX_SLANT:
        return None
    turns = round(angle / _QUARTER_TURN) % 4
    left, baseline = _origin(text_page, start, turns)[0], _origin(text_page, middle, turns)[1]
    last_left, top, right, bottom = _box(text_page, end - 1, turns)
    if right < left:  # it runs from right to left
        left, right = last_left, left
    page_left, page_top, page_right, page_bottom = frames[turns]
    if match.string[end : end + 1] == " " and not raw.FPDFText_IsGenerated(text_page, end):
        right = min(right, _origin(text_page, end, turns)[0])  # italics lean over a space
    if text[-1] == _LINE_END_HYPHEN and raw.FPDFText_IsHyphen(text_page, end - 1):
        text = text[:-1] + "-"
    size = abs(raw.FPDFText_GetFontSize(text_page, middle)) * math.hypot(matrix.c, matrix.d)
    return Word(
        text=plain(text),
        left=left - page_left,
        right=max(left, right) - page_left,
        baseline=baseline - page_top,
        size=size if size > _MIN_SIZE * (bottom - top) else bottom - top,
        bold=_is_bold(text_page, middle),
        preceded_by=match.string[start - 1],
        turns=turns,
        on_page=page_left <= right and left <= page_right and page_top <= baseline <= page_bottom,
    )


def _is_bold(text_page: ctypes.c_void_p, index: int) -> bool:
    """By the font's name, as the weight that a font states is often wrong."""
    name = _FontName()
    raw.FPDFText_GetFontInfo(text_page, index, name, len(name), None)
    return bool(BOLD_FONT.search(name.value))


def _origin(text_page: ctypes.c_void_p, index: int, turns: int) -> tuple[float, float]:
    x, y = ctypes.c_double(), ctypes.c_double()
    raw.FPDFText_GetCharOrigin(text_page, index, x, y)
    return _rotated((x.value, y.value, x.value, y.value), turns)[:2]


def _box(text_page: ctypes.c_void_p, index: int, turns: int) -> Box:
    box = raw.FS_RECTF()
    raw.FPDFText_GetLooseCharBox(text_page, index, box)
    return _rotated((box.left, box.bottom, box.right, box.top), turns)


def _rotated(box: Box, turns: int) -> Box:
    """A box in PDF's terms, where y runs up, as its left, top, right and bottom with y down."""
    left, bottom, right, top = box
    for _ in range(turns):
        left, bottom, right, top = bottom, -right, top, -left
    return left, -top, right, -bottom
