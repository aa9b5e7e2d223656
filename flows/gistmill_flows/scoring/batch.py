"""Settles what a batch will do, and refuses a bad request before anything is written."""

from dataclasses import dataclass, fields
from importlib.util import find_spec
from pathlib import Path
from typing import Any

from gistmill.corpus import ReadOptions
from gistmill.corpus.folders import corpus_files, is_part_of
from gistmill.errors import GistmillError, unknown
from gistmill.length import Length
from gistmill.text.languages import language_code
from gistmill_flows.files import absolute
from gistmill_flows.outputs import check_output, check_replaceable
from gistmill_flows.scoring.formats import check_format
from gistmill_flows.workspace import Workspace

_ENGINES = ("local", "ray")


@dataclass(frozen=True)
class Batch:
    input: Path
    out: Path
    workspace: Workspace
    length: Length | None
    options: ReadOptions
    model: str | None
    method: str | None
    query: str | None
    max_errors: float
    engine: str

    @classmethod
    def resolve(
        cls, input: str | Path, out: str | Path, workspace: str | Path | None, **given: Any
    ) -> "Batch":
        """Takes the flow's arguments."""
        source, target = absolute(input), Path(out).expanduser().resolve()
        length = Length.of(*(given.pop(unit) for unit in ("sentences", "words", "ratio")))
        if given["language"]:
            given["language"] = language_code(given["language"])
        options = ReadOptions(**{f.name: given.pop(f.name, None) for f in fields(ReadOptions)})
        place = Workspace.locate(workspace)
        if not given["model"] and not given["method"] and place.exists:
            names = list(place.settings().datasets)
            if len(names) > 1:
                raise GistmillError(f"Say which model, with --model: {', '.join(names)}.")
            given["model"] = next(iter(names), None)
        return cls(source, target, place, length, options, **given)

    def __post_init__(self) -> None:
        files, out = corpus_files(self.input), self.out
        if is_part_of(out, self.input) or (out.exists() and any(map(out.samefile, files))):
            raise GistmillError(f"--out {out} is the input, or lies in it. Name another file.")
        if out.exists() and not out.is_file():
            raise GistmillError(f"--out {out} is not a plain file. Name one, such as out.jsonl.")
        check_format(out)
        check_output(out, self.workspace)
        check_replaceable(out)
        if not 0 <= self.max_errors <= 1:
            raise GistmillError("--max-errors is a share, such as 0.05 or 5%.")
        if self.engine not in _ENGINES:
            raise unknown("engine", self.engine, _ENGINES)
        if self.engine == "ray" and not find_spec("ray"):
            raise GistmillError("--engine ray needs Ray. Install gistmill with its `ray` extra.")


def admit(**arguments: Any) -> Workspace:
    return Batch.resolve(**arguments).workspace
