"""What the serving benchmarks share: a registered model, its servers, and load from wrk."""

import json
import socket
import subprocess
import time
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any, Self

import httpx
from speed_timing import records

from gistmill import Summarizer
from gistmill.length import Length
from gistmill.methods.base import Training
from gistmill.source import Source
from gistmill_flows import champions
from gistmill_flows.runtime.processes import child_process
from gistmill_flows.workspace import Workspace
from gistmill_registry.store.runs import TrackedRun
from gistmill_registry.versions.packaging import log_model
from gistmill_registry.versions.registering import register_run

# Posts the lines of a file in turn, and ends with its figures as JSON.
WRK_SCRIPT = """
local requests, sent = {}, 0
function init(arguments)
  for body in io.lines(arguments[1]) do
    table.insert(requests, wrk.format("POST", nil, {["Content-Type"] = "application/json"}, body))
  end
end
function request()
  sent = sent + 1
  return requests[sent % #requests + 1]
end
function done(summary, latency)
  local e = summary.errors
  print(string.format("[%f, %f, %f, %d]", summary.requests / summary.duration * 1e6,
    latency:percentile(50) / 1e3, latency:percentile(99) / 1e3,
    e.connect + e.read + e.write + e.status + e.timeout))
end
"""


@dataclass(frozen=True)
class Load:
    per_second: float
    median: float  # milliseconds
    p99: float


@dataclass(frozen=True)
class Bench:
    """A workspace whose model `news` is `gist`, at its own length in 1 and at one sentence in 2."""

    folder: Path
    texts: list[str]  # the test split of `cnn`
    models: dict[int, Summarizer]
    seconds: int

    @classmethod
    def create(cls, corpora: Path, folder: Path, seconds: int) -> Self:
        model = Summarizer.untrained("gist")
        model.method.fit(Training([*map(Source, records(corpora, "cnn", "train")[:300])]))
        models = {1: model, 2: replace(model, length=Length("sentences", 1))}
        Workspace(folder).create()
        store = Workspace(folder).ensure_store()
        for number, each in models.items():
            run = TrackedRun.ensure(
                store, store.ensure_experiment("news"), "run", {"n": str(number)}
            )
            log_model(run, each, [])
            register_run(store, "news", run, {"method": "gist"})
        champions.promote("news", 1, force=True, reason="a benchmark", workspace=folder)
        (folder / "post.lua").write_text(WRK_SCRIPT)
        texts = [record.documents[0] for record in records(corpora, "cnn")]
        return cls(folder, texts, models, seconds)

    @contextmanager
    def server(
        self, module: str, *arguments: Any, port: int = 0, env: dict[str, str] | None = None
    ) -> Iterator[tuple[str, "subprocess.Popen[Any]"]]:
        """Yields its URL and process, once it answers."""
        if not port:
            with socket.create_server(("127.0.0.1", 0)) as free:
                port = free.getsockname()[1]
        quiet = {"stdout": subprocess.DEVNULL, "stderr": subprocess.DEVNULL}
        words = [*map(str, arguments), "--port", str(port)]
        with child_process(module, words, env or {}, cwd=self.folder, **quiet) as process:
            while not _answers(url := f"http://127.0.0.1:{port}"):
                assert process.poll() is None, f"{module} didn't start"
                time.sleep(0.2)
            yield url, process

    def load(self, url: str, bodies: list[Any], clients: int, seconds: int = 0) -> Load:
        """Each client sends its next request as soon as it has a reply. None may fail."""
        (self.folder / "bodies").write_text("".join(json.dumps(body) + "\n" for body in bodies))
        options = "-t1", f"-c{clients}", f"-d{seconds or self.seconds}s", "--timeout", "60s"
        command = ["wrk", *options, "-s", "post.lua", url, "--", "bodies"]
        output = subprocess.check_output(command, cwd=self.folder, text=True)
        *figures, failures = json.loads(output.splitlines()[-1])
        assert not failures, output
        return Load(*figures)


def _answers(url: str) -> bool:
    with suppress(httpx.TransportError):
        return httpx.get(f"{url}/health", timeout=60).is_success
    return False
