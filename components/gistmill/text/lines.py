"""Tells a line break that ends a heading or paragraph from one that only wraps prose."""

import re
from collections.abc import Iterator
from itertools import islice, pairwise
from operator import and_, or_

import regex

from gistmill.text.languages.base import Language
from gistmill.text.limits import MAX_LINES, too_many
from gistmill.text.scripts import CJK_STOPS
from gistmill.text.stops import is_ended

BREAKS = "\n\r\f\v\x85\u2028\u2029"
_LINE = re.compile(r"\S(?:.*\S)?")
_ONE_BREAK = re.compile(r"[ \t]*\r?\n[ \t]*")
_LIST_ITEM = re.compile(r"[-*+–#>]+\s|[•·▪◦●]|\(?(?:\d{1,2}|[a-z])[.)]\s|\d{1,2}[.、．][^\d\s]")
_STOP_INSIDE = re.compile(f"[.!?] |[{CJK_STOPS}].")
# After an initial, a lower-case word that is no speaker's label, or an age or year in brackets.
_AFTER_INITIAL = regex.compile(
    r"(?<=\b\p{Lu}\p{Ll}?\.)\s+(?:\p{Ll}(?!\S{0,40}:)|\((?:\p{Ll}|(?:\p{Lu}{2} )?\d))"
)
_WIDEST_WRAP = 130  # characters
_NARROWEST_WRAP = 30
_FULL_LINE = 0.9  # of the width; type set in a proportional font wraps unevenly


def blocks(text: str, language: Language) -> Iterator[tuple[int, int]]:
    """The spans that no sentence crosses: paragraphs, headings and list items.

    The text is `cleaned`, so each line ends with a line feed.
    """
    if not text or text.isspace():
        return
    if "\n" not in text:
        yield len(text) - len(text.lstrip()), len(text.rstrip())
        return
    if len(lines := list(islice(_LINE.finditer(text), MAX_LINES + 1))) > MAX_LINES:
        raise too_many("lines", MAX_LINES)
    start = lines[0].start()
    for (line, following), wraps in zip(pairwise(lines), _wraps(lines, language), strict=True):
        if not (wraps or _is_cut_at_initial(line, following)):
            yield start, line.end()
            start = following.start()
    yield start, lines[-1].end()


def _wraps(lines: list[re.Match[str]], language: Language) -> list[bool]:
    """For each line but the last, whether the next one continues it."""
    width = sorted(len(line[0]) for line in lines)[len(lines) * 9 // 10]  # the 90th percentile
    narrowest = _NARROWEST_WRAP if language.spaced else _NARROWEST_WRAP // 2
    may_wrap = narrowest <= width <= _WIDEST_WRAP
    if not may_wrap and not any(line[0][0].islower() for line in lines):
        return [False] * (len(lines) - 1)
    is_full = [False] * (len(lines) - 1)  # the next word wouldn't have fitted on it
    is_mid_sentence = is_full.copy()  # it is long and has no stop, and lower case follows
    full_without_stop = 0
    for index, (line, following) in enumerate(pairwise(lines)):
        starts_lower = following[0][0].islower()
        if not (may_wrap or starts_lower) or not _can_join(line, following):
            continue
        if may_wrap:
            needed = _length_with_next_word(line[0], following[0], language)
            is_full[index] = needed > _FULL_LINE * width
        if not is_ended(line[0]):
            is_long = is_full[index] or len(line[0]) >= 2 * _NARROWEST_WRAP
            is_mid_sentence[index] = is_long and starts_lower
            full_without_stop += is_full[index]
    # Full lines alone don't show that the text is wrapped: a list of headlines has them too.
    is_wrapped = any(map(and_, is_full, is_mid_sentence)) or (
        full_without_stop >= 2 and any(_STOP_INSIDE.search(line[0]) for line in lines)
    )
    return [*map(or_, is_full, is_mid_sentence)] if is_wrapped else is_mid_sentence


def _is_cut_at_initial(line: re.Match[str], following: re.Match[str]) -> bool:
    """Corpora with a sentence on each line have often taken an initial for a sentence's end."""
    return bool(_AFTER_INITIAL.match(line.string, line.end())) and _can_join(line, following)


def _length_with_next_word(line: str, following: str, language: Language) -> int:
    return len(line) + 1 + (len(following.split(maxsplit=1)[0]) if language.spaced else 1)


def _can_join(line: re.Match[str], following: re.Match[str]) -> bool:
    adjacent = _ONE_BREAK.fullmatch(line.string, line.end(), following.start())
    return bool(adjacent) and not _LIST_ITEM.match(following[0])
