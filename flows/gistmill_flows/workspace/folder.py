"""The folder that holds a user's settings and all state."""

import os
from collections.abc import Iterator
from contextlib import AbstractContextManager, ExitStack, contextmanager
from dataclasses import dataclass
from pathlib import Path
from typing import TYPE_CHECKING, Self
from urllib.parse import unquote

from gistmill.errors import GistmillError
from gistmill_flows.workspace.bundled import TEMPLATE, initial_files
from gistmill_flows.workspace.code_version import data_code_version
from gistmill_flows.workspace.files import make_private, write_text
from gistmill_flows.workspace.prefect_client import configured_api, using_configured_api
from gistmill_flows.workspace.proxies import bypass_proxies
from gistmill_flows.workspace.settings import Settings
from gistmill_flows.workspace.shared_lock import shared_lock
from gistmill_registry.store.locks import file_lock

if TYPE_CHECKING:
    from gistmill_registry.store.connection import Store


@dataclass(frozen=True)
class Workspace:
    root: Path

    @classmethod
    def locate(cls, path: str | os.PathLike[str] | None = None) -> Self:
        """The named folder, or `GISTMILL_WORKSPACE`, or the current one. It may not exist yet."""
        return cls(Path(path or os.environ.get("GISTMILL_WORKSPACE") or ".").expanduser().resolve())

    @classmethod
    def open(cls, path: str | os.PathLike[str] | None = None) -> Self:
        """As `locate`, but raises unless it is a workspace with valid settings."""
        workspace = cls.locate(path)
        if not workspace.exists:
            raise GistmillError(
                f"{workspace.root} is no gistmill workspace. Name one with --workspace, or make "
                "one with: gistmill retrain CORPUS"
            )
        workspace.settings()
        return workspace

    @property
    def params(self) -> Path:
        return self.root / "params.yaml"

    @property
    def state(self) -> Path:
        return self.root / ".gistmill"

    @property
    def prefect_home(self) -> Path:
        return self.state / "prefect"

    @property
    def reports(self) -> Path:
        return self.state / "reports"

    @property
    def labels(self) -> Path:
        return self.state / "labels"

    @property
    def labelling(self) -> Path:
        """Work toward labels: editors' drafts, and which of a teacher's answers were dropped."""
        return self.state / "labelling"

    @property
    def has_team(self) -> bool:
        """Whether a team's MLflow server takes the place of the workspace's own store."""
        return bool(self._mlflow_server())

    @property
    def checkpoints(self) -> Path:
        return self.state / "checkpoints"

    @property
    def exists(self) -> bool:
        return _contains(self.root / "dvc.yaml", b"gistmill stage") and self.params.is_file()

    def settings(self) -> Settings:
        """The settings as they are now, or the defaults before the workspace is made."""
        return Settings.load(self.params if self.params.exists() else TEMPLATE / "params.yaml")

    def check_ours(self) -> None:
        """Refuses a folder where another project has files of the same names."""
        if _contains(self.root / "dvc.yaml", b"gistmill stage"):
            return
        taken = [name for name in ("dvc.yaml", ".dvc") if (self.root / name).exists()]
        if self.params.exists() and not _contains(self.params, b"gistmill_format"):
            taken.append(self.params.name)
        if taken:
            raise GistmillError(
                f"{self.root} has another project's {' and '.join(taken)}. Give gistmill a folder "
                "of its own with --workspace."
            )

    def create(self) -> None:
        """Adds whatever files are missing, and makes the state private."""
        self.check_ours()
        for name, text in initial_files().items():
            if not (path := self.root / name).exists():
                with self.creation_lock():
                    if not path.exists():
                        write_text(path, text)
        self.make_private()
        self.labels.mkdir(exist_ok=True)  # dvc.yaml depends on it
        if not self._code_version_file.exists():
            self.write_code_version()

    def write_code_version(self) -> None:
        """Every stage in dvc.yaml depends on this file, so new code makes DVC run them again."""
        write_text(self._code_version_file, data_code_version())

    def make_private(self) -> None:
        """The state holds copies of the corpus, so only its owner may read it.

        Release 0.1.0 left it readable, so commands do this before they use the state.
        """
        self.state.mkdir(parents=True, exist_ok=True)
        for path in (self.state, self.root / ".dvc", self._database):
            make_private(path)

    def ensure_store(self, local: bool = False) -> "Store":
        """MLflow: the server that `MLFLOW_TRACKING_URI` names, or else the workspace's own.

        `local` asks for the workspace's own in any case. That one is created if it is missing.
        """
        self.make_private()
        from gistmill_registry.store.connection import Store
        from gistmill_registry.store.local import prepare_database

        if not local and (server := self._mlflow_server()):
            bypass_proxies()
            return Store.on_server(server, self._champion_lock)
        prepare_database(self._database, artifacts := self.state / "artifacts")
        return Store.in_file(self._database, artifacts, self._champion_lock)

    def lock(self, name: str, holder: str) -> AbstractContextManager[None]:
        """A lock among the commands in this workspace. `holder` tells a waiting user who has it."""
        return file_lock(self.state / "locks" / f"{name}.lock", holder)

    def creation_lock(self) -> AbstractContextManager[None]:
        return self.lock("create", "another command that is making the workspace")

    def retrain_lock(self, name: str) -> AbstractContextManager[None]:
        return self._team_lock(f"retrain-{name}", f"another retrain of {name}")

    def teacher_lock(self, name: str) -> AbstractContextManager[None]:
        return self._team_lock(f"teacher-{name}", f"another `label` of {name}")

    def _champion_lock(self, name: str) -> AbstractContextManager[None]:
        return self._team_lock(f"champion-{name}", f"another change to the champion of {name}")

    @contextmanager
    def _team_lock(self, name: str, holder: str) -> Iterator[None]:
        """A lock in this workspace, and also across machines if they share servers."""
        with self.lock(name, holder), ExitStack() as stack:
            if self._mlflow_server() and configured_api():
                stack.enter_context(using_configured_api(self.prefect_home))
                stack.enter_context(shared_lock(name, holder))
            yield

    @property
    def _code_version_file(self) -> Path:
        return self.state / "code-version"

    @property
    def _database(self) -> Path:
        # Where MLflow itself looks, so its Python calls work here with no setting.
        return self.root / "mlflow.db"

    def _mlflow_server(self) -> str | None:
        uri = os.environ.get("MLFLOW_TRACKING_URI", "")
        named_file = Path(unquote(uri.removeprefix("sqlite:///")))
        return uri if uri and named_file.resolve() != self._database else None


def _contains(path: Path, text: bytes) -> bool:
    return path.is_file() and text in path.read_bytes()
