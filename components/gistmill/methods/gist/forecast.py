"""What the reference of a record is expected to be like."""

from dataclasses import dataclass, replace

import numpy as np

from gistmill.methods.gist.facts import TextFacts
from gistmill.methods.gist.series import moving_average, share_of_max

# The columns of `Forecast.chances`. FIRST is the chance that the reference holds a gram at all.
# Each later one is the chance of that occurrence, given the one before it.
OCCURRENCES = FIRST, SECOND, THIRD, FURTHER = range(4)

_OFF_TOPIC = 0.1  # the weight of a sentence that has nothing to do with the query
_QUERY_BOOST = 0.2  # the weight of a gram's match with the query, against 1 for its chance
_PASSAGE_REACH = 5  # sentences on each side


@dataclass(frozen=True)
class Forecast:
    chances: np.ndarray  # grams × OCCURRENCES
    reference_tokens: float  # the reference's length
    merit: np.ndarray  # for each sentence, 0 to 1: how near it comes to being the best one alone
    query_weights: np.ndarray  # for each sentence, 0 to 1: what its gain is multiplied by


def adjusted_to_query(forecast: Forecast, facts: TextFacts) -> Forecast:
    """Turns a `forecast` that ignored the query of `facts` towards the passages that match it."""
    if (match := facts.source.relevance) is None:
        return forecast
    passage_match = share_of_max(match + share_of_max(moving_average(match, _PASSAGE_REACH)))
    chances, boost = forecast.chances.copy(), _QUERY_BOOST * facts.grams.max_by_gram(match)
    chances[:, FIRST] = (chances[:, FIRST] + boost) / (1 + _QUERY_BOOST)
    weights = _OFF_TOPIC + (1 - _OFF_TOPIC) * passage_match
    return replace(forecast, chances=chances, query_weights=weights)
