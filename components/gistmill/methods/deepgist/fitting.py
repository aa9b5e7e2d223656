"""Trains the tagger on the mistakes that `gist` makes out of fold, and weighs it on validation."""

import sys
from collections.abc import Sequence
from dataclasses import replace
from itertools import islice
from math import ceil
from statistics import fmean

import numpy as np
import torch
from joblib import cpu_count
from torch import Tensor

from gistmill.methods.base import Training
from gistmill.methods.deepgist.corrector import Corrector
from gistmill.methods.deepgist.inputs import InputMaker, is_too_long
from gistmill.methods.deepgist.loss import LabelledText, mean_loss
from gistmill.methods.gist.facts import TextFacts
from gistmill.methods.gist.fitting import Example, Fitted
from gistmill.methods.lazy_sources import records_of
from gistmill.neural.encoder import Encoder
from gistmill.neural.loading import LazyExamples
from gistmill.neural.loop import RunOptions, Schedule, TrainingLoop, seeded, with_encoder
from gistmill.neural.tagger import Corrections, Tagger
from gistmill.parameters import Params
from gistmill.source import Source

_WEIGHTS = np.linspace(0, 1, 5)  # that the corrections may get
_STANDARD_ERRORS = 2  # by which they must lower the validation loss
_FEWEST_VALIDATION_RECORDS, _MOST_VALIDATION_RECORDS = 5, 1000
_MEASURED_RECORDS = 200  # for the usual length of a text
_MOST_WORKERS = 6


def fit_corrector(
    gist: Fitted, training: Training, params: Params, encoder: Encoder | None
) -> Corrector | None:
    """None unless validation shows that the tagger helps. `params` are those of `DeepGist`."""
    inputs, records = InputMaker(gist.model, params, encoder), records_of(training.train)
    train = [example for example in gist.examples if not is_too_long(records[example.index])]
    usable = (s for s in training.validation if s.record.references and not is_too_long(s.record))
    validation = [*islice(usable, _MOST_VALIDATION_RECORDS)]
    if not train or len(validation) < _FEWEST_VALIDATION_RECORDS:
        return None

    def out_of_fold(example: Example) -> LabelledText:
        model = gist.out_of_fold[example.fold]
        return LabelledText.of(example.facts(training.train), model, inputs)

    def held_out(source: Source) -> LabelledText:
        return LabelledText.of(TextFacts(source), gist.model, inputs)

    def loss(texts: Sequence[LabelledText]) -> Tensor:
        return mean_loss(texts, tagger([text.input for text in texts]), tagger.device)

    with seeded(training.seed):
        tagger = Tagger(inputs.config, encoder)
    schedule = _schedule(params, [training.train[e.index] for e in train[:_MEASURED_RECORDS]])
    loop = TrainingLoop(with_encoder(tagger, encoder), loss, schedule, tagger.device)
    options = RunOptions(training.seed, training.checkpoints, training.report, _workers(tagger))
    # Made afresh at each step: all of a large corpus's features would fill the memory.
    checked = LazyExamples(held_out, validation)
    loop.run("deepgist", LazyExamples(out_of_fold, train), checked, options)
    weight = chosen_weight(np.array([_losses(tagger, text) for text in checked]))
    return Corrector(tagger, inputs, weight) if weight else None


def _workers(tagger: Tagger) -> int:
    """Processes that make the features. One can't keep a GPU busy, and a CPU has none to spare."""
    if tagger.device.name != "cuda" or sys.platform != "linux":
        return 0
    return min(cpu_count() - 1, _MOST_WORKERS)


def _schedule(params: Params, sample: Sequence[Source]) -> Schedule:
    """It ends after about `most_tokens`, if texts are as long as those of `sample`."""
    schedule = replace(Schedule.of(params), anneal=True, muon=True)
    tokens = fmean(sum(len(s.tokens) for s in source.sentences) for source in sample)
    steps = params["most_tokens"] / (tokens * schedule.batch * schedule.accumulate)
    return replace(schedule, most_steps=ceil(steps))


@torch.no_grad()
def _losses(tagger: Tagger, text: LabelledText) -> list[float]:
    """The loss of one text at each of _WEIGHTS."""
    corrections = tagger([text.input])
    weighted = (Corrections(*(weight * part for part in corrections)) for weight in _WEIGHTS)
    return [mean_loss([text], each, tagger.device).item() for each in weighted]


def chosen_weight(losses: np.ndarray) -> float:
    """The best weight, by `losses` (records × _WEIGHTS), or 0 if its gain could be chance."""
    best = losses.mean(axis=0).argmin()
    gains = losses[:, 0] - losses[:, best]
    standard_error = gains.std(ddof=1) / np.sqrt(len(gains))
    return float(_WEIGHTS[best]) if gains.mean() > _STANDARD_ERRORS * standard_error else 0.0
