"""An article as the page shows it: its sentences, each as it would stand in a summary."""

import re
from collections.abc import Sequence
from typing import Any

from gistmill.editing.slices import Slice, piece
from gistmill.length import Length
from gistmill.record import Record
from gistmill.source import Source
from gistmill.summary import Summary
from gistmill.text.markup import plain_text
from gistmill.text.splitting import Sentence


def describe_article(
    record: Record, suggestion: Summary | None, length: Length | None, drop: Sequence[str]
) -> dict[str, Any]:
    """JSON for the page. `limit` is the name's length, if it has one."""
    source, sentences, speaker = Source(record, drop), [], ""
    for sentence in source.sentences:
        sentences.append(
            {
                "text": piece(sentence, Slice(0), speaker),
                "suggested": _as_suggested(sentence, suggestion) if suggestion else None,
                "document": sentence.document,
                "paragraph": sentence.opens_paragraph,
            }
        )
        speaker = sentence.speaker
    if length and length.unit == "ratio":
        length = Length("words", max(int(source.budget(length)), 1))
    return {
        "id": record.id,
        "title": record.title and plain_text(record.title),
        "query": record.query,
        "language": source.language.code,
        "spaced": source.language.spaced,
        "sentences": sentences,
        "suggestion": suggestion,
        "flags": suggestion.flags if suggestion else [],
        "limit": length and vars(length),
    }


def _as_suggested(sentence: Sentence, suggestion: Summary) -> str | None:
    """What the suggestion has of the sentence. A trim may have added a capital or a stop."""
    for extract in suggestion.sentences:
        if extract.document == sentence.document and sentence.start <= extract.start < sentence.end:
            words = r"\s*".join(map(re.escape, plain_text(extract.text).split()))
            found = re.search(f"{words}[.。…]?", suggestion, re.IGNORECASE)
            return found[0] if found else None
    return None
