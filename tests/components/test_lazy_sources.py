"""A large training set is split into sentences on demand, and only part of it is kept."""

from dataclasses import replace

from gistmill.methods import lazy_sources
from gistmill.methods.lazy_sources import LazySources, keys_of, records_of, subset
from gistmill.record import Record
from gistmill.source import Source
from stories import sources, stories, story


def test_only_the_first_that_are_asked_for_are_kept(monkeypatch):
    monkeypatch.setattr(lazy_sources, "_MOST_KEPT", 1)
    lazy = LazySources(stories(3))
    assert lazy[2] is lazy[-1]
    assert lazy[0] is not lazy[0]
    assert [s.sentences for s in lazy] == [s.sentences for s in sources(3)]
    assert [s.record for s in lazy[1:]] == stories(2, start=1)


def test_records_come_without_splitting():
    unsplittable = [Record(("",))]
    assert records_of(LazySources(unsplittable)) == unsplittable
    assert records_of(sources(2)) == stories(2)


def test_keys_are_those_of_the_records():
    records = [story(0), replace(story(1), story="earlier", references=())]
    expected = [(r.text_key, r.story_key, bool(r.references)) for r in records]
    assert keys_of(LazySources(records)) == keys_of([*map(Source, records)]) == expected


def test_a_large_subset_is_not_split():
    records = [Record(("",), str(number)) for number in range(3000)]  # splitting one would fail
    assert records_of(subset(LazySources(records), range(0, 3000, 2))) == records[::2]
    assert records_of(subset(LazySources(stories(3)), [0, 2])) == stories(3)[::2]
