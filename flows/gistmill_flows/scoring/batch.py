"""Settles what a batch will do, and refuses a bad request before anything is written."""

from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from importlib.util import find_spec
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

from gistmill.corpus import ReadOptions
from gistmill.corpus.reader import corpus_files
from gistmill.errors import GistmillError, unknown
from gistmill.length import Length
from gistmill.text.languages import language_code
from gistmill_flows.prefect_server import prefect_api
from gistmill_flows.scoring.formats import check_format
from gistmill_flows.workspace import Workspace

_ENGINES = ("local", "ray")


@dataclass(frozen=True)
class Batch:
    input: Path
    out: Path
    model: str | None
    method: str | None
    length: Length | None
    query: str | None
    options: ReadOptions
    max_errors: float
    engine: str
    workspace: Workspace

    @classmethod
    def resolve(
        cls,
        input: str | Path,
        out: str | Path,
        *,
        model: str | None = None,
        method: str | None = None,
        sentences: int | None = None,
        words: int | None = None,
        ratio: float | None = None,
        query: str | None = None,
        language: str | None = None,
        max_errors: float = 0.01,
        engine: str = "local",
        workspace: str | Path | None = None,
        **reading: str | None,
    ) -> "Batch":
        source, target = Path(input).expanduser().resolve(), Path(out).expanduser().resolve()
        files = corpus_files(source)
        if target.is_relative_to(source) or (target.exists() and any(map(target.samefile, files))):
            raise GistmillError(f"--out {out} is the input, or lies in it. Name another file.")
        if target.exists() and not target.is_file():
            raise GistmillError(f"--out {out} is not a plain file. Name one, such as out.jsonl.")
        check_format(target)
        if not 0 <= max_errors <= 1:
            raise GistmillError("--max-errors is a share, such as 0.05 or 5%.")
        if engine not in _ENGINES:
            raise unknown("engine", engine, _ENGINES)
        if engine == "ray" and not find_spec("ray"):
            raise GistmillError("--engine ray needs Ray. Install gistmill with its `ray` extra.")
        place = Workspace.locate(workspace)
        if not model and not method and place.exists:
            names = list(place.settings().datasets)
            if len(names) > 1:
                raise GistmillError(f"Say which model, with --model: {', '.join(names)}.")
            model = next(iter(names), None)
        options = ReadOptions(language=language_code(language) if language else None, **reading)
        length = Length.of(sentences, words, ratio)
        return cls(source, target, model, method, length, query, options, max_errors, engine, place)


@contextmanager
def connect(*args: Any, **kwargs: Any) -> Iterator[None]:
    workspace = Batch.resolve(*args, **kwargs).workspace
    with TemporaryDirectory(prefix="gistmill-") as scratch:
        home = workspace.state / "prefect" if workspace.exists else Path(scratch)
        with prefect_api(home):
            yield
