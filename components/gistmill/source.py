"""A record split into sentences, with the statistics that methods share."""

import sys
from collections import Counter
from dataclasses import dataclass
from functools import cached_property
from itertools import islice
from typing import TYPE_CHECKING

import numpy as np

from gistmill.errors import GistmillError
from gistmill.limits import MAX_CHARACTERS, MAX_SENTENCES, too_many
from gistmill.record import Record
from gistmill.text.languages import detect_language, get_language
from gistmill.text.sentences import sentence_spans
from gistmill.text.words import tokenize, visible

if TYPE_CHECKING:
    from scipy.sparse import csr_array

_DENSE_UP_TO = 300  # sentences; past this, cosines are computed a row at a time


@dataclass(frozen=True, slots=True)
class Sentence:
    document: int
    position: int  # among its document's sentences, from 0
    start: int
    end: int
    text: str
    tokens: tuple[str, ...]
    words: int  # as a length counts them


class Source:
    """What a method reads. It has at least one sentence, and each sentence has a token."""

    def __init__(self, record: Record) -> None:
        if sum(map(len, record.documents)) > MAX_CHARACTERS:
            raise too_many("characters", MAX_CHARACTERS)
        self.record = record
        self.language = get_language(record.language or detect_language(record.documents))
        found = (
            (document, span)
            for document, text in enumerate(record.documents)
            for span in sentence_spans(text, self.language)
        )
        if len(spans := list(islice(found, MAX_SENTENCES + 1))) > MAX_SENTENCES:
            raise too_many("sentences", MAX_SENTENCES)
        self.sentences: list[Sentence] = []
        for document, (start, end) in spans:
            self._add_sentence(document, start, end)
        if not self.sentences:
            raise GistmillError("There is no text to summarize.")

    def _add_sentence(self, document: int, start: int, end: int) -> None:
        text = self.record.documents[document][start:end]
        if tokens := tuple(map(sys.intern, tokenize(visible(text)))):
            follows = self.sentences and self.sentences[-1].document == document
            position = self.sentences[-1].position + 1 if follows else 0
            words = self.language.count_words(text)
            self.sentences.append(Sentence(document, position, start, end, text, tokens, words))

    def __len__(self) -> int:
        return len(self.sentences)

    @cached_property
    def words(self) -> int:
        return sum(sentence.words for sentence in self.sentences)

    @cached_property
    def terms(self) -> list[list[str]]:
        """Each sentence's content words."""
        return [self.language.terms(sentence.tokens) for sentence in self.sentences]

    def terms_of(self, text: str | None) -> list[str]:
        """The content words of a title or query."""
        return self.language.terms(tokenize(visible(text or "")))

    @cached_property
    def vocabulary(self) -> dict[str, int]:
        """Each term's column in `counts` and `vectors`."""
        distinct = dict.fromkeys(term for terms in self.terms for term in terms)
        return {term: column for column, term in enumerate(distinct)}

    @cached_property
    def counts(self) -> "csr_array":
        """Sentences × terms: how often each holds each."""
        from scipy.sparse import csr_array

        vocabulary = self.vocabulary
        columns = np.array([vocabulary[term] for terms in self.terms for term in terms], np.int32)
        starts = np.cumsum([0, *map(len, self.terms)], dtype=np.int32)
        shape = len(self), len(vocabulary)
        counts = csr_array((np.ones(len(columns)), columns, starts), shape=shape)
        counts.sum_duplicates()
        return counts

    @cached_property
    def idf(self) -> np.ndarray:
        """Each term's rarity among this record's sentences."""
        holders = np.bincount(self.counts.indices, minlength=len(self.vocabulary))
        return np.log((1 + len(self)) / (1 + holders)) + 1

    @cached_property
    def vectors(self) -> "csr_array":
        """Sentences × terms: TF-IDF rows of length 1, or 0 where a sentence has no term."""
        vectors = self.counts.copy()
        vectors.data *= self.idf[vectors.indices]
        rows = np.repeat(np.arange(len(self)), np.diff(vectors.indptr))
        vectors.data /= np.sqrt(np.bincount(rows, vectors.data**2))[rows]
        return vectors

    def similarity(self, index: int) -> np.ndarray:
        """The TF-IDF cosine of one sentence to each sentence."""
        if len(self) <= _DENSE_UP_TO:
            return self._cosines[index]
        return (self.vectors[index : index + 1] @ self._postings).toarray()[0]

    @cached_property
    def _postings(self) -> "csr_array":
        return self.vectors.T.tocsr()

    @cached_property
    def _cosines(self) -> np.ndarray:
        return (self.vectors @ self.vectors.T).toarray()

    @cached_property
    def relevance(self) -> np.ndarray | None:
        """Each sentence's TF-IDF match with the query, the best being 1. None if none matches."""
        asked = Counter(self.terms_of(self.record.query))
        matches = [term for term in asked if term in self.vocabulary]
        if not matches:
            return None
        query = np.zeros(len(self.vocabulary))
        query[[self.vocabulary[term] for term in matches]] = [asked[term] for term in matches]
        match = self.vectors @ (query * self.idf)
        return match / match.max()
