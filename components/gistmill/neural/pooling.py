"""From the tokens of texts that stand in one row, and each text's size, to a vector a text."""

from collections.abc import Callable, Sequence
from itertools import accumulate

import torch
from torch import Tensor
from torch.nn.functional import embedding_bag


def _starts(states: Tensor, sizes: Sequence[int]) -> Tensor:
    return torch.tensor([0, *accumulate(sizes[:-1])]).to(states.device, non_blocking=True)


def _mean(states: Tensor, sizes: Sequence[int]) -> Tensor:
    tokens = torch.arange(len(states), device=states.device)
    return embedding_bag(tokens, states, _starts(states, sizes), mode="mean")


def _first(states: Tensor, sizes: Sequence[int]) -> Tensor:
    return states.index_select(0, _starts(states, sizes))


POOLINGS: dict[str, Callable[[Tensor, Sequence[int]], Tensor]] = {"mean": _mean, "cls": _first}
