"""Decides, from the whole corpus, each record's story and split."""

from collections import defaultdict
from collections.abc import Collection, Mapping
from dataclasses import dataclass, replace

from gistmill.corpus import SPLITS
from gistmill.stories.grouping import Membership
from gistmill_flows.data.entries import IngestedEntry
from gistmill_flows.data.known_stories import KnownStories
from gistmill_flows.data.splitting import Story, split_by_date, split_by_hash
from gistmill_flows.workspace.settings import Split

_UNDATED = "9999"  # sorts after every date


@dataclass(frozen=True)
class SplitAssigner:
    shares: Split
    min_test: int  # the stories that the gate needs
    by_date: bool
    splits_with_files: Collection[str]  # the splits that files are named for
    known: KnownStories

    def assign(
        self, entries: Mapping[int, IngestedEntry], memberships: Mapping[int, Membership]
    ) -> dict[int, IngestedEntry]:
        """The entries with their story, copy group, order in the story and split filled in.

        Both arguments are keyed by row. An entry comes with the split of its file, if any.
        """
        members = defaultdict(list)
        for row in entries:
            members[memberships[row].story].append(row)
        stories, assigned = {}, {}
        for rows in members.values():
            self._sort_earliest_first(rows, entries)
            story = _story([entries[row] for row in rows])
            stories[story.key] = story
            for order, row in enumerate(rows):
                copy_group = memberships[row].copy_group
                assigned[row] = replace(
                    entries[row], story=story.key, copy_group=copy_group, order_in_story=order
                )
        # Screening will drop a record whose id is used again, so its story fills no split.
        latest = {assigned[row].id: assigned[row].story for row in entries}
        splits = self._splits([stories[key] for key in set(latest.values()) if key])
        for row, entry in assigned.items():
            story = stories[entry.story or ""]
            # A record in an earlier split's file keeps that split, and screening leaves it out.
            if entry.split in (None, story.file_split):
                assigned[row] = replace(entry, split=splits.get(story.key))
        return assigned

    def _sort_earliest_first(self, rows: list[int], entries: Mapping[int, IngestedEntry]) -> None:
        """The record that the last dataset version knew, then by date, then as they were read."""
        keys = {entries[row].text_key for row in rows}
        known = {key for key in keys if key in self.known} if len(keys) > 1 else keys
        rows.sort(key=lambda r: (entries[r].text_key not in known, entries[r].date or _UNDATED))

    def _splits(self, stories: list[Story]) -> dict[str, str]:
        if self.by_date and stories:
            return split_by_date(stories, self.shares, self.min_test)
        trained = self.known.was_trained_on
        splits = split_by_hash(stories, self.shares, self.min_test, self.splits_with_files, trained)
        # Where people wrote enough references, `test` gets enough of theirs for the gate.
        by_people = [story for story in stories if story.by_people]
        if 3 * self.min_test <= len(by_people) < len(stories):
            splits |= split_by_hash(
                by_people, self.shares, self.min_test, self.splits_with_files, trained
            )
        return splits


def _story(members: list[IngestedEntry]) -> Story:
    assert members[0].text_key
    return Story(
        key=members[0].text_key,
        date=min((each.date for each in members if each.date), default=None),
        file_split=max((m.split for m in members if m.split), key=SPLITS.index, default=None),
        train_only=all(member.suggested for member in members),
        by_people=any(m.label_origin != "teacher" and not m.suggested for m in members),
    )
