"""Makes the tagger's input from a text and from what `gist` predicts for it."""

import numpy as np

from gistmill.methods.deepgist.spellings import SHAPE_COUNT, shape, spellings
from gistmill.methods.gist.facts import TextFacts
from gistmill.methods.gist.grams import Grams
from gistmill.methods.gist.lexicon import GramStatistics
from gistmill.methods.gist.model import Model, Prediction
from gistmill.methods.gist.network import Network
from gistmill.neural.encoder import Encoder
from gistmill.neural.tagger import TaggerConfig
from gistmill.neural.tagger_input import TaggerInput
from gistmill.neural.token_states import windows
from gistmill.parameters import Params
from gistmill.record import Record
from gistmill.text.words import tokenize

LONGEST_TEXT = 20_000  # tokens; it bounds the memory of a batch
_LOGIT_SCALE = 0.5  # brings logits near the range of standardized features


def is_too_long(record: Record) -> bool:
    """Whether the tagger leaves it to `gist`, in training and in use."""
    if sum(map(len, record.documents)) <= LONGEST_TEXT:
        return False
    return sum(len(tokenize(text)) for text in record.documents) > LONGEST_TEXT


class InputMaker:
    """For the tagger of `model`, with the `params` of `DeepGist`.

    The commonest grams of the lexicon have an embedding. So the tagger needs no vocabulary of its
    own, and knows no gram that only one story has.
    """

    def __init__(self, model: Model, params: Params, encoder: Encoder | None) -> None:
        self._model, self._encoder = model, encoder
        idf = GramStatistics(*model.lexicon.rows.T).idf
        commonest = 1 + idf[1:].argsort(kind="stable")[: params["vocabulary"]]
        self._word_of_row = np.zeros(len(idf), int)
        self._word_of_row[commonest] = np.arange(1, len(commonest) + 1)
        grams, sentences = model.gram_network, model.sentence_network
        self.config = TaggerConfig(
            hidden=params["hidden"],
            blocks=params["blocks"],
            words=len(commonest) + 1,
            shapes=SHAPE_COUNT,
            gram_features=len(model.feature_names.gram) + grams.output_count,
            gram_outputs=grams.output_count,
            sentence_features=len(model.feature_names.sentence) + sentences.output_count,
            sentence_outputs=sentences.output_count,
        )

    def input(self, facts: TextFacts, prediction: Prediction) -> TaggerInput:
        model, grams = self._model, facts.grams
        written = [word for sentence in facts.source.sentences for word in spellings(sentence)]
        return TaggerInput(
            gram_table=_table(model.gram_network, prediction.gram_table, prediction.gram_logits),
            gram_words=self._word_of_row[model.lexicon.row_numbers(grams)],
            sentence_table=_table(
                model.sentence_network, prediction.sentence_table, prediction.sentence_logits
            ),
            token_counts=grams.token_counts,
            unigrams=grams.tokens,
            bigrams=_bigrams(grams),
            shapes=np.array([*map(shape, written)]),
            windows=windows(self._encoder, written, facts.title) if self._encoder else None,
        )


def _table(network: Network, inputs: np.ndarray, logits: np.ndarray) -> np.ndarray:
    """What one of `gist`'s networks read, standardized, and then what it said."""
    table = np.hstack([inputs, _LOGIT_SCALE * logits], dtype=np.float32)
    network.scaling.standardize(table[:, : inputs.shape[1]])
    return table


def _bigrams(grams: Grams) -> np.ndarray:
    """For each token, the number of the bigram that it ends. A sentence's first has its own."""
    count, tokens = grams.unigram_count, grams.tokens
    pairs = (grams.left * count + grams.right)[count:]  # sorted, as the bigrams are numbered
    numbers = count + pairs.searchsorted(np.roll(tokens, 1) * count + tokens)
    first = grams.token_counts.cumsum() - grams.token_counts
    numbers[first] = tokens[first]
    return numbers
