"""Works out what a retrain will do, and refuses a bad request before anything is written."""

from dataclasses import dataclass
from importlib import import_module
from typing import Self, get_args

from gistmill.corpus.dates import checked_order
from gistmill.corpus.folders import corpus_files
from gistmill.errors import GistmillError
from gistmill.methods import BUILT_IN, get_method
from gistmill_flows.data.headers import require_text
from gistmill_flows.data.missing_summaries import require_summaries
from gistmill_flows.data.named_corpus import NamedCorpus
from gistmill_flows.data.remembered import updated_dataset
from gistmill_flows.training.arguments import RetrainArguments
from gistmill_flows.training.sample import SAMPLE_CORPUS, SAMPLE_NAME
from gistmill_flows.workspace import Workspace
from gistmill_flows.workspace.settings import Dataset, Settings, SplitRule


@dataclass(frozen=True)
class RetrainRequest:
    arguments: RetrainArguments  # as given
    workspace: Workspace  # it may not exist yet
    settings: Settings
    corpus: NamedCorpus
    methods: tuple[str, ...]  # those asked for; the baseline is tuned too
    trials: int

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
        corpus = _named_corpus(workspace, arguments)
        if corpus.dataset.corpus != SAMPLE_CORPUS:  # the flow copies that into the workspace
            corpus_files(corpus.path)
            if corpus.is_new:
                require_text(corpus.path, corpus.dataset.read_options)
            if not workspace.has_team:  # a team's labels are fetched by the flow, which checks then
                require_summaries(corpus.path, corpus.dataset.read_options, corpus.labels)
        return cls(
            arguments=arguments,
            workspace=workspace,
            settings=settings,
            corpus=corpus,
            methods=methods,
            trials=arguments.trials or settings.tuning.trials,
        )

    @property
    def name(self) -> str:
        return self.corpus.name

    @property
    def dataset(self) -> Dataset:
        """The name's entry in params.yaml, with the arguments applied."""
        return self.corpus.dataset


def _checked_methods(
    workspace: Workspace, settings: Settings, given: list[str] | None
) -> tuple[str, ...]:
    """Raises if no method can run, one is unknown, or the settings have a bad parameter."""
    chosen = tuple(dict.fromkeys(m.strip().lower() for m in given or settings.tuning.methods))
    are_neural = [get_method(method).neural and method in BUILT_IN for method in chosen]
    if all(are_neural):  # otherwise the rest can still give a model
        import_module("gistmill.neural")  # raises if the extra is missing
    for method, params in settings.methods.items():
        try:
            get_method(method).resolve(params)
        except GistmillError as error:
            raise GistmillError(f"{workspace.params}, methods.{method}: {error}") from error
    return chosen


def _named_corpus(workspace: Workspace, arguments: RetrainArguments) -> NamedCorpus:
    """With no corpus, an empty workspace gets the bundled sample, and so does its name if new."""
    known, options = workspace.settings().datasets, vars(arguments)
    means_sample = arguments.name == SAMPLE_NAME or (arguments.name is None and not known)
    if means_sample and arguments.corpus is None and SAMPLE_NAME not in known:
        dataset = updated_dataset(workspace, None, SAMPLE_CORPUS, options)
        return NamedCorpus(workspace, SAMPLE_NAME, dataset, is_new=True)
    return NamedCorpus.resolve(workspace, arguments.name, arguments.corpus, options)
