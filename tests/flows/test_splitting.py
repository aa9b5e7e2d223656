"""Stories, small corpora and dates in the stages, without DVC around them."""

from dataclasses import replace
from datetime import date, timedelta

import pytest
from hypothesis import given
from hypothesis import strategies as st

from gistmill import GistmillError
from gistmill.corpus import SPLITS
from gistmill.hashing import digest
from gistmill_flows.data.splitting import Story, split_by_hash
from gistmill_flows.workspace.settings import Split
from stories import stories, story, wire_copy, write_jsonl


def sides(splits):
    """Each story's split, by the id of its original."""
    pairs = {(record.id.split("/")[0], split) for split in SPLITS for record in splits[split]}
    assert len(dict(pairs)) == len(pairs), "no story is in two splits"
    return dict(pairs)


def dated(records, spelling="%Y-%m-%d"):
    days = (date(2024, 1, 1) + timedelta(number) for number in range(len(records)))
    return [replace(r, date=day.strftime(spelling)) for r, day in zip(records, days, strict=True)]


def test_copies_are_counted_and_change_no_split(prepare, tmp_path):
    once, _ = prepare(write_jsonl(tmp_path / "c.jsonl", stories(150)))
    copies = [wire_copy(record, n) for n in (1, 2) for record in stories(150)]
    splits, report = prepare(write_jsonl(tmp_path / "c.jsonl", [*stories(150) * 2, *copies]))
    assert (splits["train"], sides(splits)) == (once["train"], sides(once))
    assert (report["stories"], len(report["copies"]), report["set_aside"]) == (150, 450, [])
    assert all(len(record.copies) == 2 for record in splits["test"])
    # A record with no copy is where release 0.1.0 put it.
    assert set(once["test"]) == {r for r in stories(150) if int(r.text_key, 16) < 0.15 * 16**16}


def test_the_earliest_date_or_the_same_id_keeps_the_side(prepare, tmp_path):
    originals = dated(stories(150))
    once, _ = prepare(write_jsonl(tmp_path / "c.jsonl", originals))
    later = [replace(wire_copy(record), date="2025-01-01") for record in originals]
    assert sides(prepare(write_jsonl(tmp_path / "c.jsonl", [*later, *originals]))[0]) == sides(once)
    updates = [replace(wire_copy(record), id=record.id) for record in originals]
    splits, report = prepare(write_jsonl(tmp_path / "c.jsonl", [*originals, *updates]))
    assert (sides(splits), report["set_aside"]) == (sides(once), [])
    assert all("Filed by" in record.documents[0] for record in splits["train"])


def test_records_that_share_a_document_all_stay_and_share_a_split(prepare, tmp_path):
    partners = [
        replace(story(500 + n), id=f"{r.id}/2", documents=story(500 + n).documents + r.documents)
        for n, r in enumerate(stories(70))
    ]
    splits, report = prepare(write_jsonl(tmp_path / "c.jsonl", [*stories(70), *partners]))
    assert (len(sides(splits)), sum(map(len, splits.values())), report["copies"]) == (70, 140, [])
    assert len({record.story_key for record in splits["test"]}) == 20


def test_a_copy_of_a_test_files_story_is_not_trained_on(prepare, tmp_path):
    write_jsonl(tmp_path / "c" / "train.jsonl", [*map(wire_copy, stories(40))])
    write_jsonl(tmp_path / "c" / "test.jsonl", stories(20))
    splits, report = prepare(tmp_path / "c")
    assert {record.id for record in splits["test"]} == {record.id for record in stories(20)}
    assert (len(sides(splits)), len(report["copies"]), report["set_aside"]) == (40, 20, [])


@given(st.integers(3, 200), st.integers())
def test_every_split_has_stories_and_from_60_the_gate_has_enough(count, seed):
    found = [Story(digest(seed, number)) for number in range(count)]
    splits = split_by_hash(found, Split(), 20, (), lambda _: False)
    assert set(splits.values()) == set(SPLITS)
    assert count < 60 or [*splits.values()].count("test") >= 20
    assert splits == split_by_hash(found[::-1], Split(), 20, (), lambda _: False)


def test_a_small_test_split_grows_by_stories_that_no_model_saw():
    found = [Story(digest(number)) for number in range(80)]
    old = {each.key for each in found[:50]}
    splits = split_by_hash(found, Split(), 20, (), old.__contains__)
    added = {
        each.key for each in found if splits[each.key] == "test" and each.hash_fraction >= 0.15
    }
    assert added and not added & old


def test_by_date_the_newest_stories_are_test(prepare, tmp_path):
    records = dated(stories(200), "%d/%m/%Y")
    reprint, undated = replace(wire_copy(records[0]), date="2030-01-01"), story(900)
    corpus = write_jsonl(tmp_path / "c.jsonl", [reprint, undated, *records[::-1]])
    splits, report = prepare(corpus, split="date")
    expected = ["train"] * 140 + ["validation"] * 30 + ["test"] * 30
    assert sides(splits) == {r.id: split for r, split in zip(records, expected, strict=True)}
    assert report["set_aside"] == ["c.jsonl, line 2 (id story-900): no date"]
    assert min(record.date for record in splits["test"]) == "2024-06-19"


def test_dates_in_doubt_stop_only_a_run_that_asks_for_dates(prepare, tmp_path):
    corpus = write_jsonl(tmp_path / "c.jsonl", dated(stories(12), "%d/%m/%Y"))
    assert not any(record.date for record in prepare(corpus)[0]["test"] if record.id != "story-0")
    with pytest.raises(GistmillError, match=r"line 2: the date '02/01/2024' .* --date-order dmy"):
        prepare(corpus, split="date")
    splits, _ = prepare(corpus, split="date", date_order="mdy")
    assert {record.date for record in splits["test"]} == {"2024-11-01", "2024-12-01"}


@pytest.mark.parametrize(
    ("file", "day", "options", "cause"),
    [
        ("all", None, {}, "Name their column with --date-column"),
        ("all", "2024-01-01", {}, "records of different dates"),
        ("all", "soon", {}, "line 1: 'soon' is no date"),
        ("all", "2024-01-01", {"date_column": "Filed"}, "no 'Filed'.*The columns are 'id'"),
        ("test", "2024-01-01", {}, "test.jsonl gives its records a split"),
    ],
)
def test_a_split_by_date_says_what_it_lacks(prepare, tmp_path, file, day, options, cause):
    write_jsonl(tmp_path / "c" / f"{file}.jsonl", [replace(r, date=day) for r in stories(10)])
    with pytest.raises(GistmillError, match=cause):
        prepare(tmp_path / "c", split="date", **options)
