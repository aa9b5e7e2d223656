"""Lists the features that this release computes."""

from collections.abc import Iterable, Sequence

import numpy as np

from gistmill.methods.gist.facts import TextFacts
from gistmill.methods.gist.features.format_1 import FORMAT_1_NAMES
from gistmill.methods.gist.features.grams import gram_features
from gistmill.methods.gist.features.ratings import Ratings
from gistmill.methods.gist.features.sentences import sentence_features
from gistmill.methods.gist.features.size import size_features
from gistmill.methods.gist.features.statistics import TextStatistics
from gistmill.methods.gist.features.table import FeatureNames
from gistmill.methods.gist.lexicon import GramStatistics, Lexicon
from gistmill.record import Record
from gistmill.source import Source


def feature_names() -> FeatureNames:
    """Every record has the same features, so this computes them for a record of one word."""
    lexicon = Lexicon(np.zeros(0, np.int32), np.zeros((1, len(GramStatistics._fields))))  # empty
    text = TextStatistics(TextFacts(Source(Record(("Word.",), language="en"))), lexicon)
    ratings = Ratings(np.zeros((1, 3)))
    return FeatureNames(
        sentence=_ordered(sentence_features(text), FORMAT_1_NAMES.sentence),
        gram=_ordered(gram_features(text, ratings), FORMAT_1_NAMES.gram),
        size=_ordered(size_features(text, ratings), FORMAT_1_NAMES.size),
    )


def _ordered(names: Iterable[str], first: Sequence[str]) -> list[str]:
    """An order that doesn't follow the code's, because a column's place picks its first weights."""
    return [*first, *sorted({*names} - {*first})]
