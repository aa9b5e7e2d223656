"""The network of `hybrid`."""

from collections.abc import Iterator, Sequence
from functools import reduce

import numpy as np
import torch
from torch import Tensor, nn
from torch.nn.functional import layer_norm, mish
from torch.nn.utils.rnn import PackedSequence, pack_sequence

from gistmill.neural.batching import Input
from gistmill.neural.encoder import Encoder
from gistmill.neural.scorer import SentenceScorer
from gistmill.parameters import Params
from gistmill.text.passage import Passage

_KERNELS, _FILTERS, _K = (2, 3, 4, 5), 50, 2  # 4 × 50 × 2 = 400 numbers a sentence
_TFIDF_WIDTH = 128
_DROPOUT = 0.2
_SHARE_PICKED = 0.07  # of the sentences, in a typical text
_ROUND_TO = 512  # tokens; the CPU's kernels are compiled again for each shape


class SentenceCNN(nn.Module):
    """Convolutions, Mish and k-max pooling, on sentences that stand in one row without padding.

    A convolution is one product for all the kernels' taps, then sums of shifted columns, which
    is several times quicker on a CPU than `Conv1d`.
    """

    def __init__(self, channels: int) -> None:
        super().__init__()
        self.taps = nn.Linear(channels, sum(_KERNELS) * _FILTERS)

    def forward(self, sentences: Sequence[Tensor]) -> Tensor:
        """From each sentence's (tokens, channels) to (sentences, 400)."""
        reach, channels = max(_KERNELS) - 1, sentences[0].shape[1]
        gap = sentences[0].new_zeros(reach, channels)
        sizes = torch.tensor([states.shape[0] + reach for states in sentences])
        length, sizes = int(sizes.sum()), sizes.to(gap.device, non_blocking=True)
        end = gap.new_zeros(reach + -(length + reach) % _ROUND_TO, channels)
        row = torch.cat([*(part for states in sentences for part in (states, gap)), end])
        taps = iter(self.taps(row).split(_FILTERS, dim=1))
        shifted = ([next(taps)[n : n + length] for n in range(k)] for k in _KERNELS)
        maps = torch.cat([reduce(torch.add, columns) for columns in shifted], dim=1)
        largest = _k_max(mish(maps.detach().float()), sizes, reach)
        return mish(torch.cat([maps.gather(0, rows) for rows in largest], dim=1).float())


def _k_max(maps: Tensor, sizes: Tensor, gap: int) -> Iterator[Tensor]:
    """(sentences, filters): the position of the largest value, and then of the next largest.

    `maps` is (tokens, filters), and is overwritten. Each sentence's `sizes` includes a `gap`.
    """
    sentence_of = torch.repeat_interleave(sizes, output_size=len(maps))
    positions = torch.arange(len(maps), device=maps.device)
    maps.masked_fill_((positions >= sizes.cumsum(0)[sentence_of] - gap)[:, None], -torch.inf)

    def max_by_sentence(values: Tensor) -> Tensor:
        index = sentence_of[:, None].expand_as(maps)
        empty = maps.new_empty(len(sizes), maps.shape[1])
        return empty.scatter_reduce_(0, index, values, "amax", include_self=False)

    for _ in range(_K):
        is_max = maps == max_by_sentence(maps)[sentence_of]
        position = max_by_sentence(is_max * positions[:, None].float()).long()
        maps.scatter_(0, position, -torch.inf)
        yield position


class HybridNetwork(SentenceScorer):
    """A CNN gives each sentence a vector, LSTMs add its context, and TF-IDF joins it."""

    def __init__(self, encoder: Encoder, params: Params, vocabulary_size: int, cues: int) -> None:
        super().__init__(encoder)
        self.layers = tuple(range(-params["layers"], 0))
        self.cnn = SentenceCNN(encoder.width * len(self.layers))
        width = len(_KERNELS) * _FILTERS * _K
        self.cues = nn.Linear(cues, width, bias=False)
        self.lstms = nn.ModuleList()
        if params["encoder_decoder"]:
            hidden = params["hidden"]
            self.lstms.extend(nn.LSTM(n, hidden, bidirectional=True) for n in (width, 2 * hidden))
            width = 2 * hidden
        self.dropout = nn.Dropout(_DROPOUT)
        # A linear layer on sparse rows.
        self.fc0 = nn.EmbeddingBag(max(vocabulary_size, 1), _TFIDF_WIDTH, mode="sum")
        nn.init.normal_(self.fc0.weight, std=0.01)
        self.fc = nn.Linear(width + _TFIDF_WIDTH, 2)
        # Starts at the share that is picked. If the LSTMs have to learn that, they saturate.
        self.fc.bias.data = torch.tensor([1 - _SHARE_PICKED, _SHARE_PICKED]).log()

    def forward(self, passages: Sequence[Passage]) -> Tensor:
        inputs = [Input(ids) for passage in passages for ids in passage.tokens]
        cues = self.put(_joined(passages, "cues"), torch.float)
        vectors = self.cnn(self.text_encoder.states(inputs, self.layers))
        vectors = layer_norm(vectors, vectors.shape[1:]) + self.cues(cues)
        if self.lstms:
            vectors = self._in_context(vectors, [len(passage.indices) for passage in passages])
        logits = self.fc(torch.cat([self.dropout(vectors), self._tfidf(passages)], dim=1))
        return logits[:, 1] - logits[:, 0]  # the log odds of the softmax

    def _in_context(self, vectors: Tensor, sizes: list[int]) -> Tensor:
        """The decoder reads the encoder's outputs, starting from its last state."""
        numbers = pack_sequence(list(torch.arange(len(vectors)).split(sizes)), enforce_sorted=False)
        sequences = PackedSequence(vectors[self.put(numbers.data)], numbers.batch_sizes)
        state = None
        with torch.autocast(self.device_name, enabled=False):
            for lstm in self.lstms:
                sequences, state = lstm(sequences, state)
        return sequences.data[self.put(numbers.data.argsort())]

    def _tfidf(self, passages: Sequence[Passage]) -> Tensor:
        """(sentences, 128): each sentence's TF-IDF row, projected."""
        term_counts = _joined(passages, "term_counts")
        columns, weights = _joined(passages, "columns"), _joined(passages, "weights")
        starts = self.put(term_counts.cumsum() - term_counts)
        return self.fc0(self.put(columns, torch.long), starts, self.put(weights))


def _joined(passages: Sequence[Passage], name: str) -> np.ndarray:
    return np.concatenate([passage.extras[name] for passage in passages])
