"""What the tagger reads of a text, and several texts as one batch."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np
import torch
from torch import Tensor

from gistmill.neural.device import Device
from gistmill.neural.token_states import Windows


@dataclass(frozen=True)
class TaggerInput:
    gram_table: np.ndarray  # grams × features. The unigrams come first
    gram_words: np.ndarray  # for each gram, its row in the embedding; 0 if it has none
    sentence_table: np.ndarray  # sentences × features
    token_counts: np.ndarray  # for each sentence

    # For each token.
    unigrams: np.ndarray  # its number among the grams
    bigrams: np.ndarray  # that of the bigram that it ends; a sentence's first has its unigram
    shapes: np.ndarray  # a number for its capitals and the punctuation after it

    windows: Windows | None  # for the encoder, if there is one


class Groups(NamedTuple):
    """Puts each row of a matrix in a group, such as each token in its sentence."""

    of_row: Tensor  # (rows,)
    sizes: Tensor  # (groups, 1), and at least 1, to divide by

    @classmethod
    def of(cls, of_row: np.ndarray, count: int, device: Device) -> "Groups":
        sizes = np.bincount(of_row, minlength=count).clip(1)
        return cls(device.put(of_row), device.put(sizes[:, None], torch.float))

    def sum(self, rows: Tensor) -> Tensor:
        """From (rows, width) to (groups, width)."""
        return rows.new_zeros(len(self.sizes), rows.shape[1]).index_add_(0, self.of_row, rows)

    def mean(self, rows: Tensor) -> Tensor:
        return self.sum(rows) / self.sizes.to(rows.dtype)

    def spread(self, groups: Tensor) -> Tensor:
        """From (groups, width) to (rows, width): each row gets its group's."""
        return groups.index_select(0, self.of_row)

    def neighbours(self, rows: Tensor, distance: int) -> Tensor:
        """For each row, the one `distance` before it, or zeros if that is in another group."""
        index = torch.arange(len(rows), device=rows.device)
        is_inside = (self.of_row.roll(distance) == self.of_row) & (
            index.roll(distance) == index - distance
        )
        return rows.roll(distance, 0) * is_inside[:, None].to(rows.dtype)


class TaggerBatch:
    """The rows of all `texts`, one text after another, with no padding."""

    def __init__(self, texts: Sequence[TaggerInput], device: Device) -> None:
        def joined(name: str) -> np.ndarray:
            return np.concatenate([getattr(text, name) for text in texts])

        self.gram_table, self.gram_words, self.sentence_table, self.shapes = (
            device.put(joined(name))
            for name in ("gram_table", "gram_words", "sentence_table", "shapes")
        )
        gram_counts = np.array([len(text.gram_words) for text in texts])
        first_gram = (gram_counts.cumsum() - gram_counts).repeat([len(t.shapes) for t in texts])
        unigrams, bigrams = joined("unigrams") + first_gram, joined("bigrams") + first_gram
        distinct, word = np.unique(unigrams, return_inverse=True)

        def runs(sizes: Sequence[int] | np.ndarray) -> Groups:
            return Groups.of(np.arange(len(sizes)).repeat(sizes), len(sizes), device)

        # Groups of tokens.
        self.unigrams = Groups.of(unigrams, gram_counts.sum(), device)
        self.bigrams = Groups.of(bigrams, gram_counts.sum(), device)
        self.words = Groups.of(word, len(distinct), device)  # as `unigrams`, with no empty group
        self.sentences = runs(joined("token_counts"))
        self.ends_bigram = device.put((bigrams != unigrams)[:, None])
        # Groups of sentences.
        self.texts = runs([len(text.token_counts) for text in texts])
