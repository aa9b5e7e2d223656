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

_MAX_TOKENS = {"cpu": 2048, "cuda": 32768}
# As many tokens as take about the time of starting another batch.
_MAX_PADDING = {"cpu": 48, "cuda": 12288}
_ROW_TOKENS = 96  # attention's work grows with the square of it
# The kinds of model whose inputs can share a row.
_SHARE_ROWS = {"bert", "distilbert", "roberta", "xlm-roberta"}


class Input(NamedTuple):
    ids: Sequence[int]  # with the special tokens
    segments: Sequence[int] = ()


class Batch(NamedTuple):
    indices: list[int]  # of its inputs, row after row
    arguments: dict[str, Tensor]  # for the model, mostly of shape (rows, tokens)
    unpadded: Tensor  # the flat indices of the tokens that aren't padding


class _Row(NamedTuple):
    length: int
    indices: list[int]


def batches(inputs: Sequence[Input], model: Any, device: Device) -> Iterator[Batch]:
    """Batches that have each input once, from the longest rows down."""
    token_counts = [len(item.ids) for item in inputs]
    width = _ROW_TOKENS if model.config.model_type in _SHARE_ROWS else 0
    rows = sorted(_rows(token_counts, width), reverse=True)
    lengths, start = np.array([row.length for row in rows]), 0
    while start < len(rows):
        fitting = lengths[start : start + _MAX_TOKENS[device.name] // lengths[start]]
        count = int(np.sum(np.cumsum(fitting[0] - fitting) <= _MAX_PADDING[device.name]))
        indices = [index for row in rows[start : start + count] for index in row.indices]
        unpadded = np.arange(fitting[0]) < fitting[:count, None]
        arguments = _arguments([inputs[index] for index in indices], unpadded, model, device)
        yield Batch(indices, arguments, device.put(np.flatnonzero(unpadded)))
        start += count


def _rows(token_counts: Sequence[int], width: int) -> list[_Row]:
    """Packs short inputs into rows of about `width`. The longest left joins the shortest row."""
    alone = [_Row(size, [index]) for index, size in enumerate(token_counts) if size > width]
    short = [(size, index) for index, size in enumerate(token_counts) if size <= width]
    rows = [_Row(0, []) for _ in range(0, sum(size for size, _ in short), width or 1)]
    for size, index in sorted(short, reverse=True):
        heapq.heapreplace(rows, _Row(rows[0].length + size, [*rows[0].indices, index]))
    return alone + rows


def _arguments(
    inputs: list[Input], unpadded: np.ndarray, model: Any, device: Device
) -> dict[str, Tensor]:
    def pad(rows: Iterable[Iterable[int]], value: int = 0) -> Tensor:
        padded = np.full(unpadded.shape, value)
        padded[unpadded] = np.fromiter(chain.from_iterable(rows), int)
        return device.put(padded)

    config = model.config
    arguments = {"input_ids": pad((item.ids for item in inputs), config.pad_token_id or 0)}
    if getattr(config, "type_vocab_size", 0) > 1:
        arguments["token_type_ids"] = pad(item.segments or [0] * len(item.ids) for item in inputs)
    if len(inputs) == len(unpadded):
        return arguments | {"attention_mask": device.put(unpadded, torch.long)}
    # Each input has positions of its own, and attends only to itself.
    positions = pad(range(len(item.ids)) for item in inputs)
    input_of_token = (positions == 0).cumsum(dim=1)
    is_other_input = input_of_token[:, None, :, None] != input_of_token[:, None, None, :]
    return arguments | {
        "position_ids": positions + first_position(model),
        "attention_mask": torch.where(is_other_input, -torch.inf, 0).to(device.dtype),
    }
