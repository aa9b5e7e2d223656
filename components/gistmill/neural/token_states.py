"""A pretrained encoder's state for each of ROUGE's tokens, in a text of any length."""

from collections.abc import Sequence
from itertools import chain

import numpy as np
import torch
from torch import Tensor

from gistmill.neural.batching import Input
from gistmill.neural.encoder import Encoder

_WINDOW = 256  # of the encoder's tokens, with [CLS] and [SEP]
_MOST_PIECES = 10  # that a word is split into, with those two


def token_states(encoder: Encoder, texts: Sequence[Sequence[str]]) -> Tensor:
    """(words of all texts, the encoder's width): the last layer at each word's first piece.

    Each text is a list of words. It is read in windows of about equal length.
    """
    words = [*dict.fromkeys(chain.from_iterable(texts))]
    # A byte-level tokenizer knows the start of a word by its space.
    encoded = encoder.tokenize([f" {word}" for word in words], _MOST_PIECES)
    start, end = encoded[0][0], encoded[0][-1]
    # A tokenizer may drop all of a word's characters.
    pieces = {word: ids[1:-1] or [end] for word, ids in zip(words, encoded, strict=True)}
    room, windows = min(_WINDOW, encoder.longest) - 2, []
    for text in texts:
        ids = [number for word in text for number in pieces[word]]
        parts = np.array_split(ids, -(-len(ids) // room))
        windows += [Input([start, *part.tolist(), end]) for part in parts]
    states = torch.cat([window[1:-1] for window in encoder.states(windows, [-1])])
    counts = np.array([len(pieces[word]) for text in texts for word in text])
    return states.index_select(0, encoder.device.put(counts.cumsum() - counts))
