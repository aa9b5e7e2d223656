"""Splits a record's documents into the story's sentences and the furniture around them."""

import sys
from bisect import bisect_right
from collections.abc import Callable, Iterable, Iterator, Sequence
from itertools import islice
from typing import NamedTuple

from gistmill.text.edits import EditedText
from gistmill.text.furniture import Span, mark_furniture
from gistmill.text.html_furniture import furniture_elements
from gistmill.text.languages.base import Language
from gistmill.text.limits import MAX_SENTENCES, too_many
from gistmill.text.lines import BREAKS
from gistmill.text.sentences import clean_spans, cleaned
from gistmill.text.transcripts import speaker_labels
from gistmill.text.words import tokenize, visible

_BREAKS = frozenset(BREAKS)
_LONG_TEXT = 200_000  # characters; interning its tokens saves memory and costs time


class Sentence(NamedTuple):
    document: int  # its index among the record's documents
    position: int  # among its document's sentences, from 0. Furniture is counted apart
    start: int  # with `end`, its offsets in the document as it was read
    end: int
    text: str  # without markup
    opens_paragraph: bool
    tokens: tuple[str, ...]
    language: Language
    is_furniture: bool = False
    speaker: str = ""  # in a transcript, its turn's label, such as "Chair: "

    @property
    def words(self) -> int:
        """How many words it has, as a summary's length counts them."""
        return self.language.count_words(self.text)


def split(
    documents: Sequence[str], plain: Sequence[EditedText], language: Language, drop: Sequence[str]
) -> tuple[list[Sentence], list[Sentence]]:
    """The story's sentences, and the furniture. If there is no story, furniture takes its place.

    Args:
        documents: As they were read.
        plain: Each one without its markup.
        language: Whose rules split them.
        drop: Regular expressions for the publisher's own furniture.
    """
    story: list[Sentence] = []
    furniture: list[Sentence] = []
    # In a long text, tokens are interned as they are made, so that their copies never pile up.
    as_tuple = interned if sum(map(len, documents)) >= _LONG_TEXT else tuple
    for number, (document, edited) in enumerate(zip(documents, plain, strict=True)):
        room = MAX_SENTENCES - len(story) - len(furniture)
        spans = _spans(edited.text, language, drop, room)
        elements = furniture_elements(document, edited.text)
        own_story, own_furniture = _sentences(number, edited, spans, elements, language, as_tuple)
        story += own_story
        furniture += own_furniture
    return (story, furniture) if story else (furniture, [])


def interned(tokens: Iterable[str]) -> tuple[str, ...]:
    """The same tokens, of which equal ones are one object in the whole process."""
    return tuple(map(sys.intern, tokens))


def _spans(
    text: str, language: Language, drop: Sequence[str], room: int
) -> Iterator[tuple[Span, str]]:
    """Each sentence of a plain text, and its speaker. More than `room` of them are refused."""
    clean = cleaned(text)
    sentences = [*islice(clean_spans(clean.text, language), room + 1)]
    if len(sentences) > room:
        raise too_many("sentences", MAX_SENTENCES)
    labels, speaker = speaker_labels(clean.text), ""
    for span in mark_furniture(clean.text, sentences, language.furniture, drop, turns=labels):
        speaker = labels.get(span.start, speaker)
        if clean.has_edits:
            span = Span(*clean.original_span(span.start, span.end), span.is_furniture)
        yield span, speaker


def _sentences(
    document: int,
    plain: EditedText,
    spans: Iterable[tuple[Span, str]],
    html_furniture: list[tuple[int, int]],
    language: Language,
    as_tuple: Callable[[Iterable[str]], tuple[str, ...]],
) -> tuple[list[Sentence], list[Sentence]]:
    """One document's story and furniture, with offsets into the text as it was read."""
    story: list[Sentence] = []
    furniture: list[Sentence] = []
    has_invisible, previous_end = len(visible(plain.text)) < len(plain.text), 0
    for (start, end, is_furniture), speaker in spans:
        text = plain.text[start:end]
        tokens = as_tuple(tokenize(visible(text) if has_invisible else text))
        gap, previous_end = plain.text[previous_end:start], end
        start, end = plain.original_span(start, end)
        if html_furniture and _is_inside(html_furniture, start, end):
            is_furniture = True
        group = furniture if is_furniture else story
        opens = not group or not _BREAKS.isdisjoint(gap)
        sentence = Sentence(
            document, len(group), start, end, text, opens, tokens, language, is_furniture, speaker
        )
        group.append(sentence)
    return story, furniture


def _is_inside(elements: list[tuple[int, int]], start: int, end: int) -> bool:
    index = bisect_right(elements, start, key=lambda element: element[0]) - 1
    return index >= 0 and end <= elements[index][1]
