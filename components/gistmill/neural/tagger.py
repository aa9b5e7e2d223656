"""`deepgist`'s network. It reads each token in context, and corrects `gist`'s logits."""

from collections.abc import Sequence
from typing import NamedTuple

import torch
from torch import Tensor, nn
from torch.nn import functional

from gistmill.neural.device import best_device
from gistmill.neural.encoder import Encoder
from gistmill.neural.tagger_input import TaggerBatch, TaggerInput
from gistmill.neural.token_states import token_states

_DILATIONS = (1, 2, 4)  # of the blocks, in turn
_GRAM_WIDTH = 32
_DROPOUT = 0.1
_ROW_STEP = 256


class TaggerConfig(NamedTuple):
    hidden: int
    blocks: int
    words: int  # rows of the embedding
    shapes: int
    gram_features: int
    gram_outputs: int
    sentence_features: int
    sentence_outputs: int


class Corrections(NamedTuple):
    """What to add to each of `gist`'s outputs, for the texts of a batch."""

    grams: Tensor  # (grams, outputs)
    sentences: Tensor  # (sentences, outputs)
    log_sizes: Tensor  # (texts,)


class Tagger(nn.Module):
    """Tokens start as their unigram, their bigram, their shape and any `encoder`'s state.

    Blocks put them in context. A gram's correction comes from all of its occurrences. Every
    correction starts at zero, so an untrained tagger leaves the forecast as it is.
    """

    def __init__(self, config: TaggerConfig, encoder: Encoder | None) -> None:
        super().__init__()
        self.config, hidden = config, config.hidden
        self.text_encoder = encoder  # not a module, so its weights are saved and trained separately
        self.device = encoder.device if encoder else best_device(fine_tuning=True)
        self.embedding = nn.Embedding(config.words, hidden)
        self.shapes = nn.Embedding(config.shapes, hidden)
        self.gram_input = _Linear(config.gram_features, hidden)
        self.sentence_input = nn.Sequential(
            nn.Dropout(_DROPOUT), _Linear(config.sentence_features, hidden)
        )
        if encoder:
            self.encoder_input = nn.Sequential(
                nn.LayerNorm(encoder.width), nn.Dropout(_DROPOUT), _Linear(encoder.width, hidden)
            )
        self.blocks = nn.ModuleList(
            _Block(hidden, _DILATIONS[number % len(_DILATIONS)]) for number in range(config.blocks)
        )
        self.token_norm, self.sentence_norm = nn.LayerNorm(hidden), nn.LayerNorm(hidden)
        # What a token says of its unigram, of the bigram that it ends, and of the one it starts.
        self.evidence = _Linear(hidden, 3 * _GRAM_WIDTH)
        self.gram_evidence = _Linear(_GRAM_WIDTH, _GRAM_WIDTH)
        self.gram_itself = _Linear(hidden, _GRAM_WIDTH)
        self.gram_output = _zeroed(_Linear(_GRAM_WIDTH, config.gram_outputs))
        self.sentence_output = _zeroed(_Linear(hidden, config.sentence_outputs))
        self.size_output = _zeroed(_Linear(hidden, 1))
        nn.init.normal_(self.embedding.weight, std=0.05)
        nn.init.normal_(self.shapes.weight, std=0.2)

    def forward(self, texts: Sequence[TaggerInput]) -> Corrections:
        batch = TaggerBatch(texts, self.device)
        words = batch.gram_words
        if self.training:  # so that it also learns to read words that it doesn't know
            words = words * (torch.rand(len(words), device=words.device) > _DROPOUT)
        grams = self.gram_input(batch.gram_table)
        grams = grams + self.embedding.weight.index_select(0, words).to(grams.dtype)
        tokens = batch.unigrams.spread(grams) + batch.bigrams.spread(grams)
        tokens = tokens + self.shapes.weight.to(grams.dtype).index_select(0, batch.shapes)
        if self.text_encoder:
            states = token_states(self.text_encoder, [t.windows for t in texts if t.windows])
            tokens = tokens + self.encoder_input(states)
        sentences = self.sentence_input(batch.sentence_table).float()

        for block in self.blocks:
            tokens, sentences = block(tokens, sentences, batch)

        own, ending, starting = self.evidence(self.token_norm(tokens)).chunk(3, dim=1)
        pairs = (ending + starting.roll(1, 0)).relu() * batch.ends_bigram
        evidence = (batch.unigrams.sum(own.relu()) + batch.bigrams.sum(pairs)).log1p()
        grams = (self.gram_evidence(evidence) + self.gram_itself(grams)).relu()
        sentences = self.sentence_norm(sentences)
        return Corrections(
            self.gram_output(grams).float(),
            self.sentence_output(sentences).float(),
            self.size_output(batch.texts.mean(sentences)).float()[:, 0],
        )


class _Block(nn.Module):
    """Updates the tokens, and then the sentences. Its work is linear in the text's length.

    A token sees the two that are `dilation` away, its sentence, and its word's other occurrences.
    A sentence sees its tokens, the two sentences beside it, and the whole text.
    """

    def __init__(self, hidden: int, dilation: int) -> None:
        super().__init__()
        self.dilation = dilation
        self.token_norm, self.sentence_norm = nn.LayerNorm(hidden), nn.LayerNorm(hidden)
        self.from_tokens = _Linear(3 * hidden, hidden)
        self.from_sentence = nn.Sequential(nn.LayerNorm(hidden), _Linear(hidden, hidden))
        self.from_word = _Linear(hidden, hidden)
        self.to_token, self.to_sentence = _Linear(hidden, hidden), _Linear(hidden, hidden)
        self.sentence_update = nn.Sequential(
            _Linear(4 * hidden, 2 * hidden),
            nn.GELU(),
            nn.Dropout(_DROPOUT),
            _Linear(2 * hidden, hidden),
        )

    def forward(
        self, tokens: Tensor, sentences: Tensor, batch: TaggerBatch
    ) -> tuple[Tensor, Tensor]:
        normed = self.token_norm(tokens)
        sides = [batch.sentences.neighbours(normed, side * self.dilation) for side in (1, -1)]
        context = (
            self.from_tokens(torch.cat([normed, *sides], dim=1))
            + batch.sentences.spread(self.from_sentence(sentences))
            + batch.words.spread(self.from_word(batch.words.mean(normed)))
        ).relu()
        sentences = sentences + self.to_sentence(batch.sentences.mean(context))

        normed = self.sentence_norm(sentences)
        sides = [batch.texts.neighbours(normed, side) for side in (1, -1)]
        whole = batch.texts.spread(batch.texts.mean(normed))
        update = self.sentence_update(torch.cat([normed, *sides, whole], dim=1))
        return tokens + self.to_token(context), sentences + update


class _Linear(nn.Linear):
    """In bf16 a CPU compiles a kernel for each new shape, so the count of rows is rounded up."""

    def forward(self, rows: Tensor) -> Tensor:
        if not torch.is_autocast_enabled("cpu"):
            return super().forward(rows)
        padded = functional.pad(rows, (0, 0, 0, -len(rows) % _ROW_STEP))
        return super().forward(padded)[: len(rows)]


def _zeroed(layer: nn.Linear) -> nn.Linear:
    nn.init.zeros_(layer.weight)
    nn.init.zeros_(layer.bias)
    return layer
