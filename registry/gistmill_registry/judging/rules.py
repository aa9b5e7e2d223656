"""What the gate asks of a challenger. The defaults here are those of params.yaml."""

from dataclasses import dataclass, field, replace

from gistmill.length import Length
from gistmill.rouge.measure import Measure
from gistmill.summarizer import Summarizer


@dataclass(frozen=True)
class Rules:
    margin: float = 0.0  # points of the objective that a challenger must gain
    confidence: float = 0.95  # with which the gain must exceed the margin
    min_texts: int = 20  # the fewest test stories on which a challenger can win
    max_milliseconds: float | None = None  # that a challenger may take for a record, on average
    seed: int = 0  # of the permutation test
    measure: Measure = field(default_factory=Measure)
    length: Length | None = None  # for both models; by default each uses its own
    drop: tuple[str, ...] = ()  # patterns for furniture, likewise

    def applied_to(self, summarizer: Summarizer) -> Summarizer:
        """The model as it is judged, and as it must then serve."""
        length, drop = self.length or summarizer.length, self.drop or summarizer.drop
        return replace(summarizer, length=length, drop=drop)

    def would_change(self, summarizer: Summarizer) -> bool:
        return self.applied_to(summarizer) != summarizer

    @property
    def setting(self) -> str:
        """The length and the patterns, as a message names them."""
        patterns = "the patterns of text.drop" if self.drop else None
        return " and ".join(str(part) for part in (self.length, patterns) if part)
