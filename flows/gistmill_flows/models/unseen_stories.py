"""The test stories that are new to the versions being judged.

A model lists the hashes of its texts, which the gate checks. A near copy has another hash, and its
original may have left the corpus, so the texts in the model's own dataset are compared here.
"""

import logging
from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import chain

from gistmill.errors import GistmillError
from gistmill.record import Record
from gistmill.stories.grouping import find_stories
from gistmill_flows.data.versions import DatasetVersion
from gistmill_flows.models.latest_data import check_out_latest_dataset, training_dataset
from gistmill_flows.workspace import Workspace
from gistmill_registry.store.connection import Store

log = logging.getLogger("gistmill")


def latest_unseen_test(
    workspace: Workspace, store: Store, name: str, versions: Sequence[int]
) -> list[Record]:
    """`unseen_test` of the name's latest dataset version."""
    if not (dataset := check_out_latest_dataset(workspace, store, name)):
        raise GistmillError(f"{name} has no data. Run: gistmill retrain CORPUS --name {name}")
    return unseen_test(dataset, store, versions)


def unseen_test(dataset: DatasetVersion, store: Store, versions: Sequence[int]) -> list[Record]:
    """The dataset's test split, less the stories that these versions were trained or tuned on."""
    sources = {_checked_out(dataset, store, number) for number in versions} - {None}
    # A dataset that knows its stories has none of `test` in its other splits.
    knows_stories = dataset.info().copies is not None
    others = [s for s in sources if s and not (knows_stories and s.version == dataset.version)]
    test = dataset.records("test")
    if knows_stories and not others:
        return test
    cleared = {hash(record.documents) for record in _training(dataset) if knows_stories}
    seen = (r for each in others for r in _training(each) if hash(r.documents) not in cleared)
    stories = [membership.story for membership in find_stories(chain(test, seen))]
    seen_stories = set(stories[len(test) :])
    return [
        replace(record, story=test[story].story_key)
        for record, story in zip(test, stories, strict=False)
        if story not in seen_stories
    ]


def _checked_out(latest: DatasetVersion, store: Store, number: int) -> DatasetVersion | None:
    dataset = training_dataset(latest.workspace, store, latest.name, number)
    try:
        if dataset:
            dataset.check_out()
            return dataset
    except GistmillError as error:
        log.debug("%s", error)
    log.warning(
        "The data of %s/%d isn't here, so the gate knows only those of its texts that are still "
        "in the corpus.",
        latest.name,
        number,
    )
    return None


def _training(dataset: DatasetVersion) -> Iterator[Record]:
    return chain(dataset.stream("train"), dataset.stream("validation"))
