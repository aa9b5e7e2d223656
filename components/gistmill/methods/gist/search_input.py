"""All that the search needs of a record. Tuning keeps one for each record, so it is small."""

from dataclasses import dataclass

import numpy as np

from gistmill.methods.gist.facts import TextFacts
from gistmill.methods.gist.forecast import FIRST, Forecast
from gistmill.methods.gist.grams import Entries
from gistmill.methods.gist.readability import needs_previous, readability_weights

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
    readability_weights: np.ndarray
    needs_previous: np.ndarray
    scores: np.ndarray  # its expected overlap for its length, were it picked alone

    @classmethod
    def of(cls, facts: TextFacts, forecast: Forecast, *, readable: bool) -> "SearchInput":
        """Joins a record's `facts` and its `forecast`. Unless `readable`, no flaw counts."""
        grams, entries, count = facts.grams, facts.grams.entries, len(facts.source)
        weights = readability_weights(facts) if readable else np.ones(count)
        # Halved, to be the mean of the two kinds of gram.
        overlap = np.bincount(entries.sentence, forecast.chances[:, FIRST][entries.gram]) / 2
        return cls(
            forecast=forecast,
            entries=Entries(*(column.astype(np.int32) for column in entries)),
            is_bigram=grams.is_bigram,
            is_content_word=(facts.stop_word_share == 0) & ~grams.is_bigram,
            token_counts=grams.token_counts,
            readability_weights=weights,
            needs_previous=needs_previous(facts) if readable else np.zeros(count, bool),
            scores=weights * forecast.query_weights * overlap / (grams.token_counts + _PADDING),
        )
