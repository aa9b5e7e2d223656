"""A pretrained encoder's state for each of ROUGE's tokens, in a text of any length."""

from collections.abc import Sequence
from itertools import chain
from typing import NamedTuple

import numpy as np
import torch
from torch import Tensor

from gistmill.neural.batching import Input
from gistmill.neural.encoder import Encoder

_WINDOW = 512  # of the encoder's tokens, with the title, [CLS] and [SEP]
_MOST_PIECES = 10  # that a word is split into, with [CLS] and [SEP]
_TITLE_SHARE = 8  # the title takes at most one part in so many of a window


class Windows(NamedTuple):
    """A text as the encoder reads it."""

    inputs: list[Input]  # of about equal length
    first_pieces: np.ndarray  # for each word, its first piece's index in the joined `inputs`


def windows(encoder: Encoder, words: Sequence[str], title: str | None) -> Windows:
    """Each window is [CLS], any title and [SEP], a run of the words' pieces, and [SEP]."""
    longest, distinct = min(_WINDOW, encoder.longest), [*dict.fromkeys(words)]
    # A byte-level tokenizer knows the start of a word by its space.
    encoded = encoder.tokenize([f" {word}" for word in distinct], _MOST_PIECES)
    start, end = encoded[0][0], encoded[0][-1]
    # A tokenizer may drop all of a word's characters.
    pieces = {word: ids[1:-1] or [end] for word, ids in zip(distinct, encoded, strict=True)}
    opening = encoder.tokenize([title], longest // _TITLE_SHARE)[0] if title else [start]

    ids = [*chain.from_iterable(pieces[word] for word in words)]
    room = longest - len(opening) - 1
    runs = np.array_split(ids, -(-len(ids) // room))
    inputs = [Input([*opening, *run.tolist(), end]) for run in runs]
    is_piece = [[False] * len(opening) + [True] * len(run) + [False] for run in runs]
    counts = np.array([len(pieces[word]) for word in words])
    return Windows(inputs, np.flatnonzero(np.concatenate(is_piece))[counts.cumsum() - counts])


def token_states(encoder: Encoder, texts: Sequence[Windows]) -> Tensor:
    """(words of all texts, the encoder's width): the last layer at each word's first piece."""
    states = torch.cat(encoder.states([each for text in texts for each in text.inputs], [-1]))
    sizes = np.array([sum(len(each.ids) for each in text.inputs) for text in texts])
    starts = sizes.cumsum() - sizes
    rows = np.concatenate([t.first_pieces + s for t, s in zip(texts, starts, strict=True)])
    return states.index_select(0, encoder.device.put(rows))
