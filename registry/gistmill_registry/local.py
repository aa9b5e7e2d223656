"""MLflow on a SQLite file and a folder, which may have been moved or copied."""

import sqlite3
from contextlib import closing
from pathlib import Path

# MLflow stores artifact locations as absolute URIs.
_LOCATIONS = (
    ("experiments", "artifact_location"),
    ("runs", "artifact_uri"),
    ("logged_models", "artifact_location"),
    ("model_versions", "source"),
    ("model_versions", "storage_location"),
)


def sqlite_uri(path: Path) -> str:
    # SQLAlchemy percent-decodes the path, and ends it at a question mark.
    return "sqlite:///" + str(path).replace("%", "%25").replace("?", "%3F")


def relocate(database: Path, artifacts: Path) -> None:
    """Points every location at `artifacts`, if the store was made somewhere else."""
    here = f"{artifacts.as_uri()}/"
    tail = f"/{artifacts.parent.name}/{artifacts.name}/"
    with closing(sqlite3.connect(database, timeout=60)) as connection, connection:
        locations = connection.execute("SELECT artifact_location FROM experiments").fetchall()
        roots = {uri.rpartition(tail)[0] + tail for (uri,) in locations if tail in (uri or "")}
        for there in roots - {here}:
            for table, column in _LOCATIONS:
                connection.execute(
                    f"UPDATE {table} SET {column} = :here || substr({column}, length(:there) + 1) "
                    f"WHERE substr({column}, 1, length(:there)) = :there",
                    {"here": here, "there": there},
                )
