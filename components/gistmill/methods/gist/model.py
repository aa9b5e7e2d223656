"""What `gist` learns, and how it forecasts a reference with that."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from gistmill.methods.gist.facts import TextFacts
from gistmill.methods.gist.features.grams import gram_features
from gistmill.methods.gist.features.ratings import Ratings
from gistmill.methods.gist.features.sentences import sentence_features
from gistmill.methods.gist.features.size import size_features
from gistmill.methods.gist.features.statistics import TextStatistics
from gistmill.methods.gist.features.table import FeatureNames, as_table
from gistmill.methods.gist.forecast import Forecast
from gistmill.methods.gist.lexicon import Lexicon
from gistmill.methods.gist.network import Network
from gistmill.numeric.sigmoid import sigmoid


@dataclass(frozen=True)
class Model:
    feature_names: FeatureNames  # those that it was trained on
    lexicon: Lexicon
    sentence_network: Network  # gives the `Ratings`
    gram_network: Network  # gives `Forecast.chances`
    # Of a linear model of the log of the reference's tokens: one a feature, then the intercept.
    size_coefficients: np.ndarray
    knows_queries: bool  # whether training had enough queries to learn from

    def forecasts(self, batch: Sequence[TextFacts]) -> list[Forecast]:
        """A forecast for each record of `batch`. None depends on the other records."""
        texts = [TextStatistics(facts, self.lexicon) for facts in batch]
        ratings = [*map(self._ratings, texts)]
        chances = [*map(self._chances, texts, ratings)]
        sizes = [*map(self._reference_tokens, texts, ratings)]
        return [
            Forecast(gram_chances, size, rating.merit, query_weights=np.ones(len(rating.merit)))
            for gram_chances, size, rating in zip(chances, sizes, ratings, strict=True)
        ]

    def _ratings(self, text: TextStatistics) -> Ratings:
        names, rows = self.feature_names.sentence, text.grams.sentence_count
        return Ratings(self.sentence_network.logits(as_table(sentence_features(text), names, rows)))

    def _chances(self, text: TextStatistics, ratings: Ratings) -> np.ndarray:
        table = as_table(gram_features(text, ratings), self.feature_names.gram, len(text.grams))
        return sigmoid(self.gram_network.logits(table))

    def _reference_tokens(self, text: TextStatistics, ratings: Ratings) -> float:
        features = size_features(text, ratings)
        values = np.array([features[name] for name in self.feature_names.size])
        weights, intercept = self.size_coefficients[:-1], self.size_coefficients[-1]
        return float(np.exp(values @ weights + intercept))
