"""The network of `patbertsum`."""

from collections.abc import Sequence

import numpy as np
import torch
from torch import Tensor, nn
from torch.nn.utils.rnn import pad_sequence

from gistmill.errors import GistmillError, unknown
from gistmill.neural.batching import Input
from gistmill.neural.encoder import Encoder
from gistmill.neural.pooling import POOLINGS
from gistmill.neural.scorer import SentenceScorer
from gistmill.parameters import Params
from gistmill.text.passage import Passage

_LAYERS, _HEADS, _DROPOUT = 2, 8, 0.1


class BertSum(SentenceScorer):
    """BERT reads a passage whole. A Transformer then relates its sentences' vectors."""

    def __init__(self, encoder: Encoder, params: Params) -> None:
        super().__init__(encoder)
        if params["pooling"] not in POOLINGS:
            raise unknown("pooling", params["pooling"], POOLINGS)
        self.pool = POOLINGS[params["pooling"]]
        width = params["width"] or encoder.width
        if width % _HEADS:
            raise GistmillError(f"width must be a multiple of {_HEADS}, not {width}.")
        self.narrow = nn.Linear(encoder.width, width) if params["width"] else nn.Identity()
        inner = width * 8 // 3  # 2,048 for BERT's 768
        self.transformer = nn.ModuleList(
            nn.TransformerEncoderLayer(
                width, _HEADS, inner, _DROPOUT, "gelu", batch_first=True, norm_first=True
            )
            for _ in range(_LAYERS)
        )
        self.content = nn.Sequential(nn.LayerNorm(width), nn.Linear(width, 1))

    def forward(self, passages: Sequence[Passage]) -> Tensor:
        states = self.text_encoder.states([bertsum_input(p.tokens) for p in passages], layers=(-1,))
        # (sentences, width), and then padded to (passages, the most sentences, width).
        vectors = self.pool(torch.cat(states), [len(ids) for p in passages for ids in p.tokens])
        sentence_counts = [len(passage.tokens) for passage in passages]
        padded = self.narrow(
            pad_sequence(list(vectors.split(sentence_counts)), batch_first=True)
        ).float()
        is_sentence = np.arange(max(sentence_counts)) < np.array(sentence_counts)[:, None]
        padding, positions = self.put(~is_sentence), self.put(np.arange(max(sentence_counts)))
        padded = padded + _sinusoids(positions, padded.shape[2])
        with torch.autocast(self.device_name, enabled=False):
            for layer in self.transformer:
                padded = layer(padded, src_key_padding_mask=padding)
            return (
                self.content(padded)
                .flatten()
                .index_select(0, self.put(np.flatnonzero(is_sentence)))
            )


def bertsum_input(sentences: Sequence[Sequence[int]]) -> Input:
    """The sentences in a row, each between its own [CLS] and [SEP], in alternating segments."""
    ids = [token for tokens in sentences for token in tokens]
    return Input(ids, [number % 2 for number, tokens in enumerate(sentences) for _ in tokens])


def _sinusoids(positions: Tensor, width: int) -> Tensor:
    """(positions, width): the Transformer's positional encoding."""
    angles = positions[:, None] / 10_000 ** (
        torch.arange(0, width, 2, device=positions.device) / width
    )
    return torch.stack([angles.sin(), angles.cos()], dim=2).flatten(1)
