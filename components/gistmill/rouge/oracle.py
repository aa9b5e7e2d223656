"""Training labels: the sentences that a greedy search picks with the references in hand."""

from collections.abc import Sequence
from functools import lru_cache

from gistmill.rouge.fast import FastRouge
from gistmill.rouge.measure import METRICS, Metric
from gistmill.source import Source
from gistmill.text.words import tokenize


def oracle(source: Source, visible: Sequence[int], metrics: Sequence[Metric]) -> set[int]:
    """Adds the visible sentence that most raises the sum of `metrics`, until none does."""
    sentences = tuple(source.sentences[index].tokens for index in visible)
    picked = _greedy(sentences, source.record.references, tuple(metrics))
    return {visible[place] for place in picked}


@lru_cache(maxsize=20_000)
def _greedy(
    sentences: tuple[tuple[str, ...], ...], references: tuple[str, ...], metrics: tuple[Metric, ...]
) -> tuple[int, ...]:
    rouge = FastRouge([tokenize(text) for text in references])
    encoded = [rouge.encode(tokens) for tokens in sentences]
    columns = [METRICS.index(metric) for metric in metrics]

    def value(places: list[int]) -> float:
        scores = rouge.score([token for place in sorted(places) for token in encoded[place]])
        return sum(scores[column] for column in columns)

    picked: list[int] = []
    left, reached = [place for place, ids in enumerate(encoded) if any(ids)], 0.0
    while left:
        values = [value([*picked, place]) for place in left]
        if max(values) <= reached:
            break
        reached = max(values)
        picked.append(left.pop(values.index(reached)))
    return tuple(picked)
