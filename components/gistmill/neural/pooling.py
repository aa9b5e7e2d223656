"""A vector for each text: from `states` of shape (tokens, width) to (texts, width).

The texts' tokens follow one another, and `token_counts` says how many each text has.
"""

from collections.abc import Callable, Sequence
from itertools import accumulate

import torch
from torch import Tensor
from torch.nn.functional import embedding_bag


def _starts(states: Tensor, token_counts: Sequence[int]) -> Tensor:
    return torch.tensor([0, *accumulate(token_counts[:-1])]).to(states.device, non_blocking=True)


def _mean(states: Tensor, token_counts: Sequence[int]) -> Tensor:
    tokens = torch.arange(len(states), device=states.device)
    return embedding_bag(tokens, states, _starts(states, token_counts), mode="mean")


def _first(states: Tensor, token_counts: Sequence[int]) -> Tensor:
    return states.index_select(0, _starts(states, token_counts))


POOLINGS: dict[str, Callable[[Tensor, Sequence[int]], Tensor]] = {"mean": _mean, "cls": _first}
