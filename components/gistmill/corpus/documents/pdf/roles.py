"""Tells prose from the rest of a PDF's text."""

import re
from enum import Enum, auto
from itertools import pairwise

from gistmill.corpus.documents.cues import (
    BULLET,
    CAPTION,
    DIVISION,
    DOT_LEADER,
    LIST_ITEM,
    METADATA,
    NUMBERED_STEP,
    SECTION_NUMBER,
)
from gistmill.corpus.documents.pdf.layout import Layout, is_wide
from gistmill.corpus.documents.pdf.lines import Line
from gistmill.corpus.documents.prose import ends_list_clause, ends_with_stop
from gistmill.text.scripts import (
    ALPHABETIC,
    ALPHABETIC_LOWER_CASE,
    CJK_STOPS,
    HAN,
    KANA_AND_HANGUL,
    PLAIN_CAPITALS,
    PLAIN_LOWER_CASE,
    REPLACEMENT,
)

_LOWER = f"[{ALPHABETIC_LOWER_CASE}]"
# Two Han characters, a word in an alphabet that is no name in code, or kana and hangul.
_WORD = re.compile(
    rf"[{HAN}]{{1,2}}|[{ALPHABETIC}]{_LOWER}++(?![A-Z\d_(])|\b[{PLAIN_CAPITALS}]{{3,}}\b"
    rf"|[{KANA_AND_HANGUL}]{{1,3}}"
)
_OPERATOR = re.compile(rf"[=＝≤≥≠≈∈∑∫∂{{}}{REPLACEMENT}]|<-|//|\w\(\w*\)|\);")
_STOP_INSIDE = re.compile(rf"{_LOWER}{{3}}[.!?] [{PLAIN_CAPITALS}]\w* |[{CJK_STOPS}]|[{HAN}]．")
_COMMA_INSIDE = re.compile(rf"[{HAN}]{{3}}，|{_LOWER}{{2}}, {_LOWER}")
_NUMERAL = re.compile(rf"[\d{PLAIN_LOWER_CASE}①-⑳ ]")
_COMMENT = re.compile(r"//|/\*|[;{}] ?[%#]")  # in code

_MIN_SHARE_IN_WORDS = 0.55  # the share of a sentence's characters that are in words
# Lengths are in words, and two Han characters count as one.
_SHORTEST_SENTENCE = 5  # in bold; a shorter one is a heading with a stop
_LONGEST_CELL = 8
_LONGEST_HEADING = 25

_LONGEST_CAPTION = 4  # lines


class Role(Enum):
    PROSE = auto()
    HEADING = auto()
    FORMULA = auto()  # or program code
    CAPTION_OR_NOTE = auto()  # a caption, an entry of the contents or a paper's keywords
    FRAGMENT = auto()  # a table's cell, a figure's label, or another line that is no sentence


def role(lines: list[Line], layout: Layout) -> Role:
    text = " ".join(line.text for line in lines)
    if CAPTION.match(text) or METADATA.match(text) or DOT_LEADER.search(lines[-1].text):
        return Role.CAPTION_OR_NOTE
    words = _WORD.findall(text)
    is_mostly_words = sum(map(len, words)) >= _MIN_SHARE_IN_WORDS * (len(text) - text.count(" "))
    if not is_mostly_words and _OPERATOR.search(text) and not _has_sentence(text, words):
        return Role.FORMULA
    if not words:
        return Role.FRAGMENT
    if BULLET.match(text):
        return Role.PROSE
    if all(map(layout.stands_out, lines)) and _reads_as_heading(text, words, len(lines)):
        return Role.FRAGMENT if layout.is_small(lines[0]) else Role.HEADING
    if len(words) < _SHORTEST_SENTENCE and text[-1] in ":：" and _is_numbered(text):
        return Role.HEADING
    if ends_with_stop(text) or ends_list_clause(text) or _STOP_INSIDE.search(text):
        return Role.PROSE
    return _role_without_stop(text, words, lines, layout, is_mostly_words)


def _role_without_stop(
    text: str, words: list[str], lines: list[Line], layout: Layout, is_mostly_words: bool
) -> Role:
    """It is a sentence only if it looks like one in every other way."""
    if lines[-1].ends_cell and len(words) <= _LONGEST_HEADING:
        return Role.FRAGMENT
    has_comma = bool(_COMMA_INSIDE.search(text))
    if not (has_comma and lines[0].is_cjk):  # a Chinese heading has none
        if DIVISION.match(text):
            return Role.HEADING
        if len(words) <= _LONGEST_HEADING and len(lines) == 1 and _is_numbered(text):
            return Role.HEADING if SECTION_NUMBER.match(text) else Role.FRAGMENT
    is_long = len(words) > _LONGEST_CELL and (has_comma or (is_mostly_words and is_wide(lines[0])))
    is_title = sum(word[0].isupper() for word in words) > len(words) / 2
    if is_long and not is_title and not layout.is_small(lines[0]):
        return Role.PROSE
    return Role.FRAGMENT


def _has_sentence(text: str, words: list[str]) -> bool:
    is_punctuated = ends_with_stop(text) or _STOP_INSIDE.search(text) or _COMMA_INSIDE.search(text)
    return len(words) > _LONGEST_CELL and bool(is_punctuated) and not _COMMENT.search(text)


def _is_numbered(text: str) -> bool:
    return bool(SECTION_NUMBER.match(text) or LIST_ITEM.match(text))


def _reads_as_heading(text: str, words: list[str], line_count: int) -> bool:
    if not ends_with_stop(text):
        opens_list = len(words) > _LONGEST_HEADING and ends_list_clause(text)
        return not opens_list and not _STOP_INSIDE.search(text)
    if len(words) <= _LONGEST_HEADING and (text[-1] in "?？" or NUMBERED_STEP.match(text)):
        return True
    if line_count > 1 or _COMMA_INSIDE.search(text):
        return False
    return _is_numbered(text) or len(words) < _SHORTEST_SENTENCE or all(map(str.isupper, words))


def are_labels(paragraphs: list[list[Line]], layout: Layout) -> list[bool]:
    """For each paragraph, whether it isn't prose. A numbered line is prose in a list of them."""
    roles = [role(lines, layout) for lines in paragraphs]
    labels = [
        block_role is not Role.PROSE and not _is_long_caption(lines)
        for block_role, lines in zip(roles, paragraphs, strict=True)
    ]
    for index, (item, following) in enumerate(pairwise(paragraphs)):
        is_plain = {*roles[index : index + 2]} <= {Role.PROSE, Role.FRAGMENT}
        if is_plain and _are_items(item[0].text, following[0].text):
            labels[index] = labels[index + 1] = False
    return labels


def _is_long_caption(lines: list[Line]) -> bool:
    """It may be the body, where a column starts with the end of "as shown in Table 3." """
    caption = CAPTION.match(lines[0].text)
    return len(lines) > _LONGEST_CAPTION and caption is not None and caption[0].endswith(".")


def _are_items(text: str, following: str) -> bool:
    """Whether they are items of one list. Capitals, as in "II." and "A.", number headings."""
    first, second = LIST_ITEM.match(text), LIST_ITEM.match(following)
    if not (first and second and _WORD.search(text) and _WORD.search(following)):
        return False
    is_alike = _NUMERAL.sub("", first[0]) == _NUMERAL.sub("", second[0])
    return is_alike and first[0] != second[0] and text[0].isdigit() == following[0].isdigit()
