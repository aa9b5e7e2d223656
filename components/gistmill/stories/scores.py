"""Scores in which each story counts once, however many records it has."""

from collections import defaultdict
from collections.abc import Hashable, Sequence

import numpy as np

from gistmill.rouge.bootstrap import interval


def story_means(scores: np.ndarray, stories: Sequence[Hashable]) -> np.ndarray:
    """The mean of each story's rows, in the order in which the stories first appear.

    Args:
        scores: (records,) or (records, metrics).
        stories: A key for each record's story.
    """
    numbers: dict[Hashable, int] = {}
    story_of_row = np.array([numbers.setdefault(key, len(numbers)) for key in stories], dtype=int)
    totals = np.zeros((len(numbers), *scores.shape[1:]))
    np.add.at(totals, story_of_row, scores)
    return (totals.T / np.bincount(story_of_row)).T


def story_interval(means: np.ndarray) -> list[float]:
    """The 95% bootstrap interval of the mean of (stories,) scores, rounded for a report."""
    # Sorted, so that the order of the records doesn't change the draws.
    keys = [*map(str, range(len(means)))]
    return [round(end, 2) for end in interval(np.sort(means), keys)]


def slice_means(
    scores: np.ndarray, stories: Sequence[Hashable], labels: Sequence[str | None]
) -> dict[str | None, np.ndarray]:
    """The `story_means` of the records with each label. Labels are in order, with None last."""
    rows = defaultdict(list)
    for row, label in enumerate(labels):
        rows[label].append(row)
    return {
        label: story_means(scores[rows[label]], [stories[row] for row in rows[label]])
        for label in sorted(rows, key=lambda label: (label is None, label))
    }
