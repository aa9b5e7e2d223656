"""`gistmill serve` under load: beside MLflow's server, behind long documents, and overloaded."""

import json
import threading
import time
from collections import defaultdict
from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor
from dataclasses import replace
from itertools import islice
from statistics import mean, median

import httpx
import psutil
from serving_setup import Bench

from gistmill import Summarizer
from gistmill.saving import save

GISTMILL = "gistmill_flows", "serve"
MLFLOW = "mlflow", "models", "serve", "-m", "models:/news@champion", "--env-manager", "local"
TURNS = 3
PAGES_500 = 1_500_000  # characters


def speed(bench: Bench) -> Iterator[str]:
    """Both servers get the same bodies at /invocations, in turns."""
    bodies = [{"inputs": [{"text": text}]} for text in bench.texts]
    yield "| Workers | Clients | Requests/s | MLflow's | Ratio | 99th percentile | MLflow's |"
    for workers in (1, 2):
        with (
            bench.server(*GISTMILL, "news", "--workers", workers) as (ours, _),
            bench.server(*MLFLOW, "--workers", workers) as (theirs, _),
        ):
            urls = [f"{ours}/invocations", f"{theirs}/invocations"]
            for url in urls:
                bench.load(url, bodies, 32, seconds=3)  # a warm-up
            for clients in (1, 32):
                turns = [[bench.load(url, bodies, clients) for url in urls] for _ in range(TURNS)]
                sides = [*zip(*turns, strict=True)]
                rates = [mean(turn.per_second for turn in side) for side in sides]
                p99 = [median(turn.p99 for turn in side) for side in sides]
                yield (
                    f"| {workers} | {clients} | {rates[0]:.0f} | {rates[1]:.0f} | "
                    f"{rates[0] / rates[1]:.2f}× | {p99[0]:.1f} ms | {p99[1]:.1f} ms |"
                )


def long(bench: Bench) -> Iterator[str]:
    """One client sends articles, while another sends 500 pages again and again."""
    bodies, report = [{"text": text} for text in bench.texts], _report(bench)
    with bench.server(*GISTMILL, "news") as (url, _), ThreadPoolExecutor() as threads:
        url, done = f"{url}/summarize", threading.Event()

        def send_reports() -> float:
            waits = []
            while not done.is_set():
                reply = httpx.post(url, content=report, timeout=60).raise_for_status()
                waits.append(reply.elapsed.total_seconds())
            return median(waits)

        bench.load(url, bodies, 1, seconds=2)
        alone, reports = bench.load(url, bodies, 1), threads.submit(send_reports)
        beside = bench.load(url, bodies, 1)
        done.set()
        yield f"Articles alone: {alone}. Beside reports of {reports.result():.2f} s: {beside}."


def overload(bench: Bench) -> Iterator[str]:
    """100 clients send 500 pages each, and try again half a second after a refusal."""
    report, waits, memory = _report(bench), defaultdict(list), []
    end = time.monotonic() + 4 * bench.seconds
    with (
        bench.server(*GISTMILL, "news", "--max-requests", 16) as (url, process),
        httpx.Client(base_url=url, timeout=120, limits=httpx.Limits()) as client,
        ThreadPoolExecutor(100) as threads,
    ):

        def send() -> None:
            while time.monotonic() < end:
                reply = client.post("/summarize", content=report)
                waits[reply.status_code].append(reply.elapsed.total_seconds())
                time.sleep(0.5)

        clients = [threads.submit(send) for _ in range(100)]
        server = psutil.Process(process.pid)
        while time.monotonic() < end:
            memory.append(sum(p.memory_full_info().pss for p in (server, *server.children(True))))
            time.sleep(0.25)
        for each in clients:
            each.result()
    for status, seconds in waits.items():
        yield f"Status {status}: {len(seconds)} replies, median {1000 * median(seconds):.0f} ms."
    halves = memory[: len(memory) // 2], memory[len(memory) // 2 :]
    yield "Peak MB in each half of the time: " + ", ".join(f"{max(h) / 1e6:.0f}" for h in halves)


def neural(bench: Bench) -> Iterator[str]:
    """`kmeans` on the start of each article. No text is sent twice, since embeddings are cached."""
    model, texts = Summarizer.untrained("kmeans"), (text[:600] for text in bench.texts)
    save(model, bench.folder / "1")
    save(replace(model, version=2), bench.folder / "2")
    (link := bench.folder / "kmeans").symlink_to("1")
    with (
        bench.server(*GISTMILL, link) as (url, _),
        httpx.Client(base_url=url, timeout=60) as client,
    ):

        def send(text: str) -> None:
            client.post("/summarize", json={"text": text}).raise_for_status()

        send(next(texts))
        for clients in (1, 32):
            start = time.perf_counter()
            with ThreadPoolExecutor(clients) as threads:
                count = len([*threads.map(send, islice(texts, 128))])
            rate = count / (time.perf_counter() - start)
            yield f"`kmeans`, {clients} clients: {rate:.1f} requests a second."
        link.unlink()
        link.symlink_to("2")
        start = time.perf_counter()
        while client.get("/health").json()["version"] != 2:
            time.sleep(0.1)
        yield f"A new version of it is in service after {time.perf_counter() - start:.1f} s."


def _report(bench: Bench) -> bytes:
    return json.dumps({"text": "\n\n".join(bench.texts)[:PAGES_500]}).encode()


PARTS = {part.__name__: part for part in (speed, long, overload, neural)}
