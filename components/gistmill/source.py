"""A record split into sentences, with the statistics that methods share."""

import sys
from functools import cached_property
from itertools import islice
from typing import TYPE_CHECKING, NamedTuple, Self

import numpy as np

from gistmill.errors import GistmillError
from gistmill.length import Length
from gistmill.numeric.sparse_counts import SparseCounts, numbered
from gistmill.record import Record
from gistmill.text.edits import EditedText
from gistmill.text.languages import detect_language, get_language
from gistmill.text.languages.base import Language
from gistmill.text.limits import MAX_CHARACTERS, MAX_SENTENCES, too_many
from gistmill.text.markup import without_markup
from gistmill.text.sentences import sentence_spans
from gistmill.text.words import tokenize, visible

if TYPE_CHECKING:
    from scipy.sparse import csr_array

_SHORT_UP_TO = 500  # sentences
_SHARED_FROM = 200_000  # characters; sharing equal tokens saves memory and costs time


class Sentence(NamedTuple):
    document: int
    position: int  # among its document's sentences, from 0
    start: int  # with `end`, its place in the document as it was read
    end: int
    text: str  # without markup
    opens_paragraph: bool
    tokens: tuple[str, ...]
    language: Language

    @property
    def words(self) -> int:
        """As a length counts them."""
        return self.language.count_words(self.text)


class Source:
    """What a method reads. It has at least one sentence, and each sentence has a token."""

    def __init__(self, record: Record) -> None:
        if (size := sum(map(len, record.documents))) > MAX_CHARACTERS:
            raise too_many("characters", MAX_CHARACTERS)
        self.record = record
        documents = [*map(without_markup, record.documents)]
        code = record.language or detect_language([plain.text for plain in documents])
        self.language = get_language(code)
        self.sentences: list[Sentence] = []
        for document, plain in enumerate(documents):
            self._add_document(document, plain, shared=size >= _SHARED_FROM)
        if not self.sentences:
            raise GistmillError("There is no text to summarize.")

    def _add_document(self, document: int, plain: EditedText, shared: bool) -> None:
        text, sentences, first, language = plain.text, self.sentences, len(self), self.language
        spans = [*islice(sentence_spans(text, language), MAX_SENTENCES + 1 - first)]
        if first + len(spans) > MAX_SENTENCES:
            raise too_many("sentences", MAX_SENTENCES)
        hides, previous_end = len(visible(text)) < len(text), 0
        for position, (start, end) in enumerate(spans):
            piece = text[start:end]
            found = tokenize(visible(piece) if hides else piece)
            tokens = tuple(map(sys.intern, found) if shared else found)
            opens = position == 0 or "\n" in text[previous_end:start]
            previous_end = end
            start, end = plain.original_span(start, end)
            fields = document, position, start, end, piece, opens, tokens, language
            sentences.append(Sentence._make(fields))

    def compact(self) -> Self:
        """Shares its tokens with other sources, for when a whole corpus is kept in memory."""
        self.sentences = [s._replace(tokens=(*map(sys.intern, s.tokens),)) for s in self.sentences]
        return self

    def __len__(self) -> int:
        return len(self.sentences)

    @property
    def is_short(self) -> bool:
        """Whether a matrix of sentences × sentences is cheap."""
        return len(self) <= _SHORT_UP_TO

    @property
    def positions(self) -> np.ndarray:
        """Each sentence's place in its document."""
        return np.array([sentence.position for sentence in self.sentences])

    @cached_property
    def word_counts(self) -> np.ndarray:
        """Each sentence's words."""
        return np.array([sentence.words for sentence in self.sentences])

    @cached_property
    def words(self) -> int:
        return int(self.word_counts.sum())

    def budget(self, length: Length | None) -> float:
        """The most words that a summary of that length may have."""
        if length is None or length.unit == "sentences":
            return np.inf
        # Rounded, because 0.29 * 100 is a hair under 29.
        return round(length.value * self.words, 6) if length.unit == "ratio" else length.value

    @cached_property
    def terms(self) -> list[list[str]]:
        """Each sentence's content words."""
        return [self.language.terms(sentence.tokens) for sentence in self.sentences]

    def terms_of(self, text: str | None) -> list[str]:
        """The content words of a title or query."""
        return self.language.terms(tokenize(visible(text))) if text else []

    @cached_property
    def _numbered(self) -> tuple[dict[str, int], np.ndarray]:
        return numbered(self.terms)

    @property
    def vocabulary(self) -> dict[str, int]:
        """Each term's column in `term_counts`."""
        return self._numbered[0]

    @cached_property
    def term_counts(self) -> SparseCounts:
        """Sentences × terms: how often each holds each."""
        vocabulary, columns = self._numbered
        rows = np.arange(len(self)).repeat([*map(len, self.terms)])
        return SparseCounts.of(rows, columns, (len(self), len(vocabulary)))

    @cached_property
    def idf(self) -> np.ndarray:
        """Each term's rarity among this record's sentences."""
        return np.log((1 + len(self)) / (1 + self.term_counts.holders)) + 1

    @cached_property
    def tfidf(self) -> np.ndarray:
        """For each cell, its TF-IDF in a row of length 1."""
        return self.term_counts.unit(self.term_counts.counts * self.idf[self.term_counts.columns])

    def match(self, weights: np.ndarray) -> np.ndarray:
        """The dot product of each sentence's TF-IDF with a weight for each term."""
        return self.term_counts.row_sums(self.tfidf * weights[self.term_counts.columns])

    def similarity(self, index: int) -> np.ndarray:
        """The TF-IDF cosine of one sentence to each sentence."""
        row = self.term_counts.row(index)
        if not self.is_short:
            return self.tfidf[row] @ self._postings[self.term_counts.columns[row]]
        if index not in self._cosines:
            weights = np.zeros(len(self.vocabulary))
            weights[self.term_counts.columns[row]] = self.tfidf[row]
            self._cosines[index] = self.match(weights)
        return self._cosines[index]

    @cached_property
    def _postings(self) -> "csr_array":
        return self.term_counts.sparse(self.tfidf).T.tocsr()

    @cached_property
    def _cosines(self) -> dict[int, np.ndarray]:
        return {}

    @cached_property
    def relevance(self) -> np.ndarray | None:
        """Each sentence's TF-IDF match with the query, the best being 1. None if none matches."""
        asked = [term for term in self.terms_of(self.record.query) if term in self.vocabulary]
        if not asked:
            return None
        query = np.bincount([self.vocabulary[term] for term in asked], minlength=len(self.idf))
        match = self.match(query * self.idf)
        return match / match.max()
