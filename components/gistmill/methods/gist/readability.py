"""What ROUGE doesn't see: sentences that a reader wouldn't want, or couldn't follow alone."""

from itertools import compress, count

import numpy as np

from gistmill.methods.gist.reading import Reading
from gistmill.methods.gist.spelling import QUOTE

_ASIDE = 0.3  # what is left of the worth of a caption, byline or link
_FRAGMENT = 0.6  # and of a heading, or a piece of a sentence
_CUT_QUOTE = 0.6  # and of a piece of a quotation
_SHORTEST = 5  # tokens
_LONGEST_CAPTION = 250  # characters


def soundness(reading: Reading) -> np.ndarray:
    """For each sentence, the share of its worth that counts."""
    language, texts = reading.source.language, reading.texts
    broken = reading.grams.sizes < _SHORTEST
    # A missing stop or capital means nothing in a text that seldom has them.
    for flaw in (~reading.ended, np.array([text[0].islower() for text in texts])):
        if np.count_nonzero(flaw) < len(texts) / 2:
            broken |= flaw
    weights = np.where(broken, _FRAGMENT, 1.0)
    weights[reading.marks[QUOTE] % 2 == 1] *= _CUT_QUOTE
    weights[language.aside.found_in(texts)] = _ASIDE
    for index in compress(count(), map(language.credit.match, texts)) if language.credit else ():
        has_caption = reading.position[index] > 0 and len(texts[index - 1]) < _LONGEST_CAPTION
        weights[index - has_caption : index + 1] = _ASIDE
    return weights


def leans_back(reading: Reading) -> np.ndarray:
    """Whether each sentence needs the one before it, as "He said so" does."""
    return reading.source.language.leans_back.found_in(reading.texts) & (reading.position > 0)
