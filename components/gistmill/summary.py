"""A summary, and the row that reports it."""

from collections.abc import Iterator
from dataclasses import dataclass
from itertools import pairwise
from typing import Any, get_type_hints

import numpy as np

from gistmill.editing.slices import Slice, render
from gistmill.selection import Selection
from gistmill.source import Source
from gistmill.text.markup import without_markup

_MAX_SKIPPED = 3  # sentences between two picks; more are flagged as a gap


@dataclass(frozen=True)
class Extract:
    """A picked sentence: `text == documents[document][start:end]`, with any markup inside."""

    document: int
    start: int
    end: int
    score: float
    text: str


class Summary(str):
    """The summary's plain text, which also knows its sentences.

    Attributes:
        sentences: The picks in reading order, with their offsets and scores.
        language: The text's ISO 639-1 code, as it was given or detected.
        truncated: Whether a ceiling cut a sentence in the middle of a clause.
        flags: What may still be wrong with it, such as "dangling".
    """

    sentences: list[Extract]
    language: str
    truncated: bool
    flags: list[str]

    @classmethod
    def of(cls, source: Source, selection: Selection, scores: np.ndarray) -> "Summary":
        summary = cls("".join(render([source.sentence(p.sentence) for p in selection], selection)))
        summary.sentences = [*_extracts(source, selection, scores)]
        summary.language = source.language.code
        summary.truncated = any(part.is_cut for part in selection)
        summary.flags = sorted({*_flags(source, selection)})
        return summary


@dataclass(frozen=True)
class Row:
    """The output for one record. A record that failed has only an `id` and an `error` instead."""

    id: str
    summary: str
    model: str
    version: int | None  # None for an untrained method
    language: str
    truncated: bool
    sentences: list[Extract]
    flags: list[str]

    def to_json(self) -> dict[str, Any]:
        return vars(self) | {"sentences": [{**vars(extract)} for extract in self.sentences]}


# The name and type of each column, from which CSV, Parquet and MLflow get their schemas.
ROW_COLUMNS: dict[str, Any] = get_type_hints(Row) | {"error": str}
ROW_COLUMNS["flags"] = ROW_COLUMNS.pop("flags")  # last, for programs that read a CSV by position
EXTRACT_COLUMNS: dict[str, Any] = get_type_hints(Extract)


def _extracts(source: Source, selection: Selection, scores: np.ndarray) -> Iterator[Extract]:
    documents = source.record.documents
    trimmed = {source.sentence(p.sentence).document for p in selection if p.start or p.end}
    plain_documents = {number: without_markup(documents[number]) for number in trimmed}
    for part in selection:
        sentence = source.sentence(part.sentence)
        number, start, end = sentence.document, sentence.start, sentence.end
        if part.start or part.end:
            # A slice's offsets are in the sentence's text, which has no markup.
            plain = plain_documents[number]
            offset, part_end = plain.edited_offset(start), part.end or len(sentence.text)
            start, end = plain.original_span(offset + part.start, offset + part_end)
        score = round(float(scores[part.sentence]), 6) if part.sentence < len(source) else 0.0
        yield Extract(number, start, end, score, documents[number][start:end])


def _flags(source: Source, selection: Selection) -> Iterator[str]:
    readability, picked = source.readability, {part.sentence for part in selection}
    if source.leads and not readability.is_lead(min(picked)):
        yield "no_lead"
    if source.leads and any(_is_gap(source, *pair) for pair in pairwise(sorted(picked))):
        yield "gap"
    for part in selection:
        index = part.sentence
        if part.is_cut:
            yield "cut"
        if source.sentence(index).is_furniture:
            yield "furniture"
        elif flaw := readability.flaw(index):
            yield flaw
        elif readability.dangles(index, picked) or _has_loose_connective(source, part, picked):
            yield "dangling"


def _is_gap(source: Source, first: int, second: int) -> bool:
    """Whether so much of one article lies between two picks that the second may not follow."""
    return len(source.record.documents) == 1 and first + _MAX_SKIPPED + 1 < second < len(source)


def _has_loose_connective(source: Source, part: Slice, picked: set[int]) -> bool:
    """Whether it opens with "However," or the like, and follows no picked sentence."""
    is_alone = part.sentence - 1 not in picked
    return is_alone and part.start < source.readability.after_connective(part.sentence)
