"""Which records are one story."""

import random
import unicodedata
from dataclasses import replace

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from gistmill.corpus import read_records
from gistmill.record import Record
from gistmill.source import Source
from gistmill.stories.grouping import find_stories
from gistmill.stories.scores import story_means
from stories import stories, story, wire_copy


def story_of(records):
    return [membership.story for membership in find_stories(records)]


def text(number, count=4):
    return " ".join(record.documents[0] for record in stories(count, start=number * 100))


@given(st.lists(st.integers(0, 9), max_size=30))
def test_copies_are_one_story_in_any_order(numbers):
    records = [wire_copy(story(number), copy) for copy, number in enumerate(numbers)]
    assert story_of(records) == [numbers.index(number) for number in numbers]


def test_spelling_of_the_same_text_makes_no_difference():
    plain = 'Ông nói: "Cầu đã mở lại từ sáng nay" & người dân đi lại bình thường.'
    marked_up = f"<p>{plain.replace('&', '&amp;')}</p>"
    others = plain.upper(), plain.replace('"', "”"), unicodedata.normalize("NFD", plain), marked_up
    assert story_of([Record((each,)) for each in (plain, *others)]) == [0] * 5


def test_a_text_that_was_cut_is_its_story_but_shared_boilerplate_is_not():
    assert story_of([Record((text(1),)), Record((text(1, count=2),))]) == [0, 0]
    assert story_of([Record((f"{text(0, 6)} {text(n)}",)) for n in (1, 2, 3)]) == [0, 1, 2]


def test_records_that_share_a_document_are_one_story_but_no_copies():
    documents = [(text(1), text(2)), (text(2), text(3)), (text(4), "More."), (text(5), "More.")]
    found = find_stories([*map(Record, documents), Record((text(2), text(1) + " Updated."))])
    assert [(m.story, m.copy_group) for m in found] == [(0, 0), (0, 1), (2, 2), (3, 3), (0, 0)]


def test_one_story_of_many_copies_among_others():
    records = [*(wire_copy(story(0), n) for n in range(2000)), *stories(50, start=1)]
    assert story_of(records) == [0] * 2000 + [*range(2000, 2050)]


@pytest.mark.parametrize(("name", "count"), [("cnn", 75), ("vietnews", 73), ("zh-news", 9)])
def test_real_articles_are_found_after_a_newsrooms_edits(corpora, name, count):
    """`count` of the first 80 have eight sentences, and so are the same story with one fewer."""
    sources = [*map(Source, read_records(corpora / name / "validation.jsonl.gz")[:80])]
    sources, rng, copies = [s for s in sources if len(s) >= 8], random.Random(0), []
    for source in sources:
        lines = [sentence.text for sentence in source.sentences]
        del lines[rng.randrange(len(lines))]
        copies.append(replace(source.record, documents=(" ".join(["By the desk.", *lines]),)))
    found = story_of([*(source.record for source in sources), *copies])
    assert found == [*range(count)] * 2


@pytest.mark.parametrize(("name", "count"), [("zh-patents", 45), ("zh-news", 496), ("qmsum", 35)])
def test_real_documents_with_the_same_boilerplate_stay_apart(corpora, name, count):
    assert len(set(story_of(read_records(corpora / name)))) == count


def test_a_story_has_the_mean_of_its_records():
    scores = np.array([[1.0, 10], [5, 50], [3, 30]])
    assert story_means(scores, ["b", "a", "b"]).tolist() == [[2, 20], [5, 50]]
