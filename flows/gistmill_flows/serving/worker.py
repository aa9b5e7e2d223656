"""What runs in a worker process, which holds one version of the model."""

import multiprocessing
import os
import signal
import threading
from dataclasses import dataclass
from pathlib import Path

from gistmill.errors import GistmillError
from gistmill.saving import load
from gistmill_flows.models.column_names import read_columns
from gistmill_flows.serving.answering import Answerer
from gistmill_flows.serving.messages import Call, Reply
from gistmill_registry.protocol import origin

_answerer: Answerer  # set by `load_model`


@dataclass(frozen=True)
class ModelFiles:
    folder: Path
    registered_as: tuple[str, int] | None  # a name and version, in place of the folder's own


@dataclass(frozen=True)
class ModelInfo:
    model: str
    version: int | None
    method: str

    @property
    def label(self) -> str:
        return f"{self.model}/{self.version}" if self.version else self.model


def set_up() -> None:
    """On Ctrl-C the server finishes its requests first. After `kill -9`, its workers end too."""

    def end_with_server() -> None:
        if server := multiprocessing.parent_process():
            server.join()
            os._exit(1)

    signal.signal(signal.SIGINT, signal.SIG_IGN)
    threading.Thread(target=end_with_server, daemon=True).start()


def load_model(files: ModelFiles, max_bytes: int) -> ModelInfo:
    """Loads the model and tries it, so that one that can't summarize is never swapped in."""
    global _answerer
    try:
        summarizer = load(files.folder)
    except GistmillError as error:
        # The folder is a temporary copy, whose path would tell the user nothing.
        name = "{}/{}".format(*files.registered_as) if files.registered_as else "the folder"
        raise GistmillError(str(error).replace(str(files.folder), name)) from None
    if files.registered_as:
        summarizer.name, summarizer.version = files.registered_as
    summarizer.summarize("A storm closed the harbour on Friday. Ferries resume on Monday.")
    _answerer = Answerer(summarizer, read_columns(files.folder), max_bytes)
    return ModelInfo(**origin(summarizer), method=summarizer.method_name)


def answer(calls: list[Call]) -> list[Reply]:
    return _answerer.answer(calls)
