"""Features by name, and the table that a network reads."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

# Each has a value for each row, or one value for all rows.
Features = dict[str, np.ndarray | float]


class FeatureNames(NamedTuple):
    """The columns of each of a model's three parts, in order."""

    sentence: Sequence[str]
    gram: Sequence[str]
    size: Sequence[str]


def as_table(features: Features, names: Sequence[str], rows: int) -> np.ndarray:
    """Rows × names: the `features` that are named, as the columns of a table of `rows` rows."""
    columns = np.empty((len(names), rows), np.float32)
    for number, name in enumerate(names):
        columns[number] = features[name]
    return columns.T
