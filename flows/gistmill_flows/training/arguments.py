"""The parameters and the docstring of the `retrain` flow. Stored schedules pass these by name."""

from dataclasses import KW_ONLY, dataclass
from pathlib import Path


@dataclass(frozen=True)
class RetrainArguments:
    """Versions and checks a corpus, tunes each method, and promotes the best if it wins.

    The name remembers the corpus, how to read and split it, and the length.

    Args:
        corpus: A file or folder of texts, with reference summaries unless the name has labels. By
            default the one that the name remembers, or the bundled sample in a new workspace.
        name: The model's name. By default the corpus's, or else the workspace's only name.
        methods: The methods to tune this time. By default `tuning.methods` in params.yaml.
        trials: The trials for each method, this time. By default `tuning.trials`.
        promote: Whether a model that passes the gate becomes champion.
        sentences: Exactly this many sentences. Give at most one of `sentences`, `words`,
            `chars` and `ratio`; without one, the length is tuned too.
        words: At most this many words, or characters for Chinese.
        chars: At most this many characters, spaces included.
        ratio: At most this share of the words, such as 0.2.
        text_column: The column with the text, if it has no usual name.
        summary_column: The column with the reference summary, likewise.
        id_column: The column with the id, likewise.
        title_column: The column with the headline, likewise.
        topic_column: The column with the category, likewise.
        date_column: The column with the date of publication, likewise.
        date_order: "dmy", "mdy" or "ymd", for dates such as 03/04/2024.
        split: "date" makes the newest stories `test`, and the next newest `validation`. "hash",
            the default, draws them by their text.
        encoding: The corpus's encoding, if it isn't UTF-8.
        language: The ISO 639-1 code of every record. By default its own, or else detected.
        workspace: The workspace's folder, which is made if need be. By default GISTMILL_WORKSPACE,
            or the current folder.

    Returns:
        The JSON of `gistmill retrain`: the new `version`, whether it was `promoted`, the `reason`,
        the `champion`, the `leaderboard`, the `test` scores, the path of the `report`, and more.
    """

    corpus: str | Path | None = None
    name: str | None = None
    _: KW_ONLY
    methods: list[str] | None = None
    trials: int | None = None
    promote: bool = True
    sentences: int | None = None
    words: int | None = None
    ratio: float | None = None
    text_column: str | None = None
    summary_column: str | None = None
    id_column: str | None = None
    encoding: str | None = None
    language: str | None = None
    workspace: str | Path | None = None
    title_column: str | None = None
    topic_column: str | None = None
    date_column: str | None = None
    date_order: str | None = None
    split: str | None = None
    chars: int | None = None
