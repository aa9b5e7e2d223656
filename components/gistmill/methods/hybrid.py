"""BERT, a CNN, an encoder-decoder and TF-IDF (Tuan Luu Minh and others, 2021)."""

import json
import math
from collections import Counter
from collections.abc import Sequence
from itertools import chain, groupby, repeat
from pathlib import Path
from typing import TYPE_CHECKING

import numpy as np

from gistmill.errors import GistmillError
from gistmill.length import Length
from gistmill.methods.base import Training
from gistmill.methods.privacy import shared_terms
from gistmill.methods.profiles import fit_settings
from gistmill.methods.supervised import Supervised
from gistmill.mmr import mmr_offer, mmr_parameters, scaled
from gistmill.numeric.sigmoid import sigmoid
from gistmill.parameters import Parameter, Params
from gistmill.selection import Offer
from gistmill.source import Source
from gistmill.text.passage import Passage

if TYPE_CHECKING:
    from gistmill.neural.encoder import Encoder
    from gistmill.neural.scorer import SentenceScorer

_WINDOW_SENTENCES, _MAX_TOKENS, _MAX_TERMS = 32, 64, 40_000
_CUE_COUNT = 7  # the window's number, and those of `_cues`
_FILE = "idf.json"


class Hybrid(Supervised[np.ndarray]):
    """32 sentences × 64 tokens → BERT's last layers → convolutions, Mish, 2-max pooling → BiLSTM
    encoder and decoder → dropout, joined with TF-IDF (40,000 → 128) → softmax → MMR.

    A longer document is read in windows, and the network is told where a window starts. The
    paper's four scenarios are the switches `encoder_decoder` and `mmr`.
    """

    parameters = {
        **fit_settings(profile="cpu", encoder_decoder=True, cues=False),
        **fit_settings(encoder="sentence-transformers/paraphrase-multilingual-MiniLM-L12-v2"),
        **fit_settings(depth=4, layers=1, hidden=128, tfidf_scale=0.05, most_passages=6000),
        **fit_settings(
            epochs=10, most_steps=750, batch=16, accumulate=1, warmup=50, patience=2, keep=1
        ),
        **fit_settings(learning_rate=1e-3, encoder_rate=0.0, decay=0.9),
        "mmr": Parameter(True),
        **mmr_parameters(mmr_lambda=1.0, threshold=0.5),
    }
    gpu_profile = {
        "encoder": "google-bert/bert-base-multilingual-cased",
        "depth": 0,
        "layers": 3,
        "hidden": 512,
        "tfidf_scale": 1.0,
        "most_passages": 0,
        "most_steps": 0,
        "batch": 4,
        "accumulate": 8,
        "learning_rate": 2e-3,
        "encoder_rate": 2e-5,
    }
    oracle_metrics = ("rouge2", "rougeL")
    cross_validate = False
    word_list = _FILE

    def __init__(self, params: Params | None = None) -> None:
        super().__init__(params)
        self.terms: dict[str, tuple[int, float]] = {}  # each one's column and idf

    def fit(self, training: Training) -> None:
        frequency: Counter[str] = Counter()
        document_frequency: Counter[str] = Counter()
        limit = self.params["most_passages"]
        sources = training.train[:limit] if limit else training.train  # a slice splits them all
        kept = shared_terms(sources)
        for source in sources:
            terms = [
                t for s in source.sentences for t in source.language.terms(s.tokens) if t in kept
            ]
            frequency.update(terms)
            document_frequency.update(set(terms))
        self.terms = {
            term: (column, math.log((1 + len(sources)) / (1 + document_frequency[term])) + 1)
            for column, (term, _) in enumerate(frequency.most_common(_MAX_TERMS))
        }
        super().fit(training)

    def build(self, encoder: "Encoder") -> "SentenceScorer":
        from gistmill.neural.hybrid import HybridNetwork

        cues = _CUE_COUNT if self.params["cues"] else 1
        return HybridNetwork(encoder, self.params, len(self.terms), cues)

    def passages(self, source: Source, encoder: "Encoder") -> list[Passage]:
        tokens = encoder.tokenize([sentence.text for sentence in source.sentences], _MAX_TOKENS)
        window = source.positions // _WINDOW_SENTENCES
        cues = np.log1p(window)[:, None]
        if self.params["cues"]:
            cues = np.column_stack([cues, *_cues(source)])
        (columns, weights), passages = self._tfidf(source), []
        all_indices = range(len(source))
        for _, group in groupby(all_indices, lambda i: (source.sentences[i].document, window[i])):
            rows = slice((indices := list(group))[0], indices[-1] + 1)
            starts = source.term_counts.starts[rows.start : rows.stop + 1]
            entries = slice(starts[0], starts[-1])
            extras = {
                "term_counts": np.diff(starts),
                "columns": columns[entries],
                "weights": weights[entries],
                "cues": cues[rows],
            }
            passages.append(Passage(indices, tokens[rows], extras))
        return passages

    def _tfidf(self, source: Source) -> tuple[np.ndarray, np.ndarray]:
        """For each entry of `term_counts`: its column among the trained terms, and its weight.

        A sentence's weights have length `tfidf_scale`. At 1, the network memorizes a few
        thousand documents by their rare words.
        """
        known = chain.from_iterable(map(self.terms.get, source.vocabulary, repeat((0, 0.0))))
        columns, idf = np.fromiter(known, float).reshape(-1, 2)[source.term_counts.columns].T
        weights = self.params["tfidf_scale"] * source.term_counts.normalized(
            source.term_counts.counts * idf
        )
        return columns.astype(np.int32), weights.astype(np.float32)

    def analyse(self, sources: Sequence[Source]) -> list[np.ndarray]:
        if self.network is None:
            raise GistmillError(
                "hybrid can't summarize untrained. Run `gistmill retrain CORPUS --methods hybrid`, "
                "then give the model with --model."
            )
        return [sigmoid(logits) for logits in self.logits(sources)]

    @classmethod
    def offer(
        cls, source: Source, analysis: np.ndarray, params: Params, length: Length | None
    ) -> Offer:
        off = {} if params["mmr"] else {"mmr_lambda": 1.0, "mmr_threshold": 1.0}
        return mmr_offer(source, analysis, {**params, **off})

    def save(self, folder: Path) -> None:
        (folder / _FILE).write_text(json.dumps(self.terms, ensure_ascii=False), "utf-8")
        super().save(folder)

    def load(self, folder: Path) -> None:
        self.terms = json.loads((folder / _FILE).read_bytes())
        super().load(folder)


def _cues(source: Source) -> list[np.ndarray]:
    """Six features of shape (sentences,), which are not in the paper.

    A network needs many thousands of documents to learn them from the words.
    """
    matrix = source.term_counts
    title = set(source.terms_of(source.record.title))
    in_title = np.array([term in title for term in source.vocabulary], dtype=float)
    centrality = source.match(np.bincount(matrix.columns, source.tfidf))
    shared_words = matrix.row_sums(np.log(matrix.document_frequency)[matrix.columns])
    title_words = matrix.row_sums(in_title[matrix.columns])
    return [
        np.log1p(source.positions) - 2,
        np.log([len(sentence.tokens) for sentence in source.sentences]) - 3,
        2 * scaled(centrality) - 1,
        2 * scaled(shared_words) - 1,
        2 * title_words / max(len(title), 1),
        np.zeros(len(source)) if source.relevance is None else 2 * source.relevance,
    ]
