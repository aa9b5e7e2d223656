"""The parameters of the `feedback` flow, and the checks that refuse bad ones before it starts."""

from dataclasses import KW_ONLY, dataclass, replace
from pathlib import Path
from typing import Self

from gistmill.corpus import ReadOptions
from gistmill.corpus.folders import corpus_files
from gistmill.corpus.options import SummaryOptions
from gistmill.errors import unknown
from gistmill_flows.data.columns import reusable_columns
from gistmill_flows.data.labels.store import checked_author
from gistmill_flows.data.named_corpus import NamedCorpus
from gistmill_flows.workspace import Workspace
from gistmill_flows.workspace.files import absolute


@dataclass(frozen=True)
class FeedbackArguments:
    """Stores people's summaries from a file as labels of a name: all of them, or none.

    Args:
        name: The model's name.
        file: A table with a summary in each row, and the id or the text of its record.
        fresh: Whether they were written with no model's summary in view. Otherwise they count as
            corrections, which are only trained on.
        author: Who wrote them. By default the login name.
        corpus: Where the ids' texts are, if not in the name's corpus: a batch that was scored, say.
        text_column: The file's column with the text, if it has no usual name.
        summary_column: The column with the summary, likewise.
        id_column: The column with the id, likewise.
        encoding: The file's encoding, if it isn't UTF-8.
        workspace: The workspace's folder. By default GISTMILL_WORKSPACE, or the current folder.

    Returns:
        The JSON of `gistmill feedback`: how many labels were `added`, how many rows were
        `unchanged`, `unedited` or `empty`, and the name's `total` from people.
    """

    name: str
    file: str | Path
    _: KW_ONLY
    fresh: bool = False
    author: str | None = None
    corpus: str | Path | None = None
    text_column: str | None = None
    summary_column: str | None = None
    id_column: str | None = None
    encoding: str | None = None
    workspace: str | Path | None = None


@dataclass(frozen=True)
class FeedbackRequest:
    arguments: FeedbackArguments  # as given
    corpus: NamedCorpus  # where ids are looked up
    file: Path
    options: ReadOptions  # for the file
    author: str | None

    @property
    def workspace(self) -> Workspace:
        return self.corpus.workspace

    @classmethod
    def build(cls, arguments: FeedbackArguments) -> Self:
        workspace = Workspace.open(arguments.workspace)
        if arguments.name not in (known := workspace.settings().datasets):
            raise unknown("dataset", arguments.name, known)
        corpus_files(file := absolute(arguments.file))
        given = SummaryOptions(
            text_column=arguments.text_column,
            summary_column=arguments.summary_column,
            id_column=arguments.id_column,
            encoding=arguments.encoding,
            language=known[arguments.name].language,
        )
        return cls(
            arguments=arguments,
            corpus=NamedCorpus.resolve(workspace, arguments.name, arguments.corpus, {}),
            file=file,
            options=replace(given, **reusable_columns(known[arguments.name], [file], given)),
            author=None if arguments.author is None else checked_author(arguments.author),
        )
