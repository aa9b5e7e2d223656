"""Finds the story of each record."""

from collections.abc import Iterable
from dataclasses import dataclass

from scipy.cluster.hierarchy import DisjointSet

from gistmill.record import Record
from gistmill.stories.near_copies import group_near_copies
from gistmill.stories.sketch import RecordSketch, Sketch, sketches_of


@dataclass(frozen=True, slots=True)
class Membership:
    story: int  # the index of the first record of its story
    copy_group: int  # the index of the first record with its documents, or near copies of them


def find_stories(records: Iterable[Record]) -> list[Membership]:
    """Records are one story if they have the same `story_key`, or near copies of a document.

    It keeps no text, so `records` may be a stream.
    """
    return stories_of_sketches(RecordSketch(r.story_key, sketches_of(r)) for r in records)


def stories_of_sketches(records: Iterable[RecordSketch]) -> list[Membership]:
    """As `find_stories`, for records that are sketched already."""
    sketches: list[Sketch] = []
    spans, keys = [], []  # for each record, its part of `sketches` and its story key
    for key, own in records:
        spans.append(slice(len(sketches), len(sketches) + len(own)))
        sketches += own
        keys.append(key)
    labels = group_near_copies(sketches)
    linked = DisjointSet([*labels, *keys])
    for key, span in zip(keys, spans, strict=True):
        for label in labels[span]:
            linked.merge(key, label)
    stories: dict[object, int] = {}
    copy_groups: dict[frozenset[int], int] = {}
    return [
        Membership(
            story=stories.setdefault(linked[key], index),
            copy_group=copy_groups.setdefault(frozenset(labels[span]), index),
        )
        for index, (key, span) in enumerate(zip(keys, spans, strict=True))
    ]
