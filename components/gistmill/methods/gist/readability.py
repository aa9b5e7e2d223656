"""What ROUGE doesn't see: sentences that a reader wouldn't want, or couldn't follow alone."""

import numpy as np

from gistmill.methods.gist.reading import Reading

_ASIDE = 0.3  # what is left of the worth of a caption, byline or link
_FRAGMENT = 0.6  # and of a heading, or a piece of a sentence
_CUT_QUOTE = 0.85  # and of a piece of a quotation
_SHORTEST = 5  # tokens
_LONGEST_CAPTION = 250  # characters
_QUOTES = '"“”'


def soundness(reading: Reading) -> np.ndarray:
    """For each sentence, the share of its worth that counts."""
    source = reading.source
    texts = [sentence.text for sentence in source.sentences]
    broken = reading.grams.sizes < _SHORTEST
    # A missing stop or capital means nothing in a text that seldom has them.
    for flaw in (~reading.ended, np.array([text[0].islower() for text in texts])):
        broken |= flaw & (flaw.mean() < 0.5)
    weights = np.where(broken, _FRAGMENT, 1.0)
    weights[[sum(map(text.count, _QUOTES)) % 2 == 1 for text in texts]] *= _CUT_QUOTE
    credit, aside = source.language.credit, source.language.aside
    for index, text in enumerate(texts):
        if credit and credit.match(text):
            has_caption = reading.position[index] > 0 and len(texts[index - 1]) < _LONGEST_CAPTION
            weights[index - has_caption : index + 1] = _ASIDE
        elif aside and aside.search(text):
            weights[index] = _ASIDE
    return weights


def leans_back(reading: Reading) -> np.ndarray:
    """Whether each sentence needs the one before it, as "He said so" does."""
    cue = reading.source.language.leans_back
    found = [bool(cue and cue.search(sentence.text)) for sentence in reading.source.sentences]
    return np.array(found) & (reading.position > 0)
