"""Recognizes speech and patents, which the rules for news don't suit."""

from collections.abc import Sequence
from typing import Literal

from gistmill.editing.flaws import count_quote_marks
from gistmill.text.splitting import Sentence
from gistmill.text.words import nfc

# In speech, hardly any sentence stands alone. A patent says "the device" from the start.
Genre = Literal["article", "speech", "patent"]

_SPEECH_SAMPLE = 30  # sentences
_PATENT_SAMPLE = 150  # sentences, which is enough to reach the section on the invention
_MIN_PATENT_PHRASES = 2  # an article may quote one
_MIN_QUOTE_MARKS = 5  # in the sample of an article that quotes people
_MAX_FIRST_PERSON = 5  # sentences with "I" or "we" that any article may have


def genre(sentences: Sequence[Sentence]) -> Genre:
    if _is_speech(sentences[:_SPEECH_SAMPLE]):
        return "speech"
    text = nfc(" ".join([sentence.text for sentence in sentences[:_PATENT_SAMPLE]]))
    phrases = sentences[0].language.context.patent_phrases
    return "patent" if sum(map(text.count, phrases)) >= _MIN_PATENT_PHRASES else "article"


def _is_speech(sample: Sequence[Sentence]) -> bool:
    """It has speakers from the start, or says "I" and "we" a lot without quoting anyone."""
    if sample[len(sample) // 10].speaker:
        return True
    if count_quote_marks("".join([sentence.text for sentence in sample])) >= _MIN_QUOTE_MARKS:
        return False
    words = sample[0].language.context.first_person
    personal = sum(not words.isdisjoint(sentence.tokens) for sentence in sample)
    return personal > max(len(sample) / 3, _MAX_FIRST_PERSON)
