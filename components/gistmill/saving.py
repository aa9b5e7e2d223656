"""A model on disk: a manifest and the method's own files. Loading runs no code from the folder."""

import json
import os
from dataclasses import asdict
from pathlib import Path

from gistmill.errors import GistmillError
from gistmill.hashing import checksum, digest
from gistmill.length import Length
from gistmill.methods import get_method
from gistmill.summarizer import Summarizer

FORMAT = 2  # format 1 has no `drop`, and no length in `chars`
MANIFEST = "gistmill.json"


def save(summarizer: Summarizer, folder: Path) -> None:
    """Writes a model for `load` to read.

    Args:
        summarizer: The model, trained or not.
        folder: A folder that is new or empty.
    """
    folder.mkdir(parents=True, exist_ok=True)
    summarizer.method.save(folder)
    files = [path for path in sorted(folder.rglob("*")) if path.is_file()]
    manifest = {
        "format": FORMAT,
        "method": summarizer.method_name,
        "params": summarizer.method.params,
        "length": asdict(summarizer.length) if summarizer.length else None,
        "drop": summarizer.drop,
        "name": summarizer.name,
        "version": summarizer.version,
        "files": {path.relative_to(folder).as_posix(): checksum(path) for path in files},
    }
    (folder / MANIFEST).write_text(_with_checksum(manifest), "utf-8")


def also_accepting(manifest_text: str, name: str, new_checksum: str) -> str:
    """The manifest with one more checksum for a file, so it loads while that file is replaced."""
    manifest = json.loads(manifest_text)
    del manifest["checksum"]
    manifest["files"][name] += f" {new_checksum}"
    return _with_checksum(manifest)


def _with_checksum(manifest: dict[str, object]) -> str:
    return json.dumps(manifest | {"checksum": digest(manifest)}, indent=2)


def load(folder: str | os.PathLike[str]) -> Summarizer:
    """Loads a saved model, after checking its files against their checksums.

    Args:
        folder: A folder that holds a gistmill.json, such as `gistmill export` writes.

    Raises:
        GistmillError: If it holds no model, a damaged one, or one from a later release.

    Example:
        >>> gistmill.load("news-model").summarize(text, sentences=2)
    """
    folder = Path(folder)
    if not (folder / MANIFEST).is_file():
        raise GistmillError(f"{folder} is no gistmill model: it has no {MANIFEST}.")
    try:
        manifest = json.loads((folder / MANIFEST).read_bytes())
        if manifest["format"] > FORMAT:
            raise GistmillError(
                f"The model in {folder} has format {manifest['format']}, and this release reads "
                f"up to {FORMAT}. Upgrade gistmill."
            )
        saved_checksum = manifest.pop("checksum")
        if digest(manifest) != saved_checksum:
            raise ValueError(f"{MANIFEST} has changed since it was saved")
        for name, expected in manifest["files"].items():
            if checksum(folder / name) not in expected.split():
                raise ValueError(f"{name} has changed since it was saved")
        method = get_method(manifest["method"])(manifest["params"])
        method.load(folder)
        length = Length(**manifest["length"]) if manifest["length"] else None
        name, version = manifest["name"], manifest["version"]
        drop = tuple(manifest.get("drop", ()))
        return Summarizer(manifest["method"], method, length, name, version, saved_checksum, drop)
    except (OSError, ValueError, KeyError, TypeError, AttributeError) as error:
        raise GistmillError(f"The model in {folder} is damaged: {error}.") from error
