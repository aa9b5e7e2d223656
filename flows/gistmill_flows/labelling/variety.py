"""Orders texts so that any first few cover the corpus's languages, topics and subjects."""

import warnings
from collections import Counter
from collections.abc import Hashable, Sequence

_MOST_CLUSTERS = 20
_TEXTS_PER_CLUSTER = 10  # on average, at least


def varied_order(terms: Sequence[list[str]], kinds: Sequence[Hashable]) -> list[int]:
    """The texts' indices, as a stratified sample that can stop anywhere.

    A stratum is one kind and one k-means cluster. It takes turns in proportion to the square root
    of its size, so a small one is heard, and odd texts don't crowd out the usual ones.
    """
    strata = list(zip(kinds, _clusters(terms), strict=True))
    sizes = Counter(strata)
    seen: Counter[Hashable] = Counter()
    turns = []
    for stratum in strata:
        turns.append((seen[stratum] + 0.5) / sizes[stratum] ** 0.5)
        seen[stratum] += 1
    return sorted(range(len(turns)), key=turns.__getitem__)


def _clusters(terms: Sequence[list[str]]) -> list[int]:
    count = min(_MOST_CLUSTERS, len(terms) // _TEXTS_PER_CLUSTER)
    if count < 2 or not any(terms):
        return [0] * len(terms)
    from sklearn.cluster import KMeans
    from sklearn.exceptions import ConvergenceWarning
    from sklearn.feature_extraction.text import TfidfVectorizer

    vectors = TfidfVectorizer(analyzer=list, sublinear_tf=True, max_features=5000).fit_transform(
        terms
    )
    # It warns if there are fewer different texts than clusters.
    with warnings.catch_warnings(action="ignore", category=ConvergenceWarning):
        return KMeans(count, random_state=0).fit_predict(vectors).tolist()
