"""What a version's tags record about it."""

import json
import re
from dataclasses import dataclass

from gistmill_registry.store.connection import Store
from gistmill_registry.store.runs import iso_time
from gistmill_registry.versions.models import Models

CREATED = "created"  # a copied version's original date
BASELINE_RUN = "floor_run"  # the run of `lead` that was tuned beside the version


@dataclass(frozen=True)
class VersionInfo:
    name: str
    version: int
    method: str | None
    aliases: list[str]
    length: str | None
    dataset: str | None  # the dataset version that it was trained on
    validation: dict[str, float]  # its mean scores on that split
    test: dict[str, float]
    test_set: str | None  # test scores compare only if this is known, and the same
    test_stories: int | None  # None if it was never judged
    verdict: str | None  # the gate's last
    created: str
    run_id: str | None


def list_versions(store: Store, name: str) -> list[VersionInfo]:
    aliases = Models(store).aliases(name)  # a search for versions may leave them out
    return [
        VersionInfo(
            name=name,
            version=number,
            method=version.tags.get("method"),
            aliases=sorted(alias for alias in aliases if aliases[alias] == number),
            length=version.tags.get("length"),
            dataset=version.tags.get("dataset"),
            validation=json.loads(version.tags.get("validation", "{}")),
            test=json.loads(version.tags.get("test", "{}")),
            test_set=version.tags.get("test_set"),
            test_stories=_test_stories(version.tags),
            verdict=version.tags.get("verdict"),
            created=version.tags.get(CREATED) or iso_time(version.creation_timestamp),
            run_id=version.run_id,
        )
        for number, version in Models(store).versions(name).items()
    ]


def _test_stories(tags: dict[str, str]) -> int | None:
    # Release 0.1.0 gave the number only in the verdict.
    found = re.search(r" on (\d+) test texts", tags.get("verdict", ""))
    if count := tags.get("test_stories") or (found and found[1]):
        return int(count)
    return None


def scores_tag(scores: dict[str, float]) -> str:
    """All scores as one tag, since the UI gives each tag a line."""
    return json.dumps({metric: round(value, 2) for metric, value in scores.items()})
