"""Settles what a retrain will do, and refuses a bad request before anything is written."""

import re
import shutil
import unicodedata
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from gistmill.corpus import SPLITS
from gistmill.corpus.folders import corpus_files
from gistmill.errors import GistmillError, unknown
from gistmill.length import Length
from gistmill.methods import get_method
from gistmill.text.languages import language_code
from gistmill_flows.columns import COLUMN_OPTIONS, check_columns, shared_columns
from gistmill_flows.files import absolute
from gistmill_flows.settings import NAME, Dataset, Settings
from gistmill_flows.workspace import PACKAGE, Workspace

FLOOR = "lead"

_SAMPLE = "sample"
_SAMPLE_CORPUS = ".gistmill/sample"
_LENGTHS = ("sentences", "words", "ratio")


@dataclass(frozen=True)
class Job:
    workspace: Workspace
    settings: Settings
    name: str
    dataset: Dataset
    methods: tuple[str, ...]  # those asked for; the floor is tuned too
    trials: int
    promote: bool
    may_be_a_stranger: bool  # a path that is new to the name, which the user didn't give

    @classmethod
    def resolve(
        cls,
        corpus: str | Path | None,
        name: str | None,
        methods: list[str] | None,
        trials: int | None,
        promote: bool,
        workspace: str | Path | None,
        **options: Any,
    ) -> "Job":
        """Takes the flow's arguments. `options` are a dataset's."""
        place = Workspace.locate(workspace)
        place.check_ours()
        settings = place.settings()
        if trials is not None and trials < 1:
            raise GistmillError(f"--trials must be 1 or more, not {trials}.")
        chosen = tuple(dict.fromkeys(m.strip().lower() for m in methods or settings.tuning.methods))
        for method in chosen:
            get_method(method)
        for method, params in settings.methods.items():
            try:
                get_method(method).resolve(params)
            except GistmillError as error:
                raise GistmillError(f"{place.params}, methods.{method}: {error}") from error
        is_named = name is not None or corpus is None
        name, location = _name_and_corpus(place, settings, name, corpus)
        remembered = settings.datasets.get(name)
        dataset = _dataset(place, remembered, location, options)
        stranger = not is_named and not _is_same_corpus(place, remembered, location)
        trials = trials or settings.tuning.trials
        return cls(place, settings, name, dataset, chosen, trials, promote, stranger)

    def make_workspace(self) -> None:
        self.workspace.create()
        if self.dataset.corpus == _SAMPLE_CORPUS:
            with self.workspace.lock("create", "another command that is making the workspace"):
                for file in corpus_files(PACKAGE / _SAMPLE):
                    copy = self.workspace.root / _SAMPLE_CORPUS / file.name
                    if not copy.exists() or copy.read_bytes() != file.read_bytes():
                        copy.parent.mkdir(exist_ok=True)
                        shutil.copyfile(file, copy)


def admit(**arguments: Any) -> Workspace:
    job = Job.resolve(**arguments)
    if job.name not in job.settings.datasets:
        check_columns(job.workspace.root / job.dataset.corpus, job.dataset.read_options)
    job.workspace.create()
    return job.workspace


def _name_and_corpus(
    workspace: Workspace, settings: Settings, name: str | None, corpus: str | Path | None
) -> tuple[str, str]:
    known = settings.datasets
    if name is not None and not NAME.fullmatch(name):
        raise GistmillError(f"The name {name!r} must be at most 64 letters, digits, - and _.")
    if corpus is not None:
        path = absolute(corpus)
        if workspace.root.is_relative_to(path.resolve()):
            raise GistmillError(
                f"The workspace would lie inside the corpus {path}. Name the corpus's file or "
                "subfolder, or another folder with --workspace."
            )
        corpus_files(path)
        # A corpus inside the workspace moves with it.
        root = next((up for up in path.parents if up.resolve() == workspace.root), None)
        location = str(path.relative_to(root) if root else path)
        return name or _name_of(path), location
    if name is None and len(known) > 1:
        raise GistmillError(f"Say which to retrain, with --name: {', '.join(known)}.")
    name = name or next(iter(known), _SAMPLE)
    location = known[name].corpus if name in known else _SAMPLE_CORPUS
    if name not in known and name != _SAMPLE:
        raise GistmillError(f"{unknown('dataset', name, known)} A new one needs a CORPUS.")
    if location != _SAMPLE_CORPUS:
        corpus_files(workspace.root / location)
    return name, location


def _name_of(path: Path) -> str:
    stem = path.name.split(".")[0]
    stem = path.parent.name if stem.lower() in (*SPLITS, "all") else stem
    plain = unicodedata.normalize("NFKD", stem.replace("đ", "d").replace("Đ", "D"))
    name = "-".join(
        re.findall(r"[\w-]+", "".join(c for c in plain if not unicodedata.combining(c)))
    )
    if not NAME.fullmatch(name):
        raise GistmillError(f"{stem!r} makes no name of letters and digits. Give one with --name.")
    return name


def _is_same_corpus(workspace: Workspace, remembered: Dataset | None, corpus: str) -> bool:
    root = workspace.root
    return bool(remembered and (root / remembered.corpus).resolve() == (root / corpus).resolve())


def _dataset(
    workspace: Workspace, remembered: Dataset | None, corpus: str, options: dict[str, Any]
) -> Dataset:
    """What was remembered for the name, overridden by what is given now."""
    given = {key: value for key, value in options.items() if value is not None}
    kept = remembered.model_dump() if remembered else {}
    if Length.of(*map(given.get, _LENGTHS)):
        kept |= dict.fromkeys(_LENGTHS)
    if remembered and not _is_same_corpus(workspace, remembered, corpus):
        # The old file's encoding or language could misread a new one silently.
        kept |= dict.fromkeys(("encoding", "language", *COLUMN_OPTIONS))
        reading = Dataset(corpus=corpus, **given).read_options
        kept |= shared_columns(remembered, [workspace.root / corpus], reading)
    if "language" in given:
        given["language"] = language_code(given["language"])
    return Dataset.model_validate(kept | given | {"corpus": corpus})
