"""Caches and scraps that can't be searched for a record. They only save time, so they all go."""

import shutil
from collections.abc import Iterator
from contextlib import suppress
from functools import partial
from pathlib import Path

from gistmill.errors import GistmillError
from gistmill_flows.data.dvc import data_lock
from gistmill_flows.forgetting.copies import Copy, Erasure


def leftover_copies(erasure: Erasure) -> Iterator[Copy]:
    workspace, name = erasure.workspace, erasure.name
    with suppress(GistmillError):  # without the `neural` extra there is no such cache
        from gistmill.neural.cache import cache_folder, clear

        if cache_folder().exists():
            yield Copy(f"cached embeddings, all of which go: {cache_folder()}", clear)
    if (checkpoints := workspace.checkpoints / name).exists():
        yield Copy("the checkpoints of unfinished training", partial(shutil.rmtree, checkpoints))
    folders = [workspace.state / "data", workspace.labels, workspace.labelling]
    drafts = [path for folder in folders for path in (folder / name).rglob(".*.draft")]
    drafts += [*workspace.reports.glob(".*.draft"), *workspace.root.glob(".dvc/cache/**/*.tmp")]
    if drafts:
        yield Copy(f"half-written files ({len(drafts):,})", partial(_delete, erasure, drafts))


def _delete(erasure: Erasure, drafts: list[Path]) -> None:
    with data_lock(erasure.workspace):
        for path in drafts:
            path.unlink(missing_ok=True)
