"""Folders for embeddings and checkpoints, from which much of a private text could be recovered."""

from pathlib import Path


def make_private(folder: Path) -> None:
    """Creates a folder that only its owner can enter, or makes an existing one so."""
    folder.mkdir(0o700, parents=True, exist_ok=True)
    folder.chmod(0o700)
