"""`gist` as a method."""

from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path
from typing import TYPE_CHECKING

from gistmill.length import Length
from gistmill.methods.base import Method, Training
from gistmill.methods.gist.forecast import by_formula, focused
from gistmill.methods.gist.reading import Reading
from gistmill.methods.gist.search import likely_count, search
from gistmill.methods.gist.shortlist import Outlook
from gistmill.mmr import mmr_offer
from gistmill.parameters import Float, Parameter, Params
from gistmill.runtime.threads import one_thread
from gistmill.selection import Offer
from gistmill.source import Source

if TYPE_CHECKING:
    from gistmill.methods.gist.model import Model

_FILE = "gist.safetensors"
_FEWEST_RECORDS = 15  # with fewer, the formula does better than what can be learned
_LONGEST_SEARCH = 50  # sentences; a longer summary is picked by MMR, which is quicker
_MMR = {"mmr_lambda": 0.7, "mmr_threshold": 0.7, "query_weight": 0.0}


class Gist(Method[Outlook]):
    """Picks the set S of sentences with the highest expected F1 against an unseen reference:

        Σ_g Σ_{k ≤ count of g in S} w_g · P(the reference holds g at least k times)
        ───────────────────────────────────────────────────────────────────────────
                   tokens in S + reference_scale · the reference's size

    over unigrams (w = 1) and bigrams (w = bigram_weight). Two small networks predict P, and
    untrained, a formula does. `merit_weight` adds a bonus for sentences that are best alone.
    """

    parameters = {
        "reference_scale": Float(0.8, 0.25, 2.0, log=True),
        "bigram_weight": Float(2.0, 0.5, 8.0, log=True),
        "merit_weight": Float(0.05, 0.0, 0.5),
        # Not searched: ROUGE can't judge it.
        "readable": Parameter(True, stage="analyse"),
    }
    length = None

    def __init__(self, params: Params | None = None) -> None:
        super().__init__(params)
        self.model: Model | None = None

    @one_thread()
    def fit(self, training: Training) -> None:
        from gistmill.methods.gist.fitting import fit

        sources = [source for source in training.train if source.record.references]
        self.model = fit(sources, training.seed) if len(sources) >= _FEWEST_RECORDS else None

    @one_thread()
    def analyse(self, sources: Sequence[Source]) -> list[Outlook]:
        return [self._outlook(Reading(source)) for source in sources]

    def _outlook(self, reading: Reading) -> Outlook:
        model = self.model
        forecast = model.forecast(reading) if model else focused(by_formula(reading), reading)
        return Outlook.of(reading, forecast, readable=self.params["readable"])

    @classmethod
    def offer(
        cls, source: Source, analysis: Outlook, params: Params, length: Length | None
    ) -> Offer:
        if (count := likely_count(source, analysis, params, length)) > _LONGEST_SEARCH:
            return replace(mmr_offer(source, analysis.scores, _MMR), stop=count)
        order = search(source, analysis, params, length)
        return Offer(analysis.scores, order, stop=len(order))

    def save(self, folder: Path) -> None:
        if self.model:
            self.model.save(folder / _FILE)

    def load(self, folder: Path) -> None:
        from gistmill.methods.gist.model import Model

        self.model = Model.load(folder / _FILE) if (folder / _FILE).exists() else None
