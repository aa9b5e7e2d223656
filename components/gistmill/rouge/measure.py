"""How summaries are scored. rouge-score computes every figure that is reported."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cache, lru_cache
from typing import Any, Literal

import numpy as np

from gistmill.record import Record
from gistmill.text.languages import detect_language, get_language
from gistmill.text.sentences import sentence_spans
from gistmill.text.words import tokenize

Metric = Literal["rouge1", "rouge2", "rougeL"]
METRICS: tuple[Metric, ...] = ("rouge1", "rouge2", "rougeL")


@dataclass(frozen=True)
class Measure:
    """Which ROUGE to compute.

    Args:
        tokenizer: `unicode` reads any script. `stock` is rouge-score's own, which keeps only a–z
            and 0–9. It is for comparing with papers.
        stem: Whether to apply Porter's stemmer, as papers do.
        objective: The metrics whose mean is maximized.
    """

    tokenizer: Literal["unicode", "stock"] = "unicode"
    stem: bool = False
    objective: tuple[Metric, ...] = METRICS

    def tokenize(self, text: str) -> list[str]:
        if self.tokenizer == "stock":
            from rouge_score.tokenize import tokenize as stock

            tokens = stock(text, None)
        else:
            tokens = tokenize(text)
        return [_stem(token) for token in tokens] if self.stem else tokens

    def score(
        self, records: Sequence[Record], summaries: Sequence[str], *, lsum: bool = False
    ) -> np.ndarray:
        """(records, metrics): F1 × 100, each metric taking its best reference.

        Args:
            records: They have the references.
            summaries: One for each record.
            lsum: Whether to add a column for ROUGE-Lsum, after those of `METRICS`.
        """
        from rouge_score.rouge_scorer import RougeScorer

        metrics = (*METRICS, "rougeLsum") if lsum else METRICS
        scorer = RougeScorer(metrics, tokenizer=self)
        rows = []
        for record, summary in zip(records, summaries, strict=True):
            texts = [summary, *record.references]
            if lsum:
                language = record.language or detect_language(record.references)
                texts = [_one_sentence_per_line(text, language) for text in texts]
            best = scorer.score_multi(texts[1:], texts[0])
            rows.append([100 * best[metric].fmeasure for metric in metrics])
        return np.array(rows, dtype=float).reshape(-1, len(metrics))

    def value(self, scores: np.ndarray) -> np.ndarray:
        """(records,): the mean of the `objective` metrics, from what `score` gives."""
        return scores[:, [METRICS.index(metric) for metric in self.objective]].mean(axis=1)

    def means(self, scores: np.ndarray) -> dict[str, float]:
        """The mean over the records of each metric, and of the objective."""
        means = [*scores.mean(axis=0).tolist(), float(self.value(scores).mean())]
        return dict(zip((*METRICS, "objective"), means, strict=True))


def _one_sentence_per_line(text: str, language: str) -> str:
    """Adds line breaks at sentence ends, but never inside a token."""
    ends = [end for _, end in sentence_spans(text, get_language(language))]
    cuts = [end for end in ends if not text[end - 1].isalnum()]
    return "\n".join(text[a:b] for a, b in zip([0, *cuts], [*cuts, len(text)], strict=True))


@lru_cache(maxsize=100_000)
def _stem(token: str) -> str:
    # As rouge-score does: Porter's stemmer, on words of four letters or more.
    return _porter().stem(token) if len(token) > 3 and token.isascii() else token


@cache
def _porter() -> Any:
    from nltk.stem.porter import PorterStemmer

    return PorterStemmer()
