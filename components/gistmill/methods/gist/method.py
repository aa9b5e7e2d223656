"""`gist` as a method. What only a trained model needs is imported late, for a quick start."""

from collections.abc import Sequence
from itertools import chain
from pathlib import Path
from typing import TYPE_CHECKING

from gistmill.length import Length
from gistmill.methods.base import Method, Training
from gistmill.methods.gist.editor import Editor
from gistmill.methods.gist.facts import TextFacts
from gistmill.methods.gist.forecast import Forecast, adjusted_to_query
from gistmill.methods.gist.formula import formula_forecast
from gistmill.methods.gist.search import likely_count, search
from gistmill.methods.gist.search_input import SearchInput
from gistmill.mmr import mmr_offer
from gistmill.parameters import Float, Parameter, Params
from gistmill.runtime.threads import one_thread
from gistmill.selection import Offer, by_score
from gistmill.source import Source

if TYPE_CHECKING:
    from gistmill.methods.gist.model import Model

_FILE = "gist.safetensors"
_BATCH = 8  # records that take each step together, which is quicker thanks to the CPU's cache
_LONGEST_SEARCH = 50  # sentences; a longer summary is picked by MMR, which is quicker
_MMR = {"mmr_lambda": 0.7, "mmr_threshold": 0.7, "query_weight": 0.0}


class Gist(Method[SearchInput]):
    """Picks the set S of sentences with the highest expected F1 against an unseen reference:

        Σ_g Σ_{k ≤ count of g in S} w_g · P(the reference holds g at least k times)
        ───────────────────────────────────────────────────────────────────────────
                   tokens in S + reference_scale · the reference's tokens

    over unigrams (w = 1) and bigrams (w = bigram_weight). Two small networks predict P, and
    untrained, a formula does. `merit_weight` adds a bonus for sentences that are best alone.
    """

    parameters = {
        "reference_scale": Float(0.8, 0.25, 2.0, log=True),
        "bigram_weight": Float(2.0, 0.5, 8.0, log=True),
        "merit_weight": Float(0.05, 0.0, 0.5),
        # Not searched: ROUGE can't judge it.
        "readable": Parameter(True),
    }
    length = None

    def __init__(self, params: Params | None = None) -> None:
        super().__init__(params)
        self.model: Model | None = None

    @one_thread()
    def fit(self, training: Training) -> None:
        from gistmill.methods.gist.fitting import fit

        fitted = fit(training.train, training.seed)
        self.model = fitted.model if fitted else None

    @one_thread()
    def analyse(self, sources: Sequence[Source]) -> list[SearchInput]:
        analyses: list[SearchInput] = []
        size = _BATCH if all(source.is_short for source in sources) else 1  # to bound memory
        for start in range(0, len(sources), size):
            batch = [*map(TextFacts, sources[start : start + size])]
            analyses += map(self.search_input, batch, self._forecasts(batch))
        return analyses

    def _forecasts(self, batch: Sequence[TextFacts]) -> list[Forecast]:
        model = self.model
        forecasts = self.trained_forecasts(model, batch) if model else map(formula_forecast, batch)
        if model and model.knows_queries:
            return [*forecasts]
        return [*map(adjusted_to_query, forecasts, batch)]

    def search_input(self, facts: TextFacts, forecast: Forecast) -> SearchInput:
        """The analysis of one record. `deepgist` adds to it here."""
        return SearchInput.of(facts, forecast)

    def trained_forecasts(self, model: "Model", batch: Sequence[TextFacts]) -> list[Forecast]:
        """What `model` forecasts for each record. `deepgist` corrects it here."""
        return model.forecasts(batch)

    @classmethod
    def offer(
        cls, source: Source, analysis: SearchInput, params: Params, length: Length | None
    ) -> Offer:
        editor, scores = Editor(source, length, readable=params["readable"]), analysis.scores
        if (count := likely_count(source, analysis, params, length)) > _LONGEST_SEARCH:
            mmr = mmr_offer(source, scores, _MMR)
            order, taken = editor.filtered(mmr.order or (), mmr.taken)
            return Offer(mmr.scores, order, count, taken, editor.trims)
        if not (best := search(source, analysis, params, length, editor)):
            editor.is_last_resort = editor.readable
            best = search(source, analysis, params, length, editor)
        best = best or editor.cut_lead(by_score(scores))
        editor.finish(best)
        if length and length.unit == "sentences" and len(best) < length.value:
            order, taken = editor.filtered(chain(best, by_score(scores)))
            return Offer(scores, order, taken=taken, trims=editor.trims)
        return Offer(scores, best, stop=len(best), trims=editor.trims)

    def save(self, folder: Path) -> None:
        from gistmill.methods.gist.model_file import save_model

        if self.model:
            save_model(self.model, folder / _FILE)

    def load(self, folder: Path) -> None:
        from gistmill.methods.gist.model_file import load_model

        self.model = load_model(folder / _FILE) if (folder / _FILE).exists() else None
