"""What differs between kinds of encoder: layers, positions, and whether they can be used."""

from typing import Any

import torch

_PER_LAYER = ("layer_types", "attention_window")  # settings that may list a value for each layer
_MAX_TOKENS = 512


def limit_depth(config: Any, depth: int) -> None:
    """Leaves the first `depth` layers in a config, or all if that is 0."""
    if 0 < depth < config.num_hidden_layers:
        config.num_hidden_layers = depth
        for name in _PER_LAYER:
            if isinstance(values := getattr(config, name, None), list):
                setattr(config, name, values[:depth])


def first_position(model: Any) -> int:
    """RoBERTa, MPNet and the like number positions from just after the padding id."""
    table = getattr(getattr(model, "embeddings", None), "position_embeddings", None)
    padding = getattr(table, "padding_idx", None)
    return 0 if padding is None else padding + 1


def longest_input(tokenizer: Any, model: Any) -> int:
    """The most tokens that the encoder takes."""
    limits = [_MAX_TOKENS, tokenizer.model_max_length]
    if (positions := getattr(model.config, "max_position_embeddings", 0)) > 0:
        limits.append(positions - first_position(model))
    return min(limits)


@torch.no_grad()
def find_defect(tokenizer: Any, model: Any) -> str | None:
    """Why a model in fp32 can't be used as an encoder, or None. Its config doesn't tell."""

    def states(ids: list[int], padding: int = 0) -> torch.Tensor:
        padded = torch.tensor([ids + [model.config.pad_token_id or 0] * padding])
        mask = torch.tensor([[1] * len(ids) + [0] * padding])
        output = model(input_ids=padded, attention_mask=mask, output_hidden_states=True)
        return output.hidden_states[-1][0, : len(ids)]

    special = set(tokenizer.all_special_ids)
    a, b = [number for number in range(len(special) + 2) if number not in special][:2]
    try:
        plain, other_end, padded = states([a, b, a]), states([a, b, b]), states([a, b, a], 2)
    except Exception as error:  # a model of images or sound fails in its own way
        return f"it can't read tokens ({type(error).__name__})"
    if torch.equal(plain[0], other_end[0]):
        return "it reads only from left to right, unlike BERT"
    if (plain - padded).abs().max() > 1e-3 * plain.abs().max():
        return "padding changes its embeddings, so a summary would depend on its batch"
    return None
