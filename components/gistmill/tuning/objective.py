"""Scores one trial, repeating only the steps that its parameters change."""

from collections.abc import Callable, Sequence
from dataclasses import replace
from functools import cache
from typing import Any

import numpy as np

from gistmill.editing.slices import render
from gistmill.hashing import digest
from gistmill.length import Length
from gistmill.methods.base import Method, Training
from gistmill.methods.lazy_sources import keys_of, subset
from gistmill.parameters import Params, Stage
from gistmill.rouge.fast import FastRouge, Scores
from gistmill.rouge.measure import Measure
from gistmill.runtime.progress import Report
from gistmill.selection import Selection, select
from gistmill.source import Source

_MIN_RECORDS = 200  # to tune on; a smaller validation set is topped up from `train`
_FOLDS = 4


class Objective:
    """Fits once for each set of `fit` parameters, and analyses once for each set of the rest.

    A small validation set misleads, so training records join it. They are analysed out of
    fold, each by a model that was fitted without it.
    """

    def __init__(self, method: type[Method[Any]], training: Training, measure: Measure) -> None:
        self._method, self._training = method, training
        self._folds = _folds(training) if method.cross_validate else []
        self.sources = [*training.validation, *(s for held_out, _ in self._folds for s in held_out)]
        self._scorers = [_scorer(source, measure) for source in self.sources]
        self._fit_key: str | None = None
        self._fitted: dict[int | None, Method[Any]] = {}
        self._analyses: dict[str, list[Any]] = {}

    def scores(self, params: Params, length: Length | None, report: Report) -> np.ndarray:
        """(records, 3): ROUGE-1, -2 and -L."""
        analyses = self._analysed(params, report)
        rows = []
        for source, analysis, score in zip(self.sources, analyses, self._scorers, strict=True):
            offer = self._method.offer(source, analysis, params, length)
            rows.append(score(select(source, offer, length)))
        return np.array(rows)

    def fitted(self, params: Params, report: Report, fold: int | None = None) -> Method[Any]:
        """The method with these parameters, fitted on `train`, without one fold if one is named."""
        key = self.fit_key(params)
        if key != self._fit_key:  # models can be large, so only the latest fit is kept
            self._fit_key, self._fitted = key, {}
        if fold not in self._fitted:
            method, training = self._method(params), self._training
            if fold is None:
                folder = training.checkpoints and training.checkpoints / key
                method.fit(replace(training, checkpoints=folder, report=report))
            else:
                method.fit(Training(self._folds[fold][1], training.validation, training.seed))
            self._fitted[fold] = method
        self._fitted[fold].params = dict(params)
        return self._fitted[fold]

    def fit_key(self, params: Params) -> str:
        """Equal for parameters that train the same model."""
        return self._key(params, "fit")

    def _analysed(self, params: Params, report: Report) -> list[Any]:
        key = self._key(params, "fit", "analyse")
        if key not in self._analyses:
            analyses = [*self.fitted(params, report).analyse(self._training.validation)]
            for fold, (held_out, _) in enumerate(self._folds):
                analyses += self.fitted(params, report, fold).analyse(held_out)
            self._analyses[key] = analyses
        return self._analyses[key]

    def _key(self, params: Params, *stages: Stage) -> str:
        declared = self._method.parameters
        return digest({name: params[name] for name in declared if declared[name].stage in stages})


def _folds(training: Training) -> list[tuple[Sequence[Source], Sequence[Source]]]:
    """For each fold, the training records to score and those to fit on. No story is in both."""
    wanted = _MIN_RECORDS - len(training.validation)
    if wanted <= 0:
        return []
    keys = [each.story_key for each in keys_of(training.train)]
    scored_stories = set(sorted(keys)[:wanted])
    # One fold will do if it leaves the fit three quarters of `train`, as four folds would.
    count = 1 if len(keys) >= _FOLDS * wanted else _FOLDS
    fold_of = {key: number % count for number, key in enumerate(sorted(scored_stories))}
    folds = []
    for fold in range(count):
        held_out = [training.train[n] for n, key in enumerate(keys) if fold_of.get(key) == fold]
        rest = [n for n, key in enumerate(keys) if fold_of.get(key) != fold]
        folds.append((held_out, subset(training.train, rest)))
    return [(held_out, rest) for held_out, rest in folds if held_out and rest]


def _scorer(source: Source, measure: Measure) -> Callable[[Selection], Scores]:
    """ROUGE of any selection from one source. Trials often agree, so results are kept."""
    rouge = FastRouge([measure.tokenize(text) for text in source.record.references])

    @cache
    def encoded(text: str) -> list[int]:
        return rouge.encode(measure.tokenize(text))

    @cache
    def score(selection: Selection) -> Scores:
        pieces = render([source.sentence(part.sentence) for part in selection], selection)
        return rouge.score([number for piece in pieces for number in encoded(piece)])

    return score
