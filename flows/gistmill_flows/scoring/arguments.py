"""The parameters and the docstring of the `score` flow."""

from dataclasses import KW_ONLY, dataclass
from pathlib import Path
from typing import Literal

Engine = Literal["local", "ray"]


@dataclass(frozen=True)
class ScoreArguments:
    """Summarizes every record of a file or folder.

    Args:
        input: A file or folder of texts.
        out: The file to write, with a row for each record. It ends in .jsonl, .jsonl.gz, .json,
            .csv or .parquet.
        model: NAME (its champion), NAME@ALIAS, NAME/VERSION or an exported folder. By default the
            workspace's only name.
        method: An untrained method, instead of a model.
        sentences: Exactly this many sentences. Give at most one of `sentences`, `words`,
            `chars` and `ratio`; without one, the model uses its own length.
        words: At most this many words, or characters for Chinese.
        chars: At most this many characters, spaces included.
        ratio: At most this share of the words, such as 0.2.
        query: A question or subject that every summary should focus on.
        language: The ISO 639-1 code of every record. By default its own, or else detected.
        text_column: The column with the text, if it has no usual name.
        id_column: The column with the id, likewise.
        title_column: The column with the headline, likewise.
        topic_column: The column with the category, likewise.
        keep: Columns of the input to copy to each row, as text.
        encoding: The input's encoding, if it isn't UTF-8.
        max_errors: The share of records that may fail. Past it, nothing is written.
        engine: "local" for this machine's cores, or "ray" for a cluster.
        workspace: The workspace's folder. By default GISTMILL_WORKSPACE, or the current folder.

    Returns:
        The JSON of `gistmill score`: `out`, the counts of `records` and `errors`, the `model` and
        `version` that were used, the batch's `drift`, and the `retrain` that drift triggered.
    """

    input: str | Path
    out: str | Path
    _: KW_ONLY
    model: str | None = None
    method: str | None = None
    sentences: int | None = None
    words: int | None = None
    ratio: float | None = None
    query: str | None = None
    language: str | None = None
    text_column: str | None = None
    id_column: str | None = None
    title_column: str | None = None
    topic_column: str | None = None
    encoding: str | None = None
    max_errors: float = 0.01
    engine: Engine = "local"
    workspace: str | Path | None = None
    chars: int | None = None
    keep: list[str] | None = None
