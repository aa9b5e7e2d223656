"""What `hybrid` and `patbertsum` share: a network that learns to pick the oracle's sentences."""

from abc import abstractmethod
from collections import deque
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import TYPE_CHECKING, ClassVar

import numpy as np

from gistmill.errors import GistmillError
from gistmill.methods.base import Analysis, Training
from gistmill.methods.profiles import Profiled
from gistmill.rouge.measure import Metric
from gistmill.rouge.oracle import oracle
from gistmill.runtime.progress import progress
from gistmill.source import Source
from gistmill.text.passage import Passage

if TYPE_CHECKING:
    from gistmill.neural.encoder import Encoder
    from gistmill.neural.scorer import SentenceScorer

_MAX_VALIDATION_PASSAGES = 1000


class Supervised(Profiled[Analysis]):
    """Its `gpu` profile has the paper's values."""

    oracle_metrics: ClassVar[tuple[Metric, ...]]  # what the labels maximize

    network: "SentenceScorer | None" = None

    @abstractmethod
    def build(self, encoder: "Encoder") -> "SentenceScorer":
        """A new network."""

    @abstractmethod
    def passages(self, source: Source, encoder: "Encoder") -> list[Passage]:
        """What the network reads of a source."""

    def fit(self, training: Training) -> None:
        from gistmill.neural.loop import RunOptions, Schedule, seeded

        params, encoder = self.params, self.pretrained_encoder()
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
