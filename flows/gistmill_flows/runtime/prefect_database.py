"""Creates the database of a new Prefect server. It runs in that server's process."""

import os
import shutil
import sqlite3
from contextlib import closing, suppress
from pathlib import Path

import prefect
from prefect.server.database import provide_database_interface

from gistmill_flows.workspace.files import replacing


async def create_database(database: Path, cache: Path) -> None:
    """Prefect's migrations take seconds, so `cache` keeps an empty database for each release."""
    empty = cache / f"empty-prefect-{prefect.__version__}.db"
    if os.access(empty, os.R_OK):
        shutil.copyfile(empty, database)
        return
    await provide_database_interface().create_db()
    # The server hasn't started, so the database has no records yet.
    with (
        suppress(OSError, sqlite3.Error),
        replacing(empty) as draft,
        closing(sqlite3.connect(database)) as connection,
    ):
        connection.execute("VACUUM INTO ?", [str(draft)])
