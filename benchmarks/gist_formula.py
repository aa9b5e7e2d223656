"""Fits the formula of untrained `gist`, and prints its coefficients beside those in the code.

    python benchmarks/gist_formula.py FOLDER [--corpora A,B] [--records N]

It reads only `train` splits, gives each corpus the same weight, and changes no file.
"""

import argparse
from collections.abc import Sequence
from pathlib import Path

import numpy as np
from sklearn.linear_model import LogisticRegression

from gistmill import GistmillError
from gistmill.corpus import read_records
from gistmill.methods.gist.facts import TextFacts
from gistmill.methods.gist.forecast import FIRST, SECOND
from gistmill.methods.gist.formula import COEFFICIENTS, LENGTH_FACTOR, formula_terms
from gistmill.methods.gist.optimizer import TrainingRows
from gistmill.methods.gist.targets import Targets
from gistmill.source import Source

CORPORA = "vietnews,cnn,vietnamese-mds,vims,zh-news,zh-meetings,us-patents,qmsum"
# The formula's two regressions, and the occurrences of a gram that each predicts.
REGRESSIONS = {"Once": slice(FIRST, SECOND), "Once more": slice(SECOND, None)}


def train_sources(corpus: Path, count: int) -> list[Source]:
    """The first records of the file named `train` in a corpus's folder."""
    if not (path := min(corpus.glob("train.*"), default=None)):
        raise GistmillError(f"{corpus} has no file named train, such as train.jsonl.")
    return [*map(Source, read_records(path)[:count])]


def corpus_rows(sources: Sequence[Source]) -> tuple[TrainingRows, float]:
    """A row for each gram, the weights adding up to 1; and the corpus's median length factor."""
    records = [TextFacts(source) for source in sources]
    weight = 1 / sum(len(facts.grams) for facts in records)
    parts, factors = [], []
    for facts in records:
        targets, count = Targets(facts), len(facts.grams)
        weights = np.full(count, weight)
        parts.append(targets.gram_rows(formula_terms(facts), np.arange(count), weights))
        factors.append(targets.reference_tokens / len(facts.grams.tokens) ** 0.5)
    return TrainingRows.joined(parts), float(np.median(factors))


def pooled(rows: TrainingRows, occurrences: slice) -> TrainingRows:
    """The rows that have a trial among `occurrences`, with those as one output."""
    trials, successes = rows.trials[:, occurrences].sum(1), rows.successes[:, occurrences].sum(1)
    tried = trials > 0
    return TrainingRows(rows.inputs[tried], trials[tried], successes[tried])


def fit(rows: TrainingRows) -> np.ndarray:
    """The coefficients with the least log loss. Each row is given as a success and as a failure."""
    regression = LogisticRegression(
        C=np.inf, fit_intercept=False, solver="newton-cholesky", tol=1e-8
    )
    outcomes = np.repeat([True, False], len(rows.inputs))
    weights = np.concatenate([rows.successes, rows.trials - rows.successes])
    regression.fit(np.vstack([rows.inputs, rows.inputs]), outcomes, weights)
    return regression.coef_.ravel()


def log_loss(rows: TrainingRows, coefficients: np.ndarray) -> float:
    logits = rows.inputs @ coefficients
    return (rows.trials @ np.logaddexp(0, logits) - rows.successes @ logits) / rows.trials.sum()


def report(rows: TrainingRows, length_factor: float) -> None:
    """Prints a Markdown table."""
    columns = {}
    in_code = np.array([*COEFFICIENTS.values()]).T
    for (name, occurrences), present in zip(REGRESSIONS.items(), in_code, strict=True):
        part = pooled(rows, occurrences)
        for label, values in (("in the code", present), ("fitted", fit(part))):
            cells = [f"{value:.2f}" for value in values]
            columns[f"{name}, {label}"] = [*cells, f"{log_loss(part, values):.4f}"]
    names = [*(f"`{term}`" for term in COEFFICIENTS), "Log loss"]
    lines = zip(names, *columns.values(), strict=True)
    for line in (["Term", *columns], ["---"] * (1 + len(columns)), *lines):
        print(f"| {' | '.join(line)} |")
    print(f"\nLength factor: {LENGTH_FACTOR} in the code, {length_factor:.2f} fitted.")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__.partition("\n")[0])
    parser.add_argument("folder", type=Path, help="holds a folder for each corpus")
    parser.add_argument("--corpora", default=CORPORA, help="by default, %(default)s")
    parser.add_argument("--records", type=int, default=100, help="of each; by default, %(default)s")
    arguments = parser.parse_args()
    if arguments.records < 1:
        parser.error("--records must be at least 1")
    corpora = []
    try:
        for name in arguments.corpora.split(","):
            corpora.append(corpus_rows(train_sources(arguments.folder / name, arguments.records)))
    except GistmillError as error:
        parser.exit(1, f"{error}\n")
    rows, factors = zip(*corpora, strict=True)
    report(TrainingRows.joined(rows), float(np.median(factors)))


if __name__ == "__main__":
    main()
