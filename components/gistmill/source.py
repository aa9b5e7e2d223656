"""A record split into sentences, with the statistics that methods share."""

import sys
from collections.abc import Iterable, Iterator
from functools import cached_property
from itertools import islice
from typing import TYPE_CHECKING, NamedTuple, Self

import numpy as np

from gistmill.errors import GistmillError
from gistmill.length import Length
from gistmill.numeric.sparse_counts import SparseCounts, token_ids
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

_MAX_SHORT_SENTENCES = 500
_COMPACT_FROM = 200_000  # characters; interning tokens saves memory and costs time


class Sentence(NamedTuple):
    document: int  # its index among the record's documents
    position: int  # among its document's sentences, from 0
    start: int  # with `end`, its offsets in the document as it was read
    end: int
    text: str  # without markup
    opens_paragraph: bool
    tokens: tuple[str, ...]
    language: Language

    @property
    def words(self) -> int:
        """How many words it has, as a summary's length counts them."""
        return self.language.count_words(self.text)


class Source:
    """What a method reads: a record's sentences, and statistics that are computed on first use.

    It has at least one sentence, and each sentence has a token.

    Args:
        record: The documents to split. Their language is detected unless the record states it.

    Attributes:
        sentences: Those of every document, in reading order. Arrays follow this order.
        language: The `Language` whose rules split them.

    Raises:
        GistmillError: If the record has no words, or is past a limit on size.
    """

    def __init__(self, record: Record) -> None:
        if (size := sum(map(len, record.documents))) > MAX_CHARACTERS:
            raise too_many("characters", MAX_CHARACTERS)
        self.record = record
        documents = [*map(without_markup, record.documents)]
        code = record.language or detect_language([plain.text for plain in documents])
        self.language = get_language(code)
        self.sentences = [*_split(documents, self.language, compact=size >= _COMPACT_FROM)]
        if not self.sentences:
            raise GistmillError("There is no text to summarize.")

    def compact(self) -> Self:
        """Shares its tokens with other sources, for when a whole corpus is kept in memory."""
        self.sentences = [s._replace(tokens=_interned(s.tokens)) for s in self.sentences]
        return self

    def __len__(self) -> int:
        return len(self.sentences)

    @property
    def is_short(self) -> bool:
        """Whether a matrix of sentences × sentences is cheap."""
        return len(self) <= _MAX_SHORT_SENTENCES

    @property
    def positions(self) -> np.ndarray:
        """(sentences,): each one's index in its document."""
        return np.array([sentence.position for sentence in self.sentences])

    @property
    def is_first_or_last(self) -> np.ndarray:
        """Whether each sentence opens or closes its document."""
        is_first = self.positions == 0
        return is_first | np.roll(is_first, -1)

    @cached_property
    def word_counts(self) -> np.ndarray:
        """(sentences,): how many words each has."""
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
        """The content words of another text, such as a title or a query."""
        return self.language.terms(tokenize(visible(text))) if text else []

    @cached_property
    def _numbered(self) -> tuple[dict[str, int], np.ndarray]:
        return token_ids(self.terms)

    @property
    def vocabulary(self) -> dict[str, int]:
        """Each term's column in `term_counts`."""
        return self._numbered[0]

    @cached_property
    def term_counts(self) -> SparseCounts:
        """(sentences, terms): how often each sentence has each term."""
        vocabulary, columns = self._numbered
        rows = np.arange(len(self)).repeat([*map(len, self.terms)])
        return SparseCounts.of(rows, columns, (len(self), len(vocabulary)))

    @cached_property
    def idf(self) -> np.ndarray:
        """(terms,): the smoothed IDF, with this record's sentences as the documents."""
        return np.log((1 + len(self)) / (1 + self.term_counts.document_frequency)) + 1

    @cached_property
    def tfidf(self) -> np.ndarray:
        """The TF-IDF of each entry of `term_counts`. A sentence's vector has length 1."""
        matrix = self.term_counts
        return matrix.normalized(matrix.counts * self.idf[matrix.columns])

    def match(self, weights: np.ndarray) -> np.ndarray:
        """(sentences,): the dot product of each one's TF-IDF with `weights`, of shape (terms,)."""
        return self.term_counts.row_sums(self.tfidf * weights[self.term_counts.columns])

    def similarity(self, index: int) -> np.ndarray:
        """(sentences,): the TF-IDF cosine of the sentence at `index` to each."""
        row = self.term_counts.row(index)
        if not self.is_short:
            return self.tfidf[row] @ self._postings[self.term_counts.columns[row]]
        if index not in self._similarity_cache:
            weights = np.zeros(len(self.vocabulary))
            weights[self.term_counts.columns[row]] = self.tfidf[row]
            self._similarity_cache[index] = self.match(weights)
        return self._similarity_cache[index]

    @cached_property
    def _postings(self) -> "csr_array":
        """(terms, sentences): the TF-IDF."""
        return self.term_counts.sparse(self.tfidf).T.tocsr()

    @cached_property
    def _similarity_cache(self) -> dict[int, np.ndarray]:
        return {}

    @cached_property
    def relevance(self) -> np.ndarray | None:
        """Each sentence's TF-IDF match with the query, the best being 1. None if none matches."""
        query_terms = [term for term in self.terms_of(self.record.query) if term in self.vocabulary]
        if not query_terms:
            return None
        columns = [self.vocabulary[term] for term in query_terms]
        query = np.bincount(columns, minlength=len(self.idf))
        match = self.match(query * self.idf)
        return match / match.max()


def _split(documents: list[EditedText], language: Language, compact: bool) -> Iterator[Sentence]:
    """If `compact`, tokens are interned as they are made, so a long text's copies never pile up."""
    count, as_tuple = 0, _interned if compact else tuple
    for document, plain in enumerate(documents):
        text = plain.text
        spans = [*islice(sentence_spans(text, language), MAX_SENTENCES + 1 - count)]
        if (count := count + len(spans)) > MAX_SENTENCES:
            raise too_many("sentences", MAX_SENTENCES)
        has_invisible, previous_end = len(visible(text)) < len(text), 0
        for position, (start, end) in enumerate(spans):
            piece = text[start:end]
            tokens = as_tuple(tokenize(visible(piece) if has_invisible else piece))
            opens = position == 0 or "\n" in text[previous_end:start]
            previous_end = end
            start, end = plain.original_span(start, end)
            yield Sentence._make((document, position, start, end, piece, opens, tokens, language))


def _interned(tokens: Iterable[str]) -> tuple[str, ...]:
    """The same tokens, of which equal ones are one object in the whole process."""
    return tuple(map(sys.intern, tokens))
