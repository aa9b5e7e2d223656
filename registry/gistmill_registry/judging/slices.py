"""Breaks the scores of models down by language, topic and month."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass

from gistmill.record import Record
from gistmill.stories.scores import slice_means
from gistmill_registry.judging.evaluation import Evaluation

_LABELS: dict[str, Callable[[Record], str | None]] = {
    "language": lambda record: record.language,
    "topic": lambda record: record.topic,
    "month": lambda record: record.date and record.date[:7],
}


@dataclass(frozen=True)
class Slice:
    value: str | None  # None for the records that have none
    stories: int
    objectives: list[float]  # of each model


def slices(evaluations: Sequence[Evaluation]) -> dict[str, list[Slice]]:
    """For each field that some record has. The evaluations are of the same records."""
    found = {}
    for field, label_of in _LABELS.items():
        labels = [label_of(record) for each in evaluations[:1] for record in each.records]
        if any(labels):
            models = [slice_means(e.objectives, e.story_keys, labels) for e in evaluations]
            found[field] = [
                Slice(label, len(stories), [round(float(m[label].mean()), 2) for m in models])
                for label, stories in models[0].items()
            ]
    return found
