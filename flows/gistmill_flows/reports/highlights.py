"""Cuts a document into the sentences that were picked and the text between them."""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import Literal

from gistmill.record import Record
from gistmill.summary import Extract, Summary


@dataclass(frozen=True)
class Piece:
    kind: Literal["picked", "plain", "gap"]  # a gap stands for text that is left out
    text: str


def highlighted(
    record: Record, summary: Summary | Exception, context: int | None = None
) -> list[list[Piece]]:
    """Each document's pieces. `context` is the most characters to keep beside a picked one."""
    picked = [] if isinstance(summary, Exception) else summary.sentences
    return [
        list(_pieces(text, [s for s in picked if s.document == index], context))
        for index, text in enumerate(record.documents)
    ]


def _pieces(text: str, picked: list[Extract], context: int | None) -> Iterator[Piece]:
    position = 0
    for sentence in picked:
        yield from _plain(text[position : sentence.start], context)
        yield Piece("picked", sentence.text)
        position = sentence.end
    yield from _plain(text[position:], context)


def _plain(text: str, context: int | None) -> Iterator[Piece]:
    if context is None or len(text) <= 3 * context:
        yield Piece("plain", text)
        return
    yield Piece("plain", text[:context])
    yield Piece("gap", f"{len(text) - 2 * context:,} characters")
    yield Piece("plain", text[-context:])
