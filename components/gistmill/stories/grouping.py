"""Finds the story of each record."""

from collections.abc import Iterable
from dataclasses import dataclass

from scipy.cluster.hierarchy import DisjointSet

from gistmill.record import Record
from gistmill.stories.near_copies import group_near_copies
from gistmill.stories.sketch import Sketch, sketches_of


@dataclass(frozen=True, slots=True)
class Membership:
    story: int  # the index of the story's first record
    copy_group: int  # that of the first record with the same documents, or near copies of them


def find_stories(records: Iterable[Record]) -> list[Membership]:
    """Records are one story if they have the same `story_key`, or near copies of a document.

    It keeps no text, so `records` may be a stream.
    """
    sketches: list[Sketch] = []
    spans, keys = [], []
    for record in records:
        own = sketches_of(record)
        spans.append(slice(len(sketches), len(sketches) + len(own)))
        sketches += own
        keys.append(record.story_key)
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
