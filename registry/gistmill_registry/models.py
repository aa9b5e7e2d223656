"""Registered models, their versions and their aliases."""

import json
import re
from dataclasses import dataclass
from datetime import UTC, datetime
from typing import Any

from mlflow.entities.model_registry import ModelVersion, RegisteredModel
from mlflow.exceptions import MlflowException

from gistmill.errors import GistmillError, unknown
from gistmill_registry.packaging import ARTIFACT, Package, load_package
from gistmill_registry.store import Store, all_pages
from gistmill_registry.tracking import TrackedRun

CHAMPION = "champion"
CHALLENGER = "challenger"
CREATED = "created"  # the tag in which a copied version keeps its date

_MARK = "gistmill"  # the tag that tells ours from others on a shared server


@dataclass(frozen=True)
class Models:
    store: Store

    def names(self) -> list[str]:
        found = all_pages(self.store.client.search_registered_models, f"tags.{_MARK} = 'true'")
        return sorted(model.name for model in found)

    def find(self, name: str) -> RegisteredModel | None:
        try:
            return self.store.client.get_registered_model(name)
        except MlflowException as error:
            if error.error_code in ("RESOURCE_DOES_NOT_EXIST", "INVALID_PARAMETER_VALUE"):
                return None
            raise

    def get(self, name: str) -> RegisteredModel:
        if model := self.find(name):
            return model
        raise unknown("model", name, self.names())

    def aliases(self, name: str) -> dict[str, int]:
        return {alias: int(version) for alias, version in self.get(name).aliases.items()}

    def versions(self, name: str) -> dict[int, ModelVersion]:
        name = self.get(name).name
        found = all_pages(self.store.client.search_model_versions, f"name = '{name}'")
        return dict(sorted((int(version.version), version) for version in found))

    def version(self, name: str, number: int) -> ModelVersion:
        if number not in (versions := self.versions(name)):
            raise GistmillError(f"{name} has no version {number}. See: gistmill models {name}")
        return versions[number]

    def register(self, name: str, run: TrackedRun, tags: dict[str, Any]) -> int:
        """The version that holds this run's model, made if there is none."""
        client = self.store.client
        if not (model := self.find(name)):
            client.create_registered_model(name, {_MARK: "true"})
        elif _MARK not in model.tags:
            raise GistmillError(f"MLflow has another project's model named {name}. Use --name.")
        for number, version in self.versions(name).items():
            if version.run_id == run.id:
                return number
        source = f"{run.artifact_uri}/{ARTIFACT}"
        texts = {key: str(value) for key, value in tags.items()}
        return int(client.create_model_version(name, source, run.id, texts).version)

    def set_alias(self, name: str, alias: str, number: int) -> None:
        self.store.client.set_registered_model_alias(name, alias, str(number))

    def resolve(self, reference: str) -> tuple[str, int]:
        """The name and version that `NAME`, `NAME@ALIAS` or `NAME/VERSION` stands for now."""
        if numbered := re.fullmatch(r"(.+)/v?(\d{1,9})", reference):
            return numbered[1], int(numbered[2])
        name, _, alias = reference.partition("@")
        aliases = self.aliases(name)
        if (alias := alias or CHAMPION) in aliases:
            return name, aliases[alias]
        if alias == CHAMPION:
            raise GistmillError(f"{name} has no champion. Run: gistmill promote {name} VERSION")
        raise unknown(f"alias of {name} called", alias, aliases)

    def load(self, name: str, number: int) -> Package:
        self.version(name, number)
        uri = self.store.client.get_model_version_download_uri(name, str(number))
        package = load_package(self.store, uri, f"{name}/{number}")
        package.summarizer.name, package.summarizer.version = name, number
        return package

    def describe(self, name: str) -> list[dict[str, Any]]:
        """Each version, with its aliases and what was recorded about it."""
        aliases = self.aliases(name)  # searches may leave them out
        return [
            {
                "name": name,
                "version": number,
                "method": version.tags.get("method"),
                "aliases": sorted(alias for alias in aliases if aliases[alias] == number),
                "length": version.tags.get("length"),
                "dataset": version.tags.get("dataset"),
                "validation": json.loads(version.tags.get("validation", "{}")),
                "test": json.loads(version.tags.get("test", "{}")),
                "verdict": version.tags.get("verdict"),
                "created": version.tags.get(CREATED) or timestamp(version.creation_timestamp),
                "run_id": version.run_id,
            }
            for number, version in self.versions(name).items()
        ]


def scores_tag(scores: dict[str, float]) -> str:
    """One tag for all, since the UI gives each tag a line."""
    return json.dumps({metric: round(value, 2) for metric, value in scores.items()})


def timestamp(milliseconds: int) -> str:
    return datetime.fromtimestamp(milliseconds / 1000, UTC).isoformat(timespec="seconds")
