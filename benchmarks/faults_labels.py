"""The part of `faults.py` that troubles `label`, `feedback`, `review`, `serve` and `forget`."""

import json
import subprocess
import time
from contextlib import suppress
from threading import Timer

import httpx
import psutil
from faults_trial import NAME, Trial, outcome
from labels_teacher import first_sentence, serving

from gistmill.corpus import read_records
from gistmill_flows.data.labels.store import LabelStore
from gistmill_flows.workspace import Workspace

CONCURRENCY = 4  # `label`'s default: the most answers that a kill can lose


def write_texts(trial: Trial, file: str, count: int, summaries: bool = False) -> None:
    """Made-up stories that no earlier file has."""
    with (trial.root / file).open("w") as out:
        for _ in range(count):
            sentences = [f"Ferry {made_up(trial, 8)} left." for _ in range(4)]
            row = {"text": " ".join(sentences), "summary": sentences[0] * summaries}
            print(json.dumps(row | {"language": "en"}), file=out)


def made_up(trial: Trial, words: int) -> str:
    return " ".join("".join(trial.random.choices("bdgklmraeiou", k=9)) for _ in range(words))


def stored(trial: Trial, name: str) -> list[str]:
    return [label.references[0] for label in LabelStore(Workspace(trial.root), name).read()]


def kill_labels(trial: Trial, wanted: int) -> None:
    """Each kill costs at most the requests that were open."""
    write_texts(trial, "bare.jsonl", 1000)
    asked = []

    def slowly(text: str) -> dict[str, object]:
        asked.append(time.sleep(0.3))
        return first_sentence(text)

    with serving(slowly) as url:
        label = ["label", "bare.jsonl", "--teacher", url, "--teacher-model", "lead", "--limit"]
        seconds, limit = trial.finish([*label, "60"]), 60
        while trial.counts["kills of label"] < wanted:
            limit += 60
            trial.kill([*label, str(limit)], 0.5 * seconds, seconds)
            trial.finish([*label, str(limit)])
            assert len(set(stored(trial, "bare"))) == len(stored(trial, "bare")) == limit
    assert len(asked) <= limit + CONCURRENCY * wanted


def kill_feedback(trial: Trial, wanted: int) -> None:
    """A file's rows are stored all at once, or not at all."""
    command, seconds = ["feedback", "bare", "fixes.jsonl"], 0.0
    while trial.counts["kills of feedback"] < wanted:
        write_texts(trial, "fixes.jsonl", 200, summaries=True)
        before = len(stored(trial, "bare"))
        if seconds and trial.kill(command, 0.7 * seconds, seconds):
            assert len(stored(trial, "bare")) - before in (0, 200)
        seconds = trial.finish(command)
        assert len(stored(trial, "bare")) - before == 200


def start_server(trial: Trial, arguments: list[str]) -> tuple[psutil.Popen, httpx.Client]:
    """It is killed within a second of its start."""
    process = trial.start([*arguments, "--port", "0", "--json"], stdout=subprocess.PIPE)
    client = httpx.Client(base_url=json.loads(process.stdout.readline())["url"], timeout=60)
    Timer(trial.random.uniform(0.3, 1), process.kill).start()
    return process, client


def after_kill(trial: Trial, process: psutil.Popen, command: str) -> None:
    process.communicate()
    trial.counts[f"kills of {command}"] += 1
    trial.check()


def kill_reviews(trial: Trial, wanted: int) -> None:
    """Every summary that the server said it had saved is there."""
    write_texts(trial, "desk.jsonl", 2000)
    saved, editor = [], {"editor": "desk"}
    for _ in range(wanted):
        process, client = start_server(trial, ["review", "desk", "desk.jsonl"])
        with suppress(httpx.TransportError):
            while article := client.post("/api/open", json=editor).json()["article"]:
                work = editor | {"key": article["key"], "text": made_up(trial, 3)}
                client.post("/api/save", json=work).raise_for_status()
                saved.append(work["text"])
        after_kill(trial, process, "review")
        assert set(saved) <= set(stored(trial, "desk"))
    trial.counts["saves that outlived a kill"] = len(saved)


def kill_servers(trial: Trial, wanted: int) -> None:
    """No worker outlives its server."""
    for _ in range(wanted):
        process, client = start_server(trial, ["serve", NAME])
        with suppress(httpx.TransportError):
            while True:
                assert client.post("/summarize", json={"text": "It works."}).json()["summary"]
        after_kill(trial, process, "serve")


def kill_forgets(trial: Trial, wanted: int) -> None:
    """Each is killed after it has begun to erase, and then run again."""
    seconds = 0.0
    for record in read_records(trial.root / NAME / "train.jsonl")[: wanted + 1]:
        process = trial.start(command := ["forget", NAME, "--id", record.id, "--yes"])
        next(line for line in process.stderr if line.startswith("Erasing"))
        if seconds:
            # Most of its writes come first, so early moments are the likeliest.
            time.sleep(seconds * trial.random.random() ** 3)
            process.kill()
            after_kill(trial, process, "forget")
            trial.finish(command)
        else:  # the first is only timed
            began = time.monotonic()
            process.communicate()
            seconds = time.monotonic() - began
        state = [*trial.root.glob(".gistmill/**/*"), *trial.root.glob(".dvc/**/*")]
        opening = json.dumps(record.documents[0][:40], ensure_ascii=False)[1:-1].encode()
        assert not [path for path in state if path.is_file() and opening in path.read_bytes()]
        outcome(trial.root)  # opens every dataset version


PARTS = kill_labels, kill_feedback, kill_reviews, kill_servers, kill_forgets
