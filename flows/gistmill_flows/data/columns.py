"""Reuses the column names that a user gave to `retrain`, so that they are named only once."""

import logging
from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path

from gistmill.corpus import ReadOptions
from gistmill.corpus.columns import normalized_name
from gistmill.corpus.folders import corpus_files
from gistmill_flows.data.headers import first_columns, is_table
from gistmill_flows.workspace import Workspace
from gistmill_flows.workspace.settings import Dataset
from gistmill_registry.versions.reference import ModelReference

log = logging.getLogger("gistmill")


def with_known_columns(
    given: ReadOptions, paths: Sequence[Path], workspace: Workspace, model: str | None = None
) -> ReadOptions:
    """Adds the column names that the model was trained with, or else the workspace's only name."""
    datasets = workspace.settings().datasets if workspace.exists else {}
    name = ModelReference.parse(model).name if model else None
    if name is None or name not in datasets:
        if len(datasets) != 1:
            return given
        [name] = datasets
    if found := reusable_columns(datasets[name], paths, given):
        log.info("Columns, as for %s: %s", name, ", ".join(map(repr, found.values())))
    return replace(given, **found)


def reusable_columns(dataset: Dataset, paths: Sequence[Path], given: ReadOptions) -> dict[str, str]:
    """Those of the dataset's column names that weren't given, and that the first table has."""
    named = dataset.columns
    if not (wanted := {key: column for key, column in named.items() if not getattr(given, key)}):
        return {}
    files = (file for path in paths if path.exists() for file in corpus_files(path))
    if table := next(filter(is_table, files), None):
        present = first_columns(table, replace(given, **wanted)) or first_columns(table, given)
        return {key: column for key, column in wanted.items() if normalized_name(column) in present}
    return {}
