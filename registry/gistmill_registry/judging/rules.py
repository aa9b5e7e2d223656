"""What the gate asks of a challenger. The defaults here are those of params.yaml."""

from dataclasses import dataclass, field

from gistmill.length import Length
from gistmill.rouge.measure import Measure


@dataclass(frozen=True)
class Rules:
    margin: float = 0.0  # points of the objective that a challenger must gain
    confidence: float = 0.95  # with which the gain must exceed the margin
    min_texts: int = 20  # the fewest test stories on which a challenger can win
    max_milliseconds: float | None = None  # that a challenger may take for a record, on average
    seed: int = 0  # of the permutation test
    measure: Measure = field(default_factory=Measure)
    length: Length | None = None  # for both models; by default each uses its own
