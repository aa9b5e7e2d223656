"""Tells the kinds of text apart that the rules for news don't suit."""

from collections.abc import Sequence
from typing import Literal

from gistmill.editing.flaws import quote_marks
from gistmill.text.patents import is_invention_heading
from gistmill.text.scripts import STOPS
from gistmill.text.splitting import Sentence

# In speech, hardly any sentence stands alone. A patent says "the device" from the start.
Genre = Literal["article", "speech", "patent"]

_SAMPLE = 30  # sentences
_FEW = 5
_BEFORE_THE_INVENTION = 150  # sentences at most


def genre(sentences: Sequence[Sentence]) -> Genre:
    if _is_speech(sentences[:_SAMPLE]):
        return "speech"
    headings = [s.text for s in sentences[:_BEFORE_THE_INVENTION] if s.text[-1] not in STOPS]
    return "patent" if any(map(is_invention_heading, headings)) else "article"


def _is_speech(sample: Sequence[Sentence]) -> bool:
    """It has speakers from the start, or says "I" and "we" a lot without quoting anyone."""
    if sample[len(sample) // 10].speaker:
        return True
    if quote_marks("".join([sentence.text for sentence in sample])) >= _FEW:
        return False
    words = sample[0].language.context.first_person
    personal = sum(not words.isdisjoint(sentence.tokens) for sentence in sample)
    return personal > max(len(sample) / 3, _FEW)
