"""Works out what a retrain will do, and refuses a bad request before anything is written."""

from dataclasses import dataclass
from pathlib import Path
from typing import Self, get_args

from gistmill.corpus.dates import checked_order
from gistmill.corpus.folders import corpus_files
from gistmill.errors import GistmillError, unknown
from gistmill.methods import get_method
from gistmill_flows.data.headers import require_text
from gistmill_flows.data.labels.store import LabelStore
from gistmill_flows.data.missing_summaries import require_summaries
from gistmill_flows.data.remembered import (
    check_name_spelling,
    corpus_location,
    is_same_corpus,
    name_from_path,
    updated_dataset,
)
from gistmill_flows.training.arguments import RetrainArguments
from gistmill_flows.training.sample import SAMPLE_CORPUS, SAMPLE_NAME
from gistmill_flows.workspace import Workspace
from gistmill_flows.workspace.files import absolute
from gistmill_flows.workspace.settings import Dataset, Settings, SplitRule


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
        dataset = updated_dataset(workspace, remembered, corpus, vars(arguments))
        if not remembered:
            require_text(workspace.root / corpus, dataset.read_options)
        # A team's labels are fetched inside the flow, which checks then.
        if corpus != SAMPLE_CORPUS and not workspace.has_team:
            labels = LabelStore(workspace, name)
            require_summaries(workspace.root / corpus, dataset.read_options, labels)
        is_unnamed = arguments.name is None and arguments.corpus is not None
        return cls(
            arguments=arguments,
            workspace=workspace,
            settings=settings,
            name=name,
            dataset=dataset,
            methods=methods,
            trials=arguments.trials or settings.tuning.trials,
            name_is_guessed=is_unnamed and not is_same_corpus(workspace, remembered, corpus),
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
    if name is not None:
        check_name_spelling(name)
    if corpus is not None:
        location = corpus_location(workspace, corpus)
        return name or name_from_path(absolute(corpus)), location
    if name is None and len(known) > 1:
        raise GistmillError(f"Say which to retrain, with --name: {', '.join(known)}.")
    name = name or next(iter(known), SAMPLE_NAME)
    location = known[name].corpus if name in known else SAMPLE_CORPUS
    if name not in known and name != SAMPLE_NAME:
        raise GistmillError(f"{unknown('dataset', name, known)} A new one needs a CORPUS.")
    if location != SAMPLE_CORPUS:
        corpus_files(workspace.root / location)
    return name, location
