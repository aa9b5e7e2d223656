"""A name and its corpus, as `retrain` and the labelling commands work them out from arguments."""

from collections.abc import Collection, Iterator, Mapping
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
class NamedCorpus:
    workspace: Workspace  # it may not exist yet
    name: str
    dataset: Dataset  # the name's entry in params.yaml, with the given corpus and options applied
    is_new: bool  # whether params.yaml has no entry for the name
    name_is_guessed: bool = False  # from the path of a corpus that the name doesn't remember

    @classmethod
    def resolve(
        cls,
        workspace: Workspace,
        name: str | None,
        corpus: str | Path | None,
        options: Mapping[str, Any],
    ) -> Self:
        """Fills in whichever of `name` and `corpus` is None. `options` are those of `retrain`.

        A caller that may pass a corpus with no name goes on to `check_takeover`.
        """
        workspace.check_ours()
        known = workspace.settings().datasets
        if name is None and corpus is None and len(known) != 1:
            raise GistmillError(f"Give a CORPUS, or a --name: {', '.join(known) or 'none yet'}.")
        is_unnamed = name is None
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
        dataset = updated_dataset(workspace, known.get(name), location, options)
        is_guessed = is_unnamed and not is_same_corpus(workspace, known.get(name), location)
        return cls(workspace, name, dataset, name not in known, is_guessed)

    @property
    def path(self) -> Path:
        return self.workspace.root / self.dataset.corpus

    @property
    def labels(self) -> LabelStore:
        return LabelStore(self.workspace, self.name)

    @property
    def work_folder(self) -> Path:
        return self.workspace.labelling / self.name

    def check_readable(self) -> None:
        corpus_files(self.path)
        require_text(self.path, self.dataset.read_options)

    def check_takeover(self, text_keys: Collection[str] = ()) -> None:
        """Refuses a guessed name that is another corpus's. Having one of `text_keys` excuses it.

        Args:
            text_keys: Of the texts that the name has stored, by which a moved corpus is known.
        """
        if not self.name_is_guessed or (self.is_new and not text_keys):
            return
        records = (entry.record for entry in self.entries(with_forgotten=True)) if text_keys else ()
        if any(record and record.text_key in text_keys for record in records):
            return
        earlier = self.workspace.settings().datasets.get(self.name)
        owned = f"the corpus {earlier.corpus}" if earlier else "a corpus"
        unrelated = f", and {self.dataset.corpus} shares no text with its data" if text_keys else ""
        raise GistmillError(
            f"{self.name} already has {owned}{unrelated}. Give the new corpus a name of its own "
            f"with --name, or take that one over with --name {self.name}."
        )

    def entries(self, *, with_forgotten: bool = False) -> Iterator[Entry]:
        forgotten = self.labels.notes.records()
        entries = read_corpus(self.path, self.dataset.read_options)
        return (entry for entry in entries if with_forgotten or entry.record not in forgotten)

    def remember(self) -> None:
        with data_lock(self.workspace):
            remember(self.workspace.params, self.name, self.dataset)
