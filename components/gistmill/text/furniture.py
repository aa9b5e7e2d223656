"""Tells a story from what its publisher puts around it: datelines, bylines, credits and links."""

import re
from bisect import bisect_right
from collections.abc import Container, Iterator, Sequence
from typing import NamedTuple

from gistmill.text.languages.editing_cues import FurnitureCues
from gistmill.text.stops import is_ended
from gistmill.text.words import has_words

_OPENING_PARAGRAPHS = 5  # a dateline may follow a headline, a byline, a caption and a note
_OPENING_SENTENCES = 3  # each counts as a paragraph, since scraped text may have lost its breaks
_LONGEST_DATELINE = 300  # characters
_LONGEST_SIGN_OFF = 120
_LONGEST_CAPTION = 250
_LONGEST_CAPTION_ABOVE = 130  # in a paragraph of its own, above its credit
_SIGN_OFF_ENDS = ")]）】/"  # checking for these is much quicker than a search
_SEPARATORS = " \t-–—―:：|｜,，"


class Span(NamedTuple):
    """A sentence's place in its text."""

    start: int
    end: int
    is_furniture: bool = False


def mark_furniture(
    text: str,
    sentences: Sequence[tuple[int, int]],
    cues: FurnitureCues,
    drop: Sequence[str],
    turns: Container[int],
) -> list[Span]:
    """The sentences without their datelines and sign-offs, and with furniture marked.

    Args:
        text: A document without markup, in NFC.
        sentences: The start and end of each of its sentences.
        cues: The wording of furniture in its language.
        drop: Regular expressions for the publisher's own furniture.
        turns: In a transcript, the offsets of speakers' labels, which look like datelines.
    """
    spans = [Span(start, end) for start, end in sentences]
    for pattern in map(re.compile, drop):
        spans = [_without_match(text, span, pattern) for span in spans]
    spans = [*_without_datelines(text, spans, cues, turns)]
    for index, span in enumerate(spans):
        if text[span.end - 1] in _SIGN_OFF_ENDS or text[span.end - 2] in _SIGN_OFF_ENDS:
            spans[index] = _without_sign_off(text, span, cues)
    for index in {*_furniture_lines(text, spans, cues)}:
        spans[index] = spans[index]._replace(is_furniture=True)
    return spans


def _without_match(text: str, span: Span, pattern: re.Pattern[str]) -> Span:
    """A prefix or a suffix that matches is trimmed. Any other match makes it furniture."""
    sentence = text[span.start : span.end]
    if not (match := pattern.search(sentence)) or not match[0]:
        return span
    before, after = sentence[: match.start()], sentence[match.end() :]
    if not before and has_words(after):
        rest = after.lstrip(_SEPARATORS)
        is_set_off = match[0].rstrip()[-1:] in f"{_SEPARATORS})]）】" or rest != after.lstrip()
        if is_set_off:
            return span._replace(start=span.end - len(rest))
    if not has_words(after) and has_words(before) and is_ended(before.rstrip()):
        return span._replace(end=span.start + len(before.rstrip()))
    return span._replace(is_furniture=True)


def _without_datelines(
    text: str, spans: list[Span], cues: FurnitureCues, turns: Container[int]
) -> Iterator[Span]:
    """A dateline is matched in the text, since a stop in it may have ended a sentence."""
    paragraphs, story_start, previous_end = 0, 0, 0
    for index, span in enumerate(spans):
        if index < _OPENING_SENTENCES or "\n" in text[previous_end : span.start]:
            paragraphs += 1
            if paragraphs > _OPENING_PARAGRAPHS or span.start in turns:
                yield from spans[index:]
                return
            story_start = max(story_start, _after_datelines(text, span.start, cues))
        previous_end = span.end
        if story_start <= span.start:
            yield span
        elif has_words(rest := text[story_start : span.end].lstrip()):
            yield span._replace(start=span.end - len(rest))
        else:
            yield span._replace(is_furniture=True)


def _after_datelines(text: str, start: int, cues: FurnitureCues) -> int:
    """There may be several: an original title, then an agency, then a reporter."""
    opening, offset = text[start : start + _LONGEST_DATELINE], 0
    while dateline := cues.dateline.regex.match(opening[offset:]):
        offset += dateline.end()
    return start + offset


def _without_sign_off(text: str, span: Span, cues: FurnitureCues) -> Span:
    start = max(span.start + 1, span.end - _LONGEST_SIGN_OFF)
    sign_off = cues.sign_off.regex.search(text, start, span.end)
    if sign_off and has_words(text[span.start : sign_off.start()]):
        return span._replace(end=sign_off.start())
    return span


def _furniture_lines(text: str, spans: list[Span], cues: FurnitureCues) -> Iterator[int]:
    """The indices of bylines, links, credits and the captions that those credits follow."""
    is_line, is_credit = cues.line.regex.match, cues.credit.regex.match
    for index, (start, end, _) in enumerate(spans):
        sentence = text[start:end]
        if is_credit(sentence):
            yield index
            if index and _is_caption(text, spans, index - 1):
                yield index - 1
        elif is_line(sentence):
            yield index
    for phrase in cues.phrases:
        offset = text.find(phrase)
        while offset >= 0:
            index = bisect_right(spans, offset, key=lambda span: span.start) - 1
            if index >= 0 and offset < spans[index].end:
                yield index
            offset = text.find(phrase, offset + 1)


def _is_caption(text: str, spans: list[Span], index: int) -> bool:
    """Whether this sentence is the caption of the credit that follows it."""
    start, end, _ = spans[index]
    if "\n" not in text[end : spans[index + 1].start]:
        return end - start <= _LONGEST_CAPTION
    is_alone = index == 0 or "\n" in text[spans[index - 1].end : start]
    return is_alone and end - start <= _LONGEST_CAPTION_ABOVE
