"""The rows of the speed table that start new processes, in wall-clock time on all cores."""

import json
import os
import subprocess
import sys
import time
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import replace
from itertools import cycle, islice
from pathlib import Path
from statistics import median

import psutil
from speed_timing import Row, records

from gistmill.record import Record

GISTMILL = [sys.executable, "-m", "gistmill_flows"]
EMPTY_FLOW = """
import gistmill_flows, mlflow, prefect

@prefect.flow
def empty():
    with mlflow.start_run():
        pass

empty()
"""
BARE_LOOP = """
import json, gistmill

model = gistmill.load("model")
with open("large.jsonl", "rb") as rows, open("bare.jsonl", "w") as out:
    for row in map(json.loads, rows):
        summary = model.summarize(row["documents"], title=row["title"], language=row["language"])
        print(json.dumps(model.row(row["id"], summary)), file=out)
"""


def measured(command: list[str], folder: Path) -> tuple[float, float]:
    """Seconds, and the peak of the memory of all its processes together, in MB."""
    folder.mkdir(exist_ok=True)
    env = os.environ | {name: str(folder / name) for name in ("PREFECT_HOME", "GISTMILL_CACHE")}
    start, peak = time.perf_counter(), 0
    with (folder / "log").open("w") as log:
        process = psutil.Popen(command, cwd=folder, env=env, stdout=log, stderr=log)
        while process.poll() is None:
            with suppress(psutil.Error):
                peak = max(
                    peak, sum(p.memory_info().rss for p in (process, *process.children(True)))
                )
            with suppress(psutil.TimeoutExpired):
                process.wait(0.25)
    assert not process.returncode, (folder / "log").read_text()
    return time.perf_counter() - start, peak / 1e6


def write(path: Path, batch: list[Record], count: int) -> None:
    path.parent.mkdir(exist_ok=True)
    with path.open("w") as file:
        for number, record in enumerate(islice(cycle(batch), count)):
            print(json.dumps(replace(record, id=str(number)).to_json()), file=file)


def startup(corpora: Path, scratch: Path) -> Iterator[Row]:
    (article := scratch / "article.txt").write_text(
        records(corpora, "cnn")[0].documents[0], "utf-8"
    )
    sumy = [sys.executable, str(Path(__file__).with_name("sumy_peer.py")), str(article)]
    commands = [[*GISTMILL, "--help"], [*GISTMILL, "summarize", str(article)], sumy]

    def seconds(command: list[str]) -> float:
        start = time.perf_counter()
        subprocess.run(command, check=True, stdout=subprocess.DEVNULL)
        return time.perf_counter() - start

    rounds = [[seconds(command) for command in commands] for _ in range(5)]
    helping, summarizing, theirs = map(median, zip(*rounds, strict=True))
    yield "`gistmill --help`", helping, "A new process that summarizes with sumy", theirs, "s"
    yield "`summarize`, one article", summarizing, "The same", theirs, "s"


def overhead(corpora: Path, scratch: Path) -> Iterator[Row]:
    empty = [sys.executable, "-c", EMPTY_FLOW]
    first, later = (measured(empty, scratch / "empty")[0] for _ in range(2))
    total = measured([*GISTMILL, "retrain", "--json"], scratch / "sample")[0]
    result = json.loads((scratch / "sample" / "log").read_text().splitlines()[-1])
    tuning = sum(line["seconds"] for line in result["leaderboard"])
    peer = "An empty Prefect flow with one MLflow run"
    yield "A first `retrain` on the sample, less its tuning", total - tuning, peer, first, "s"
    again = measured([*GISTMILL, "retrain"], trained(corpora, scratch))[0]
    yield (
        "`retrain` on `vietnews`, with nothing changed",
        again,
        "The same, a second time",
        later,
        "s",
    )


def trained(corpora: Path, scratch: Path) -> Path:
    if not (scratch / "large").exists():
        list(growth(corpora, scratch))
    return scratch / "large"


def growth(corpora: Path, scratch: Path) -> Iterator[Row]:
    for split in ("train", "validation", "test"):
        batch = records(corpora, "vietnews", split)[::10]
        (scratch / "tenth").mkdir(exist_ok=True)
        lines = (json.dumps(record.to_json()) + "\n" for record in batch)
        (scratch / "tenth" / f"{split}.jsonl").write_text("".join(lines))
    small = measured([*GISTMILL, "retrain", str(scratch / "tenth")], scratch / "small")
    large = measured([*GISTMILL, "retrain", str(corpora / "vietnews")], scratch / "large")
    yield "`retrain` on `vietnews`", large[0], "On a tenth of it", small[0], "s"
    yield "Its peak memory", large[1] / 1000, "On a tenth of it", small[1] / 1000, "GB"


def batches(corpora: Path, scratch: Path) -> Iterator[Row]:
    folder, batch = trained(corpora, scratch), records(corpora, "vietnews")
    measured([*GISTMILL, "export", "vietnews", "model"], folder)
    results = []
    for name, count in (("small", 10_000), ("large", 100_000)):
        write(folder / f"{name}.jsonl", batch, count)
        results.append(
            measured([*GISTMILL, "score", f"{name}.jsonl", "--out", "out.jsonl"], folder)
        )
    bare = measured([sys.executable, "-c", BARE_LOOP], folder)[0]
    yield "`score`, 100,000 of `vietnews`", results[1][0], "A bare loop in one process", bare, "s"
    yield "Its peak memory", results[1][1] / 1000, "On 10,000", results[0][1] / 1000, "GB"


ROWS = {row.__name__: row for row in (startup, growth, overhead, batches)}
