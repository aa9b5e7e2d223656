"""Splits a record's documents into the story's sentences and the furniture around them."""

import sys
from bisect import bisect_right
from collections.abc import Iterable, Iterator, Sequence
from itertools import islice
from typing import NamedTuple

from gistmill.text.edits import EditedText
from gistmill.text.furniture import Span, marked
from gistmill.text.html_furniture import furniture_elements
from gistmill.text.languages.base import Language
from gistmill.text.limits import MAX_SENTENCES, too_many
from gistmill.text.sentences import clean_spans, cleaned
from gistmill.text.transcripts import speaker_labels
from gistmill.text.words import tokenize, visible

_COMPACT_FROM = 200_000  # characters; interning tokens saves memory and costs time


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
        language: Theirs.
        drop: Regular expressions for the publisher's own furniture.
    """
    story: list[Sentence] = []
    furniture: list[Sentence] = []
    # In a long text, tokens are interned as they are made, so that their copies never pile up.
    as_tuple = interned if sum(map(len, documents)) >= _COMPACT_FROM else tuple
    for number, (document, edited) in enumerate(zip(documents, plain, strict=True)):
        text, elements = edited.text, furniture_elements(document, edited.text)
        has_invisible, previous_end = len(visible(text)) < len(text), 0
        room = MAX_SENTENCES - len(story) - len(furniture)
        earlier = len(story), len(furniture)
        for (start, end, is_furniture), speaker in _spans(text, language, drop, room):
            piece = text[start:end]
            tokens = as_tuple(tokenize(visible(piece) if has_invisible else piece))
            opens, previous_end = "\n" in text[previous_end:start], end
            start, end = edited.original_span(start, end)
            is_furniture = is_furniture or (bool(elements) and _is_inside(elements, start, end))
            group = furniture if is_furniture else story
            position = len(group) - earlier[is_furniture]
            place = number, position, start, end
            rest = piece, opens or position == 0, tokens, language, is_furniture, speaker
            group.append(Sentence._make(place + rest))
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
    for span in marked(clean.text, sentences, language.furniture, drop, turns=labels):
        speaker = labels.get(span.start, speaker)
        if clean.has_edits:
            span = Span(*clean.original_span(span.start, span.end), span.is_furniture)
        yield span, speaker


def _is_inside(elements: list[tuple[int, int]], start: int, end: int) -> bool:
    index = bisect_right(elements, start, key=lambda element: element[0]) - 1
    return index >= 0 and end <= elements[index][1]
