"""`deepgist` as a method. torch is imported only to train or to run a tagger."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from pathlib import Path
from typing import TYPE_CHECKING, Any

from gistmill.editing.slices import Slice
from gistmill.errors import GistmillError
from gistmill.length import Length
from gistmill.methods.base import Training
from gistmill.methods.deepgist.trimmer import Trimmer
from gistmill.methods.gist.facts import TextFacts
from gistmill.methods.gist.forecast import Forecast
from gistmill.methods.gist.method import Gist
from gistmill.methods.gist.search_input import SearchInput
from gistmill.methods.profiles import Profiled, fit_settings
from gistmill.parameters import Parameter, Params
from gistmill.runtime.threads import one_thread
from gistmill.selection import Offer
from gistmill.source import Source

if TYPE_CHECKING:
    from gistmill.methods.deepgist.corrector import Corrector
    from gistmill.methods.gist.model import Model


@dataclass(frozen=True)
class _Analysis(SearchInput):
    trimmer: Trimmer


class DeepGist(Gist, Profiled[SearchInput]):
    """`gist`, with a forecast that a tagger corrects: logit = gist's + weight · the tagger's.

    The tagger reads each token in context. The weight is chosen on validation, and where it is 0
    the model has no tagger. With `trim`, and no length, the forecast also says whether
    the date that opens an article's picked sentence is worth its words.
    """

    parameters = {
        **Gist.parameters,
        "trim": Parameter(True),
        **fit_settings(profile="cpu", encoder="", depth=0, hidden=96, blocks=3, vocabulary=30_000),
        **fit_settings(epochs=3, most_tokens=100_000_000, batch=16, accumulate=2, warmup=50),
        **fit_settings(learning_rate=3e-3, embedding_rate=1e-2, encoder_rate=0.0, patience=3),
    }
    gpu_profile = {
        "encoder": "FacebookAI/xlm-roberta-base",
        "hidden": 192,
        "most_tokens": 0,
        "warmup": 500,
        "learning_rate": 1e-3,
        "encoder_rate": 3e-5,
    }

    corrector: "Corrector | None" = None

    @classmethod
    def resolve(cls, given: Params) -> dict[str, Any]:
        params = super().resolve(given)
        if params["encoder_rate"] and not params["encoder"]:
            raise GistmillError("An encoder_rate needs an encoder. Name one, or set the rate to 0.")
        return params

    @one_thread()
    def fit(self, training: Training) -> None:
        from gistmill.methods.deepgist.fitting import fit_corrector
        from gistmill.methods.gist.fitting import fit

        encoder = self.pretrained_encoder() if self.params["encoder"] else None
        gist = fit(training.train, training.seed)
        self.model = gist.model if gist else None
        self.corrector = fit_corrector(gist, training, self.params, encoder) if gist else None

    def trained_forecasts(self, model: "Model", batch: Sequence[TextFacts]) -> list[Forecast]:
        predictions = model.predictions(batch)
        if self.corrector:
            predictions = [*map(self.corrector.corrected, batch, predictions)]
        return [prediction.forecast() for prediction in predictions]

    def search_input(self, facts: TextFacts, forecast: Forecast) -> SearchInput:
        trimmer = Trimmer(facts.source, facts.grams, forecast)
        return _Analysis(**vars(super().search_input(facts, forecast)), trimmer=trimmer)

    @classmethod
    def offer(
        cls, source: Source, analysis: SearchInput, params: Params, length: Length | None
    ) -> Offer:
        offer = super().offer(source, analysis, params, length)
        may_trim = params["trim"] and params["readable"] and source.readability.genre == "article"
        # A summary that is too long to search for comes as a lazy order, and isn't trimmed.
        if length or not may_trim or not isinstance(offer.order, list) or not offer.order:
            return offer
        assert isinstance(analysis, _Analysis)
        picked = [offer.trims.get(index, Slice(index)) for index in offer.order]
        return replace(offer, trims=analysis.trimmer.trims(picked, params))

    def save(self, folder: Path) -> None:
        super().save(folder)
        if self.corrector:
            self.corrector.save(folder)

    def load(self, folder: Path) -> None:
        super().load(folder)
        if self.model and any(folder.glob("tagger.*")):
            from gistmill.methods.deepgist.corrector import Corrector

            self.corrector = Corrector.load(folder, self.model, self.params)
