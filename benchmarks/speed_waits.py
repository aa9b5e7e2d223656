"""The tables of what a user waits for: each method through each interface, and each command."""

import os
import time
from collections.abc import Callable, Iterator
from dataclasses import replace
from pathlib import Path
from statistics import median
from subprocess import DEVNULL, PIPE, Popen, check_output

import httpx
from labels_teacher import first_sentence, serving
from speed_commands import GISTMILL, measured, trained, write
from speed_timing import records

from gistmill import Summarizer
from gistmill.methods import BUILT_IN
from gistmill.methods.base import Training
from gistmill.record import Record
from gistmill.saving import save
from gistmill.source import Source
from gistmill_flows.runtime.processes import child_process

Line = list[str]

BRIEF = {"most_steps": 2, "most_passages": 8}  # a network's speed doesn't depend on its training
# The records in a batch, for the methods that don't get 5,000.
LARGE = {"deepgist": 1000, "hybrid": 300, "kmeans": 100, "patbertsum": 100, "rbm": 1000}
PORT = 5391


def seconds(work: Callable[..., object], *arguments: object) -> float:
    start = time.perf_counter()
    work(*arguments)
    return time.perf_counter() - start


def briefly_trained(name: str, sources: list[Source]) -> Summarizer:
    model = Summarizer.untrained(name, BRIEF if name in ("hybrid", "patbertsum") else {})
    model.method.fit(Training(sources))
    if name == "deepgist":  # on so few records it would keep no tagger
        from gistmill.methods.deepgist.corrector import Corrector
        from gistmill.methods.deepgist.inputs import InputMaker
        from gistmill.neural.tagger import Tagger

        inputs = InputMaker(model.method.model, model.method.params, None)
        model.method.corrector = Corrector(Tagger(inputs.config, None).eval(), inputs, 1.0)
    return model


def packaged(model: Summarizer, folder: Path) -> None:
    import mlflow.pyfunc
    import pandas as pd

    from gistmill_registry import pyfunc

    save(model, folder / "model")
    data = {"data_path": str(folder / "model"), "signature": pyfunc.signature()}
    data["input_example"] = pd.DataFrame([pyfunc.EXAMPLE])
    mlflow.pyfunc.save_model(folder / "served", pyfunc.__name__, pip_requirements=[], **data)


def served(folder: Path, few: list[str], many: list[str]) -> tuple[float, float]:
    arguments = "models", "serve", "-m", "served", "--env-manager", "local", "-p", str(PORT)
    env = {"MLFLOW_SCORING_SERVER_REQUEST_TIMEOUT": "900"}  # a batch may outlast the usual minute
    patient = httpx.HTTPTransport(retries=10)
    with (
        child_process("mlflow", arguments, env, cwd=folder, stdout=DEVNULL, stderr=DEVNULL),
        httpx.Client(base_url=f"http://127.0.0.1:{PORT}", transport=patient, timeout=900) as client,
    ):

        def ask(*texts: str) -> None:
            body = {"dataframe_records": [{"text": text} for text in texts]}
            assert client.post("/invocations", json=body).json()["predictions"][-1]["summary"]

        return median(seconds(ask, text) for text in few), seconds(ask, *many)


def method_line(name: str, sources: list[Source], batch: list[Record], folder: Path) -> Line:
    def afresh(interface: str) -> None:
        os.environ["GISTMILL_CACHE"] = str(folder / f"cache-{interface}")

    count = LARGE.get(name, 5000)
    write(folder / "large.jsonl", batch, count)
    few, many = [r.documents[0] for r in batch[-21:]], [r.documents[0] for r in batch[:count]]
    (folder / "one.txt").write_text(few[0], "utf-8")
    afresh("python")
    model = briefly_trained(name, sources)
    packaged(model, folder)
    python = median(seconds(model.summarize, text) for text in few)
    python_many = seconds(model.summarize_records, [Record((text,)) for text in many])
    afresh("served")
    server, server_many = served(folder, few, many)
    afresh("command")
    summarize = [*GISTMILL, "summarize", "one.txt", "--model", "model"]
    command = seconds(lambda: check_output(summarize, cwd=folder))
    score = [*GISTMILL, "score", "large.jsonl", "--model", "model", "--out", "out.jsonl"]
    cells = [f"{1000 * value:,.1f} ms" for value in (python, server)] + [f"{command:.2f} s"]
    totals = python_many, server_many, measured(score, folder)[0]
    return [f"`{name}`", *cells, f"{count:,}", *(f"{total:.1f} s" for total in totals)]


def methods(corpora: Path, scratch: Path) -> Iterator[Line]:
    import torch

    torch.set_num_threads(os.cpu_count())  # the encoder's rows leave it at one
    one, many = ["Python", "Served", "`summarize`"], ["Python", "Served", "`score`"]
    yield ["Method", *(f"One: {name}" for name in one), "Records", *many]
    batch = records(corpora, "cnn", "train")
    sources = [*map(Source, records(corpora, "cnn", "validation")[:200])]
    for name in os.environ.get("BENCHMARK_METHODS", "").split() or BUILT_IN:
        yield method_line(name, sources, batch, scratch / name)


def commands(corpora: Path, scratch: Path) -> Iterator[Line]:
    yield ["Command", "Seconds"]
    folder, test = trained(corpora, scratch), str(corpora / "vietnews" / "test.jsonl.gz")
    batch = records(corpora, "vietnews")
    (folder / "one.txt").write_text(batch[0].documents[0], "utf-8")
    measured([*GISTMILL, "retrain", "--methods", "lead", "--no-promote"], folder)
    for arguments in (
        ["summarize", "one.txt", "--model", "vietnews"],
        ["score", test, "--model", "vietnews", "--out", "test.jsonl"],
        ["evaluate", test, "test.jsonl"],
        ["models", "vietnews"],
        ["history", "vietnews"],
        ["datasets"],
        ["compare", "vietnews", "1", "2"],
        ["promote", "vietnews", "2", "--force", "--reason", "timing"],
        ["rollback", "vietnews"],
        ["export", "vietnews", "exported"],
        ["prune"],
    ):
        yield command_line(arguments, folder)
    for arguments in (["serve", "vietnews"], ["review", "vietnews", test]):
        yield [f"`{arguments[0]}`, until it listens", f"{seconds_to_listen(arguments, folder):.1f}"]
    yield command_line(["forget", "vietnews", "--id", batch[0].id, "--yes"], folder)
    write(folder / "fixes.jsonl", batch[1:], 100)
    yield command_line(["feedback", "vietnews", "fixes.jsonl"], folder)
    write(folder / "bare.jsonl", [replace(record, references=()) for record in batch], len(batch))
    with serving(first_sentence) as url:
        yield command_line(
            ["label", "bare.jsonl", "--teacher", url, "--teacher-model", "lead"], folder
        )


def command_line(arguments: list[str], folder: Path) -> Line:
    return [f"`{arguments[0]}`", f"{measured([*GISTMILL, *arguments], folder)[0]:.1f}"]


def seconds_to_listen(arguments: list[str], folder: Path) -> float:
    with Popen([*GISTMILL, *arguments, "--port", "0", "--json"], cwd=folder, stdout=PIPE) as server:
        waited = seconds(server.stdout.readline)
        server.terminate()
    return waited


TABLES = {table.__name__: table for table in (methods, commands)}
