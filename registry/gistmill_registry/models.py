"""Registered models, their versions and their aliases."""

import json
import re
from contextlib import suppress
from dataclasses import dataclass, replace
from datetime import UTC, datetime
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

from mlflow.entities.model_registry import ModelVersion, RegisteredModel
from mlflow.exceptions import MlflowException

from gistmill.errors import GistmillError, unknown
from gistmill.length import Length
from gistmill_registry.packaging import (
    ARTIFACT,
    PROFILE,
    Package,
    fetched,
    load_package,
    write_model,
)
from gistmill_registry.store import MARK, Store, all_pages
from gistmill_registry.tracking import TrackedRun
from gistmill_registry.version_files import keep_files, rewrite_files

CHAMPION = "champion"
CHALLENGER = "challenger"
CREATED = "created"  # the tag in which a copied version keeps its date
FLOOR_RUN = "floor_run"  # the version's tag for the run of `lead` that was tuned beside it


@dataclass(frozen=True)
class Models:
    store: Store

    def names(self) -> list[str]:
        found = all_pages(self.store.client.search_registered_models, f"tags.{MARK} = 'true'")
        return sorted(model.name for model in found)

    def find(self, name: str) -> RegisteredModel | None:
        try:
            return self.store.client.get_registered_model(name)
        except MlflowException as error:
            if error.error_code in ("RESOURCE_DOES_NOT_EXIST", "INVALID_PARAMETER_VALUE"):
                return None
            raise

    def check_ours(self, name: str) -> RegisteredModel | None:
        """The model, if there is one of that name. Another project's raises."""
        if (model := self.find(name)) and MARK not in model.tags:
            raise GistmillError(
                f"MLflow's model {name} is another project's, so gistmill leaves it alone. Use "
                "another name."
            )
        return model

    def get(self, name: str) -> RegisteredModel:
        if model := self.check_ours(name):
            return model
        raise unknown("model", name, self.names())

    def experiment(self, name: str) -> str:
        """The experiment of the model's retrains. A model that was renamed keeps its old one."""
        if not self.store.find_experiment(name):
            for version in reversed(self.versions(name).values()):
                if run := self.store.find_run(version.run_id):
                    return run.info.experiment_id
        return self.store.experiment(name)

    def aliases(self, name: str) -> dict[str, int]:
        return {alias: int(version) for alias, version in self.get(name).aliases.items()}

    def versions(self, name: str) -> dict[int, ModelVersion]:
        name = self.get(name).name
        found = all_pages(self.store.client.search_model_versions, f"name = {name!r}")
        return dict(sorted((int(version.version), version) for version in found))

    def version(self, name: str, number: int) -> ModelVersion:
        if number not in (versions := self.versions(name)):
            raise GistmillError(f"{name} has no version {number}. See: gistmill models {name}")
        return versions[number]

    def register(self, name: str, run: TrackedRun, tags: dict[str, Any]) -> int:
        """The version that holds this run's model, made if there is none and mended if damaged."""
        if not self.check_ours(name):
            self.store.client.create_registered_model(name, {MARK: "true"})
        number = self._find_version(name, run.id, tags.get("length"))
        if number is None or self.damage(name, number):
            with fetched(self.store, f"{run.artifact_uri}/{ARTIFACT}") as folder:
                if number is None:
                    return self.add_version(name, folder, run.id, tags)
                rewrite_files(self.store, self.files(name, number), folder)
        return number

    def at_length(self, name: str, number: int, length: Length) -> int:
        """The version that is the same model with this as its own length, made if there is none."""
        version, package = self.version(name, number), self.load(name, number)
        if package.summarizer.length == length:
            return number
        if found := self._find_version(name, version.run_id, str(length)):
            return found
        summarizer = replace(package.summarizer, length=length, version=None)
        # Its scores were for another length.
        tags = {key: version.tags.get(key, "") for key in ("method", "dataset", FLOOR_RUN)}
        with TemporaryDirectory(prefix="gistmill-") as scratch:
            folder = Path(scratch, ARTIFACT)
            write_model(folder, summarizer, package.seen, self.profile(name, number))
            card = f"The model of version {number}, whose card describes it. **Length:** {length}."
            return self.add_version(name, folder, version.run_id, tags | {"length": length}, card)

    def add_version(
        self,
        name: str,
        folder: Path,
        run_id: str | None,
        tags: dict[str, Any],
        card: str | None = None,
    ) -> int:
        files = keep_files(self.store, self.experiment(name), folder, run_id)
        version = self.store.client.create_model_version(
            name, files.artifact_location, run_id, tags, description=card, model_id=files.model_id
        )
        return int(version.version)

    def _find_version(self, name: str, run_id: str | None, length: str | None) -> int | None:
        for number, version in self.versions(name).items():
            if run_id and (version.run_id, version.tags.get("length")) == (run_id, length):
                return number
        return None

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
        version = self.version(name, number)
        try:
            package = load_package(self.store, self.files(name, number), f"{name}/{number}")
        except GistmillError as error:
            if version.run_id and not self.store.find_run(version.run_id):
                cause = "Its run was deleted for good, as `mlflow gc` does."
                raise GistmillError(f"{error} {cause}") from error
            raise
        package.summarizer.name, package.summarizer.version = name, number
        return package

    def damage(self, name: str, number: int) -> str | None:
        """Why the version doesn't load, or None if it does."""
        try:
            self.load(name, number)
        except GistmillError as error:
            return str(error)
        return None

    def files(self, name: str, number: int) -> str:
        """The URI of the version's folder."""
        return self.store.client.get_model_version_download_uri(name, str(number))

    def profile(self, name: str, number: int) -> Any:
        """What was recorded of the version's training data. Release 0.1.0 kept it in the run."""
        folders = [self.files(name, number)]
        if run := self.store.find_run(self.version(name, number).run_id):
            folders.append(run.info.artifact_uri)
        for folder in folders:
            with suppress(FileNotFoundError), fetched(self.store, f"{folder}/{PROFILE}") as path:
                return json.loads(path.read_bytes())
        return None

    def datasets(self) -> set[str]:
        """The dataset versions that any model version was trained on."""
        versions = all_pages(self.store.client.search_model_versions)
        return {version.tags.get("dataset", "") for version in versions}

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
