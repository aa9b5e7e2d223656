"""What `hybrid` and `patbertsum` share: a network that learns to pick the oracle's sentences."""

from abc import abstractmethod
from collections import deque
from collections.abc import Iterator, Mapping, Sequence
from pathlib import Path
from typing import TYPE_CHECKING, Any, ClassVar

import numpy as np

from gistmill.errors import GistmillError, unknown
from gistmill.methods.base import Analysis, Method, Training
from gistmill.parameters import Parameter, Params
from gistmill.rouge.measure import Metric
from gistmill.rouge.oracle import oracle
from gistmill.runtime.progress import progress
from gistmill.source import Source
from gistmill.text.passage import Passage

if TYPE_CHECKING:
    from gistmill.neural.encoder import Encoder
    from gistmill.neural.scorer import SentenceScorer

_MAY_BE_ZERO = {"depth", "encoder_rate", "epochs", "most_passages", "most_steps", "warmup", "width"}
_MAX_VALIDATION_PASSAGES = 1000


def fit_settings(**values: Any) -> dict[str, Parameter]:
    """Parameters that shape the training, and that no trial changes."""
    return {name: Parameter(value, stage="fit") for name, value in values.items()}


class Supervised(Method[Analysis]):
    """The parameters' defaults are the `cpu` profile. `profile: gpu` swaps in the paper's."""

    neural = True
    gpu_profile: ClassVar[Mapping[str, Any]]  # the paper's values
    oracle_metrics: ClassVar[tuple[Metric, ...]]  # what the labels maximize

    network: "SentenceScorer | None" = None

    @classmethod
    def resolve(cls, given: Params) -> dict[str, Any]:
        profiles = {"cpu": {}, "gpu": cls.gpu_profile}
        profile = super().resolve(given)["profile"]
        if profile not in profiles:
            raise unknown("profile", profile, profiles)
        params = super().resolve({**profiles[profile], **given})
        for name, value in params.items():
            if cls.parameters[name].stage == "fit" and type(value) in (int, float):
                expected = "0 or more" if name in _MAY_BE_ZERO else "above 0"
                if not (value >= 0 if name in _MAY_BE_ZERO else value > 0):
                    raise GistmillError(f"{name} must be {expected}, not {value!r}.")
        return params

    @abstractmethod
    def build(self, encoder: "Encoder") -> "SentenceScorer":
        """A new network."""

    @abstractmethod
    def passages(self, source: Source, encoder: "Encoder") -> list[Passage]:
        """What the network reads of a source."""

    def revision(self) -> str:
        from gistmill.neural.revision import revision_of

        return revision_of(self.params["encoder"])

    def fit(self, training: Training) -> None:
        from gistmill.neural.encoder import Encoder
        from gistmill.neural.hub import locate
        from gistmill.neural.loop import RunOptions, Schedule, seeded

        params = self.params
        fine_tunes = params["encoder_rate"] > 0
        encoder = Encoder(locate(params["encoder"]), params["depth"], trainable=fine_tunes)
        train = self.labelled(training.train, encoder, params["most_passages"], training.seed)
        validation = self.labelled(
            training.validation, encoder, _MAX_VALIDATION_PASSAGES, training.seed
        )
        if not train:
            raise GistmillError("There is nothing to train on. Give records with references.")
        with seeded(training.seed):
            network = self.build(encoder)
        options = RunOptions(training.seed, training.checkpoints, training.report)
        network.learn(type(self).__name__.lower(), train, validation, Schedule.of(params), options)
        self.network = network

    def labelled(
        self, sources: Sequence[Source], encoder: "Encoder", limit: int, seed: int
    ) -> list[Passage]:
        """Passages with the oracle's labels, from records in random order. A limit of 0 is none."""
        from gistmill.neural.loop import shuffled

        labelled: list[Passage] = []
        for source in shuffled(sources, seed):
            if limit and len(labelled) >= limit:
                break
            passages = self.passages(source, encoder)
            read = [index for passage in passages for index in passage.indices]
            picked = oracle(source, read, self.oracle_metrics)
            for passage in passages:
                passage.labels = [index in picked for index in passage.indices]
            labelled += passages
        return labelled

    def logits(self, sources: Sequence[Source]) -> list[np.ndarray]:
        """For each source, (sentences,): the log odds, or NaN where the network didn't read."""
        network = self.network
        assert network is not None
        logits = {source: np.full(len(source), np.nan) for source in sources}
        pending: deque[Source] = deque()  # the source of each passage that isn't rated yet
        with progress("Reading", len(logits)) as advance:

            def passages() -> Iterator[Passage]:
                for source in logits:
                    for passage in self.passages(source, network.text_encoder):
                        pending.append(source)
                        yield passage
                    advance(1)

            for passage, row in network.rate(passages()):
                logits[pending.popleft()][passage.indices] = row
        return [logits[source] for source in sources]

    def save(self, folder: Path) -> None:
        if self.network:
            self.network.save(folder)

    def load(self, folder: Path) -> None:
        if any(folder.glob("*.safetensors")):
            from gistmill.neural.encoder import Encoder

            self.network = self.build(Encoder.load(folder))
            self.network.load(folder)
