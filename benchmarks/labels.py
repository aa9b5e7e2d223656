"""Measures `gist` as a student of BART, beside `gist` on the same articles' human summaries.

    python benchmarks/labels.py FOLDER [--judged N]

FOLDER is the `cnn` corpus. BART was trained on its training split, so it labels articles from
`validation`. Its answers are kept under --out, since they take 45 minutes on one core.
"""

import argparse
import json
import subprocess
import sys
import time
from dataclasses import replace
from pathlib import Path
from statistics import fmean
from tempfile import TemporaryDirectory

import numpy as np
from labels_teacher import MODEL, answers, replaying
from papers_runs import Row, figures, means, table

from gistmill import Summarizer, load
from gistmill.corpus import read_records
from gistmill.length import Length
from gistmill.record import Record
from gistmill.rouge.measure import Measure
from gistmill.source import Source

LABELS = 150
UNTRAINED, STUDENT, HUMAN = "`gist`, untrained", "`gist`, BART's labels", "`gist`, human summaries"


def trained(records: list[Record], teacher: str | None = None) -> Summarizer:
    """By the commands that a user would run, with their defaults."""
    with TemporaryDirectory() as folder:

        def gistmill(*arguments: str) -> None:
            command = [sys.executable, "-m", "gistmill_flows", *arguments]
            subprocess.run(command, cwd=folder, stdout=sys.stderr, check=True)

        lines = (json.dumps(record.to_json()) + "\n" for record in records)
        Path(folder, "news.jsonl").write_text("".join(lines))
        if teacher:
            gistmill("label", "news.jsonl", "--teacher", teacher, "--teacher-model", MODEL)
        gistmill("retrain", "news.jsonl", "--methods", "gist")
        gistmill("export", "news@challenger", "model")
        return load(Path(folder, "model"))


def timed(
    model: Summarizer, test: list[Record], length: Length | None = None
) -> tuple[list[str], float]:
    """Its summaries, and the CPU seconds for one."""
    model.summarize_records(test[:5])  # so that imports don't count
    start = time.process_time()
    summaries = [*map(str, model.summarize_records(test, length))]
    return summaries, (time.process_time() - start) / len(test)


def scored(test: list[Record], summaries: list[str]) -> Row:
    """ROUGE-1, -2 and -L, and the objective."""
    scores = Measure().score(test, summaries)
    return figures([*map(Source, test)], np.column_stack([scores, scores.mean(axis=1)]))


def report(title: str, test: list[Record], results: dict[str, tuple[list[str], float]]) -> None:
    rows = {name: scored(test, summaries[: len(test)]) for name, (summaries, _) in results.items()}
    columns = "ROUGE-1", "ROUGE-2", "ROUGE-L", "Objective", "Its gain", "Words", "CPU ms"
    line = table(f"{len(test)} test articles, {title}", "Summarizer", *columns)
    for name, (summaries, seconds) in results.items():
        scores = np.mean(rows[name]["scores"], axis=0)
        gain = means(rows[name], 2, less=rows[UNTRAINED])[-1]
        words = fmean(len(summary.split()) for summary in summaries[: len(test)])
        line(name, *(f"{s:.2f}" for s in scores), gain, f"{words:.0f}", f"{1000 * seconds:,.1f}")
    base, student, human = (np.mean(rows[n]["scores"], axis=0) for n in (UNTRAINED, STUDENT, HUMAN))
    print("\nThe student's share of each gain:", np.round((student - base) / (human - base), 2))
    print("The student less the other:", means(rows[STUDENT], 2, less=rows[HUMAN]))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__.partition("\n")[0])
    parser.add_argument("folder", type=Path, help="the cnn corpus")
    parser.add_argument("--judged", type=int, default=100, help="test articles for BART itself")
    parser.add_argument("--out", type=Path, default=Path("workspace/labels"))
    arguments = parser.parse_args()
    arguments.out.mkdir(parents=True, exist_ok=True)
    cache = arguments.out / "bart.jsonl"
    articles = read_records(arguments.folder / "validation.jsonl.gz")[:LABELS]
    test = read_records(arguments.folder / "test.jsonl.gz")
    with replaying(answers(articles, cache)) as url:
        student = trained([replace(record, references=()) for record in articles], url)
    models = {UNTRAINED: Summarizer.untrained("gist"), STUDENT: student, HUMAN: trained(articles)}
    results = {name: timed(model, test) for name, model in models.items()}
    report("each at its own length", test, results)
    two = Length("sentences", 2)
    report(f"at {two}", test, {name: timed(model, test, two) for name, model in models.items()})
    if judged := test[: arguments.judged]:
        own = answers(judged, cache)
        bart = [each["summary"] for each in own], fmean(each["seconds"] for each in own)
        report("with the teacher", judged, results | {"BART": bart})


if __name__ == "__main__":
    main()
