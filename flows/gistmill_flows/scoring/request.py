"""Works out what a batch will do, and refuses a bad request before anything is written."""

from dataclasses import dataclass
from importlib.util import find_spec
from pathlib import Path
from typing import Self, get_args

from gistmill.corpus import ReadOptions
from gistmill.corpus.folders import corpus_files, is_part_of
from gistmill.errors import GistmillError, unknown
from gistmill.length import Length
from gistmill.text.languages import language_code
from gistmill_flows.data.outputs import check_output, check_replaceable
from gistmill_flows.scoring.arguments import Engine, ScoreArguments
from gistmill_flows.scoring.formats import check_format
from gistmill_flows.scoring.kept_columns import columns_to_keep
from gistmill_flows.workspace import Workspace
from gistmill_flows.workspace.files import absolute


@dataclass(frozen=True)
class ScoreRequest:
    arguments: ScoreArguments  # as given
    workspace: Workspace  # it may not exist
    input: Path
    out: Path
    model: str | None
    length: Length | None
    options: ReadOptions
    keep: tuple[str, ...]  # columns of the input

    @classmethod
    def build(cls, arguments: ScoreArguments) -> Self:
        length = Length.of(arguments.sentences, arguments.words, arguments.ratio, arguments.chars)
        options = ReadOptions(
            text_column=arguments.text_column,
            id_column=arguments.id_column,
            title_column=arguments.title_column,
            topic_column=arguments.topic_column,
            encoding=arguments.encoding,
            language=language_code(arguments.language) if arguments.language else None,
        )
        workspace = Workspace.locate(arguments.workspace)
        model = arguments.model or (None if arguments.method else _only_name(workspace))
        source, out = absolute(arguments.input), Path(arguments.out).expanduser().resolve()
        _check_destination(out, source, workspace)
        if not 0 <= arguments.max_errors <= 1:
            raise GistmillError("--max-errors is a share, such as 0.05 or 5%.")
        if arguments.engine not in get_args(Engine):
            raise unknown("engine", arguments.engine, get_args(Engine))
        if arguments.engine == "ray" and not find_spec("ray"):
            raise GistmillError("--engine ray needs Ray. Install gistmill with its `ray` extra.")
        keep = columns_to_keep(arguments.keep or ())
        return cls(arguments, workspace, source, out, model, length, options, keep)


def _only_name(workspace: Workspace) -> str | None:
    names = list(workspace.settings().datasets) if workspace.exists else []
    if len(names) > 1:
        raise GistmillError(f"Say which model, with --model: {', '.join(names)}.")
    return next(iter(names), None)


def _check_destination(out: Path, source: Path, workspace: Workspace) -> None:
    files = corpus_files(source)
    if is_part_of(out, source) or (out.exists() and any(map(out.samefile, files))):
        raise GistmillError(f"--out {out} is the input, or lies in it. Name another file.")
    if out.exists() and not out.is_file():
        raise GistmillError(f"--out {out} is not a plain file. Name one, such as out.jsonl.")
    check_format(out)
    check_output(out, workspace)
    check_replaceable(out)
