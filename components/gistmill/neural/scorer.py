"""A network that reads passages through the encoder and gives each sentence a logit."""

from abc import ABC, abstractmethod
from collections.abc import Iterable, Iterator, Sequence
from itertools import islice
from pathlib import Path

import numpy as np
import torch
from safetensors.torch import load_file, save_file
from torch import Tensor, nn

from gistmill.neural.checkpoints import cpu_weights
from gistmill.neural.device import to_numpy
from gistmill.neural.encoder import Encoder
from gistmill.neural.loop import RunOptions, Schedule, TrainingLoop, with_encoder
from gistmill.text.passage import Passage

_FILE = "network.safetensors"
_BATCH_SIZE = {"cpu": 32, "cuda": 96}  # passages


class SentenceScorer(nn.Module, ABC):
    def __init__(self, encoder: Encoder) -> None:
        super().__init__()
        self.text_encoder = encoder  # not a module, so its weights are saved and trained separately
        self.device_name, self.put = encoder.device.name, encoder.device.put

    @abstractmethod
    def forward(self, passages: Sequence[Passage]) -> Tensor:
        """(sentences of all passages,): the log odds that each belongs in the summary."""

    def loss(self, passages: Sequence[Passage]) -> Tensor:
        labels = self.put([label for passage in passages for label in passage.labels], torch.float)
        return nn.functional.binary_cross_entropy_with_logits(self(passages).float(), labels)

    def learn(
        self,
        label: str,
        train: Sequence[Passage],
        validation: Sequence[Passage],
        schedule: Schedule,
        options: RunOptions,
    ) -> None:
        trained = with_encoder(self, self.text_encoder)
        TrainingLoop(trained, self.loss, schedule, self.text_encoder.device).run(
            label, train, validation, options
        )

    @torch.no_grad()
    def rate(self, passages: Iterable[Passage]) -> Iterator[tuple[Passage, np.ndarray]]:
        """Each passage with its logits. Only a few are held at a time."""
        remaining = iter(passages)
        following = list(islice(remaining, _BATCH_SIZE[self.device_name]))
        while batch := following:
            logits = self(batch)
            following = list(islice(remaining, _BATCH_SIZE[self.device_name]))  # while a GPU works
            ends = np.cumsum([len(passage.indices) for passage in batch])
            yield from zip(batch, np.split(to_numpy(logits), ends[:-1]), strict=True)

    def save(self, folder: Path) -> None:
        save_file(cpu_weights(self), folder / _FILE)
        self.text_encoder.save(folder)

    def load(self, folder: Path) -> None:
        self.load_state_dict(load_file(folder / _FILE))
        self.to(self.device_name).eval()
