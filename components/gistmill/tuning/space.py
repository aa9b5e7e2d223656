"""What a study searches, and the trials that it starts from."""

from collections.abc import Sequence
from statistics import median
from typing import Any

from optuna import Trial

from gistmill.length import Length
from gistmill.methods.base import Method
from gistmill.parameters import Parameter, Params
from gistmill.source import Source

_OWN = "own"  # the method's default length, or its `Offer.stop`
_UNITS = ("sentences", "about", "ratio")
_DEFAULT_SCALES = (1.0, 1.5, 0.7)


class SearchSpace:
    """The parameters that are not fixed and that matter on this corpus, and the length.

    A length is searched as a unit and a multiple of the references' typical size, so one range
    serves headlines and patent abstracts alike.
    """

    def __init__(
        self,
        method: type[Method[Any]],
        fixed: Params,
        length: Length | None,
        sources: Sequence[Source],
    ) -> None:
        self.defaults = method.resolve(fixed)
        self._method, self._length = method, length
        present = {
            None: True,
            "query": any(source.record.query for source in sources),
            "documents": any(len(source.record.documents) > 1 for source in sources),
        }
        self._searched = {
            name: parameter
            for name, parameter in method.parameters.items()
            if type(parameter) is not Parameter and name not in fixed and present[parameter.needs]
        }
        reference_words = [(s, s.language.count_words(s.record.references[0])) for s in sources]
        self._typical = {
            "sentences": median(words * len(s) / s.words for s, words in reference_words),
            "about": median(words for _, words in reference_words),
            "ratio": median(words / s.words for s, words in reference_words),
        }

    @property
    def is_empty(self) -> bool:
        """Whether there is nothing to search."""
        return self._length is not None and not self._searched

    def default_trials(self) -> list[dict[str, Any]]:
        """The defaults: at the method's default length, then at lengths like the references'."""
        params = {name: self.defaults[name] for name in self._searched}
        if self._length:
            return [params]
        lengths = [(_OWN, 1.0)]
        if self._method.length:
            lengths += [(unit, scale) for scale in _DEFAULT_SCALES for unit in _UNITS]
        return [params | {"length_unit": unit, "length_scale": scale} for unit, scale in lengths]

    def suggest(self, trial: Trial) -> tuple[dict[str, Any], Length | None]:
        searched = {name: p.suggest(trial, name) for name, p in self._searched.items()}
        return self.defaults | searched, self._length or self._suggest_length(trial)

    def _suggest_length(self, trial: Trial) -> Length | None:
        if self._method.length is None:
            return None  # the method decides where to stop, and its parameters tune that
        unit = trial.suggest_categorical("length_unit", (_OWN, *_UNITS))
        scale = trial.suggest_float("length_scale", 0.4, 3.0, log=True)
        if unit == _OWN:
            return self._method.length
        value = scale * self._typical[unit]
        if unit == "ratio":
            return Length("ratio", min(max(round(value, 3), 0.001), 1.0))
        return Length("about" if unit == "about" else "sentences", max(round(value), 1))
