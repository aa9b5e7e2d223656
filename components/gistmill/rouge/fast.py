"""ROUGE-1, -2 and -L for trials and labels. A property test checks it against rouge-score."""

from collections import Counter
from collections.abc import Iterable, Sequence
from itertools import pairwise
from typing import Any

from rapidfuzz.distance import LCSseq

Scores = tuple[float, float, float]

_ABSENT = 0


class FastRouge:
    """One record's references, indexed once to score many summaries."""

    def __init__(self, references: Sequence[Sequence[str]]) -> None:
        distinct = dict.fromkeys(token for tokens in references for token in tokens)
        self._ids = {token: number for number, token in enumerate(distinct, _ABSENT + 1)}
        encoded = map(self.encode, references)
        self._references = [(ids, Counter(ids), Counter(pairwise(ids))) for ids in encoded]

    def encode(self, tokens: Iterable[str]) -> list[int]:
        """Tokens as numbers. Those that no reference has share one."""
        ids = self._ids
        return [ids.get(token, _ABSENT) for token in tokens]

    def score(self, summary: Sequence[int]) -> Scores:
        """F1 × 100 of an encoded summary, each metric taking its best reference."""
        rouge1 = rouge2 = rouge_l = 0.0
        for ids, unigrams, bigrams in self._references:
            if summary and ids:
                size = len(summary) + len(ids)
                rouge1 = max(rouge1, 200 * _overlap(summary, unigrams) / size)
                rouge2 = max(rouge2, 200 * _overlap(pairwise(summary), bigrams) / max(size - 2, 1))
                rouge_l = max(rouge_l, 200 * LCSseq.similarity(summary, ids) / size)
        return rouge1, rouge2, rouge_l


def _overlap(grams: Iterable[Any], wanted: Counter[Any]) -> int:
    found = Counter(filter(wanted.__contains__, grams))
    return sum(map(min, found.values(), map(wanted.__getitem__, found)))
