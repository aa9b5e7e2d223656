"""Tells a row of `score` that an editor changed from one that still has the model's summary."""

import json
import re
from typing import Any

from gistmill.errors import GistmillError
from gistmill.record import Record
from gistmill.source import Source
from gistmill.summary import Extract
from gistmill.text.markup import plain_text, without_markup
from gistmill.text.words import tokenize


def read_extracts(cell: Any) -> tuple[Extract, ...]:
    """The model's picks, from a row's `sentences`. There are none unless it is a row of `score`."""
    try:
        picks = json.loads(cell) if isinstance(cell, str) else cell
        return tuple(
            Extract(int(p["document"]), int(p["start"]), int(p["end"]), 0.0, str(p["text"]))
            for p in picks
        )
    except (ValueError, TypeError, KeyError):
        return ()


def is_unedited(summary: str, extracts: tuple[Extract, ...], record: Record) -> bool:
    """Whether it has just the words of the extracts, each of which may follow its speaker's label.

    Speakers are known only if `record` has its text.
    """
    if not extracts:
        return False
    if _words(summary) == _words(plain_text(" ".join(extract.text for extract in extracts))):
        return True
    try:
        source = Source(record)
    except GistmillError:
        return False
    pattern = "".join(_pattern(extract, source) for extract in extracts)
    return bool(re.fullmatch(pattern, _words(summary)))


def _pattern(extract: Extract, source: Source) -> str:
    """Matches the `_words` that `score` printed for it."""
    for sentence in (*source.sentences, *source.furniture):
        if sentence.document == extract.document and sentence.start <= extract.start < sentence.end:
            plain = without_markup(source.record.documents[extract.document])
            text = plain.text[plain.edited_offset(extract.start) : plain.edited_offset(extract.end)]
            return f"(?:{re.escape(_words(sentence.speaker))})?{re.escape(_words(text))}"
    return re.escape(_words(plain_text(extract.text)))


def _words(text: str) -> str:
    return "".join(f"{token} " for token in tokenize(text))
