"""Groups inputs of like length, so that little of a batch is padding."""

from collections.abc import Iterator, Sequence

import numpy as np

_MOST_TOKENS = {"cpu": 2048, "cuda": 32768}
# As many tokens as take about the time of starting another batch.
_MOST_PADDING = {"cpu": 64, "cuda": 12288}


def by_length(sizes: Sequence[int], device: str) -> Iterator[list[int]]:
    """The numbers of each batch's inputs, from the longest down."""
    lengths = np.array(sizes)
    waiting = np.argsort(-lengths, kind="stable")
    while len(waiting):
        longest = lengths[waiting[0]]
        padding = np.cumsum(longest - lengths[waiting[: _MOST_TOKENS[device] // longest]])
        batch, waiting = np.split(waiting, [np.count_nonzero(padding <= _MOST_PADDING[device])])
        yield batch.tolist()
