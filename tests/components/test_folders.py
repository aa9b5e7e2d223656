"""Which files of a folder are read, and as which split."""

from pathlib import Path

import pytest

from gistmill import GistmillError
from gistmill.corpus import read_corpus, read_records
from gistmill.corpus.folders import fingerprint
from gistmill.corpus.splits import splits_of


@pytest.mark.parametrize(
    "expected",
    [
        {"news_train.csv": "train", "news_test.csv": "test", "blood_test.csv": None},
        {"news.train.jsonl.gz": "train", "news.dev.jsonl": "validation", "news.jsonl": None},
        {"train.jsonl": "train", "test_data.jsonl": "test", "ValidationSet.xlsx": "validation"},
        {"News Train 2025.csv": "train", "news-TEST-2026.csv": "test", "news_contest.csv": None},
        {
            "data/train-00000-of-00002-9fe1c07ab2d3e4f5.parquet": "train",
            "data/test-00000-of-00001-0ab4ed2c77d1f9e3.parquet": "test",
        },
        {"news_train/a.txt": "train", "news_test/a.txt": "test", "a/news_test.csv": None},
        {"blood_train.txt": None, "blood_test.txt": None, "test.txt": None, "Test/a.txt": "test"},
        {"training_data/test.jsonl": "test", "training_data/train.jsonl": "train"},
        {"training_set/a_train.csv": "train", "training_set/a_test.csv": "test", "b.csv": None},
        {"trainset.csv": "train", "testset.csv": "test", "night_train.csv": None},
        {"news_test.csv": None, "test-2.csv": "test", "val.en.tsv": "validation"},
    ],
)
def test_splits_are_told_by_their_names(expected):
    assert dict(zip(expected, splits_of([*map(Path, expected)]), strict=True)) == expected


def test_linked_folders_are_read_once(tmp_path):
    for name in ("corpus/may/a.txt", "elsewhere/b.txt"):
        (tmp_path / name).parent.mkdir(parents=True)
        (tmp_path / name).write_text("Rain fell.")
    corpus = tmp_path / "corpus"
    (tmp_path / "beside.txt").write_text("Not in the corpus.")
    (corpus / "up").symlink_to("..")
    (corpus / "latest").symlink_to("may")
    (corpus / "wire").symlink_to(tmp_path / "elsewhere")
    (tmp_path / "elsewhere" / "back").symlink_to(corpus)
    assert [record.id for record in read_records(corpus)] == ["may/a", "wire/b"]

    before = fingerprint(corpus)
    (corpus / ".notes.txt").write_text("Not data.")
    assert fingerprint(corpus) == before
    (tmp_path / "elsewhere" / "b.summary.txt").write_text("Rain.")
    assert fingerprint(corpus) != before


def test_a_broken_link_is_reported(tmp_path):
    (tmp_path / "a.txt").symlink_to("gone.txt")
    assert "can't be read" in next(read_corpus(tmp_path)).error
    (tmp_path / "b.csv").symlink_to("gone.csv")
    with pytest.raises(GistmillError, match=r"b\.csv can't be read"):
        list(read_corpus(tmp_path))


@pytest.mark.parametrize(("link", "target"), [("news.csv", "4f2a9c"), ("latest", "news.csv")])
def test_either_a_link_or_its_target_may_tell_the_kind(tmp_path, link, target):
    (tmp_path / target).write_text("id,text\n1,Rain fell.\n")
    (tmp_path / link).symlink_to(target)
    assert [record.id for record in read_records(tmp_path / link)] == ["1"]
