"""MLflow on a SQLite file and a folder, which may have been moved or copied."""

import shutil
import sqlite3
from contextlib import closing
from pathlib import Path
from uuid import uuid4

from mlflow import MlflowClient
from mlflow.utils.file_utils import local_file_uri_to_path

from gistmill_registry.store.locks import file_lock

# MLflow stores artifact locations as absolute URIs.
_LOCATIONS = (
    ("experiments", "artifact_location"),
    ("runs", "artifact_uri"),
    ("logged_models", "artifact_location"),
    ("model_versions", "source"),
    ("model_versions", "storage_location"),
)
_DEFAULT_EXPERIMENT_IF_OURS = """
    SELECT artifact_location FROM experiments JOIN experiment_tags USING (experiment_id)
    WHERE experiment_id = 0 AND key = 'gistmill.dataset'
"""


def prepare_database(database: Path, artifacts: Path) -> None:
    """Creates the database if it is missing, and updates its paths if it has moved."""
    # Two processes that open a new database at once race on its schema.
    with file_lock(artifacts.with_suffix(".lock"), "another command that is opening MLflow"):
        if not database.exists():
            _create(database, artifacts.with_name("new-mlflow.db"))
        _ensure_schema(database)
        _relocate(database, artifacts)


def _create(database: Path, draft: Path) -> None:
    """MLflow can't use a schema that was left half made, so the database is built as a draft."""
    for leftover in draft.parent.glob(f"{draft.name}*"):
        leftover.unlink()
    draft = draft.with_name(f"{draft.name}.{uuid4().hex}")  # MLflow keeps an engine for each URI
    _ensure_schema(draft)
    draft.chmod(0o600)
    draft.replace(database)


def _ensure_schema(database: Path) -> None:
    """MLflow creates or checks its tables on the first query."""
    MlflowClient(sqlite_uri(database), sqlite_uri(database)).search_experiments(max_results=1)


def _relocate(database: Path, artifacts: Path) -> None:
    """Points every location at `artifacts`, if the database was made somewhere else."""
    new_root = f"{artifacts.as_uri()}/"
    tail = f"/{artifacts.parent.name}/{artifacts.name}/"
    with closing(sqlite3.connect(database, timeout=60)) as connection, connection:
        locations = connection.execute("SELECT artifact_location FROM experiments").fetchall()
        roots = {uri.rpartition(tail)[0] + tail for (uri,) in locations if tail in (uri or "")}
        for old_root in roots - {new_root}:
            _replace_prefix(connection, old_root, new_root)
        for (uri,) in connection.execute(_DEFAULT_EXPERIMENT_IF_OURS).fetchall():
            if not uri.startswith(new_root):
                _move_default(connection, uri, database.parent, artifacts / "Default")


def _move_default(connection: sqlite3.Connection, uri: str, workspace: Path, target: Path) -> None:
    """Release 0.1.0 left a model named `Default` in MLflow's own folder, ./mlruns."""
    folders = Path(local_file_uri_to_path(uri)), workspace / "mlruns" / "0"
    if folder := next(filter(Path.is_dir, folders), None):
        shutil.copytree(folder, target, dirs_exist_ok=True)
        folder.chmod(0o700)  # its reports quote the corpus, and a copy of the store may use it
    _replace_prefix(connection, uri, target.as_uri())


def _replace_prefix(connection: sqlite3.Connection, old: str, new: str) -> None:
    for table, column in _LOCATIONS:
        connection.execute(
            f"UPDATE {table} SET {column} = :new || substr({column}, length(:old) + 1) "
            f"WHERE substr({column}, 1, length(:old)) = :old",
            {"new": new, "old": old},
        )


def sqlite_uri(path: Path) -> str:
    # SQLAlchemy percent-decodes the path, and ends it at a question mark.
    return "sqlite:///" + str(path).replace("%", "%25").replace("?", "%3F")
