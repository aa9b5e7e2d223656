"""Four features refined by restricted Boltzmann machines (PadmaPriya and Duraiswamy, 2014)."""

import math
from collections import Counter
from collections.abc import Sequence
from dataclasses import replace
from functools import cache, cached_property
from itertools import combinations, islice
from pathlib import Path
from typing import TYPE_CHECKING

import numpy as np

from gistmill.length import Length
from gistmill.methods.base import Method, Training
from gistmill.mmr import mmr_offer, mmr_parameters, scaled
from gistmill.parameters import Choice, Float, Parameter, Params
from gistmill.selection import Offer
from gistmill.source import Source
from gistmill.text.languages import get_language
from gistmill.text.languages.base import Language
from gistmill.text.tagging import content_words

if TYPE_CHECKING:
    from gistmill.neural.rbm import DeepRBM

FEATURES = ("title", "position", "term_weight", "concept")
_LAYER_SIZES = (len(FEATURES), 16, 8)
_WINDOW = 3  # terms
_MAX_SENTENCES = 10_000  # to train on; the network is tiny
_MIN_PER_EPOCH = 5000  # fewer sentences are repeated, or there would be too few steps


class RBM(Method[np.ndarray]):
    """Each sentence's four features go through two stacked RBMs and are reconstructed.

    Sentences whose refined `feature` is under `threshold` rank last. The rest rank by the words
    that they share with the query, then by the sum of their refined features.
    """

    neural = True
    parameters = {
        "tags": Parameter(True, stage="fit"),
        "feature": Choice("concept", FEATURES),
        "threshold": Float(0.0, 0.0, 1.0),
        **mmr_parameters(mmr_lambda=1.0, threshold=1.0),
        "query_weight": Float(0.0, 0.0, 1.0, needs="query"),
    }
    length = Length("ratio", 0.2)

    network: "DeepRBM | None" = None

    def features(self, source: Source) -> np.ndarray:
        """(sentences, 4): the `FEATURES`, from 0 to 1."""
        text = _ContentWords(source) if self.params["tags"] else source
        title = set(text.terms_of(source.record.title))
        weights = text.term_counts.dot(text.term_counts.totals * text.idf)
        concept = _mutual_information(text.terms)
        return np.column_stack(
            [
                [len(title.intersection(terms)) / max(len(title), 1) for terms in text.terms],
                source.is_first_or_last,
                weights / max(weights.max(), 1e-12),
                concept / max(concept.max(), 1e-12),
            ]
        )

    def fit(self, training: Training) -> None:
        from gistmill.neural.loop import RunOptions, Schedule
        from gistmill.neural.rbm import DeepRBM

        train = self._sample(training.train, _MAX_SENTENCES, training.seed)
        validation = self._sample(training.validation, _MAX_SENTENCES // 5, training.seed)
        if len(train):
            train = np.resize(train, (max(len(train), _MIN_PER_EPOCH), len(FEATURES)))
            schedule = Schedule(epochs=10, batch=128, learning_rate=0.03, decay=1.0)
            self.network = DeepRBM(_LAYER_SIZES, training.seed)
            options = RunOptions(training.seed, training.checkpoints, training.report)
            self.network.learn(train, validation, schedule, options)

    def _sample(self, sources: Sequence[Source], limit: int, seed: int) -> np.ndarray:
        from gistmill.neural.loop import shuffled

        rows = (row for source in shuffled(sources, seed) for row in self.features(source))
        return np.array([*islice(rows, limit)]).reshape(-1, len(FEATURES))

    def analyse(self, sources: Sequence[Source]) -> list[np.ndarray]:
        """For each source, (sentences, 5): the refined features, and the query's overlap."""
        analyses = []
        for source in sources:
            features = self.features(source)
            refined = self.network.reconstruct(features) if self.network else features
            query = set(source.terms_of(source.record.query))
            overlap = [len(query.intersection(terms)) for terms in source.terms]
            analyses.append(np.column_stack([refined, overlap]))
        return analyses

    @classmethod
    def offer(
        cls, source: Source, analysis: np.ndarray, params: Params, length: Length | None
    ) -> Offer:
        refined, overlap = analysis[:, :-1], analysis[:, -1]
        passes = scaled(refined[:, FEATURES.index(params["feature"])]) >= params["threshold"]
        # Each term outweighs those after it, so they rank in turn.
        scores = passes * (overlap.max() + 1) + overlap + 0.99 * refined.mean(axis=1)
        return mmr_offer(source, scores, params)

    def save(self, folder: Path) -> None:
        if self.network:
            self.network.save(folder)

    def load(self, folder: Path) -> None:
        if any(folder.glob("*.safetensors")):
            from gistmill.neural.rbm import DeepRBM

            self.network = DeepRBM(_LAYER_SIZES)
            self.network.load(folder)


def _mutual_information(sentences: list[list[str]]) -> np.ndarray:
    """For each sentence, Σ log₂ P(a, b) / (P(a) · P(b)) over the pairs in its windows."""
    windows = [
        [sorted({*terms[i : i + _WINDOW]}) for i in range(max(len(terms) - _WINDOW + 1, 1))]
        for terms in sentences
    ]
    all_windows = [window for own in windows for window in own]
    term_counts = Counter(term for window in all_windows for term in window)
    pair_counts = Counter(pair for window in all_windows for pair in combinations(window, 2))

    def information(a: str, b: str) -> float:
        ratio = pair_counts[a, b] * len(all_windows) / (term_counts[a] * term_counts[b])
        return max(math.log2(ratio), 0.0)

    pairs = ({pair for window in own for pair in combinations(window, 2)} for own in windows)
    return np.array([math.fsum(information(*pair) for pair in distinct) for distinct in pairs])


class _ContentWords(Source):
    """The same sentences, whose terms are the words that a tagger calls content words."""

    def __init__(self, source: Source) -> None:
        self.record, self.sentences = source.record, source.sentences
        self.language = _without_pairs(source.language.code)

    @cached_property
    def terms(self) -> list[list[str]]:
        return [self.terms_of(sentence.text) for sentence in self.sentences]

    def terms_of(self, text: str | None) -> list[str]:
        return self.language.terms(content_words(text, self.language.code)) if text else []


@cache
def _without_pairs(code: str) -> Language:
    return replace(get_language(code), token_pairs=False)
