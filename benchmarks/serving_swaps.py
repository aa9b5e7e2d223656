"""50 promotions and rollbacks under load, on an MLflow server that is stopped halfway."""

import os
import threading
import time
from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack
from itertools import cycle
from statistics import median
from unittest.mock import patch

import httpx
from serving_setup import Bench

from gistmill_flows import champions

MOVES, CLIENTS, WORKERS = 50, 8, 2
TIMEOUT = 30  # seconds


class Traffic:
    """Clients that check each reply against what its version gives."""

    def __init__(self, bench: Bench, url: str) -> None:
        self.url, self.texts, self.done = url, bench.texts[:4], threading.Event()
        self.expected = {n: [*map(m.summarize, self.texts)] for n, m in bench.models.items()}
        self.replies: list[tuple[float, int]] = []  # when each came, and its version
        self.failed = self.mixed = 0

    def send(self) -> None:
        with httpx.Client(timeout=TIMEOUT) as client:
            while not self.done.is_set():
                reply = client.post(f"{self.url}/summarize", json=[{"text": t} for t in self.texts])
                if reply.status_code != 200:
                    self.failed += 1
                    continue
                rows = reply.json()
                version = rows[0]["version"]
                wanted = [(version, summary) for summary in self.expected[version]]
                self.mixed += [(row["version"], row["summary"]) for row in rows] != wanted
                self.replies.append((time.monotonic(), version))

    def seconds_until_all_from(self, version: int, start: float) -> float:
        """Until the last reply from another version, once 30 in a row have come from this one."""
        while {v for _, v in self.replies[-30:]} != {version}:
            assert time.monotonic() < start + TIMEOUT, "the version never came into service"
            time.sleep(0.05)
        return next(when for when, v in reversed(self.replies) if v != version) - start


def swaps(bench: Bench) -> Iterator[str]:
    command = "mlflow", "server", "--backend-store-uri", "sqlite:///mlflow.db", "--workers", 1
    no_jobs = {"MLFLOW_SERVER_ENABLE_JOB_EXECUTION": "false"}
    with ExitStack() as stack:
        running = stack.enter_context(ExitStack())
        registry, _ = running.enter_context(bench.server(*command, env=no_jobs))
        stack.enter_context(patch.dict(os.environ, MLFLOW_TRACKING_URI=registry))
        serve = "gistmill_flows", "serve", "news", "--workers", WORKERS
        url, _ = stack.enter_context(bench.server(*serve))
        traffic, threads = Traffic(bench, url), stack.enter_context(ThreadPoolExecutor(CLIENTS))
        stack.callback(traffic.done.set)
        clients, delays = [threads.submit(traffic.send) for _ in range(CLIENTS)], []
        time.sleep(1)
        for move, version in zip(range(MOVES), cycle((2, 1))):
            if move == MOVES // 2:
                running.close()
                before = len(traffic.replies)
                time.sleep(5)
                yield f"With the registry stopped: {httpx.get(f'{url}/health').text[:160]}"
                yield f"Replies in those five seconds: {len(traffic.replies) - before}."
                port = httpx.URL(registry).port or 0
                running.enter_context(bench.server(*command, port=port, env=no_jobs))
            start = time.monotonic()
            if version == 2:
                champions.promote("news", 2, force=True, reason="a test", workspace=bench.folder)
            else:
                champions.rollback("news", workspace=bench.folder)
            delays.append(traffic.seconds_until_all_from(version, start))
        traffic.done.set()
        for client in clients:
            client.result()  # raises if a connection failed
    yield f"{len(traffic.replies):,} replies: {traffic.failed} failed, {traffic.mixed} mixed."
    yield f"From the start of a move: median {median(delays):.2f} s, at most {max(delays):.2f} s."
