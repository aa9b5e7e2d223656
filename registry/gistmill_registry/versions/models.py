"""Finds registered models, their versions and their aliases."""

from dataclasses import dataclass

from mlflow.entities import Experiment
from mlflow.entities.model_registry import ModelVersion, RegisteredModel
from mlflow.exceptions import MlflowException

from gistmill.errors import GistmillError, unknown
from gistmill_registry.store.connection import OUR_TAG, Store, all_pages
from gistmill_registry.versions.reference import CHAMPION, ModelReference


@dataclass(frozen=True)
class Models:
    """The models in a store that gistmill registered."""

    store: Store

    def names(self) -> list[str]:
        found = all_pages(self.store.client.search_registered_models, f"tags.{OUR_TAG} = 'true'")
        return sorted(model.name for model in found)

    def find(self, name: str) -> RegisteredModel | None:
        try:
            return self.store.client.get_registered_model(name)
        except MlflowException as error:
            if error.error_code in ("RESOURCE_DOES_NOT_EXIST", "INVALID_PARAMETER_VALUE"):
                return None
            raise

    def check_ours(self, name: str) -> RegisteredModel | None:
        """The model, or None if there is none. Raises if it is another project's."""
        if (model := self.find(name)) and OUR_TAG not in model.tags:
            raise GistmillError(
                f"MLflow's model {name} is another project's, so gistmill leaves it alone. Use "
                "another name."
            )
        return model

    def get(self, name: str) -> RegisteredModel:
        if model := self.check_ours(name):
            return model
        raise unknown("model", name, self.names())

    def find_experiment(self, name: str) -> Experiment | None:
        """The experiment of the model's retrains. A model that was renamed keeps its old one."""
        if experiment := self.store.find_experiment(name):
            return experiment
        for version in reversed(self.versions(name).values()):
            if run := self.store.find_run(version.run_id):
                return self.store.client.get_experiment(run.info.experiment_id)
        return None

    def experiments(self, name: str) -> list[str]:
        """The ids of the experiments with the model's retrains, under this or an earlier name."""
        versions = self.versions(name).values() if self.find(name) else ()
        runs = filter(None, (self.store.find_run(version.run_id) for version in versions))
        ids = {run.info.experiment_id for run in runs}
        if own := self.store.find_experiment(name):
            ids.add(own.experiment_id)
        return sorted(ids)

    def aliases(self, name: str) -> dict[str, int]:
        return {alias: int(version) for alias, version in self.get(name).aliases.items()}

    def set_alias(self, name: str, alias: str, number: int) -> None:
        self.store.client.set_registered_model_alias(name, alias, str(number))

    def versions(self, name: str) -> dict[int, ModelVersion]:
        """By number, oldest first."""
        name = self.get(name).name
        found = all_pages(self.store.client.search_model_versions, f"name = {name!r}")
        return dict(sorted((int(version.version), version) for version in found))

    def version(self, name: str, number: int) -> ModelVersion:
        if number not in (versions := self.versions(name)):
            raise GistmillError(f"{name} has no version {number}. See: gistmill models {name}")
        return versions[number]

    def resolve(self, reference: ModelReference) -> int:
        """The number of the version that the reference stands for now."""
        name, target = reference.name, reference.target
        if isinstance(target, int):
            return target
        if target in (aliases := self.aliases(name)):
            return aliases[target]
        if target == CHAMPION:
            raise GistmillError(f"{name} has no champion. Run: gistmill promote {name} VERSION")
        raise unknown(f"alias of {name} called", target, aliases)

    def files_uri(self, name: str, number: int) -> str:
        """The URI of the version's folder."""
        return self.store.client.get_model_version_download_uri(name, str(number))

    def used_datasets(self) -> set[str]:
        """The dataset versions that any version of any model was trained on."""
        versions = all_pages(self.store.client.search_model_versions)
        return {version.tags.get("dataset", "") for version in versions}
