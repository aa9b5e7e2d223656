"""Measures what docs/stories.md reports.

python benchmarks/verdicts.py groups FOLDER    # the stories of each public corpus
python benchmarks/verdicts.py edits FOLDER     # the share of edited copies that are found
python benchmarks/verdicts.py copies FOLDER    # the gate's score on a corpus of copies
python benchmarks/verdicts.py chance           # how often an equal or a better model wins
python benchmarks/verdicts.py speed CORPUS     # finding stories among 100,000 articles
"""

import argparse
import json
import random
import resource
import subprocess
import sys
import time
from collections.abc import Iterable
from concurrent.futures import ProcessPoolExecutor
from itertools import islice
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

import numpy as np
from verdicts_edits import EDITS, edited

from gistmill.corpus import read_corpus, read_records
from gistmill.record import Record
from gistmill.rouge.bootstrap import resampled_means
from gistmill.stories.grouping import find_stories
from gistmill_registry.judging.permutation import gain_bounds

NEWS = ("cnn", "vietnews", "zh-news")
STORIES = 300
DRAWS = 5  # of the edits and the order, which decide the splits
SIMULATIONS = 4000


def groups(folder: Path) -> None:
    for corpus in sorted(filter(Path.is_dir, folder.iterdir())):
        records = read_records(corpus)
        found = {membership.story for membership in find_stories(records)}
        print(f"{corpus.name}: {len(records):,} records, {len(found):,} stories")


def edits(folder: Path) -> None:
    for name in NEWS:
        originals = read_records(folder / name / "train.jsonl.gz")[:STORIES]
        for edit in EDITS:
            found = find_stories([*originals, *(edited(record, edit, 1) for record in originals)])
            same = [a.story == b.story for a, b in zip(found, found[STORIES:], strict=False)]
            print(f"{name}, {edit}: {np.mean(same):.1%}")


def copies(folder: Path) -> None:
    """Retrains on stories that each come four times, shuffled, and on the same stories once."""
    for name in NEWS:
        originals = read_records(folder / name / "train.jsonl.gz")[:STORIES]
        fresh = [
            r for s in ("validation", "test") for r in read_records(folder / name / f"{s}.jsonl.gz")
        ]
        print(f"{name}, once: {_gate_and_fresh(originals, fresh)}", flush=True)
        for seed in range(DRAWS):
            rng = random.Random(seed)
            copied = [
                edited(r, e, n) for r in originals for n, e in enumerate(rng.sample(EDITS, 4))
            ]
            rng.shuffle(copied)
            print(f"{name}, four times: {_gate_and_fresh(copied, fresh)}", flush=True)


def _gate_and_fresh(records: list[Record], fresh: list[Record]) -> str:
    with TemporaryDirectory() as scratch:

        def gistmill(*arguments: str) -> Any:
            command = [sys.executable, "-m", "gistmill_flows", *arguments, "--json"]
            done = subprocess.run(command, cwd=scratch, check=True, capture_output=True)
            return json.loads(done.stdout)

        for file, rows in (("news.jsonl", records), ("fresh.jsonl", fresh)):
            Path(scratch, file).write_text("\n".join(json.dumps(row.to_json()) for row in rows))
        gate = gistmill("retrain", "news.jsonl", "--methods", "gist", "--trials", "10")["test"]
        gistmill("score", "fresh.jsonl", "--model", "news/1", "--out", "out.jsonl")
        later = gistmill("evaluate", "fresh.jsonl", "out.jsonl")
    return (
        f"the gate {gate['objective']} {gate['interval']} on {gate['stories']}, "
        f"fresh {later['objective']} {later['intervals']['objective']} on {later['stories']}"
    )


def chance() -> None:
    """A summary that differs gains a normal amount, whose standard deviation is 1."""
    for stories, differ, gain in (
        *((30, 3, 0), (30, 8, 0), (30, 30, 0), (150, 10, 0), (150, 150, 0)),
        *((30, 30, 0.5), (150, 150, 0.2)),
    ):
        rng, wins, keys = np.random.default_rng(0), [], [*map(str, range(stories))]
        for _ in range(SIMULATIONS):
            gains = np.r_[rng.normal(gain, 1, differ), np.zeros(stories - differ)]
            bootstrap = np.quantile(resampled_means(gains, keys), 0.05)
            wins.append([gain_bounds(gains, 0.95, 0)[0] > 1e-9, bootstrap > 1e-9])
        ours, bootstraps = np.mean(wins, axis=0)
        case = f"{differ} of {stories} differ, by {gain}"
        print(f"{case}: permutation {ours:.1%}, bootstrap {bootstraps:.1%}", flush=True)


def speed(corpus: Path) -> None:
    for count, copied in (
        (10_000, 0),
        (50_000, 0),
        (100_000, 0),
        (10_000, 10_000),
        (100_000, 10_000),
    ):
        with ProcessPoolExecutor(1) as process:  # so that each has its own peak of memory
            print(process.submit(_timed, corpus, count, copied).result(), flush=True)


def _timed(corpus: Path, count: int, copied: int) -> str:
    read: Iterable[Record] = (entry.checked() for entry in read_corpus(corpus))
    first, *others = islice(read, count - copied + 1)
    records = [*others, *(edited(first, EDITS[n % len(EDITS)], n) for n in range(copied))]
    memory, wall, cpu = _peak(), time.perf_counter(), time.process_time()
    found = len({membership.story for membership in find_stories(records)})
    return (
        f"{len(records):,} articles, {copied:,} of them one story: {found:,} stories, "
        f"{time.perf_counter() - wall:.1f} s, {time.process_time() - cpu:.1f} s of CPU, "
        f"{_peak() - memory:.0f} MB more"
    )


def _peak() -> float:
    return resource.getrusage(resource.RUSAGE_SELF).ru_maxrss / 1024


if __name__ == "__main__":
    measures = {each.__name__: each for each in (groups, edits, copies, chance, speed)}
    parser = argparse.ArgumentParser(usage=__doc__)
    parser.add_argument("measure", choices=measures)
    parser.add_argument("path", type=Path, nargs="*")
    arguments = parser.parse_args()
    measures[arguments.measure](*arguments.path)
