"""A forecast of the reference, and the formula that makes one without training."""

from dataclasses import dataclass, replace

import numpy as np

from gistmill.methods.gist.network import sigmoid
from gistmill.methods.gist.reading import Reading, around, relative

# Log-odds that a reference holds a gram, and that it holds it once more. Rounded from logistic
# regressions over news, patents and meetings in three languages.
_FORMULA = np.array(
    [
        (0.81, 0.84),  # constant
        (-0.01, 0.04),  # it is a bigram
        (0.98, 1.12),  # log of its count
        (0.14, 0.76),  # 1 / (1 + its first position)
        (-0.46, 0.27),  # log of (1 + its first position)
        (0.72, 0.1),  # log of the documents that hold it
        (-0.6, -0.62),  # the share of its words that are stop words
        (1.66, -0.52),  # the title holds it
        (-0.38, -0.62),  # log of the record's tokens
    ]
)
_SIZE = 2.5  # a reference has about this times the square root of the record's tokens
_OFF_TOPIC = 0.1  # what is left of the worth of a sentence that has nothing to do with the query


@dataclass(frozen=True)
class Forecast:
    # Grams × 4: the chance that a reference holds the gram; then, if it does, that it holds a
    # second; then a third; then each further one.
    chances: np.ndarray
    size: float  # of the reference, in tokens
    merit: np.ndarray  # for each sentence, 0 to 1: how near it comes to being the best alone
    focus: np.ndarray  # for each sentence, 0 to 1: the share of its worth that the query leaves


def formula_terms(reading: Reading) -> np.ndarray:
    grams, one = reading.grams, np.ones(len(reading.grams))
    place = [1 / (1 + reading.first), np.log1p(reading.first), np.log(reading.spread)]
    kind = [reading.stop, reading.in_title, one * np.log(len(grams.tokens))]
    return np.array([one, grams.is_bigram, np.log(grams.count), *place, *kind]).T


def by_formula(reading: Reading) -> Forecast:
    chances = sigmoid(formula_terms(reading) @ _FORMULA)[:, [0, 1, 1, 1]]
    size, count = _SIZE * len(reading.grams.tokens) ** 0.5, len(reading.source)
    return Forecast(chances, size, np.zeros(count), np.ones(count))


def focused(forecast: Forecast, reading: Reading) -> Forecast:
    """Turns a forecast that ignored the query towards the passages that match it."""
    if (match := reading.source.relevance) is None:
        return forecast
    near = relative(match + relative(around(match, 5)))
    chances = forecast.chances.copy()
    chances[:, 0] = (chances[:, 0] + 0.2 * reading.grams.highest(match)) / 1.2
    return replace(forecast, chances=chances, focus=_OFF_TOPIC + (1 - _OFF_TOPIC) * near)
