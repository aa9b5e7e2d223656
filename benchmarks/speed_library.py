"""The rows of the speed table that run inside one process, in processor time on one thread."""

from collections.abc import Callable, Iterator
from functools import partial
from pathlib import Path
from typing import Any

import numpy as np
from rouge_score.rouge_scorer import RougeScorer
from speed_timing import Row, parts, records, side_by_side
from sumy_peer import Sumy

from gistmill import Summarizer
from gistmill.length import Length
from gistmill.methods.base import Training
from gistmill.methods.fuzzy import Fuzzy
from gistmill.record import Record
from gistmill.rouge.measure import Measure
from gistmill.rouge.oracle import oracle
from gistmill.source import Source
from gistmill.tuning.objective import Objective

TURNS = 20


def against_sumy(ours: Callable[..., object], method: str, batch: list[Record]) -> list[float]:
    """Each side has a twentieth of the records in a turn."""
    sumy, size = Sumy(method, batch[0].language or "en"), max(len(batch) // TURNS, 1)
    times = side_by_side(
        ours,
        lambda part: [sumy(record.documents[0]) for record in part],
        parts(batch[: len(batch) // size * size], size),
    )
    return [time / size for time in times]


def singly(model: Summarizer, batch: list[Record]) -> None:
    for record in batch:
        model.summarize(record.documents, title=record.title, language=record.language)


def gist(corpora: Path, scratch: Path) -> Iterator[Row]:
    for name in ("vietnews", "cnn"):
        model = Summarizer.untrained("gist")
        model.method.fit(Training([*map(Source, records(corpora, name, "train")[:1000])]))
        ways = {"": model.summarize_records, ", a call for each": partial(singly, model)}
        for way, summarize in ways.items():
            ours, theirs = against_sumy(summarize, "textrank", 4 * records(corpora, name))
            yield f"Trained `gist`, `{name}`{way}", ours, "sumy's TextRank", theirs, "ms"


def classics(corpora: Path, scratch: Path) -> Iterator[Row]:
    for name in ("cnn", "us-patents"):
        for method in ("lexrank", "textrank", "lsa", "kl"):
            batch = records(corpora, name)[: 7 if (name, method) == ("us-patents", "kl") else None]
            model = Summarizer.untrained(method)
            ours, theirs = against_sumy(model.summarize_records, method, batch)
            yield f"`{method}`, `{name}`", ours, "The same in sumy", theirs, "ms"


def labels(corpora: Path, scratch: Path) -> Iterator[Row]:
    metrics = ("rouge2", "rougeL")
    scorer = RougeScorer(metrics, tokenizer=Measure())

    def plain(source: Source) -> list[int]:
        def value(indices: list[int]) -> float:
            text = " ".join(source.sentences[index].text for index in sorted(indices))
            return sum(
                s.fmeasure for s in scorer.score_multi(source.record.references, text).values()
            )

        picked, best = [], 0.0
        while rest := [index for index in range(len(source)) if index not in picked]:
            score, index = max((value([*picked, index]), index) for index in rest)
            if score <= best:
                break
            picked, best = [*picked, index], score
        return picked

    sources = [*map(Source, records(corpora, "cnn")[:60])]
    ours, theirs = side_by_side(lambda s: oracle(s, range(len(s)), metrics), plain, sources)
    yield "Oracle labels, `cnn`", ours, "A greedy loop over rouge-score", theirs, "ms"


def trial(corpora: Path, scratch: Path) -> Iterator[Row]:
    validation, measure = records(corpora, "vietnews", "validation")[:300], Measure()
    training = Training(
        [*map(Source, records(corpora, "vietnews", "train")[:300])], [*map(Source, validation)]
    )
    objective, length = Objective(Fuzzy, training, measure), Length("sentences", 2)
    weights = np.random.default_rng(0).random((12, 4)).tolist()
    trials = [Fuzzy.resolve(dict(zip(("a1", "a2", "a3", "a4"), w, strict=True))) for w in weights]

    def again(params: dict[str, Any]) -> None:
        model = Summarizer("fuzzy", objective.fitted(params, training.report), length)
        measure.score(validation, model.summarize_records(validation))

    ours = partial(objective.scores, length=length, report=training.report)
    ours, theirs = side_by_side(ours, again, trials)
    yield (
        "A `fuzzy` trial, 300 of `vietnews`",
        ours,
        "Summarizing again, and rouge-score",
        theirs,
        "ms",
    )


ROWS = {row.__name__: row for row in (gist, classics, labels, trial)}
