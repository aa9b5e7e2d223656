"""What runs in a worker process, which holds one version of the model."""

import pickle
import signal
import socket
import struct
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path

from gistmill.errors import GistmillError
from gistmill.saving import load
from gistmill_flows.models.column_names import read_columns
from gistmill_flows.serving.handler import RequestHandler
from gistmill_registry.protocol import origin
from gistmill_registry.store.credentials import describe_error

SIZE = struct.Struct("!Q")  # comes before each message that a worker sends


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


def work(connection: socket.socket, files: ModelFiles, max_bytes: int) -> None:
    """Sends a `ModelInfo` or an error. Then answers each list of calls with a list of replies.

    It ends when the server's end of the connection closes, as it does even after `kill -9`.
    """

    def send(message: object) -> None:
        data = pickle.dumps(message)
        connection.sendall(SIZE.pack(len(data)) + data)

    for stop in (signal.SIGINT, signal.SIGTERM):  # the server finishes its requests first
        signal.signal(stop, signal.SIG_IGN)
    with suppress(EOFError, ConnectionError), connection.makefile("rb") as incoming:
        try:
            handler = _load(files, max_bytes)
        except Exception as error:
            # The folder is a temporary copy, whose path would tell the user nothing.
            name = "{}/{}".format(*files.registered_as) if files.registered_as else "the folder"
            return send(GistmillError(describe_error(error).replace(str(files.folder), name)))
        send(ModelInfo(**origin(handler.summarizer), method=handler.summarizer.method_name))
        while True:
            send(handler.answer(pickle.load(incoming)))
    return None


def _load(files: ModelFiles, max_bytes: int) -> RequestHandler:
    """Loads the model and tries it, so that one that can't summarize is never swapped in."""
    summarizer = load(files.folder)
    if files.registered_as:
        summarizer.name, summarizer.version = files.registered_as
    summarizer.summarize("A storm closed the harbour on Friday. Ferries resume on Monday.")
    return RequestHandler(summarizer, read_columns(files.folder), max_bytes)
