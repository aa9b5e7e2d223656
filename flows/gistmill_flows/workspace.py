"""The folder that holds a user's settings and all state."""

import os
from collections.abc import Iterator
from contextlib import AbstractContextManager, ExitStack, contextmanager
from dataclasses import dataclass
from pathlib import Path
from typing import TYPE_CHECKING, Self
from urllib.parse import unquote

from gistmill.errors import GistmillError
from gistmill_flows.code_version import code_version
from gistmill_flows.files import make_private, write_text
from gistmill_flows.loopback import bypass_proxies
from gistmill_flows.prefect_client import configured_api, using_configured_api
from gistmill_flows.settings import Settings
from gistmill_flows.team.locks import shared_lock
from gistmill_registry.locks import file_lock

if TYPE_CHECKING:
    from gistmill_registry.store import Store

PACKAGE = Path(__file__).parent
# A wheel carries the two files that a checkout has at its root.
TEMPLATE = PACKAGE / "template" if (PACKAGE / "template").is_dir() else PACKAGE.parents[1]

_DVC_CONFIG = "[core]\n    no_scm = true\n    analytics = false\n    check_update = false\n"
_DVC_IGNORE = """\
# DVC searches every other folder for pipelines.
/.gistmill/artifacts/
/.gistmill/checkpoints/
/.gistmill/dvc/
/.gistmill/prefect/
.venv/
venv/
node_modules/
"""


@dataclass(frozen=True)
class Workspace:
    root: Path

    @classmethod
    def locate(cls, path: str | os.PathLike[str] | None = None) -> Self:
        """The named folder, or `GISTMILL_WORKSPACE`, or the current one. It may not exist yet."""
        return cls(Path(path or os.environ.get("GISTMILL_WORKSPACE") or ".").expanduser().resolve())

    @classmethod
    def open(cls, path: str | os.PathLike[str] | None = None) -> Self:
        workspace = cls.locate(path)
        if not workspace.exists:
            raise GistmillError(
                f"{workspace.root} is no gistmill workspace. Name one with --workspace, or make "
                "one with: gistmill retrain CORPUS"
            )
        workspace.settings()
        workspace.make_private()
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
    def exists(self) -> bool:
        return _holds(self.root / "dvc.yaml", b"gistmill stage") and self.params.is_file()

    def settings(self) -> Settings:
        """The settings as they are now, or the defaults before the workspace is made."""
        return Settings.load(self.params if self.params.exists() else TEMPLATE / "params.yaml")

    def check_ours(self) -> None:
        """Refuses a folder where another project has files of the same names."""
        if _holds(self.root / "dvc.yaml", b"gistmill stage"):
            return
        taken = [name for name in ("dvc.yaml", ".dvc") if (self.root / name).exists()]
        if self.params.exists() and not _holds(self.params, b"gistmill_format"):
            taken.append(self.params.name)
        if taken:
            raise GistmillError(
                f"{self.root} has another project's {' and '.join(taken)}. Give gistmill a folder "
                "of its own with --workspace."
            )

    def create(self) -> None:
        """Adds whatever is missing. dvc.yaml goes first, since it marks the folder as ours."""
        self.check_ours()
        for path, text in {
            self.root / "dvc.yaml": (TEMPLATE / "dvc.yaml").read_text("utf-8"),
            self.params: (TEMPLATE / "params.yaml").read_text("utf-8"),
            self.root / ".dvc" / "config": _DVC_CONFIG,
            self.root / ".dvc" / ".gitignore": "/cache\n/config.local\n/tmp\n",
            self.root / ".dvcignore": _DVC_IGNORE,
            self.state / ".gitignore": "*\n",
        }.items():
            if not path.exists():
                with self.lock("create", "another command that is making the workspace"):
                    if not path.exists():
                        write_text(path, text)
        self.make_private()
        write_text(self.state / "code-version", code_version())

    def make_private(self) -> None:
        """The state holds copies of the corpus, so only its owner may read it."""
        self.state.mkdir(parents=True, exist_ok=True)
        for path in (self.state, self.root / ".dvc", self._database):
            make_private(path)

    def lock(self, name: str, holder: str) -> AbstractContextManager[None]:
        return file_lock(self.state / "locks" / f"{name}.lock", holder)

    def retrain_lock(self, name: str) -> AbstractContextManager[None]:
        return self._team_lock(f"retrain-{name}", f"another retrain of {name}")

    @contextmanager
    def _team_lock(self, name: str, holder: str) -> Iterator[None]:
        with self.lock(name, holder), ExitStack() as stack:
            if self._mlflow_server() and configured_api():
                stack.enter_context(using_configured_api(self.prefect_home))
                stack.enter_context(shared_lock(name, holder))
            yield

    def store(self, local: bool = False) -> "Store":
        """MLflow: the server that `MLFLOW_TRACKING_URI` names, or else the workspace's own."""
        from gistmill_registry.store import Store

        def lock(name: str) -> AbstractContextManager[None]:
            return self._team_lock(f"champion-{name}", f"another change to the champion of {name}")

        if server := None if local else self._mlflow_server():
            bypass_proxies()
        return Store.open(self._database, self.state / "artifacts", lock, server)

    @property
    def _database(self) -> Path:
        # Where MLflow itself looks, so its Python calls work here with no setting.
        return self.root / "mlflow.db"

    def _mlflow_server(self) -> str | None:
        uri = os.environ.get("MLFLOW_TRACKING_URI", "")
        named_file = Path(unquote(uri.removeprefix("sqlite:///")))
        return uri if uri and named_file.resolve() != self._database else None


def _holds(path: Path, mark: bytes) -> bool:
    return path.is_file() and mark in path.read_bytes()
