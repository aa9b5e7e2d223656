"""Groups documents that are near copies. MinHash proposes pairs, and their shingles decide."""

from collections.abc import Iterator, Sequence

import numpy as np
from scipy.cluster.hierarchy import DisjointSet

from gistmill.stories.sketch import SLOTS, Sketch

# Two documents are near copies if their Jaccard similarity is at least this.
_SIMILARITY = 0.6
# So are they if one is cut from the other: less similar, but with nearly all of its shingles there.
_CUT_SIMILARITY, _CUT_CONTAINMENT = 0.4, 0.85

_ESTIMATE_ERROR = 0.1  # of a signature's similarity: over three standard errors
_BAND = 3  # slots. Documents with an equal band are in one bucket.
_NEIGHBOURS = 4  # in a bucket, that each is compared with. All pairs would take quadratic time.


def group_near_copies(sketches: Sequence[Sketch]) -> list[int]:
    """A label for each document. Near copies have the same, and so do copies of copies."""
    signatures = np.array([sketch.signature for sketch in sketches]).reshape(-1, SLOTS)
    sizes = np.array([len(sketch.shingles) for sketch in sketches])
    groups, labels = DisjointSet(range(len(sketches))), np.arange(len(sketches))
    for left, right in _candidates(signatures):
        apart = labels[left] != labels[right]
        left, right = left[apart], right[apart]
        # Generous estimates from the signatures rule out most pairs.
        similarity = (signatures[left] == signatures[right]).mean(axis=1) + _ESTIMATE_ERROR
        most_shared = similarity / (1 + similarity) * (sizes[left] + sizes[right])
        likely = are_copies(most_shared, sizes[left], sizes[right])
        for a, b in zip(left[likely].tolist(), right[likely].tolist(), strict=True):
            if not groups.connected(a, b):
                shared = np.intersect1d(
                    sketches[a].shingles, sketches[b].shingles, assume_unique=True
                )
                if are_copies(len(shared), sizes[a], sizes[b]):
                    groups.merge(a, b)
            labels[a], labels[b] = groups[a], groups[b]  # only a shortcut, so others may lag
    return [groups[number] for number in range(len(sketches))]


def _candidates(signatures: np.ndarray) -> Iterator[tuple[np.ndarray, np.ndarray]]:
    """Locality-sensitive hashing: batches of the pairs of rows that are neighbours in a bucket."""
    for start in range(0, SLOTS - _BAND, _BAND):
        # One more slot orders each bucket, so that similar rows are neighbours.
        keys = signatures[:, start : start + _BAND + 1].copy().view("<u8").ravel().byteswap()
        order = np.argsort(keys, kind="stable")
        buckets = keys[order] >> 16
        for step in range(1, _NEIGHBOURS + 1):
            together = buckets[:-step] == buckets[step:]
            yield order[:-step][together], order[step:][together]


def are_copies(
    shared: np.ndarray | int, size: np.ndarray, other_size: np.ndarray | int
) -> np.ndarray:
    """From the number of shingles that two documents share, and the number that each has."""
    similarity = shared / (size + other_size - shared)
    is_contained = shared >= _CUT_CONTAINMENT * np.minimum(size, other_size)
    return (similarity >= _SIMILARITY) | (is_contained & (similarity >= _CUT_SIMILARITY))
