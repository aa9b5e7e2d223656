"""How long a summary is."""

from dataclasses import dataclass
from typing import Literal

from gistmill.errors import GistmillError

Unit = Literal["sentences", "words", "chars", "ratio", "about"]


@dataclass(frozen=True)
class Length:
    """The length of a summary.

    Args:
        unit: `sentences` is an exact count. `words` and `chars` are ceilings, and `ratio` a
            ceiling as a share of the text's words. `about` is for tuning: whole sentences, as near
            as they come to that many words.
        value: How many, or the share.
    """

    unit: Unit
    value: float

    def __post_init__(self) -> None:
        object.__setattr__(self, "value", float(self.value))  # so that 3 and 3.0 hash alike
        if self.unit == "ratio":
            if not 0 < self.value <= 1:
                raise GistmillError(f"The ratio must be above 0 and at most 1, not {self.value}.")
        elif not (self.value >= 1 and self.value % 1 == 0):
            raise GistmillError(f"{self.unit} must be a whole number from 1, not {self.value:g}.")

    @staticmethod
    def of(
        sentences: int | None = None,
        words: int | None = None,
        ratio: float | None = None,
        chars: int | None = None,
    ) -> "Length | None":
        """The one length that a user gave, if any."""
        options: dict[Unit, float | None] = {
            "sentences": sentences,
            "words": words,
            "ratio": ratio,
            "chars": chars,
        }
        given = [Length(unit, value) for unit, value in options.items() if value is not None]
        if len(given) > 1:
            raise GistmillError("Give only one length: sentences, words, chars or ratio.")
        return given[0] if given else None

    @property
    def is_strict(self) -> bool:
        """Whether it holds even if a sentence must be shortened."""
        return self.unit in ("words", "chars")

    def __str__(self) -> str:
        """It isn't rounded, since the registry tells a run's versions apart by it."""
        count = int(self.value)
        return {
            "sentences": f"{count} sentence{'s' if self.value > 1 else ''}",
            "words": f"at most {count} words",
            "chars": f"at most {count} characters",
            "ratio": f"{100 * self.value:g}% of the words",
            "about": f"about {count} words",
        }[self.unit]


DEFAULT_LENGTH = Length("sentences", 3)
