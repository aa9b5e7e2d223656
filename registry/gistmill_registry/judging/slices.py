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
class SliceScores:
    """The records that have one value of a field, such as the language "vi"."""

    value: str | None  # None for the records that have none
    stories: int
    objectives: list[float]  # of each model


def slices(evaluations: Sequence[Evaluation]) -> dict[str, list[SliceScores]]:
    """For each field that some record has. The evaluations are of the same records."""
    records = evaluations[0].records if evaluations else ()
    found = {}
    for field, label_of in _LABELS.items():
        labels = [label_of(record) for record in records]
        if any(labels):
            by_model = [slice_means(e.objectives, e.story_keys, labels) for e in evaluations]
            found[field] = [
                SliceScores(
                    label,
                    len(stories),
                    [round(float(means[label].mean()), 2) for means in by_model],
                )
                for label, stories in by_model[0].items()
            ]
    return found
