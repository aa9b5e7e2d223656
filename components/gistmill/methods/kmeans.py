"""BERT and K-means ("Monolingual versus Multilingual BERTology", on Vietnamese summaries)."""

from collections.abc import Sequence
from pathlib import Path
from typing import TYPE_CHECKING, Any

import numpy as np

from gistmill.length import Length
from gistmill.methods.base import Method
from gistmill.mmr import QUERY_WEIGHT, scaled, with_query
from gistmill.parameters import Choice, Parameter, Params
from gistmill.runtime.progress import progress
from gistmill.selection import Offer, by_score
from gistmill.source import Source

if TYPE_CHECKING:
    from gistmill.neural.encoder import Encoder

ENCODERS = (
    "distilbert/distilbert-base-multilingual-cased",
    "google-bert/bert-base-multilingual-cased",
    "FacebookAI/xlm-roberta-base",
)
_LAYERS = (-1, -2, -4)
_MAX_TOKENS = 256
_BATCH_SIZE = 1024  # sentences
_MAX_CLUSTERS = 200  # a longer summary goes on with the sentences next nearest a centre


class _AnyEncoder(Choice):
    """Searched among its choices, but a user may name any."""

    def accepts(self, value: Any) -> bool:
        return isinstance(value, str)

    def describe(self) -> str:
        return "a Hugging Face name or a folder"


class KMeans(Method[np.ndarray]):
    """Embeds each sentence, makes K clusters, and takes the sentence nearest each centre.

    K is the length in sentences, so the search for a length tunes it.
    """

    neural = True
    parameters = {
        "encoder": _AnyEncoder(ENCODERS[0], ENCODERS, stage="analyse"),
        "depth": Parameter(0, stage="analyse"),
        "layer": Choice(-1, _LAYERS, stage="analyse"),
        "pooling": Choice("mean", ("mean", "cls"), stage="analyse"),
        "query_weight": QUERY_WEIGHT,
    }
    length = Length("sentences", 4)

    def __init__(self, params: Params | None = None) -> None:
        super().__init__(params)
        self._encoders: dict[str, Encoder] = {}

    def revision(self) -> str:
        from gistmill.neural.revision import revision_of

        return revision_of(self.params["encoder"])

    def _encoder(self) -> "Encoder":
        from gistmill.neural.encoder import Encoder
        from gistmill.neural.hub import locate

        if (name := self.params["encoder"]) not in self._encoders:
            self._encoders = {name: Encoder(locate(name), self.params["depth"])}
        return self._encoders[name]

    def analyse(self, sources: Sequence[Source]) -> list[np.ndarray]:
        """For each source, its embeddings: (sentences, the encoder's width)."""
        from gistmill.neural.pooling import POOLINGS

        encoder = self._encoder()
        pooling = [*POOLINGS].index(self.params["pooling"])
        layer = _LAYERS.index(self.params["layer"])
        texts = sorted({s.text for source in sources for s in source.sentences}, key=_by_length)
        vectors: dict[str, np.ndarray] = {}
        with progress("Encoding", len(texts)) as advance:
            for start in range(0, len(texts), _BATCH_SIZE):
                part = texts[start : start + _BATCH_SIZE]
                embedded = encoder.embed(part, _LAYERS, _MAX_TOKENS)[:, pooling, layer].copy()
                vectors.update(zip(part, embedded, strict=True))
                advance(len(part))
        return [np.stack([vectors[s.text] for s in source.sentences]) for source in sources]

    @classmethod
    def offer(
        cls, source: Source, analysis: np.ndarray, params: Params, length: Length | None
    ) -> Offer:
        from sklearn import cluster

        # Copies of a sentence count as one point, so that K centres give K different sentences.
        first: dict[tuple[str, ...], int] = {}
        copies = [first.setdefault(s.tokens, index) for index, s in enumerate(source.sentences)]
        points = analysis[copies].astype(np.float32)
        k = min(_cluster_count(source, length), len({point.tobytes() for point in points}))
        model = cluster.KMeans(k, n_init=1, random_state=0).fit(points)
        distances = np.linalg.norm(points - model.cluster_centers_[model.labels_], axis=1)
        scores = with_query(source, scaled(-distances.astype(float)), params["query_weight"])
        ranked = by_score(scores.round(4))
        # In reverse, so that each cluster is left with its best sentence.
        nearest = {model.labels_[index]: index for index in reversed(ranked)}
        cluster_sizes = np.bincount(model.labels_)
        centres = sorted(nearest.values(), key=lambda i: (-cluster_sizes[model.labels_[i]], i))
        if source.relevance is not None:
            centres.sort(key=lambda index: -scores[index])
        return Offer(scores, dict.fromkeys([*centres, *ranked]))

    def save(self, folder: Path) -> None:
        self._encoder().save(folder)

    def load(self, folder: Path) -> None:
        from gistmill.neural.encoder import Encoder

        self._encoders = {self.params["encoder"]: Encoder.load(folder)}


def _by_length(text: str) -> tuple[int, str]:
    return len(text), text


def _cluster_count(source: Source, length: Length | None) -> int:
    """K: the sentences asked for, or as many of the usual size as the words allow."""
    length = length or KMeans.length
    words = source.budget(length)
    count = length.value if length.unit == "sentences" else words * len(source) / source.words
    return min(max(round(count), 1), _MAX_CLUSTERS)
