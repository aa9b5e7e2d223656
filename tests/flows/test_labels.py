"""How labels enter a dataset: which one wins, and in which split it may lie."""

from dataclasses import replace

import pytest

from gistmill import GistmillError
from gistmill.corpus import ReadOptions, read_records
from gistmill.record import Provenance
from gistmill_flows import label, retrain
from gistmill_flows.data.label_counts import count_labels, describe_counts
from gistmill_flows.data.labels.store import LabelStore
from gistmill_flows.data.missing_summaries import require_summaries
from gistmill_flows.data.named_corpus import NamedCorpus
from gistmill_flows.workspace import Workspace
from labelled import add_labels, bare, named
from stories import stories, story, wire_copy, write_jsonl
from teachers import mock_teacher


@pytest.fixture
def home(tmp_path):
    """The workspace of the `prepare` fixture."""
    return tmp_path / "workspace"


def references(splits):
    return {r.id: r.references[0] for records in splits.values() for r in records}


def test_a_person_beats_the_corpus_which_beats_a_teacher(prepare, home, tmp_path):
    records = stories(12)
    a, b, c, d, e, *_ = records
    add_labels(home, [a, c], "person", "Officials announced first.")
    add_labels(home, [c, wire_copy(e)], "person", "Officials announced second.")
    add_labels(home, [a, b, c, d], "teacher", "Officials announced third.")
    corpus = write_jsonl(tmp_path / "news.jsonl", [a, b, *bare([c, d, story(99)]), *records[4:]])
    splits, report = prepare(corpus)
    assert references(splits) == {r.id: r.references[0] for r in records[5:]} | {
        a.id: "Officials announced first.",
        b.id: b.references[0],
        c.id: "Officials announced second.",
        d.id: "Officials announced third.",
        wire_copy(e).id: "Officials announced second.",
    }
    assert (report["without_reference"], report["outranked"], report["set_aside"]) == (1, 5, [])


def test_corrections_are_only_trained_on_and_leave_the_test_split_whole(prepare, home, tmp_path):
    corpus = write_jsonl(tmp_path / "news.jsonl", [*stories(60), *bare(stories(40, start=60))])
    before, _ = prepare(corpus)
    add_labels(home, stories(100), "person", "Officials announced it.", suggested=True)
    after, report = prepare(corpus)
    assert (after["test"], after["validation"]) == (before["test"], before["validation"])
    assert {record.references for record in after["train"]} == {("Officials announced it.",)}
    assert len(after["train"]) == len(before["train"]) + 40
    assert report["held_out"] == 60 - len(before["train"])


def test_corrections_alone_are_refused_with_a_way_on(prepare, home, tmp_path):
    add_labels(home, stories(10), "person", suggested=True)
    with pytest.raises(GistmillError, match=r"only trained on.*--fresh"):
        prepare(write_jsonl(tmp_path / "news.jsonl", bare(stories(10))))


def test_a_teachers_labels_leave_people_their_share_of_the_test_split(prepare, home, tmp_path):
    add_labels(home, stories(60), "person")
    add_labels(home, stories(150, start=60), "teacher")
    # The empty rows are few among all, and many beside the labels.
    rows = [*bare(stories(400)), *[{"text": ""}] * 30]
    splits, _ = prepare(write_jsonl(tmp_path / "news.jsonl", rows))
    assert sum(not record.is_model_labelled for record in splits["test"]) == 20


def test_a_label_outlives_its_row_and_the_reuse_of_its_id(prepare, home, tmp_path):
    add_labels(home, [replace(story(50), id="story-1")], "person")
    splits, report = prepare(write_jsonl(tmp_path / "news.jsonl", stories(6)))
    assert {*references(splits).values()} == {r.references[0] for r in (*stories(6), story(50))}
    assert not report["set_aside"]


def test_a_dataset_that_is_read_as_a_corpus_keeps_its_provenance(tmp_path):
    record = replace(story(1), provenance=Provenance("teacher", "big-model", "2026-01-05"))
    assert read_records(write_jsonl(tmp_path / "train.jsonl", [record])) == [record]


def test_counts_name_the_most_prolific_and_sum_the_rest():
    labels = [Provenance("person", f"desk {n}", "", n == 9) for n in range(10)]
    labels += [Provenance("teacher", "big`model", "")] * 3
    sentence = describe_counts(count_labels(labels), 20, "`")
    assert sentence.startswith(
        "3 by `others` (corrections: 1); 3 model-labelled by the teacher `bigm"
    )
    assert sentence.endswith("1 by `desk 6`; 7 from the corpus.")


@pytest.mark.parametrize(
    ("file", "content"),
    [
        ("news.csv", "text\nRain fell.\n"),
        ("news.csv", "text,summary\nRain fell.,\n"),
        ("news/a.txt", "Rain fell."),
    ],
)
def test_a_corpus_with_no_summaries_gets_the_next_step(tmp_path, file, content):
    (tmp_path / file).parent.mkdir(exist_ok=True)
    (tmp_path / file).write_text(content)
    corpus, labels = tmp_path / file.partition("/")[0], LabelStore(Workspace(tmp_path), "news")
    with pytest.raises(GistmillError, match=r"(?s)gistmill label .*gistmill review news "):
        require_summaries(corpus, ReadOptions(), labels)
    add_labels(tmp_path, [story(1)], "teacher")
    require_summaries(corpus, ReadOptions(), labels)


def test_a_label_outlives_a_later_row_with_its_id(prepare, home, tmp_path):
    labelled = replace(story(50), id="story-0")
    add_labels(home, [labelled], "person")
    splits, _ = prepare(write_jsonl(tmp_path / "news.jsonl", [*bare([labelled]), *stories(12)]))
    assert {labelled.references[0], story(0).references[0]} <= {*references(splits).values()}


def test_another_file_of_the_same_name_does_not_take_a_name_over(tmp_path):
    workspace = named(tmp_path, bare(stories(3))).workspace
    other = write_jsonl(tmp_path / "other" / "news.jsonl", bare(stories(3, start=5)))
    with mock_teacher() as (url, _), pytest.raises(GistmillError, match="over with --name news"):
        label(other, teacher=url, teacher_model="big-model", workspace=tmp_path)
    (explicit := NamedCorpus.resolve(workspace, "news", other, {})).check_takeover()
    assert explicit.path == other


def test_a_retrain_does_not_take_over_a_name_that_has_only_labels(prefect, tmp_path):
    workspace = named(tmp_path, bare(stories(3))).workspace
    add_labels(tmp_path, stories(3), "person")
    other = write_jsonl(tmp_path / "other" / "news.jsonl", stories(30, start=5))
    with pytest.raises(GistmillError, match=r"shares no text .* --name news"):
        retrain(other, methods=["lead"], trials=1, workspace=tmp_path)
    assert workspace.settings().datasets["news"].corpus == "news.jsonl"
