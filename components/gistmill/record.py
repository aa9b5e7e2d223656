"""One thing to summarize."""

from dataclasses import dataclass
from typing import Any, Literal, Self

from gistmill.hashing import digest
from gistmill.text.words import normalize


@dataclass(frozen=True)
class Provenance:
    """Who wrote a label, which is a reference summary that the user's corpus doesn't have."""

    origin: Literal["teacher", "person"]
    author: str  # a person's name, or the teacher model's
    time: str  # in ISO 8601, in UTC
    suggested: bool = False  # whether it began as a model's summary, so is only trained on


@dataclass(frozen=True)
class Record:
    """One text, or several on one story, with any reference summaries.

    Args:
        documents: The texts, which may be HTML.
        id: Names the record in outputs.
        references: Summaries to train on and to score against.
        language: An ISO 639-1 code. It is detected if None.
        title: The headline, which some methods match sentences against.
        topic: A category such as "sport", which `fuzzy` learns terms for.
        query: What the summary should answer.
        extracts: For each person who made one, the sentences that they picked as a summary.
        date: When it was published, as its file has it. A dataset version has it in ISO 8601.
        story: The `text_key` of its story's earliest record, if a dataset has found that to be
            another.
        copies: In a dataset's test split, the `text_key` of each other text of its story.
        provenance: Who wrote the reference, if it is a label.
    """

    documents: tuple[str, ...]
    id: str = ""
    references: tuple[str, ...] = ()
    language: str | None = None
    title: str | None = None
    topic: str | None = None
    query: str | None = None
    extracts: tuple[tuple[str, ...], ...] = ()
    date: str | None = None
    story: str | None = None
    copies: tuple[str, ...] = ()
    provenance: Provenance | None = None

    @property
    def text_key(self) -> str:
        """Equal for copies of a text, whatever their case, spacing or order of documents."""
        return digest(sorted("".join(normalize(text).split()) for text in self.documents))

    @property
    def story_key(self) -> str:
        """Equal for the records of one story."""
        return self.story or self.text_key

    @property
    def is_model_labelled(self) -> bool:
        return self.provenance is not None and self.provenance.origin == "teacher"

    def to_json(self) -> dict[str, Any]:
        row = {"id": self.id} | {name: value for name, value in vars(self).items() if value}
        return row | {"provenance": {**vars(self.provenance)}} if self.provenance else row

    @classmethod
    def from_json(cls, row: dict[str, Any]) -> Self:
        """The inverse of `to_json`. Users' files go through `gistmill.corpus` instead."""
        lists = {name: tuple(row.get(name, ())) for name in ("documents", "references", "copies")}
        extracts = tuple(map(tuple, row.get("extracts", ())))
        provenance = Provenance(**row["provenance"]) if "provenance" in row else None
        return cls(**{**row, **lists, "extracts": extracts, "provenance": provenance})
