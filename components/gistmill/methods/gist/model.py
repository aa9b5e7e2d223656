"""What `gist` learns, how it forecasts a reference with that, and its file."""

from dataclasses import dataclass
from pathlib import Path

import numpy as np

from gistmill.errors import GistmillError
from gistmill.methods.gist.features import Features
from gistmill.methods.gist.forecast import Forecast, focused
from gistmill.methods.gist.lexicon import Lexicon
from gistmill.methods.gist.network import Network, sigmoid
from gistmill.methods.gist.reading import Reading

VERSION = 1  # of the features that the weights belong to


@dataclass(frozen=True)
class Model:
    lexicon: Lexicon
    sentences: Network  # rates each sentence
    grams: Network  # reads those ratings, and gives each gram its chances
    size: np.ndarray  # a linear model of the log of the reference's size; the last is its constant
    knows_queries: bool

    def forecast(self, reading: Reading) -> Forecast:
        features = Features(reading, self.lexicon)
        ratings = self.sentences.vote(features.sentences())
        forecast = Forecast(
            chances=sigmoid(self.grams.vote(features.grams(ratings))),
            size=float(np.exp(features.size(ratings) @ self.size[:-1] + self.size[-1])),
            merit=sigmoid(ratings[:, 2]),
            focus=np.ones(len(ratings)),
        )
        return forecast if self.knows_queries else focused(forecast, reading)

    def save(self, path: Path) -> None:
        from safetensors.numpy import save

        arrays = {"version": np.array([VERSION]), "knows_queries": np.array([self.knows_queries])}
        arrays |= {"size": self.size, "slots": self.lexicon.slots, "rows": self.lexicon.rows}
        for name, network in (("sentences", self.sentences), ("grams", self.grams)):
            arrays |= {f"{name}.{i}": a for i, a in enumerate([network.limits, *network.layers])}
        path.write_bytes(save({name: np.ascontiguousarray(a) for name, a in arrays.items()}))

    @classmethod
    def load(cls, path: Path) -> "Model":
        from safetensors.numpy import load_file

        arrays = load_file(path)
        if arrays["version"][0] != VERSION:
            raise GistmillError(f"{path} is from another release of gistmill. Retrain the model.")

        def network(name: str) -> Network:
            limits, *layers = (arrays[key] for key in sorted(arrays) if key.startswith(f"{name}."))
            return Network(limits, layers)

        lexicon, queries = Lexicon(arrays["slots"], arrays["rows"]), arrays["knows_queries"][0]
        return cls(lexicon, network("sentences"), network("grams"), arrays["size"], bool(queries))
