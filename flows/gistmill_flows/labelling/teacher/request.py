"""The parameters of the `label` flow, and the checks that refuse bad ones before it starts."""

import os
from dataclasses import KW_ONLY, dataclass, field
from pathlib import Path
from typing import Self
from urllib.parse import urlsplit

from gistmill.errors import GistmillError
from gistmill_flows.data.labels.store import checked_author
from gistmill_flows.data.named_corpus import NamedCorpus
from gistmill_flows.workspace import Workspace

KEY_VARIABLE = "GISTMILL_TEACHER_KEY"


@dataclass(frozen=True)
class LabelArguments:
    """Asks a language model for summaries of varied records that have none.

    The name remembers the corpus, how to read it, and the length. The server's key, if it needs
    one, is GISTMILL_TEACHER_KEY.

    Args:
        corpus: A file or folder of texts. By default the one that the name remembers.
        name: The model's name. By default the corpus's, or else the workspace's only name.
        teacher: The base URL of an OpenAI-compatible server, such as http://127.0.0.1:8080/v1.
        teacher_model: The model to ask there.
        limit: It stops once the name has this many labels from teachers.
        instructions: More for the teacher to follow, such as a house style.
        sentences: Exactly this many sentences. Give at most one of `sentences`, `words`,
            `chars` and `ratio`.
        words: At most this many words, or characters for Chinese.
        chars: At most this many characters, spaces included.
        ratio: At most this share of the words, such as 0.2.
        concurrency: How many requests to make at once.
        timeout: The seconds to wait for one answer.
        retries: How often to repeat a request after a time-out, a rate limit or a server's error.
        max_input: The most characters of a record to send.
        text_column: The column with the text, if it has no usual name.
        summary_column: The column with any summaries that the corpus has, likewise.
        id_column: The column with the id, likewise.
        title_column: The column with the headline, likewise.
        topic_column: The column with the category, likewise.
        encoding: The corpus's encoding, if it isn't UTF-8.
        language: The ISO 639-1 code of every record. By default its own, or else detected.
        workspace: The workspace's folder, which is made if need be. By default GISTMILL_WORKSPACE,
            or the current folder.

    Returns:
        The JSON of `gistmill label`: how many labels were `added`, the name's `total` from
        teachers, the answers `dropped` for each cause, the `tokens` used, and more.
    """

    corpus: str | Path | None = None
    name: str | None = None
    _: KW_ONLY
    teacher: str
    teacher_model: str
    limit: int = 150
    instructions: str | None = None
    sentences: int | None = None
    words: int | None = None
    chars: int | None = None
    ratio: float | None = None
    concurrency: int = 4
    timeout: float = 300
    retries: int = 6
    max_input: int = 40_000
    text_column: str | None = None
    summary_column: str | None = None
    id_column: str | None = None
    title_column: str | None = None
    topic_column: str | None = None
    encoding: str | None = None
    language: str | None = None
    workspace: str | Path | None = None


@dataclass(frozen=True)
class LabelRequest:
    arguments: LabelArguments  # as given
    corpus: NamedCorpus
    author: str  # the teacher model's name
    key: str = field(repr=False)  # empty if the server needs none

    @property
    def workspace(self) -> Workspace:
        return self.corpus.workspace

    @classmethod
    def build(cls, arguments: LabelArguments) -> Self:
        _check_url(arguments.teacher)
        lowest = {"limit": 1, "concurrency": 1, "timeout": 0.1, "retries": 0, "max_input": 100}
        for option, least in lowest.items():
            if not (value := getattr(arguments, option)) >= least:
                flag = option.replace("_", "-")
                raise GistmillError(f"--{flag} must be {least} or more, not {value}.")
        key = os.environ.get(KEY_VARIABLE, "").strip()
        if not (key.isascii() and key.isprintable()):
            raise GistmillError(f"{KEY_VARIABLE} has a character that no key has. Copy it again.")
        workspace = Workspace.locate(arguments.workspace)
        corpus = NamedCorpus.resolve(workspace, arguments.name, arguments.corpus, vars(arguments))
        corpus.check_takeover()
        corpus.check_readable()
        return cls(arguments, corpus, checked_author(arguments.teacher_model), key)


def _check_url(url: str) -> None:
    try:
        parts = urlsplit(url)
        is_valid = parts.scheme in ("http", "https") and parts.hostname and parts.port != 0
    except ValueError:
        is_valid = False
    if not is_valid:
        raise GistmillError("--teacher must be a URL, such as http://127.0.0.1:8080/v1.")
    # Prefect stores a flow's parameters.
    if "@" in parts.netloc or parts.query:
        raise GistmillError(
            f"--teacher may have no password or query. Put a key in {KEY_VARIABLE}."
        )
    if parts.path.rstrip("/").endswith("/chat/completions"):
        raise GistmillError("--teacher is the server's base URL. Leave off /chat/completions.")
