"""The forecast without training: two logistic regressions with fixed coefficients."""

import numpy as np

from gistmill.methods.gist.facts import TextFacts
from gistmill.methods.gist.forecast import Forecast
from gistmill.numeric.sigmoid import sigmoid

# For each term, its weight in the log-odds that the reference holds a gram, and that it holds it
# once more. benchmarks/gist_formula.py fits such weights; docs/gist.md says how near it comes.
# A trained lexicon is measured against this formula, so a change here changes training too.
COEFFICIENTS = {
    "constant": (0.81, 0.84),
    "is_bigram": (-0.01, 0.04),
    "log_count": (0.98, 1.12),
    "inverse_first_position": (0.14, 0.76),
    "log_first_position": (-0.46, 0.27),
    "log_document_frequency": (0.72, 0.1),
    "stop_word_share": (-0.6, -0.62),
    "in_title": (1.66, -0.52),
    "log_record_tokens": (-0.38, -0.62),
}
LENGTH_FACTOR = 2.5  # a reference has about this times the square root of the record's tokens

_WEIGHTS = np.array([*COEFFICIENTS.values()])


def formula_terms(facts: TextFacts) -> np.ndarray:
    """Grams × terms, in the order of COEFFICIENTS, for the record that `facts` describes."""
    grams, ones = facts.grams, np.ones(len(facts.grams))
    terms = {
        "constant": ones,
        "is_bigram": grams.is_bigram,
        "log_count": np.log(grams.counts),
        "inverse_first_position": 1 / (1 + facts.first_position),
        "log_first_position": np.log1p(facts.first_position),
        "log_document_frequency": np.log(facts.document_frequency),
        "stop_word_share": facts.stop_word_share,
        "in_title": facts.in_title,
        "log_record_tokens": ones * np.log(len(grams.tokens)),
    }
    return np.array([terms[name] for name in COEFFICIENTS]).T


def formula_forecast(facts: TextFacts) -> Forecast:
    """The forecast for the record that `facts` describes. It ignores any query."""
    once, once_more = sigmoid(formula_terms(facts) @ _WEIGHTS).T
    return Forecast(
        chances=np.array([once, once_more, once_more, once_more]).T,
        reference_tokens=LENGTH_FACTOR * len(facts.grams.tokens) ** 0.5,
        merit=np.zeros(len(facts.source)),
        query_weights=np.ones(len(facts.source)),
    )
