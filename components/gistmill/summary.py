"""A summary, and the row that reports it."""

import re
from dataclasses import dataclass, replace
from typing import Any

import numpy as np

from gistmill.selection import Selection
from gistmill.source import Source
from gistmill.text.lines import is_ended

_WRAP = re.compile(r"(?<!\s)\s*[\r\n]\s*")


@dataclass(frozen=True)
class Extract:
    """A picked sentence: `text == documents[document][start:end]`."""

    document: int
    start: int
    end: int
    score: float
    text: str


class Summary(str):
    """The summary's text, which also knows its sentences."""

    sentences: list[Extract]
    language: str
    truncated: bool

    @classmethod
    def of(cls, source: Source, selection: Selection, scores: np.ndarray) -> "Summary":
        picked = [(source.sentences[i], round(float(scores[i]), 6)) for i in selection.indices]
        extracts = [Extract(s.document, s.start, s.end, score, s.text) for s, score in picked]
        if selection.cut_to:
            text = source.language.cut(extracts[0].text, selection.cut_to)
            extracts = [replace(extracts[0], text=text, end=extracts[0].start + len(text))]
        summary = cls(_join([extract.text for extract in extracts], source.language.spaced))
        summary.sentences = extracts
        summary.language = source.language.code
        summary.truncated = selection.cut_to is not None
        return summary

    def to_json(self) -> dict[str, Any]:
        return {
            "summary": str(self),
            "language": self.language,
            "truncated": self.truncated,
            "sentences": [{**vars(extract)} for extract in self.sentences],
        }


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
