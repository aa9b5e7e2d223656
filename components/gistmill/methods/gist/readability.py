"""What ROUGE doesn't see: sentences that a reader wouldn't want, or couldn't follow alone."""

from itertools import compress, count

import numpy as np

from gistmill.methods.gist.facts import TextFacts

# What the gain of a flawed sentence is multiplied by.
_ASIDE = 0.3  # a caption, a byline or a link
_FRAGMENT = 0.6  # a heading, or a piece of a sentence
_CUT_QUOTE = 0.6  # a piece of a quotation
WITHOUT_PREVIOUS = 0.5  # it needs the sentence before it, which isn't picked

_SHORTEST = 5  # tokens
_LONGEST_CAPTION = 250  # characters


def readability_weights(facts: TextFacts) -> np.ndarray:
    """For each sentence of `facts`, what its gain is multiplied by: 1 if it has no flaw."""
    language, texts = facts.source.language, facts.texts
    is_fragment = facts.grams.token_counts < _SHORTEST
    # A missing stop or capital means nothing in a text that seldom has them.
    for flaw in (~facts.has_final_stop, np.array([text[0].islower() for text in texts])):
        if np.count_nonzero(flaw) < len(texts) / 2:
            is_fragment |= flaw
    weights = np.where(is_fragment, _FRAGMENT, 1.0)
    weights[facts.mark_counts["quotes"] % 2 == 1] *= _CUT_QUOTE
    weights[language.aside.found_in(texts)] = _ASIDE
    credits = compress(count(), map(language.credit.match, texts)) if language.credit else ()
    for index in credits:
        has_caption = facts.position[index] > 0 and len(texts[index - 1]) < _LONGEST_CAPTION
        weights[index - has_caption : index + 1] = _ASIDE
    return weights


def needs_previous(facts: TextFacts) -> np.ndarray:
    """For each sentence of `facts`, whether it needs the one before it, as "He said so" does."""
    return facts.source.language.needs_previous.found_in(facts.texts) & (facts.position > 0)
