"""The name that gets labels, and the corpus that they are for."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from pathlib import Path
from typing import Any, Self

from gistmill.corpus import Entry, read_corpus
from gistmill.corpus.folders import corpus_files
from gistmill.errors import GistmillError, unknown
from gistmill_flows.data.dvc import data_lock
from gistmill_flows.data.headers import require_text
from gistmill_flows.data.labels.store import LabelStore
from gistmill_flows.data.remembered import (
    check_name_spelling,
    corpus_location,
    is_same_corpus,
    name_from_path,
    updated_dataset,
)
from gistmill_flows.workspace import Workspace
from gistmill_flows.workspace.files import absolute
from gistmill_flows.workspace.params_file import remember
from gistmill_flows.workspace.settings import Dataset


@dataclass(frozen=True)
class Target:
    workspace: Workspace  # it may not exist yet
    name: str
    dataset: Dataset  # the name's entry in params.yaml, with the given corpus and options applied
    is_new: bool  # whether params.yaml has no entry for the name

    @classmethod
    def find(
        cls,
        workspace: Workspace,
        name: str | None,
        corpus: str | Path | None,
        options: Mapping[str, Any],
    ) -> Self:
        """Fills in whichever of `name` and `corpus` is None. `options` are those of `retrain`."""
        workspace.check_ours()
        known = workspace.settings().datasets
        if name is None and corpus is None and len(known) != 1:
            raise GistmillError(f"Give a CORPUS, or a --name: {', '.join(known) or 'none yet'}.")
        is_guessed = name is None
        if name is None:
            name = next(iter(known)) if corpus is None else name_from_path(absolute(corpus))
        if Path(name).suffix and Path(name).is_file():
            raise GistmillError(
                f"{name} is a file. Give a name first, such as {name_from_path(absolute(name))}."
            )
        check_name_spelling(name)
        if corpus is None and name not in known:
            raise GistmillError(f"{unknown('dataset', name, known)} A new one needs a CORPUS.")
        location = known[name].corpus if corpus is None else corpus_location(workspace, corpus)
        if is_guessed and name in known and not is_same_corpus(workspace, known[name], location):
            raise GistmillError(
                f"{name} already has the corpus {known[name].corpus}. Give {location} a name of "
                f"its own with --name, or take that one over with --name {name}."
            )
        dataset = updated_dataset(workspace, known.get(name), location, options)
        return cls(workspace, name, dataset, name not in known)

    @property
    def corpus(self) -> Path:
        return self.workspace.root / self.dataset.corpus

    @property
    def labels(self) -> LabelStore:
        return LabelStore(self.workspace, self.name)

    @property
    def work_folder(self) -> Path:
        return self.workspace.labelling / self.name

    def check_corpus(self) -> None:
        corpus_files(self.corpus)
        require_text(self.corpus, self.dataset.read_options)

    def entries(self, *, with_forgotten: bool = False) -> Iterator[Entry]:
        forgotten = self.labels.notes.records()
        entries = read_corpus(self.corpus, self.dataset.read_options)
        return (entry for entry in entries if with_forgotten or entry.record not in forgotten)

    def remember(self) -> None:
        with data_lock(self.workspace):
            remember(self.workspace.params, self.name, self.dataset)
