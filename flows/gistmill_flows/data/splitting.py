"""Gives each story one split: by its file's name, by its hash, or by its date."""

from collections.abc import Callable, Collection, Sequence
from dataclasses import dataclass

from gistmill.corpus import SPLITS
from gistmill.errors import GistmillError
from gistmill_flows.workspace.settings import Split


@dataclass(frozen=True)
class Story:
    key: str  # the `text_key` of its earliest known record
    date: str | None = None  # its earliest, in ISO 8601
    file_split: str | None = None  # the last of `SPLITS` that has a file with one of its records
    train_only: bool = False  # whether all its references began as a model's summaries
    by_people: bool = True  # whether people wrote one of its references, with no such help

    @property
    def hash_fraction(self) -> float:
        """Its key as a number from 0 to 1."""
        return int(self.key, 16) / 16 ** len(self.key)


def split_by_hash(
    stories: Sequence[Story],
    shares: Split,
    min_test: int,
    splits_with_files: Collection[str],
    was_trained_on: Callable[[str], bool],
) -> dict[str, str]:
    """Each story's split, by its key. A split that has no file is taken from `train`.

    Args:
        stories: All of the corpus's.
        shares: Of `validation` and `test`.
        min_test: The stories that the gate needs.
        splits_with_files: The splits that files are named for.
        was_trained_on: Tells by its key if a story was. Such are the last to join `test`.
    """
    splits: dict[str, list[Story]] = {split: [] for split in SPLITS}
    train_only = {story.key: "train" for story in stories if story.train_only}
    for story in stories:
        if not story.train_only:
            splits[drawn_split(story, shares, splits_with_files)].append(story)
    fewest = {
        "test": _fewest_test(len(stories), min_test),
        "validation": 1,
        "train": int(not train_only),
    }
    # A split that is too small takes the stories that are nearest to it, from the largest.
    for split, size in fewest.items():
        if (missing := size - len(splits[split])) > 0 and split not in splits_with_files:
            donors = [
                s for s in SPLITS if s != split and (s == "train" or s not in splits_with_files)
            ]
            donor = max((splits[each] for each in donors), key=len, default=[])
            if split == "test":
                donor.sort(key=lambda story: (was_trained_on(story.key), story.hash_fraction))
            else:
                donor.sort(key=lambda story: -story.hash_fraction)
            count = min(missing, len(donor) // 2)
            splits[split] += donor[:count]
            del donor[:count]
    return train_only | {story.key: split for split in SPLITS for story in splits[split]}


def split_by_date(stories: Sequence[Story], shares: Split, min_test: int) -> dict[str, str]:
    """The split of each story that has a date: the newest are `test`, and the next `validation`."""
    newest = sorted(((s.date, s.key) for s in stories if s.date and not s.train_only), reverse=True)
    if len({date for date, _ in newest}) < 2:
        raise GistmillError(
            "--split date needs records of different dates. Name their column with --date-column, "
            "or give --split hash."
        )
    test = max(round(len(newest) * shares.test), _fewest_test(len(newest), min_test))
    held_out = test + max(round(len(newest) * shares.validation), 1)
    return {story.key: "train" for story in stories if story.train_only} | {
        key: "test" if place < test else "validation" if place < held_out else "train"
        for place, (_, key) in enumerate(newest)
    }


def drawn_split(story: Story, shares: Split, splits_with_files: Collection[str]) -> str:
    """By its file or its hash, before any small split is filled."""
    if story.file_split in ("validation", "test"):
        return story.file_split
    if story.hash_fraction < shares.test and "test" not in splits_with_files:
        return "test"
    if story.hash_fraction > 1 - shares.validation and "validation" not in splits_with_files:
        return "validation"
    return "train"


def _fewest_test(stories: int, min_test: int) -> int:
    """What the gate needs, once that is at most a third of the corpus."""
    return min_test if stories >= 3 * min_test else 1
