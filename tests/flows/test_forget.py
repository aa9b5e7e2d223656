"""`forget` on a laptop. test_team.py has it on a team's servers."""

import hashlib
import os
import shutil
import subprocess
import sys
import tarfile
from collections import Counter
from contextlib import suppress
from dataclasses import replace
from itertools import count
from pathlib import Path

import pytest

from commands import refusal, report, run
from gistmill import GistmillError
from gistmill.corpus import read_corpus, read_records
from gistmill.neural import cache
from gistmill.record import Record
from gistmill_flows import champions, feedback, forget, label, retrain, score
from gistmill_flows.data.forgotten import hashes
from gistmill_flows.data.labels.store import LabelStore
from gistmill_flows.data.named_corpus import NamedCorpus
from gistmill_flows.data.stage_files import StageFiles
from gistmill_flows.data.stages import run_stage
from gistmill_flows.data.versions import current_dataset, list_datasets
from gistmill_flows.forgetting.objects import DvcObjects
from gistmill_flows.labelling.review.queue import build_queue
from gistmill_flows.labelling.review.service import ReviewService
from gistmill_flows.models.history import history_rows
from gistmill_flows.models.pruning import prune
from gistmill_flows.workspace import Workspace
from gistmill_registry.versions.loading import load_version
from gistmill_registry.versions.models import Models
from labelled import add_labels, bare, named, summaries
from marked import IDS, MARKER, files_with_marker, ids_in, marked, write_corpus
from stories import stories, story, wire_copy, write_jsonl
from teachers import mock_teacher


@pytest.fixture(scope="module")
def used(tmp_path_factory, prefect):
    """The corpus, and a workspace with a remote in it, after the commands that store text."""
    corpus, root = tmp_path_factory.mktemp("news"), tmp_path_factory.mktemp("used")
    first, *_ = write_corpus(corpus)
    write_jsonl(corpus / "more.jsonl", bare([marked(story(950), "taught"), story(951)]))
    Workspace(root).create()
    add_remote = [sys.executable, "-m", "dvc", "remote", "add", "--default", "disk", "remote"]
    subprocess.run(add_remote, cwd=root, check=True)
    with mock_teacher() as (url, _):
        label(corpus, "news", teacher=url, teacher_model="big-model", limit=2, workspace=root)
    retrain(name="news", methods=["fuzzy"], trials=1, workspace=root)
    feedback("news", write_jsonl(corpus.parent / "fixes.jsonl", [first, story(1)]), workspace=root)
    retrain(name="news", methods=["lead"], trials=1, workspace=root)
    champions.promote("news", 3, force=True, reason="a trial", workspace=root)
    champions.compare("news", 1, 2, workspace=root)
    score(corpus / "test.jsonl", corpus.parent / "scored.csv", model="news", workspace=root)
    return corpus, root


@pytest.fixture
def place(used, tmp_path):
    place = Workspace(shutil.copytree(used[1], tmp_path / "workspace"))
    place.ensure_store()  # which updates its paths
    return place


def check_everything_opens(place, name="news"):
    store = place.ensure_store()
    for number in Models(store).versions(name):
        assert load_version(store, name, number).summarizer.summarize("It works.") == "It works."


def test_no_stored_byte_has_a_forgotten_record_and_all_goes_on(used, place):
    news = NamedCorpus.resolve(place, "news", None, {})
    service = ReviewService(news, queue := build_queue(news))
    key = next(key for key, item in queue.items() if item.record.id == "trained-2")
    service.draft("desk", key, f"A draft on {MARKER}.")
    cache.write({"an embedding": MARKER.encode()})
    old = {dataset.version: ids_in(dataset) for dataset in list_datasets(place)}
    holding = " ".join(map(str, files_with_marker(place.root)))
    for kind in (
        "remote",
        "cache",
        "labels",
        "visits",
        "reports",
        "report.html",
        "topics",
        "profile",
    ):
        assert kind in holding

    ids = [part for record_id in (*IDS, "taught") for part in ("--id", record_id)]
    listed = run("forget", "news", *ids, cwd=place.root).stdout
    assert "With --yes" in listed and " ".join(map(str, files_with_marker(place.root))) == holding
    result = report("forget", "news", *ids, "--yes", cwd=place.root)

    from prefect.settings import get_current_settings

    others = get_current_settings().home, cache.cache_folder()
    assert files_with_marker(place.root, *others) == []
    assert result["records"] == sorted([*IDS, "taught", "trained-1/1"])
    assert result["models"] == [*Models(place.ensure_store()).versions("news")]
    files = [Path(file.partition(",")[0]).stem for file in result["files"]]
    assert sorted(files) == ["more", "scored", "test", "train", "train", "train"]
    new = {dataset.version: ids_in(dataset) for dataset in list_datasets(place)}
    gone = set(result["records"])
    assert new == {result["datasets"][version]: ids - gone for version, ids in old.items()}
    assert summaries(place.root).keys() == {"story-1", "story-951"}
    with pytest.raises(GistmillError, match="no longer offered"):
        service.draft("desk", key, f"A draft on {MARKER}.")

    first = next(iter(old))
    [found] = report("datasets", "news", first, cwd=place.root)
    assert found["version"] == result["datasets"][first]
    check_everything_opens(place)
    shutil.rmtree(place.root / ".dvc" / "cache")
    shutil.rmtree(current_dataset(place, "news").folder)  # so the remote must have the new one
    assert "on 22 test texts" in champions.compare("news", 1, 2, workspace=place.root)["reason"]
    assert champions.rollback("news", workspace=place.root).after == 2
    assert champions.promote("news", 1, force=True, reason="again", workspace=place.root).after == 1
    [receipt] = [row for row in history_rows(place, "news") if row["action"] == "forget"]
    assert receipt["ids"] == sorted([*IDS, "taught"])

    current = current_dataset(place, "news").version
    assert (
        retrain(name="news", methods=["lead"], trials=1, workspace=place.root)["dataset"] == current
    )
    assert files_with_marker(place.root) == []


class Killed(BaseException):
    pass


def test_the_same_command_finishes_after_a_kill_at_any_write(place, monkeypatch):
    """Each attempt stops a few writes later. benchmarks/faults.py uses real kills."""
    prune(place, "news", 0, delete=True)
    writes_left = 0

    def dying(write):
        def write_or_die(path, *arguments, **options):
            nonlocal writes_left
            if not str(path).endswith((".lock", ".draft")) or arguments:
                writes_left -= 1
                if writes_left < 0:
                    raise Killed
            return write(path, *arguments, **options)

        return write_or_die

    for attempts in count(1):
        writes_left = attempts
        with monkeypatch.context() as patch, suppress(Killed):
            for name in ("replace", "rename", "unlink"):
                patch.setattr(os, name, dying(getattr(os, name)))
            forget("news", [*IDS, "taught"], yes=True, workspace=place.root)
            break
        check_everything_opens(place)
        assert "forget" not in [row["action"] for row in history_rows(place, "news")]
    assert attempts > 5
    assert files_with_marker(place.root) == []
    assert all(ids_in(dataset) for dataset in list_datasets(place))
    assert forget("news", workspace=place.root)["copies"] == []


def test_a_search_sketches_each_text_once_and_reads_each_file_once(place, monkeypatch):
    sketched, read = Counter(), Counter()
    sketches_of, lines = hashes.sketches_of, DvcObjects.lines
    monkeypatch.setattr(
        hashes, "sketches_of", lambda r: sketched.update([r.documents]) or sketches_of(r)
    )
    monkeypatch.setattr(DvcObjects, "lines", lambda own, md5: read.update([md5]) or lines(own, md5))
    forget("news", IDS, workspace=place.root)
    assert {*sketched.values()} == {1}
    assert {times for md5, times in read.items() if not md5.endswith(".dir")} == {1}


def test_stage_outputs_of_an_earlier_release_are_searched(place):
    entries = StageFiles(place, "news").entries
    entries.write_bytes(entries.read_bytes().replace(b'{"id": ', b'{"retired": 1, "id": ', 1))
    assert "the outputs of DVC's stages" in forget("news", IDS, workspace=place.root)["copies"]


def test_an_unknown_id_changes_nothing(place):
    def contents():
        files = (path for path in place.root.rglob("*") if path.is_file())
        return {path: path.read_bytes() for path in files if path.suffix != ".lock"}

    before = contents()
    message = refusal("forget", "news", "--id", "tested", "--id", "tasted", "--yes", cwd=place.root)
    assert "No record that gistmill stored has the id 'tasted'" in message
    assert contents() == before


def test_what_killed_commands_left_goes_and_a_users_own_file_stays(used, place):
    def cached(content):
        md5 = hashlib.md5(content).hexdigest()
        (folder := place.root / ".dvc/cache/files/md5" / md5[:2]).mkdir(exist_ok=True)
        (folder / md5[2:]).write_bytes(content)
        return folder / md5[2:]

    prepared = (current_dataset(place, "news").folder / "train.jsonl").read_bytes()
    cached(prepared.partition(b"\n")[2])
    tracked = cached((used[0] / "train.jsonl").read_bytes())
    word_list = next(place.state.rglob("topics.json"))
    word_list.write_bytes(word_list.read_bytes()[:-1])
    (draft := place.root / ".out.csv.rows").write_text('{"id": "tested"}\n{"id')
    for page in place.reports.glob("*.html"):  # as if it had quoted an earlier wording
        page.write_text(page.read_text().replace('data-text-key="', 'data-text-key="0'))
    result = forget("news", [*IDS, "taught"], yes=True, workspace=place.root)
    assert (files_with_marker(place.root), result["files"][-1]) == ([tracked], str(draft))


def test_a_copy_of_a_copy_goes_too(tmp_path):
    words = " ".join(record.documents[0] for record in stories(6)).split()
    chain = [Record((" ".join(words[n * 35 :][:200]),), f"update-{n}") for n in range(3)]
    named(tmp_path, [*chain, story(9)])
    assert forget("news", ["update-0"], workspace=tmp_path)["records"] == [r.id for r in chain]


def test_a_stored_message_does_not_quote_a_text_in_the_wrong_column(tmp_path):
    row = {"text": "It rained.", "language": f"The witness {MARKER} left on Monday."}
    [entry] = read_corpus(write_jsonl(tmp_path / "news.jsonl", [row]))
    assert "a text of 34 characters is no language" in entry.error


def test_a_file_that_another_name_needs_stays(place):
    dataset = current_dataset(place, "news")
    twin = replace(dataset, name="twin")
    twin.pointer_file.parent.mkdir()
    shutil.copy(dataset.pointer_file, twin.pointer_file)
    assert forget("news", ["tested"], yes=True, workspace=place.root)["other_names"] == ["twin"]
    assert "tested" in ids_in(twin)
    forget("twin", ["tested"], yes=True, workspace=place.root)
    assert all("tested" not in ids_in(each) for each in list_datasets(place))
    assert not [
        p for p in place.root.rglob("*") if p.is_file() and b'"id": "tested"' in p.read_bytes()
    ]


def test_an_id_of_two_texts_is_refused_and_their_keys_choose(tmp_path):
    news = named(tmp_path, [replace(story(1), id="7"), story(3)])
    add_labels(tmp_path, [replace(story(2), id="7")], "person")
    with pytest.raises(GistmillError, match=f"(?s)Different texts.*{story(2).text_key}"):
        forget("news", ["7"], yes=True, workspace=tmp_path)
    forget("news", [story(2).text_key], yes=True, workspace=tmp_path)
    assert (summaries(tmp_path), len([*news.entries()])) == ({}, 2)


def test_later_copies_stay_out_and_other_stories_stay_in(tmp_path):
    named(tmp_path, stories(40))
    forget("news", ["story-3"], yes=True, workspace=tmp_path)
    cluster = replace(story(50), documents=(*story(50).documents, *story(3).documents))
    news = named(tmp_path, [*stories(40), wire_copy(story(3)), cluster])
    assert {entry.id for entry in news.entries()} == {r.id for r in stories(40)} - {"story-3"}
    add_labels(tmp_path, [wire_copy(story(3)), story(4)], "teacher")
    assert [each.id for each in LabelStore(news.workspace, "news").read()] == ["story-4"]
    run_stage(news.workspace, "ingest", "news")
    stored = (news.workspace.state / "data" / "news" / "entries.jsonl").read_text()
    assert story(3).references[0] not in stored and story(5).references[0] in stored


def test_a_workspace_of_the_first_release_loses_a_record_and_its_words(tmp_path):
    with tarfile.open(Path(__file__).parents[1] / "stored" / "format-1.tar.xz") as archive:
        archive.extractall(tmp_path, filter="data")
    place = Workspace(tmp_path / "workspace")
    page = next(place.state.rglob("report.html")).read_text()
    corpus = shutil.move(place.state / "sample", tmp_path / "corpus")
    trained = read_records(Path(corpus, "train.jsonl"))[0]
    tested = read_records(Path(corpus, "test.jsonl"))
    quoted = next(record for record in tested if f">{record.title or record.id}<" in page)
    result = forget("sample", [trained.id, quoted.id], yes=True, workspace=place.root)
    assert any("topics.json of sample/" in copy for copy in result["copies"])
    stored = b"".join(path.read_bytes() for path in place.root.rglob("*") if path.is_file())
    assert not any(r.references[0][:30].encode() in stored for r in (trained, quoted))
    check_everything_opens(place, "sample")
    assert "on 29 test texts" in champions.compare("sample", 1, 2, workspace=place.root)["reason"]
