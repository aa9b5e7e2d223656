"""The stages and their checks, without DVC around them."""

import subprocess
import sys
from dataclasses import replace

import pytest

from gistmill import GistmillError
from gistmill.corpus import SPLITS
from gistmill_flows.data.ingest import ingest
from gistmill_flows.data.known_stories import KnownStories
from gistmill_flows.data.labels.store import LabelStore
from gistmill_flows.workspace import Workspace
from gistmill_flows.workspace.settings import Dataset, Settings
from stories import stories, story, write_jsonl


def test_a_few_bad_records_are_set_aside_and_listed(prepare, tmp_path):
    reused = replace(story(50), id="story-1")
    train = [
        *stories(50),
        reused,
        replace(story(2), id="copy", documents=(story(2).documents[0].upper(),)),
        replace(story(51), documents=(" ... ",)),
        replace(story(52), references=()),
        story(200),
        replace(story(3), id="asked", query="when"),
    ]
    write_jsonl(tmp_path / "c" / "train.jsonl", train)
    write_jsonl(tmp_path / "c" / "dev.jsonl", [*stories(5, start=100), replace(story(201), id="v")])
    write_jsonl(tmp_path / "c" / "test.jsonl", stories(5, start=200))
    splits, report = prepare(tmp_path / "c")
    assert [len(splits[split]) for split in SPLITS] == [51, 5, 5]
    assert reused in splits["train"]
    assert report["without_reference"] == 1
    assert report["set_aside"] == [
        "train.jsonl, line 2 (id story-1): id reused later",
        "train.jsonl, line 53 (id story-51): empty",
    ]
    assert report["copies"] == [
        "train.jsonl, line 52 (id copy): a copy; see train.jsonl, line 3",
        "train.jsonl, line 55 (id story-200): its story is in a later split; "
        "see test.jsonl, line 1",
        "dev.jsonl, line 6 (id v): its story is in a later split; see test.jsonl, line 2",
    ]


def test_a_record_keeps_its_side_as_the_corpus_grows(prepare, tmp_path):
    small, _ = prepare(write_jsonl(tmp_path / "c.jsonl", stories(150)))
    large, _ = prepare(write_jsonl(tmp_path / "c.jsonl", stories(300)[::-1]))
    assert all(set(small[split]) < set(large[split]) for split in SPLITS)


def test_a_missing_split_is_carved_out_of_train(prepare, tmp_path):
    write_jsonl(tmp_path / "c" / "train.jsonl", stories(60))
    write_jsonl(tmp_path / "c" / "test.jsonl", stories(5, start=200))
    splits, _ = prepare(tmp_path / "c")
    assert splits["validation"]
    assert set(splits["test"]) == set(stories(5, start=200))


VIETNAMESE = "Cơn bão đã phá hỏng cầu tàu của thành phố và người dân phải chờ rất lâu. "


@pytest.mark.parametrize(
    ("spoil", "cause"),
    [
        (lambda r: None, "no rows"),
        (lambda r: replace(r, references=()), "No record has a reference"),
        (lambda r: replace(r, references=r.documents), "copies"),
        (lambda r: replace(r, references=story(999).references[:1]), "share few words"),
        (lambda r: replace(r, documents=story(0).documents), "repeated"),
        (lambda r: replace(r, documents=(VIETNAMESE * 30 + r.documents[0],)), "language"),
        (lambda r: {"bài": r.documents[0]}, r"line 1: no column.*'bài'.*--text-column"),
        (lambda r: r if r.id == "story-0" else None, "too few records"),
    ],
)
def test_a_failed_check_names_its_cause(prepare, tmp_path, spoil, cause):
    corpus = write_jsonl(tmp_path / "c.jsonl", filter(None, map(spoil, stories(60))))
    with pytest.raises(GistmillError, match=cause):
        prepare(corpus)


@pytest.mark.parametrize("name", ["bbc", "qmsum", "zh-news", "zh-patents"])
def test_real_corpora_pass_as_they_came(prepare, corpora, name):
    splits, report = prepare(corpora / name)
    assert report["passed"]
    assert all(splits.values())


def test_asking_dvc_leaves_the_callers_streams_alone(tmp_path):
    (workspace := Workspace(tmp_path)).create()
    program = (
        "import sys; from gistmill_flows.data.dvc import Workspace, default_remote;"
        "assert not default_remote(Workspace.open());"
        "assert (sys.stdout, sys.stderr) == (sys.__stdout__, sys.__stderr__)"
    )
    assert subprocess.run([sys.executable, "-c", program], cwd=workspace.root).returncode == 0


def test_a_later_summary_corrects_an_earlier_one(prepare, tmp_path):
    def corrected(record, id):
        return replace(record, id=id, references=(record.references[0][:-9],))

    corrections = [corrected(r, r.id if n % 2 else f"fix-{n}") for n, r in enumerate(stories(40))]
    splits, report = prepare(write_jsonl(tmp_path / "c.jsonl", [*stories(100), *corrections]))
    kept = {record for records in splits.values() for record in records}
    assert kept == {*corrections, *stories(60, start=40)}
    assert (report["corrected"], report["set_aside"]) == (40, [])


def test_a_correction_beside_the_splits_files_keeps_its_records_split(prepare, tmp_path):
    write_jsonl(tmp_path / "c" / "train.jsonl", stories(40))
    write_jsonl(tmp_path / "c" / "test.jsonl", stories(5, start=200))
    fixed = [
        replace(r, id=f"new-{r.id}", references=(r.references[0][:-9],))
        for r in (story(0), story(200))
    ]
    write_jsonl(tmp_path / "c" / "corrections.jsonl", fixed)
    splits, report = prepare(tmp_path / "c")
    assert (report["corrected"], report["set_aside"]) == (2, [])
    assert (fixed[0] in splits["train"] + splits["validation"], fixed[1] in splits["test"]) == (
        True,
        True,
    )


def test_what_no_method_could_read_is_set_aside(prepare, tmp_path):
    texts = ["❤️", "<p>&nbsp;</p>", "Rain.\n" * 200_001]
    odd = [replace(story(100 + n), documents=(text,)) for n, text in enumerate(texts)]
    splits, report = prepare(write_jsonl(tmp_path / "c.jsonl", [*stories(60), *odd]))
    assert (sum(map(len, splits.values())), report["problems"]) == (
        60,
        {"empty": 2, "unreadable": 1},
    )


def test_a_share_that_is_just_allowed_passes(prepare, tmp_path):
    (workspace := Workspace(tmp_path / "workspace")).create()
    settings = workspace.params.read_text().replace("max_set_aside: 0.1", "max_set_aside: 0.18")
    workspace.params.write_text(settings)
    blank = {"text": " ", "summary": "Rain."}
    assert prepare(write_jsonl(tmp_path / "c.jsonl", [*stories(82), *[blank] * 18]))[1]["passed"]
    with pytest.raises(GistmillError, match="Over 18%"):
        prepare(write_jsonl(tmp_path / "c.jsonl", [*stories(81), *[blank] * 19]))


def test_ingest_says_how_it_took_the_files_and_columns(tmp_path):
    row = {"Hed": "Rain", "Body": "Rain fell.", "Abstract": "Rain.", "Section": "Weather"}
    for name in ("news_train", "news_test", "extra"):
        write_jsonl(tmp_path / "c" / f"{name}.jsonl", [row])
    labels = LabelStore(Workspace(tmp_path), "news")
    report = ingest(
        tmp_path / "c", labels, Dataset(corpus=""), Settings(), KnownStories(), tmp_path / "out"
    )
    files, used, unused = report.describe()
    assert files == "Files for train: news_train.jsonl; test: news_test.jsonl; unsplit: extra.jsonl"
    assert used == "Columns used: 'Body' as text, 'Abstract' as summary"
    assert unused.startswith("Columns not used: 'Hed', 'Section'.")


def test_too_small_a_corpus_is_told_what_its_own_gate_needs(prepare, tmp_path):
    (workspace := Workspace(tmp_path / "workspace")).create()
    settings = workspace.params.read_text().replace("min_texts: 20", "min_texts: 12")
    workspace.params.write_text(settings)
    with pytest.raises(GistmillError, match="with 36, the gate has the 12 test texts"):
        prepare(write_jsonl(tmp_path / "c.jsonl", stories(1)))
