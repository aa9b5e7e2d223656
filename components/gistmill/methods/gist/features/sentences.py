"""The sentence network's features. Each has a value for each sentence."""

from typing import NamedTuple

import numpy as np

from gistmill.methods.gist.features.statistics import TextStatistics
from gistmill.methods.gist.features.table import Features
from gistmill.methods.gist.grams import BIGRAMS, UNIGRAMS
from gistmill.methods.gist.series import last_marked, moving_average
from gistmill.methods.gist.spelling import MARKS

# A sentence also gets these features of the sentence before it and of the one after it.
_OF_NEIGHBOURS = (
    "unigram_centrality",
    "bigram_centrality",
    "unigram_title_similarity",
    "bigram_cue_total",
    "log_tokens",
    "has_final_stop",
)


def sentence_features(text: TextStatistics) -> Features:
    """Every feature of the sentences of `text`, by name."""
    means = _gram_means(text)
    features = {
        **_position(text),
        **_section(text)._asdict(),
        **_form(text),
        **_similarity(text),
        **_cues(text, means["mean_cue_score"]),
        **_query(text),
        **text.record_features,
    }
    for name, mean in means.items():
        features[f"unigram_{name}"], features[f"bigram_{name}"] = mean[UNIGRAMS], mean[BIGRAMS]
    return features | _neighbours(features, text.grams.sentence_count)


def _position(text: TextStatistics) -> Features:
    """Where the sentence stands in its document and its paragraph."""
    facts = text.facts
    position, document = facts.position, facts.document  # both count from 0
    document_length = np.bincount(document)[document]  # in sentences
    position_in_paragraph = np.arange(len(position)) - last_marked(facts.opens_paragraph)
    return {
        "log_position": np.log1p(position),
        "inverse_position": 1 / (1 + position),
        "is_first_sentence": position == 0,
        "is_second_sentence": position == 1,
        "relative_position": position / document_length,
        "inverse_position_from_end": 1 / (document_length - position),
        "log_document_length": np.log(document_length),
        "relative_document_length": document_length / document_length.max(),
        "log_document_number": np.log1p(document),
        "in_first_document": document == 0,
        "in_last_document": document == document[-1],
        "opens_paragraph": facts.opens_paragraph,
        "log_position_in_paragraph": np.log1p(position_in_paragraph),
    }


class _Section(NamedTuple):
    """Features of the heading that the sentence stands under. Before the first one, all are 0."""

    # The mean `heading_score` of the heading's grams: how good such sections were in training.
    unigram_heading_score: np.ndarray | float = 0
    bigram_heading_score: np.ndarray | float = 0
    # The distance is in sentences, and is 1 for the heading itself.
    inverse_heading_distance: np.ndarray | float = 0
    log_heading_distance: np.ndarray | float = 0
    heading_score_by_distance: np.ndarray | float = 0


def _section(text: TextStatistics) -> _Section:
    grams, heading = text.grams, text.facts.heading
    has_heading = heading >= 0
    if not has_heading[-1]:  # as in most news
        return _Section()
    as_heading = grams.sum_by_sentence(text.lexicon.heading_score) / grams.distinct_counts
    score = as_heading.take(heading, axis=1) * has_heading  # kinds × sentences
    distance = 1 + np.arange(len(heading)) - heading
    return _Section(
        unigram_heading_score=score[UNIGRAMS],
        bigram_heading_score=score[BIGRAMS],
        inverse_heading_distance=has_heading / distance,
        log_heading_distance=has_heading * np.log(distance),
        heading_score_by_distance=score[UNIGRAMS] / np.sqrt(distance),
    )


def _form(text: TextStatistics) -> Features:
    """The sentence's length and punctuation."""
    facts, log_tokens = text.facts, text.log_tokens
    return {
        "log_tokens": log_tokens,
        "log_tokens_above_mean": log_tokens - log_tokens.sum() / len(log_tokens),
        "log_tokens_within_5": moving_average(log_tokens, 5),
        "characters_per_token": facts.character_counts / text.grams.token_counts,
        "has_final_stop": facts.has_final_stop,
        "opens_with_quote": np.array([sentence[0] in MARKS.quotes for sentence in facts.texts]),
        # log_commas, log_quotes, log_question_marks, log_colons, log_brackets and log_semicolons
        **{f"log_{mark}": np.log1p(counts) for mark, counts in facts.mark_counts.items()},
    }


def _similarity(text: TextStatistics) -> Features:
    """The sentence's cosine to the whole record (its centrality), to the title and to the lead."""
    return {
        "unigram_centrality": text.centrality[UNIGRAMS],
        "bigram_centrality": text.centrality[BIGRAMS],
        "unigram_title_similarity": text.title_similarity[UNIGRAMS],
        "bigram_title_similarity": text.title_similarity[BIGRAMS],
        "unigram_lead_similarity": text.lead_similarity[UNIGRAMS],
        "bigram_lead_similarity": text.lead_similarity[BIGRAMS],
        # As a share of the record's highest.
        "unigram_relative_centrality": text.relative_centrality[UNIGRAMS],
        "bigram_relative_centrality": text.relative_centrality[BIGRAMS],
        "unigram_relative_title_similarity": text.relative_title_similarity[UNIGRAMS],
        "bigram_relative_title_similarity": text.relative_title_similarity[BIGRAMS],
        "relative_centrality_within_3": moving_average(text.relative_centrality[UNIGRAMS], 3),
    }


def _gram_means(text: TextStatistics) -> dict[str, np.ndarray]:
    """Kinds × sentences: means over the sentence's distinct grams.

    Each name makes two features, such as `unigram_mean_idf` and `bigram_mean_idf`.
    """
    facts, grams = text.facts, text.grams
    recurs = grams.sentence_frequency > 1
    other_documents = max(facts.document_count - 1, 1)
    gram_values = {
        "mean_reference_rate": text.lexicon.reference_rate,
        "mean_cue_score": text.lexicon.cue_score,
        "mean_idf": text.lexicon.idf,
        "mean_log_count": text.log_count,
        # The share of the record's other documents that hold the gram.
        "mean_other_documents": (facts.document_frequency - 1) / other_documents,
        "share_stop_words": facts.stop_word_share,
        "share_in_title": facts.in_title,
        # A bigram is a number or a name if its first token is.
        "share_numbers": text.is_number[grams.left],
        "share_names": text.is_name[grams.left],
        "share_recurring": recurs,  # another sentence holds the gram too
    }
    distinct = grams.distinct_counts
    means = grams.sum_by_sentence([*gram_values.values()]) / distinct
    return {
        **dict(zip(gram_values, means, strict=True)),
        # No earlier sentence holds the gram; and no earlier one does, but a later one does.
        "share_new": grams.sum_by_first_sentence() / distinct,
        "share_new_and_recurring": grams.sum_by_first_sentence(recurs) / distinct,
    }


def _cues(text: TextStatistics, mean_cue_score: np.ndarray) -> Features:
    """Cue words, such as "in conclusion": those whose sentences were good ones in training."""
    grams, cue_score = text.grams, text.lexicon.cue_score
    # Kinds × sentences: the sum of its grams' cue scores, over the square root of its tokens.
    total = mean_cue_score * (grams.distinct_counts / np.sqrt(grams.token_counts))
    below_best = total - total.max(axis=1, keepdims=True)
    ends = grams.token_counts.cumsum()
    starts = ends - grams.token_counts
    first, second, last = grams.tokens.take([starts, starts + (grams.token_counts > 1), ends - 1])
    return {
        "unigram_cue_total": total[UNIGRAMS],
        "bigram_cue_total": total[BIGRAMS],
        "unigram_cue_total_below_best": below_best[UNIGRAMS],
        "bigram_cue_total_below_best": below_best[BIGRAMS],
        "bigram_cue_total_within_3": moving_average(total[BIGRAMS], 3),
        "first_token_cue_score": cue_score[first],
        "second_token_cue_score": cue_score[second],
        "last_token_cue_score": cue_score[last],
        "first_token_idf": text.lexicon.idf[first],
    }


def _query(text: TextStatistics) -> Features:
    """How well the sentence, and the passage round it, match the query. See `QueryMatch`."""
    query = text.query
    return {
        "query_cosine": query.cosine if query else 0,
        "unigram_query_overlap": query.overlap[UNIGRAMS] if query else 0,
        "bigram_query_overlap": query.overlap[BIGRAMS] if query else 0,
        "query_match_within_2": query.within_2 if query else 0,
        "query_match_within_8": query.within_8 if query else 0,
        "query_match_within_30": query.within_30 if query else 0,
    }


def _neighbours(features: Features, sentence_count: int) -> Features:
    """`previous_log_tokens`, `next_log_tokens` and so on. Past the record's ends, they are 0."""
    neighbours: Features = {}
    for name in _OF_NEIGHBOURS:
        padded = np.zeros(sentence_count + 2)
        padded[1:-1] = features[name]
        neighbours[f"previous_{name}"], neighbours[f"next_{name}"] = padded[:-2], padded[2:]
    return neighbours
