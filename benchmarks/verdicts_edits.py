"""Edits a record as a newsroom edits a wire copy."""

import random
import re
from dataclasses import replace

from gistmill.record import Record
from gistmill.source import Source

_LINES = {
    "en": ("By our staff reporter, desk {}.", "This report was updated at {} with more detail."),
    "vi": ("Theo phóng viên thường trú, bản tin {}.", "Bài viết được cập nhật lúc {} giờ."),
    "zh": ("本报记者综合报道，第{}期。", "本文于{}时更新，转载请注明出处。"),
}
_QUOTES = str.maketrans({'"': "”", "'": "’", "“": '"', "”": '"'})
EDITS = ("first line", "last line", "words", "quotes", "paragraph")


def edited(record: Record, edit: str, seed: int) -> Record:
    """A copy with one of `EDITS`, other quote marks, and an id of its own."""
    source, rng = Source(record), random.Random(f"{record.id} {seed}")
    code, lines = source.language.code, [sentence.text for sentence in source.sentences]
    first, last = (line.format(seed) for line in _LINES[code])
    if edit == "first line":
        lines = [first, *lines[len(lines) > 2 :]]
    elif edit == "last line":
        lines = [*lines[: -1 if len(lines) > 2 else None], last]
    elif edit == "paragraph" and len(lines) > 2:  # a fifth of the sentences
        start = rng.randrange(1, len(lines) - len(lines) // 5)
        del lines[start : start + max(len(lines) // 5, 1)]
    pieces = re.split(r"([\u4e00-\u9fff]{1,2}|[^\W\u4e00-\u9fff]+)", "\n".join(lines))
    for _ in range(5 if edit == "words" else 0):
        pieces[rng.randrange(1, len(pieces), 2)] = rng.choice(pieces[1::2])
    text = "".join(pieces).translate(_QUOTES)
    return replace(record, id=f"{record.id}/{seed}", documents=(text,))
