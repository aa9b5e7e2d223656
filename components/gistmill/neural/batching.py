"""Lays inputs out in rows, and rows in batches, so that little of a batch is padding."""

import heapq
from collections.abc import Iterable, Iterator, Sequence
from itertools import chain
from typing import Any, NamedTuple

import numpy as np
import torch
from torch import Tensor

from gistmill.neural.architecture import first_position
from gistmill.neural.device import Device

_MOST_TOKENS = {"cpu": 2048, "cuda": 32768}
# As many tokens as take about the time of starting another batch.
_MOST_PADDING = {"cpu": 48, "cuda": 12288}
_ROW = 96  # tokens; attention's work grows with the square of it
_SHARE_ROWS = {"bert", "distilbert", "roberta", "xlm-roberta"}  # kinds of model that can


class Input(NamedTuple):
    ids: Sequence[int]  # with the special tokens
    segments: Sequence[int] = ()


class Batch(NamedTuple):
    numbers: list[int]  # of its inputs, row after row
    arguments: dict[str, Tensor]  # for the model
    real: Tensor  # the places that aren't padding


class _Row(NamedTuple):
    length: int
    numbers: list[int]


def batches(inputs: Sequence[Input], model: Any, device: Device) -> Iterator[Batch]:
    """From the longest rows down."""
    sizes = [len(item.ids) for item in inputs]
    rows = sorted(_rows(sizes, _ROW if model.config.model_type in _SHARE_ROWS else 0), reverse=True)
    lengths, start = np.array([row.length for row in rows]), 0
    while start < len(rows):
        fitting = lengths[start : start + _MOST_TOKENS[device.name] // lengths[start]]
        count = int(np.sum(np.cumsum(fitting[0] - fitting) <= _MOST_PADDING[device.name]))
        numbers = [number for row in rows[start : start + count] for number in row.numbers]
        real = np.arange(fitting[0]) < fitting[:count, None]
        arguments = _arguments([inputs[number] for number in numbers], real, model, device)
        yield Batch(numbers, arguments, device.put(np.flatnonzero(real)))
        start += count


def _rows(sizes: Sequence[int], width: int) -> list[_Row]:
    """Inputs within `width` share rows of about that: the longest left joins the shortest row."""
    alone = [_Row(size, [number]) for number, size in enumerate(sizes) if size > width]
    short = sorted(((size, n) for n, size in enumerate(sizes) if size <= width), reverse=True)
    rows = [_Row(0, []) for _ in range(0, sum(size for size, _ in short), width or 1)]
    for size, number in short:
        heapq.heapreplace(rows, _Row(rows[0].length + size, [*rows[0].numbers, number]))
    return alone + rows


def _arguments(
    inputs: list[Input], real: np.ndarray, model: Any, device: Device
) -> dict[str, Tensor]:
    def pad(rows: Iterable[Iterable[int]], value: int = 0) -> Tensor:
        padded = np.full(real.shape, value)
        padded[real] = np.fromiter(chain.from_iterable(rows), int)
        return device.put(padded)

    config = model.config
    arguments = {"input_ids": pad((item.ids for item in inputs), config.pad_token_id or 0)}
    if getattr(config, "type_vocab_size", 0) > 1:
        arguments["token_type_ids"] = pad(item.segments or [0] * len(item.ids) for item in inputs)
    if len(inputs) == len(real):
        return arguments | {"attention_mask": device.put(real, torch.long)}
    # Each input has positions of its own, and attends only to itself.
    places = pad(range(len(item.ids)) for item in inputs)
    owners = (places == 0).cumsum(dim=1)
    apart = owners[:, None, :, None] != owners[:, None, None, :]
    return arguments | {
        "position_ids": places + first_position(model),
        "attention_mask": torch.where(apart, -torch.inf, 0).to(device.dtype),
    }
