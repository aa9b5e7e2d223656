"""How far `gist`'s predictions are from the references, once they are corrected."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import NamedTuple, Self

import numpy as np
import torch
from torch import Tensor
from torch.nn.functional import softplus

from gistmill.methods.deepgist.inputs import InputMaker
from gistmill.methods.gist.facts import TextFacts
from gistmill.methods.gist.model import Model
from gistmill.methods.gist.targets import Targets
from gistmill.neural.device import Device
from gistmill.neural.tagger import Corrections
from gistmill.neural.tagger_input import TaggerInput

# Against 1 for a gram. The search reads merit and size, and the precisions only help to learn.
_RATING_WEIGHTS = np.array([1, 1, 3], np.float32)  # in the order of `Ratings`
_SIZE_WEIGHT = 3


class _Outcomes(NamedTuple):
    """Each is rows × outputs."""

    logits: np.ndarray  # `gist`'s
    trials: np.ndarray
    successes: np.ndarray


@dataclass(frozen=True)
class LabelledText:
    input: TaggerInput
    grams: _Outcomes
    sentences: _Outcomes
    size_error: float  # of `gist`: the log of the reference's tokens, less its prediction

    @classmethod
    def of(cls, facts: TextFacts, model: Model, inputs: InputMaker) -> Self:
        """`model` must not have learned from this record, or it would seem to need no help."""
        [prediction], targets, count = model.predictions([facts]), Targets(facts), len(facts.grams)
        grams = targets.gram_rows(np.empty((count, 0)), np.arange(count), weights=np.ones(count))
        sentences = targets.sentence_rows(prediction.sentence_table)
        return cls(
            inputs.input(facts, prediction),
            _Outcomes(prediction.gram_logits, grams.trials, grams.successes),
            _Outcomes(
                prediction.sentence_logits,
                sentences.trials * _RATING_WEIGHTS,
                sentences.successes * _RATING_WEIGHTS,
            ),
            np.log(targets.reference_tokens) - prediction.log_size,
        )


def mean_loss(texts: Sequence[LabelledText], corrections: Corrections, device: Device) -> Tensor:
    """`gist`'s own losses: binomial for grams and sentences, and squared for the size's log."""

    def binomial(outcomes: Sequence[_Outcomes], correction: Tensor) -> Tensor:
        columns = zip(*outcomes, strict=True)
        logits, trials, successes = (device.put(np.concatenate(c), torch.float) for c in columns)
        logits = logits + correction
        return (trials * softplus(logits) - successes * logits).sum()

    size_errors = device.put([text.size_error for text in texts], torch.float)
    total = (
        binomial([text.grams for text in texts], corrections.grams)
        + binomial([text.sentences for text in texts], corrections.sentences)
        + _SIZE_WEIGHT * (size_errors - corrections.log_sizes).square().sum()
    )
    return total / len(texts)
