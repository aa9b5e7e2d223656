"""The gram network's features. Each has a value for each gram."""

import numpy as np

from gistmill.methods.gist.features.ratings import Ratings
from gistmill.methods.gist.features.statistics import TextStatistics
from gistmill.methods.gist.features.table import Features
from gistmill.methods.gist.grams import UNIGRAMS

# A gram also gets these features of each of its tokens, taken as a unigram.
_OF_TOKENS = (
    "log_count",
    "idf",
    "reference_rate",
    "in_title",
    "in_query",
    "stop_word_share",
    "max_bigram_logit",
    "log_sum_squared_precision",
    "document_share",
)


def gram_features(text: TextStatistics, ratings: Ratings) -> Features:
    """Every feature of the grams of `text`, by name, given its sentences' `ratings`."""
    features = {
        **_in_record(text),
        **_in_lexicon(text),
        **_of_sentences(text, ratings),
        **_query(text),
        **text.record_features,
    }
    return features | _of_tokens(text, features)


def _in_record(text: TextStatistics) -> Features:
    """What the gram is, and how often and where the record has it."""
    facts, grams = text.facts, text.grams
    first_position = 1.0 + facts.first_position  # of its earliest sentence, counted from 1
    return {
        "is_bigram": grams.is_bigram,
        "stop_word_share": facts.stop_word_share,
        "in_title": facts.in_title,
        "log_count": text.log_count,
        "occurs_once": grams.counts == 1,
        "log_sentence_frequency": text.log_sentence_frequency,  # how many sentences hold it
        "log_document_frequency": np.log(facts.document_frequency),
        "document_share": facts.document_frequency / facts.document_count,
        "log_first_position": np.log(first_position),
        "inverse_first_position": 1 / first_position,
        # From 0 at the record's start to nearly 1 at its end.
        "relative_first_sentence": grams.first_sentence / grams.sentence_count,
        "relative_last_sentence": grams.last_sentence / grams.sentence_count,
    }


def _in_lexicon(text: TextStatistics) -> Features:
    """What training saw of the gram. `GramStatistics` explains each."""
    return {
        "idf": text.lexicon.idf,
        "reference_rate": text.lexicon.reference_rate,
        "support": text.lexicon.support,
        "cue_score": text.lexicon.cue_score,
        "usual_log_count": text.lexicon.usual_log_count,
    }


def _of_sentences(text: TextStatistics, ratings: Ratings) -> Features:
    """The maximum, sum or mean, over the sentences that hold the gram, of a value of theirs."""
    grams = text.grams

    def log_sum(values: np.ndarray) -> np.ndarray:
        return np.log(grams.sum_by_gram(values) + 1e-6)

    def mean(values: np.ndarray) -> np.ndarray:
        return grams.sum_by_gram(values) / grams.sentence_frequency

    max_bigram_logit = grams.max_by_gram(ratings.bigram_logit)
    record_max = ratings.bigram_logit.max()
    return {
        "max_unigram_logit": grams.max_by_gram(ratings.unigram_logit),
        "max_bigram_logit": max_bigram_logit,
        "max_bigram_logit_below_best": max_bigram_logit - record_max,
        "record_max_bigram_logit": record_max,  # over all sentences, so the same for every gram
        "mean_bigram_logit": mean(ratings.bigram_logit),
        "log_sum_precision": log_sum(ratings.bigram_precision),
        "log_sum_squared_precision": log_sum(ratings.bigram_precision**2),
        "max_merit_logit": grams.max_by_gram(ratings.merit_logit),
        "log_sum_merit": log_sum(ratings.merit),
        "max_relative_centrality": grams.max_by_gram(text.relative_centrality[UNIGRAMS]),
        "max_title_similarity": grams.max_by_gram(text.title_similarity[UNIGRAMS]),
        "mean_log_sentence_tokens": mean(text.log_tokens),
    }


def _query(text: TextStatistics) -> Features:
    """Whether the query holds the gram, and how well the passages that hold it match the query."""
    grams, query = text.grams, text.query
    return {
        "in_query": text.facts.in_query,
        "max_query_match": grams.max_by_gram(query.within_2) if query else 0,
        "log_sum_squared_query_match": (
            np.log1p(grams.sum_by_gram(query.within_8**2)) if query else 0
        ),
    }


def _of_tokens(text: TextStatistics, features: Features) -> Features:
    """`left_idf` and `right_idf` for a bigram's two tokens, and so on. A unigram is both."""
    grams = text.grams
    of_unigrams = {
        **{name: np.asarray(features[name])[: grams.unigram_count] for name in _OF_TOKENS},
        "is_number": text.is_number,
        "is_name": text.is_name,
        "log_characters": np.log(np.fromiter(map(len, grams.vocabulary), int, grams.unigram_count)),
    }
    table = np.array([*of_unigrams.values()], np.float32)  # names × unigrams
    return {
        f"{side}_{name}": values
        for side, unigram in (("left", grams.left), ("right", grams.right))
        for name, values in zip(of_unigrams, table.take(unigram, axis=1), strict=True)
    }
