"""Works out what a retrain will do, and refuses a bad request before anything is written."""

import re
import unicodedata
from dataclasses import dataclass
from pathlib import Path
from typing import Self, get_args

from gistmill.corpus import SPLITS
from gistmill.corpus.columns import COLUMN_OPTIONS
from gistmill.corpus.dates import checked_order
from gistmill.corpus.folders import corpus_files
from gistmill.errors import GistmillError, unknown
from gistmill.length import Length
from gistmill.methods import get_method
from gistmill.text.languages import language_code
from gistmill_flows.data.columns import reusable_columns
from gistmill_flows.data.headers import require_text_and_summary
from gistmill_flows.training.arguments import RetrainArguments
from gistmill_flows.training.sample import SAMPLE_CORPUS, SAMPLE_NAME
from gistmill_flows.workspace import Workspace
from gistmill_flows.workspace.files import absolute
from gistmill_flows.workspace.settings import NAME, Dataset, Settings, SplitRule

_LENGTH_OPTIONS = ("sentences", "words", "chars", "ratio")
_READING_OPTIONS = (*COLUMN_OPTIONS.values(), "date_order", "encoding", "language")


@dataclass(frozen=True)
class RetrainRequest:
    arguments: RetrainArguments  # as given
    workspace: Workspace  # it may not exist yet
    settings: Settings
    name: str
    dataset: Dataset  # the name's entry in params.yaml, with the arguments applied
    methods: tuple[str, ...]  # those asked for; the baseline is tuned too
    trials: int
    name_is_guessed: bool  # from the path of a corpus that the name doesn't remember

    @classmethod
    def build(cls, arguments: RetrainArguments) -> Self:
        workspace = Workspace.locate(arguments.workspace)
        workspace.check_ours()
        settings = workspace.settings()
        if arguments.trials is not None and arguments.trials < 1:
            raise GistmillError(f"--trials must be 1 or more, not {arguments.trials}.")
        if arguments.split not in (None, *get_args(SplitRule)):
            raise GistmillError(f"--split is hash or date, not {arguments.split!r}.")
        checked_order(arguments.date_order)
        methods = _checked_methods(workspace, settings, arguments.methods)
        name, corpus = _name_and_corpus(workspace, settings, arguments.name, arguments.corpus)
        remembered = settings.datasets.get(name)
        dataset = _dataset(workspace, remembered, corpus, arguments)
        if not remembered:
            require_text_and_summary(workspace.root / corpus, dataset.read_options)
        is_unnamed = arguments.name is None and arguments.corpus is not None
        return cls(
            arguments=arguments,
            workspace=workspace,
            settings=settings,
            name=name,
            dataset=dataset,
            methods=methods,
            trials=arguments.trials or settings.tuning.trials,
            name_is_guessed=is_unnamed and not _is_same_corpus(workspace, remembered, corpus),
        )


def _checked_methods(
    workspace: Workspace, settings: Settings, given: list[str] | None
) -> tuple[str, ...]:
    """Raises for an unknown method, or a bad parameter of any method in the settings."""
    chosen = tuple(dict.fromkeys(m.strip().lower() for m in given or settings.tuning.methods))
    for method in chosen:
        get_method(method)
    for method, params in settings.methods.items():
        try:
            get_method(method).resolve(params)
        except GistmillError as error:
            raise GistmillError(f"{workspace.params}, methods.{method}: {error}") from error
    return chosen


def _name_and_corpus(
    workspace: Workspace, settings: Settings, name: str | None, corpus: str | Path | None
) -> tuple[str, str]:
    """Fills in whichever wasn't given. The corpus's path is as params.yaml will have it."""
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
        corpus_files(path)  # raises if there are none
        # A corpus inside the workspace moves with it.
        root = next((up for up in path.parents if up.resolve() == workspace.root), None)
        location = str(path.relative_to(root) if root else path)
        return name or _name_from_path(path), location
    if name is None and len(known) > 1:
        raise GistmillError(f"Say which to retrain, with --name: {', '.join(known)}.")
    name = name or next(iter(known), SAMPLE_NAME)
    location = known[name].corpus if name in known else SAMPLE_CORPUS
    if name not in known and name != SAMPLE_NAME:
        raise GistmillError(f"{unknown('dataset', name, known)} A new one needs a CORPUS.")
    if location != SAMPLE_CORPUS:
        corpus_files(workspace.root / location)
    return name, location


def _name_from_path(path: Path) -> str:
    stem = path.name.split(".")[0]
    stem = path.parent.name if stem.lower() in (*SPLITS, "all") else stem
    decomposed = unicodedata.normalize("NFKD", stem.replace("đ", "d").replace("Đ", "D"))
    unaccented = "".join(c for c in decomposed if not unicodedata.combining(c))
    if not NAME.fullmatch(name := "-".join(re.findall(r"[\w-]+", unaccented))):
        raise GistmillError(f"{stem!r} makes no name of letters and digits. Give one with --name.")
    return name


def _is_same_corpus(workspace: Workspace, remembered: Dataset | None, corpus: str) -> bool:
    root = workspace.root
    return bool(remembered and (root / remembered.corpus).resolve() == (root / corpus).resolve())


def _dataset(
    workspace: Workspace, remembered: Dataset | None, corpus: str, arguments: RetrainArguments
) -> Dataset:
    """What was remembered for the name, overridden by what is given now."""
    keys = (*_LENGTH_OPTIONS, *_READING_OPTIONS, "split")
    options = {key: getattr(arguments, key) for key in keys}
    given = {key: value for key, value in options.items() if value is not None}
    kept = remembered.model_dump() if remembered else {}
    if Length.of(arguments.sentences, arguments.words, arguments.ratio, arguments.chars):
        kept |= dict.fromkeys(_LENGTH_OPTIONS)
    if remembered and not _is_same_corpus(workspace, remembered, corpus):
        # The old file's encoding or language could misread a new one silently.
        kept |= dict.fromkeys(_READING_OPTIONS)
        read_options = Dataset(corpus=corpus, **given).read_options
        kept |= reusable_columns(remembered, [workspace.root / corpus], read_options)
    if "language" in given:
        given["language"] = language_code(given["language"])
    return Dataset.model_validate(kept | given | {"corpus": corpus})
