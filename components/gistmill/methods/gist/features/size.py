"""The features that the reference's size is predicted from. Each has one value for a record."""

import numpy as np

from gistmill.methods.gist.features.ratings import Ratings
from gistmill.methods.gist.features.statistics import TextStatistics


def size_features(text: TextStatistics, ratings: Ratings) -> dict[str, float]:
    """Every feature of the size of `text`, by name, given its sentences' `ratings`."""
    grams, precision = text.grams, ratings.bigram_precision
    return {
        "log_record_tokens": np.log(len(grams.tokens)),
        "log_record_sentences": np.log(grams.sentence_count),
        "log_record_documents": np.log(text.facts.document_count),
        # About how many of the record's tokens stand in a bigram that the reference holds.
        "log_shared_tokens": np.log(precision @ grams.token_counts + 1),
        # The same with each precision squared, so that mostly the best sentences count.
        "log_shared_tokens_of_best": np.log(precision**2 @ grams.token_counts + 0.1),
    }
