import os
import subprocess
import sys
from contextlib import ExitStack

import pytest

from commands import eventually, report, started
from gistmill_flows import score
from gistmill_flows.processes import tethered
from gistmill_flows.scoring.ray_engine import without_probes
from services import free_port
from stories import stories, write_jsonl

pytest.importorskip("ray")

LOOPBACK = {"RAY_ENABLE_WINDOWS_OR_OSX_CLUSTER": "0"}


@pytest.fixture(scope="module")
def batch(prefect, tmp_path_factory):
    folder = tmp_path_factory.mktemp("batch")
    corpus = write_jsonl(folder / "in.jsonl", [*stories(5000), {"id": "blank", "text": ""}])
    score(corpus, folder / "local.jsonl", method="lexrank")
    return corpus, (folder / "local.jsonl").read_bytes()


def node(*arguments):
    arguments = "start", "--block", "--disable-usage-stats", "--num-cpus=1", *arguments
    options = "--object-store-memory=100000000", f"--dashboard-agent-listen-port={free_port()}"
    return tethered("ray.scripts.scripts", [*arguments, *options], LOOPBACK)


def test_a_local_cluster_gives_the_same_rows(batch, tmp_path):
    report(
        "score", batch[0], "--method", "lexrank", "--engine", "ray", "--out", tmp_path / "o.jsonl"
    )
    assert (tmp_path / "o.jsonl").read_bytes() == batch[1]


def test_a_node_dies_in_the_middle(batch, tmp_path):
    import psutil

    port, out, draft = free_port(), tmp_path / "o.jsonl", tmp_path / ".o.jsonl.rows"
    env = LOOPBACK | {"RAY_ADDRESS": f"127.0.0.1:{port}"}

    def working(process):
        family = psutil.Process(process.pid).children(recursive=True)
        return [child for child in family if child.name().startswith("ray::_rows")]

    with ExitStack() as stack:
        with without_probes():
            stack.enter_context(node("--head", f"--port={port}", "--include-dashboard=false"))
            second = stack.enter_context(node(f"--address=127.0.0.1:{port}"))
        wait = "import ray, time; ray.init()\nwhile len(ray.nodes()) < 2: time.sleep(0.2)"
        eventually(
            lambda: (
                not subprocess.run(
                    [sys.executable, "-c", wait], env=os.environ | env, timeout=200
                ).returncode
            )
        )
        arguments = "score", batch[0], "--method", "lexrank", "--engine", "ray", "--out", out
        job = stack.enter_context(started(*arguments, env=env))
        eventually(lambda: draft.exists() and draft.stat().st_size and working(second))
        for process in psutil.Process(second.pid).children(recursive=True):
            process.kill()
        assert not out.exists()
        assert job.wait(600) == 0
    assert out.read_bytes() == batch[1]
