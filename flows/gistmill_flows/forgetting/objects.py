"""Reads and writes single files in DVC's cache and remote. DVC's commands can't remove just one."""

import hashlib
import json
import sys
from collections.abc import Iterator
from contextlib import redirect_stderr, redirect_stdout
from io import BufferedRandom, BytesIO
from typing import TYPE_CHECKING, Self

from gistmill_flows.data.dvc import cache_folder, default_remote, own_config_only
from gistmill_flows.runtime.environment import temporary_variables
from gistmill_flows.workspace import Workspace

if TYPE_CHECKING:
    from dvc_objects.db import ObjectDB

Listing = dict[str, str]  # the hash of each of a folder's files, by its name

CACHE, REMOTE = "DVC's cache", "the DVC remote"


class DvcObjects:
    """Each file is stored under its MD5 hash, and a folder's listing under its own with ".dir"."""

    def __init__(self, places: dict[str, "ObjectDB"]) -> None:
        self._places = places

    @classmethod
    def of(cls, workspace: Workspace) -> Self:
        # Importing DVC replaces the process's standard streams. This puts them back.
        with redirect_stdout(sys.stdout), redirect_stderr(sys.stderr):
            from dvc.config import Config
            from dvc.fs import get_cloud_fs, localfs
            from dvc_objects.db import ObjectDB

        places = {CACHE: ObjectDB(localfs, str(cache_folder(workspace)))}
        if default_remote(workspace):
            with temporary_variables(own_config_only(workspace)):
                config = Config(str(workspace.root / ".dvc"))
                kind, options, path = get_cloud_fs(config, name=config["core"]["remote"])
            files = kind(**options)
            places[REMOTE] = ObjectDB(files, files.join(path, "files", "md5"))
        return cls(places)

    def places_of(self, md5: str) -> list[str]:
        """Which of CACHE and REMOTE have it."""
        return [name for name, place in self._places.items() if place.exists(md5)]

    def lines(self, md5: str) -> Iterator[bytes]:
        """There are none if it is missing."""
        if place := next((each for each in self._places.values() if each.exists(md5)), None):
            with place.fs.open(place.oid_to_path(md5), "rb") as file:
                yield from file

    def listing(self, md5: str) -> Listing:
        files = json.loads(b"".join(self.lines(md5)) or b"[]")
        return {file["relpath"]: file["md5"] for file in files}

    def cached(self) -> list[str]:
        return sorted(self._places[CACHE].all())

    def add(self, file: BufferedRandom | BytesIO, places: list[str], suffix: str = "") -> str:
        """Stores the whole of an open file, and returns its hash."""
        file.seek(0)
        md5 = hashlib.file_digest(file, "md5").hexdigest() + suffix
        for place in map(self._places.__getitem__, places):
            file.seek(0)
            place.fs.upload_fobj(file, place.oid_to_path(md5))
        return md5

    def delete(self, md5: str) -> None:
        for name in self.places_of(md5):
            self._places[name].delete(md5)
