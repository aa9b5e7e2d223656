"""A record split into sentences, with the statistics that methods share."""

from collections.abc import Sequence
from functools import cached_property
from itertools import islice
from typing import TYPE_CHECKING, Self

import numpy as np

from gistmill.editing.readability import Readability
from gistmill.errors import GistmillError
from gistmill.length import Length
from gistmill.numeric.sparse_counts import SparseCounts, token_ids
from gistmill.record import Record
from gistmill.text.languages import detect_language, get_language
from gistmill.text.limits import MAX_CHARACTERS, too_many
from gistmill.text.markup import without_markup
from gistmill.text.splitting import Sentence, interned, split
from gistmill.text.words import tokenize, visible

if TYPE_CHECKING:
    from scipy.sparse import csr_array

_MAX_SHORT_SENTENCES = 500  # for `is_short`
_LONGEST_ARTICLE = 120  # sentences
_LEAD_SENTENCES = 4  # of each document
_MAX_LEADS = 16


class Source:
    """What a method reads: a record's sentences, and statistics that are computed on first use.

    It has at least one sentence, and each sentence has a token.

    Args:
        record: The documents to split. Their language is detected unless the record states it.
        drop: Regular expressions for a publisher's own furniture.

    Attributes:
        sentences: Those of every document, in reading order, without datelines. Arrays follow
            this order.
        furniture: Bylines, credits and links. They are `sentences` only if there are no others.
        language: The `Language` whose rules split them.

    Raises:
        GistmillError: If the record has no words, or is past a limit on size.
    """

    def __init__(self, record: Record, drop: Sequence[str] = ()) -> None:
        if sum(map(len, record.documents)) > MAX_CHARACTERS:
            raise too_many("characters", MAX_CHARACTERS)
        self.record, self.drop = record, tuple(drop)
        documents = [*map(without_markup, record.documents)]
        code = record.language or detect_language([plain.text for plain in documents])
        self.language = get_language(code)
        self.sentences, self.furniture = split(
            record.documents, documents, self.language, self.drop
        )
        if not self.sentences:
            raise GistmillError("There is no text to summarize.")

    def compact(self) -> Self:
        """Shares its tokens with other sources, for when a whole corpus is kept in memory."""
        self.sentences = [s._replace(tokens=interned(s.tokens)) for s in self.sentences]
        return self

    def __len__(self) -> int:
        return len(self.sentences)

    def sentence(self, index: int) -> Sentence:
        """One of `sentences`, or past their end, one of `furniture`."""
        return self.sentences[index] if index < len(self) else self.furniture[index - len(self)]

    @cached_property
    def readability(self) -> Readability:
        return Readability(self.sentences)

    @cached_property
    def leads(self) -> list[int]:
        """The sentences that open the first few documents, where news has its main point.

        There are none in a meeting, in a patent, in a long text or for a query.
        """
        is_long = len(self) > _LONGEST_ARTICLE * len(self.record.documents)
        if is_long or self.relevance is not None or self.readability.genre != "article":
            return []
        leads = (index for index, s in enumerate(self.sentences) if s.position < _LEAD_SENTENCES)
        return [*islice(leads, _MAX_LEADS)]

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
        """How many words its sentences have in all."""
        return int(self.word_counts.sum())

    def budget(self, length: Length | None) -> float:
        """The most words that a summary of that length may have. For `chars`, an estimate."""
        if length is None or length.unit == "sentences":
            return np.inf
        if length.unit == "chars":
            return length.value * self.words / sum(len(s.text) for s in self.sentences)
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
    def _term_ids(self) -> tuple[dict[str, int], np.ndarray]:
        return token_ids(self.terms)

    @property
    def vocabulary(self) -> dict[str, int]:
        """Each term's column in `term_counts`."""
        return self._term_ids[0]

    @cached_property
    def term_counts(self) -> SparseCounts:
        """(sentences, terms): how often each sentence has each term."""
        vocabulary, columns = self._term_ids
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
        if not self.record.query:
            return None
        query_terms = [term for term in self.terms_of(self.record.query) if term in self.vocabulary]
        if not query_terms:
            return None
        columns = [self.vocabulary[term] for term in query_terms]
        query = np.bincount(columns, minlength=len(self.idf))
        match = self.match(query * self.idf)
        return match / match.max()
