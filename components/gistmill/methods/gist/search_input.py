"""All that the search needs of a record. Tuning keeps one for each record, so it is small."""

from dataclasses import dataclass

import numpy as np

from gistmill.methods.gist.facts import TextFacts
from gistmill.methods.gist.forecast import FIRST, Forecast
from gistmill.methods.gist.grams import Entries

_PADDING = 15  # tokens; keeps a very short sentence from scoring highest by luck


@dataclass(frozen=True)
class SearchInput:
    forecast: Forecast
    entries: Entries

    # For each gram.
    is_bigram: np.ndarray
    is_content_word: np.ndarray  # a unigram that is no stop word

    # For each sentence.
    token_counts: np.ndarray
    scores: np.ndarray  # its expected overlap for its length, were it picked alone

    @classmethod
    def of(cls, facts: TextFacts, forecast: Forecast) -> "SearchInput":
        """Joins a record's `facts` and its `forecast`."""
        grams, entries = facts.grams, facts.grams.entries
        # Halved, to be the mean of the two kinds of gram.
        overlap = np.bincount(entries.sentence, forecast.chances[:, FIRST][entries.gram]) / 2
        return cls(
            forecast=forecast,
            entries=Entries(*(column.astype(np.int32) for column in entries)),
            is_bigram=grams.is_bigram,
            is_content_word=(facts.stop_word_share == 0) & ~grams.is_bigram,
            token_counts=grams.token_counts,
            scores=forecast.query_weights * overlap / (grams.token_counts + _PADDING),
        )
