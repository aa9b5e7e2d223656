"""The script that fits the formula of untrained `gist`."""

import runpy
import sys
from pathlib import Path

import numpy as np
import pytest

from gistmill.methods.gist.formula import COEFFICIENTS
from gistmill.methods.gist.optimizer import TrainingRows
from gistmill.numeric.sigmoid import sigmoid
from stories import stories, write_jsonl


@pytest.fixture(scope="module")
def script():
    return runpy.run_path(str(Path(__file__).parents[2] / "benchmarks" / "gist_formula.py"))


def test_it_finds_the_coefficients_that_made_the_rows(script):
    random, coefficients = np.random.default_rng(0), np.array([0.5, -1.0, 2.0])
    inputs, trials = random.normal(size=(200, 3)), random.uniform(0.1, 2, 200)
    rows = TrainingRows(inputs, trials, trials * sigmoid(inputs @ coefficients))
    assert script["fit"](rows) == pytest.approx(coefficients, abs=1e-3)


@pytest.mark.filterwarnings("ignore")  # made-up stories leave some terms constant
def test_it_needs_only_train_and_prints_each_term(script, tmp_path, monkeypatch, capsys):
    records = [
        {"text": text, "summary": reference, "language": "en"}
        for story in stories(10)
        for text in [" ".join(story.documents * 2)]
        for reference in (story.references[0], " ".join(story.references * 2))
    ]
    write_jsonl(tmp_path / "made-up" / "train.jsonl", records)
    (tmp_path / "made-up" / "test.jsonl").write_text("not JSON")
    monkeypatch.setattr(sys, "argv", ["gist_formula.py", str(tmp_path), "--corpora", "made-up"])
    script["main"]()
    table = capsys.readouterr().out
    assert all(f"| `{term}` | {once:.2f} |" in table for term, (once, _) in COEFFICIENTS.items())
