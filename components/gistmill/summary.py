"""A summary, and the row that reports it."""

import re
from dataclasses import dataclass
from typing import Any, get_type_hints

import numpy as np

from gistmill.selection import Selection
from gistmill.source import Sentence, Source
from gistmill.text.markup import without_markup
from gistmill.text.stops import is_ended

_WRAP = re.compile(r"(?<!\s)\s*[\r\n]\s*")


@dataclass(frozen=True)
class Extract:
    """A picked sentence: `text == documents[document][start:end]`, with any markup inside."""

    document: int
    start: int
    end: int
    score: float
    text: str


class Summary(str):
    """The summary's plain text, which also knows its sentences."""

    sentences: list[Extract]
    language: str
    truncated: bool  # whether a limit on words cut a sentence

    @classmethod
    def of(cls, source: Source, selection: Selection, scores: np.ndarray) -> "Summary":
        sentences = [source.sentences[index] for index in selection.indices]
        if selection.cut_to:
            sentences = [_cut(source, sentences[0], selection.cut_to)]
        rounded = [round(float(scores[index]), 6) for index in selection.indices]
        documents = source.record.documents
        extracts = [
            Extract(s.document, s.start, s.end, score, documents[s.document][s.start : s.end])
            for s, score in zip(sentences, rounded, strict=True)
        ]
        summary = cls(_join([sentence.text for sentence in sentences], source.language.spaced))
        summary.sentences = extracts
        summary.language = source.language.code
        summary.truncated = selection.cut_to is not None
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

    def to_json(self) -> dict[str, Any]:
        return vars(self) | {"sentences": [{**vars(extract)} for extract in self.sentences]}


# The name and type of each column, from which CSV, Parquet and MLflow get their schemas.
ROW_COLUMNS: dict[str, Any] = get_type_hints(Row) | {"error": str}
EXTRACT_COLUMNS: dict[str, Any] = get_type_hints(Extract)


def _cut(source: Source, sentence: Sentence, words: int) -> Sentence:
    """The sentence's first words."""
    text = source.language.cut(sentence.text, words)
    plain = without_markup(source.record.documents[sentence.document])
    start = plain.edited_offset(sentence.start)
    return sentence._replace(text=text, end=plain.original_span(start, start + len(text))[1])


def _join(sentences: list[str], spaced: bool) -> str:
    """Running text. A heading or list item keeps a line of its own."""
    parts = []
    for sentence in sentences:
        wraps = "\n" in sentence or "\r" in sentence
        parts.append(_WRAP.sub(" " if spaced else _unspaced_wrap, sentence) if wraps else sentence)
        parts.append((" " if spaced else "") if is_ended(sentence) else "\n")
    return "".join(parts[:-1])


def _unspaced_wrap(match: re.Match[str]) -> str:
    around = match.string[match.start() - 1] + match.string[match.end() : match.end() + 1]
    return " " if around.isascii() else ""
