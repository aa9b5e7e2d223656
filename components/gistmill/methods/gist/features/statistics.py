"""The statistics of a record that features of both sentences and grams are made from."""

from functools import cached_property
from math import log
from typing import NamedTuple

import numpy as np

from gistmill.methods.gist.facts import TextFacts
from gistmill.methods.gist.features.table import Features
from gistmill.methods.gist.grams import BIGRAMS
from gistmill.methods.gist.lexicon import Lexicon
from gistmill.methods.gist.series import moving_average, share_of_max
from gistmill.methods.gist.spelling import names


class QueryMatch(NamedTuple):
    """How well each sentence matches the query. In each, the best sentence has 1."""

    cosine: np.ndarray  # of its TF-IDF vector to the query's
    overlap: np.ndarray  # kinds × sentences: the weight of the grams that it shares with the query
    # The cosine plus the overlap in bigrams, averaged over so many sentences on each side.
    within_2: np.ndarray
    within_8: np.ndarray
    within_30: np.ndarray


class TextStatistics:
    """Joins a record's `facts` with what the `lexicon` knows of its grams."""

    def __init__(self, facts: TextFacts, lexicon: Lexicon) -> None:
        self.facts = facts
        self.grams = grams = facts.grams

        # For each gram.
        self.lexicon = lexicon.look_up(grams)
        self.log_count = np.log(grams.counts)
        self.log_sentence_frequency = np.log(grams.sentence_frequency)
        # Its weight in cosines and in matching a query: its IDF, and less for stop words.
        self._weight = self.lexicon.idf * (1 - 0.8 * facts.stop_word_share)

        # For each unigram.
        first_characters = np.array([*grams.vocabulary], "U1")
        self.is_number = np.strings.isdigit(first_characters)
        self.is_name = grams.is_among(names(facts.texts))  # it has a capital inside a sentence

        # For each sentence.
        self.log_tokens = np.log(grams.token_counts)

        # Kinds × sentences: each sentence's cosine to the grams that recur across the record, to
        # those of the title, and to those of the documents' first few sentences.
        in_lead = grams.sum_by_gram(1 / (1.0 + facts.position) ** 2)
        self.centrality, self.title_similarity, self.lead_similarity = self._cosines(
            np.array([self.log_sentence_frequency, facts.in_title, in_lead])
        )
        self.relative_centrality = share_of_max(self.centrality)
        self.relative_title_similarity = share_of_max(self.title_similarity)

    def _cosines(self, vectors: np.ndarray) -> np.ndarray:
        """Vectors × kinds × sentences, for `vectors` × grams. Grams are weighted by IDF."""
        grams, weighted = self.grams, vectors * self._weight
        sums = grams.sum_by_sentence([self._weight**2, *(weighted * self._weight)])
        sentence_norms, products = np.sqrt(sums[0]) + 1e-6, sums[1:]
        vector_norms = np.sqrt(grams.sum_by_kind(weighted**2))[:, :, None] + 1e-6
        return products / (sentence_norms * vector_norms)

    @cached_property
    def query(self) -> QueryMatch | None:
        """None if there is no query, or if no sentence matches it."""
        grams, cosine = self.grams, self.facts.source.relevance
        if cosine is None:
            return None
        idf_among_sentences = np.log((grams.sentence_count + 1) / grams.sentence_frequency)
        weights = self.facts.in_query * (self._weight * idf_among_sentences)
        overlap = share_of_max(grams.sum_by_sentence(weights))
        match = cosine + overlap[BIGRAMS]
        passages = (share_of_max(moving_average(match, reach)) for reach in (2, 8, 30))
        return QueryMatch(cosine, overlap, *passages)

    @cached_property
    def record_features(self) -> Features:
        """The features that are the same for every sentence and every gram."""
        return {
            "log_record_tokens": log(len(self.grams.tokens)),
            "log_record_documents": log(self.facts.document_count),
            "has_title": bool(self.facts.in_title.any()),  # one that shares a gram with the text
        }
