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
class Prediction:
    """A model's inputs and outputs for one record."""

    sentence_table: np.ndarray  # sentences × features
    gram_table: np.ndarray  # grams × features
    ratings: Ratings
    gram_logits: np.ndarray  # grams × OCCURRENCES
    log_size: float  # of the reference's tokens

    @property
    def sentence_logits(self) -> np.ndarray:
        return self.ratings.logits

    def forecast(self) -> Forecast:
        merit, size = self.ratings.merit, float(np.exp(self.log_size))
        return Forecast(sigmoid(self.gram_logits), size, merit, query_weights=np.ones(len(merit)))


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
        return [prediction.forecast() for prediction in self.predictions(batch)]

    def predictions(self, batch: Sequence[TextFacts]) -> list[Prediction]:
        """What the networks read and say for each record of `batch`."""
        names = self.feature_names
        texts = [TextStatistics(facts, self.lexicon) for facts in batch]
        sentence_tables = [sentence_table(text, names) for text in texts]
        all_ratings = [Ratings(self.sentence_network.logits(table)) for table in sentence_tables]
        weights, intercept = self.size_coefficients[:-1], self.size_coefficients[-1]
        predictions = []
        for text, sentences, ratings in zip(texts, sentence_tables, all_ratings, strict=True):
            grams = gram_table(text, ratings, names)
            gram_logits = self.gram_network.logits(grams)
            log_size = float(size_row(text, ratings, names) @ weights + intercept)
            predictions.append(Prediction(sentences, grams, ratings, gram_logits, log_size))
        return predictions


def sentence_table(text: TextStatistics, names: FeatureNames) -> np.ndarray:
    """Sentences × features: the sentence network's inputs."""
    return as_table(sentence_features(text), names.sentence, text.grams.sentence_count)


def gram_table(text: TextStatistics, ratings: Ratings, names: FeatureNames) -> np.ndarray:
    """Grams × features: the gram network's inputs."""
    return as_table(gram_features(text, ratings), names.gram, len(text.grams))


def size_row(text: TextStatistics, ratings: Ratings, names: FeatureNames) -> np.ndarray:
    """The inputs of the linear model of the reference's size."""
    features = size_features(text, ratings)
    return np.array([features[name] for name in names.size])
