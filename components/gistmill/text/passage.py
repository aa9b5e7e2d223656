"""Sentences in the form that a network reads."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import Any


@dataclass
class Passage:
    """Sentences of one text that the network reads together."""

    indices: Sequence[int]  # among the text's sentences
    tokens: list[list[int]]  # each sentence's token ids
    extras: dict[str, Any] = field(default_factory=dict)  # whatever else the network reads
    labels: Sequence[bool] = ()  # in training, whether each sentence belongs in the summary
