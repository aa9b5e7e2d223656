"""Training labels: the sentences that a greedy search picks to match the references."""

from collections.abc import Sequence
from functools import lru_cache

from gistmill.rouge.fast import FastRouge
from gistmill.rouge.measure import METRICS, Metric
from gistmill.source import Source
from gistmill.text.words import tokenize


def oracle(source: Source, visible: Sequence[int], metrics: Sequence[Metric]) -> set[int]:
    """The indices of the picks. Each is the sentence that most raises the score, until none does.

    Args:
        source: A text whose record has references.
        visible: The indices of the sentences that may be picked.
        metrics: The score is their sum.
    """
    sentences = tuple(source.sentences[index].tokens for index in visible)
    picked = _greedy(sentences, source.record.references, tuple(metrics))
    return {visible[index] for index in picked}


@lru_cache(maxsize=20_000)
def _greedy(
    sentences: tuple[tuple[str, ...], ...], references: tuple[str, ...], metrics: tuple[Metric, ...]
) -> tuple[int, ...]:
    rouge = FastRouge([tokenize(text) for text in references])
    encoded = [rouge.encode(tokens) for tokens in sentences]
    columns = [METRICS.index(metric) for metric in metrics]

    def value(indices: list[int]) -> float:
        scores = rouge.score([token for index in sorted(indices) for token in encoded[index]])
        return sum(scores[column] for column in columns)

    picked: list[int] = []
    remaining, best = [index for index, ids in enumerate(encoded) if any(ids)], 0.0
    while remaining:
        values = [value([*picked, index]) for index in remaining]
        if max(values) <= best:
            break
        best = max(values)
        picked.append(remaining.pop(values.index(best)))
    return tuple(picked)
