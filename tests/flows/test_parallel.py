"""`ingest` on several cores."""

import os
import subprocess
import sys
from dataclasses import replace

import psutil
import pytest
from joblib.externals import loky

from gistmill import GistmillError
from gistmill.corpus import chunks
from gistmill_flows.data import measuring
from gistmill_flows.data.entries import read_entries
from gistmill_flows.data.ingest import ingest
from gistmill_flows.data.known_stories import KnownStories
from gistmill_flows.data.labels.store import LabelStore
from gistmill_flows.runtime.process_pool import parallel_map
from gistmill_flows.workspace import Workspace
from gistmill_flows.workspace.settings import Dataset, Settings
from stories import stories, story, wire_copy, write_jsonl

ENDLESS = """
import itertools, time
from joblib.externals import loky
from gistmill_flows.runtime.process_pool import parallel_map
loky.cpu_count = lambda: 2
for _ in parallel_map(time.sleep, itertools.repeat(0.1), lambda seconds: True):
    print(flush=True)
"""


@pytest.fixture
def use_cores(monkeypatch):
    def use_cores(count):
        monkeypatch.setattr(measuring, "_ONE_PROCESS_FOR", 0)
        monkeypatch.setattr(loky, "cpu_count", lambda: count)

    return use_cores


def ingested(corpus):
    labels, out = LabelStore(Workspace(corpus.parent), "news"), corpus.with_name("entries")
    ingest(corpus, labels, Dataset(corpus=""), Settings(), KnownStories(), out)
    return out


def test_the_entries_are_the_same_on_any_number_of_cores(use_cores, monkeypatch, tmp_path):
    odd = [{"text": " ", "summary": "Rain."}, {"text": 1.5}, replace(story(99), references=())]
    rows = [*stories(60), *odd, *map(wire_copy, stories(10))]
    corpus = write_jsonl(tmp_path / "c.jsonl", rows)
    expected = ingested(corpus).read_bytes()
    monkeypatch.setattr(chunks, "_CHUNK_RECORDS", 3)
    for count in (1, 2):
        use_cores(count)
        assert ingested(corpus).read_bytes() == expected


def test_entries_can_be_read_without_their_records(tmp_path):
    lookalike = replace(story(1), id='a", "record": {', title=', "record": ')
    path = ingested(write_jsonl(tmp_path / "c.jsonl", [story(0), lookalike, {"text": " "}]))
    whole = [*read_entries(path)]
    assert whole[1].record["id"] == lookalike.id
    assert [*read_entries(path, records=False)] == [replace(e, record=None) for e in whole]


def test_an_error_in_the_stream_is_raised_as_it_is(use_cores):
    def stream():
        yield from range(20)
        raise GistmillError("A bad file.")

    use_cores(2)
    with pytest.raises(GistmillError, match="A bad file"):
        list(parallel_map(abs, stream(), lambda seconds: True))


def test_no_worker_outlives_a_killed_parent(tmp_path):
    (tmp_path / "random.py").write_text("raise SystemExit")  # which no worker may import
    env = {name: value for name, value in os.environ.items() if name != "PYTHONSAFEPATH"}
    script = tmp_path / "bin" / "endless.py"
    script.parent.mkdir()
    script.write_text(ENDLESS)
    command = [sys.executable, script]
    with subprocess.Popen(command, cwd=tmp_path, env=env, stdout=subprocess.PIPE) as parent:
        assert parent.stdout.readline()
        children = psutil.Process(parent.pid).children(recursive=True)
        parent.kill()
    assert len(children) >= 2
    assert psutil.wait_procs(children, timeout=30)[1] == []
