"""Tells the kinds of text apart that the rules for news don't suit."""

from collections.abc import Sequence
from typing import Literal

from gistmill.editing.flaws import quote_marks
from gistmill.text.splitting import Sentence
from gistmill.text.words import nfc

# In speech, hardly any sentence stands alone. A patent says "the device" from the start.
Genre = Literal["article", "speech", "patent"]

_SAMPLE = 30  # sentences
_FEW = 5
_BEFORE_THE_INVENTION = 150  # sentences at most
_PATENT_PHRASES = 2  # an article may quote one


def genre(sentences: Sequence[Sentence]) -> Genre:
    if _is_speech(sentences[:_SAMPLE]):
        return "speech"
    text = nfc(" ".join([sentence.text for sentence in sentences[:_BEFORE_THE_INVENTION]]))
    phrases = sentences[0].language.context.patent_phrases
    return "patent" if sum(map(text.count, phrases)) >= _PATENT_PHRASES else "article"


def _is_speech(sample: Sequence[Sentence]) -> bool:
    """It has speakers from the start, or says "I" and "we" a lot without quoting anyone."""
    if sample[len(sample) // 10].speaker:
        return True
    if quote_marks("".join([sentence.text for sentence in sample])) >= _FEW:
        return False
    words = sample[0].language.context.first_person
    personal = sum(not words.isdisjoint(sentence.tokens) for sentence in sample)
    return personal > max(len(sample) / 3, _FEW)
