"""Trains, tunes and scores one row of a table, and remembers the result."""

import json
import re
import time
from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from functools import lru_cache
from pathlib import Path
from typing import Any

import numpy as np

from gistmill.corpus import SPLITS, read_corpus
from gistmill.hashing import digest
from gistmill.length import Length
from gistmill.methods.base import Training
from gistmill.methods.lazy_sources import LazySources, records_of
from gistmill.record import Record
from gistmill.rouge.bootstrap import interval
from gistmill.rouge.measure import Measure
from gistmill.source import Source
from gistmill.summarizer import Summarizer
from gistmill.tuning.study import Plan, tune

TRIALS = 40
FOLDS = 5

Row = dict[str, Any]  # `scores`: records × figures; `texts`: each record's text key
Splits = dict[str, Sequence[Source]]


@dataclass(frozen=True)
class Bench:
    corpora: Path
    out: Path
    profile: str

    @lru_cache(maxsize=1)  # noqa: B019
    def splits(self, corpus: str) -> Splits:
        """A corpus without splits is all under `test`."""
        records: dict[str, list[Record]] = {name: [] for name in SPLITS}
        for entry in read_corpus(self.corpora / corpus):
            if entry.record:
                records[entry.split or "test"].append(entry.record)
        train = LazySources(records.pop("train"))
        held_out = {name: [Source(r).compact() for r in each] for name, each in records.items()}
        return {"train": train, **held_out}

    def remembered(self, name: Sequence[Any], compute: Callable[[], Row]) -> Row:
        """The row from an earlier run, or else a new one, with the CPU seconds that it took."""
        label = re.sub(r"\W+", "-", "-".join(map(str, name[:2])))
        path = self.out / f"{label}-{digest(name)}.json"
        if not path.exists():
            start = time.process_time()
            row = compute() | {"name": name, "seconds": round(time.process_time() - start)}
            self.out.mkdir(parents=True, exist_ok=True)
            path.with_suffix(".partial").write_text(json.dumps(row))
            path.with_suffix(".partial").replace(path)
        return json.loads(path.read_text())

    def tuned(
        self, name: str, splits: Splits, method: str, length: Length | None = None, **fixed: Any
    ) -> Summarizer:
        """Trained on `train` and tuned on `validation`, as `retrain` does it."""
        checkpoints = self.out / "checkpoints" / name / method
        training = Training(splits["train"], splits["validation"], checkpoints=checkpoints)
        return tune(Plan(method, TRIALS, fixed, length), training).summarizer

    def rouge(
        self, corpus: str, method: str, length: Length | None = None, records: int = 0, **fixed: Any
    ) -> Row:
        """ROUGE on `test`, or by cross-validation on a corpus without splits.

        `records` limits `train` to a random sample, which holds every smaller one. 0 is all.
        """
        name = f"{corpus}-{records}" if records else corpus

        def compute() -> Row:
            tested: list[Source] = []
            summaries, lengths = [], []
            for number, splits in enumerate(_rounds(self.splits(corpus))):
                if records:
                    ordered = sorted(records_of(splits["train"]), key=lambda r: r.text_key)
                    splits = splits | {"train": LazySources(ordered[:records])}
                model = self.tuned(f"{name}-{number}", splits, method, length, **fixed)
                tested += splits["test"]
                summaries += model.summarize_sources(splits["test"])
                lengths.append(str(model.length))
            return scored(tested, summaries) | {"lengths": lengths, "params": model.method.params}

        return self.remembered([name, method, str(length), fixed], compute)


def _rounds(splits: Splits) -> list[Splits]:
    if splits["train"]:
        return [splits]
    ordered = sorted(splits["test"], key=lambda source: source.record.text_key)
    folds = [ordered[start::FOLDS] for start in range(FOLDS)]
    turns = (folds[start:] + folds[:start] for start in range(FOLDS))
    return [
        {"test": test, "validation": validation, "train": [s for fold in rest for s in fold]}
        for test, validation, *rest in turns
    ]


def scored(sources: Sequence[Source], summaries: Sequence[str]) -> Row:
    records = [source.record for source in sources]
    scores = Measure().score(records, summaries).tolist()
    return figures(sources, scores) | {"summaries": [*summaries]}


def figures(sources: Sequence[Source], scores: Any) -> Row:
    texts = [source.record.text_key for source in sources]
    return {"scores": np.asarray(scores, dtype=float).tolist(), "texts": texts}


def objective(row: Row) -> Row:
    """The row with one figure: the mean of its three."""
    return row | {"scores": np.mean(row["scores"], axis=1, keepdims=True)}


def without_query(source: Source) -> Source:
    return Source(replace(source.record, query=None))


def means(row: Row, digits: int = 1, *, less: Row | None = None) -> list[str]:
    """Each figure's mean and half its 95% interval. With `less`, the paired gain over that row."""
    scores = np.array(row["scores"]) - (np.array(less["scores"]) if less else 0)
    cells = []
    for column in scores.T:
        low, high = interval(column, row["texts"])
        sign = "+" if less else ""
        cells.append(f"{column.mean():{sign}.{digits}f} ± {(high - low) / 2:.{digits}f}")
    return cells


def table(title: str, *columns: str) -> Callable[..., None]:
    """Prints the head of a Markdown table, and returns the function that prints a row."""

    def line(*cells: Any) -> None:
        print("|", " | ".join(map(str, cells)), "|", flush=True)

    print(f"\n### {title}\n")
    line(*columns)
    line(*["---"] * len(columns))
    return line
