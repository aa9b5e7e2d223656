"""A network that reads passages through the encoder and gives each sentence a logit."""

from abc import ABC, abstractmethod
from collections.abc import Iterable, Iterator, Sequence
from itertools import islice
from pathlib import Path

import numpy as np
import torch
from safetensors.torch import load_file, save_file
from torch import Tensor, nn

from gistmill.methods.base import Training
from gistmill.methods.supervised import Passage
from gistmill.neural.checkpoints import weights_of
from gistmill.neural.device import fetched
from gistmill.neural.encoder import Encoder
from gistmill.neural.loop import Loop, Schedule

_FILE = "network.safetensors"
_AT_ONCE = {"cpu": 32, "cuda": 96}  # passages


class Reader(nn.Module, ABC):
    def __init__(self, encoder: Encoder) -> None:
        super().__init__()
        self.bert = encoder  # not a module, so its weights are saved and trained apart
        self.place, self.put = encoder.device.name, encoder.device.put

    @abstractmethod
    def forward(self, passages: Sequence[Passage]) -> Tensor:
        """The log odds that each sentence belongs in the summary, all passages in a row."""

    def loss(self, passages: Sequence[Passage]) -> Tensor:
        labels = self.put([label for passage in passages for label in passage.labels], torch.float)
        return nn.functional.binary_cross_entropy_with_logits(self(passages).float(), labels)

    def learn(
        self,
        label: str,
        train: Sequence[Passage],
        validation: Sequence[Passage],
        schedule: Schedule,
        job: Training,
    ) -> None:
        trained = nn.ModuleDict({"reader": self})
        if self.bert.trainable:
            trained["encoder"] = self.bert.model
        Loop(trained, self.loss, schedule, self.bert.device).run(label, train, validation, job)

    @torch.no_grad()
    def rate(self, passages: Iterable[Passage]) -> Iterator[tuple[Passage, np.ndarray]]:
        """Each passage with its logits. Only a few are held at a time."""
        waiting = iter(passages)
        following = list(islice(waiting, _AT_ONCE[self.place]))
        while batch := following:
            logits = self(batch)
            following = list(islice(waiting, _AT_ONCE[self.place]))  # while a GPU works
            ends = np.cumsum([len(passage.indices) for passage in batch])
            yield from zip(batch, np.split(fetched(logits), ends[:-1]), strict=True)

    def save(self, folder: Path) -> None:
        save_file(weights_of(self), folder / _FILE)
        self.bert.save(folder)

    def load(self, folder: Path) -> None:
        self.load_state_dict(load_file(folder / _FILE))
        self.to(self.place).eval()
