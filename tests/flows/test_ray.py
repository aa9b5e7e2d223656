import os
import subprocess
import sys
from contextlib import suppress

import psutil
import pytest

from commands import COMMAND, eventually, started
from gistmill_flows import score
from stories import stories, write_jsonl

pytest.importorskip("ray")
pytestmark = pytest.mark.slow

LOOPBACK = {"RAY_ENABLE_WINDOWS_OR_OSX_CLUSTER": "0"}
TWO_NODES = """
import sys
from ray.cluster_utils import Cluster
from gistmill_flows.scoring.ray_engine import without_metadata_requests

cluster = Cluster()
with without_metadata_requests():
    nodes = [cluster.add_node(num_cpus=1, include_dashboard=False) for _ in range(2)]
print(cluster.address, nodes[1].all_processes["raylet"][0].process.pid, flush=True)
sys.stdin.read()
cluster.shutdown()
"""


@pytest.fixture(scope="module")
def batch(prefect, tmp_path_factory):
    folder = tmp_path_factory.mktemp("batch")
    corpus = write_jsonl(folder / "in.jsonl", [{"id": "blank", "text": ""}, *stories(24_000)])
    score(corpus, folder / "local.jsonl", method="gist")
    return corpus, (folder / "local.jsonl").read_bytes()


def test_a_local_cluster_gives_the_same_rows(batch, tmp_path):
    """Under a parent called `uv run`, Ray would upload this folder and start workers with uv."""
    texts, rows = (lines.splitlines(True)[:2000] for lines in (batch[0].read_bytes(), batch[1]))
    (tmp_path / "in.jsonl").write_bytes(b"".join(texts))
    arguments = "score", "in.jsonl", "--method", "gist", "--engine", "ray", "--out", "o.jsonl"
    (tmp_path / "run").write_text('"$@"; exit\n')
    command = ["uv", "run", *COMMAND, *map(str, arguments)]
    subprocess.run(command, executable="/bin/sh", cwd=tmp_path, check=True, timeout=600)
    assert (tmp_path / "o.jsonl").read_bytes() == b"".join(rows)


def test_a_node_dies_in_the_middle(batch, tmp_path):
    out, draft = tmp_path / "o.jsonl", tmp_path / ".o.jsonl.rows"
    pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE, "text": True}
    command = [sys.executable, "-c", TWO_NODES]
    with subprocess.Popen(command, env=os.environ | LOOPBACK, **pipes) as cluster:
        address, pid = cluster.stdout.readline().split()
        node = psutil.Process(int(pid))
        arguments = "score", batch[0], "--method", "gist", "--engine", "ray", "--out", out
        with started(*arguments, env=LOOPBACK | {"RAY_ADDRESS": address}) as job:
            eventually(lambda: draft.exists() and draft.stat().st_size)
            eventually(
                lambda: any("_score_chunk" in str(child.cmdline()) for child in node.children())
            )
            for process in (*node.children(recursive=True), node):
                with suppress(psutil.NoSuchProcess):
                    process.kill()
            assert not out.exists()
            assert job.wait(600) == 0
    assert out.read_bytes() == batch[1]
