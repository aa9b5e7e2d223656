"""What can be seen in a record without any training."""

from functools import cached_property

import numpy as np

from gistmill.methods.gist.grams import Grams
from gistmill.methods.gist.series import last_marked
from gistmill.methods.gist.spelling import MARKS, marks
from gistmill.numeric.sparse_counts import run_starts
from gistmill.source import Source
from gistmill.text.stops import is_ended

_LONGEST_HEADING = 10  # tokens


class TextFacts:
    """Facts about each sentence and each gram of `source`.

    Without `use_title`, the record is read as if it had no title.
    """

    def __init__(self, source: Source, *, use_title: bool = True) -> None:
        self.source, self.title = source, source.record.title if use_title else None
        self.grams = Grams(source)

        # For each sentence.
        self.texts = [sentence.text for sentence in source.sentences]
        self.position = source.positions  # in its document, from 0
        self.document = (self.position == 0).cumsum() - 1  # empty documents get no number
        self.has_final_stop = np.array([*map(is_ended, self.texts)])
        self.character_counts = np.array([*map(len, self.texts)])
        counts = marks(self.texts, self.character_counts)
        self.mark_counts = dict(zip(MARKS._fields, counts, strict=True))

        self.document_count = int(self.document[-1]) + 1

    @cached_property
    def heading(self) -> np.ndarray:
        """For each sentence, the index of the last heading up to it, or -1."""
        is_heading = ~self.has_final_stop & (self.grams.token_counts <= _LONGEST_HEADING)
        return last_marked(is_heading)

    @cached_property
    def opens_paragraph(self) -> np.ndarray:
        """For each sentence, whether it is its paragraph's first."""
        return np.array([sentence.opens_paragraph for sentence in self.source.sentences])

    @cached_property
    def first_position(self) -> np.ndarray:
        """For each gram, the lowest position of a sentence that holds it, in any document."""
        if self.document_count == 1:
            return self.grams.first_sentence
        return -self.grams.max_by_gram(-self.position)

    @cached_property
    def document_frequency(self) -> np.ndarray:
        """For each gram, how many of the record's documents hold it."""
        grams = self.grams
        if self.document_count == 1:
            return np.ones(len(grams))
        first_in_document = grams.is_first_entry | run_starts(self.document[grams.entries.sentence])
        return np.bincount(grams.entries.gram, first_in_document)

    @cached_property
    def stop_word_share(self) -> np.ndarray:
        """For each gram, the share of its tokens that are stop words: 0, 0.5 or 1."""
        tokens, stop_words = self.grams.vocabulary, self.source.language.stop_words
        half = np.frombuffer(bytes(map(stop_words.__contains__, tokens)), bool) / 2
        return half[self.grams.left] + half[self.grams.right]

    @cached_property
    def in_title(self) -> np.ndarray:
        """For each gram, whether the title holds it."""
        return self.grams.counts_in(self.title) > 0

    @cached_property
    def in_query(self) -> np.ndarray:
        """For each gram, whether the query holds it."""
        return self.grams.counts_in(self.source.record.query) > 0
