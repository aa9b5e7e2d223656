"""A trained tagger, and the weight that its corrections get."""

import json
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Self

import torch
from safetensors.torch import load_file, save_file

from gistmill.methods.deepgist.inputs import InputMaker, is_too_long
from gistmill.methods.gist.facts import TextFacts
from gistmill.methods.gist.features.ratings import Ratings
from gistmill.methods.gist.model import Model, Prediction
from gistmill.neural.checkpoints import cpu_weights
from gistmill.neural.device import to_numpy
from gistmill.neural.encoder import Encoder
from gistmill.neural.tagger import Tagger
from gistmill.parameters import Params

_WEIGHTS, _SETTINGS = "tagger.safetensors", "tagger.json"


@dataclass(frozen=True)
class Corrector:
    tagger: Tagger
    inputs: InputMaker
    weight: float  # above 0, and at most 1

    @torch.no_grad()
    def corrected(self, facts: TextFacts, prediction: Prediction) -> Prediction:
        """Each text is read alone, so that its result can't depend on a batch."""
        if is_too_long(facts.source.record):
            return prediction
        corrections = self.tagger([self.inputs.input(facts, prediction)])
        grams, sentences, log_sizes = (self.weight * to_numpy(part) for part in corrections)
        return replace(
            prediction,
            gram_logits=prediction.gram_logits + grams,
            ratings=Ratings(prediction.sentence_logits + sentences),
            log_size=prediction.log_size + log_sizes.item(),
        )

    def save(self, folder: Path) -> None:
        save_file(cpu_weights(self.tagger), folder / _WEIGHTS)
        (folder / _SETTINGS).write_text(json.dumps({"weight": self.weight}))
        if self.tagger.text_encoder:
            self.tagger.text_encoder.save(folder)

    @classmethod
    def load(cls, folder: Path, model: Model, params: Params) -> Self:
        encoder = Encoder.load(folder) if params["encoder"] else None
        inputs = InputMaker(model, params, encoder)
        tagger = Tagger(inputs.config, encoder)
        tagger.load_state_dict(load_file(folder / _WEIGHTS))
        weight = json.loads((folder / _SETTINGS).read_bytes())["weight"]
        return cls(tagger.to(tagger.device.name).eval(), inputs, weight)
