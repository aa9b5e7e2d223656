"""The one encoder: any BERT-like model, batched by length and cached on disk."""

import json
import unicodedata
from collections.abc import Callable, Iterator, Sequence
from functools import lru_cache
from pathlib import Path
from typing import Any, NamedTuple, Self

import numpy as np
import torch
from torch import Tensor
from torch.nn.utils.rnn import pad_sequence

from gistmill.hashing import digest
from gistmill.neural import cache
from gistmill.neural.device import best_device
from gistmill.neural.hub import Files, load_pretrained, locate, quietly
from gistmill.text.words import visible

POOLINGS: dict[str, Callable[[Tensor], Tensor]] = {
    "mean": lambda states: states.mean(dim=0),
    "cls": lambda states: states[0],
}

_BATCH_TOKENS = {"cpu": 2048, "cuda": 32768}
_REFERENCE, _COPY = "encoder.json", "encoder"

_shared = lru_cache(maxsize=3)(load_pretrained)


class Input(NamedTuple):
    ids: Sequence[int]  # with the special tokens
    segments: Sequence[int] = ()


class Encoder:
    """Frozen, unless `trainable`: then it has weights of its own and uses no cache."""

    def __init__(self, files: Files, depth: int = 0, *, trainable: bool = False) -> None:
        self.files, self.depth, self.trainable = files, depth, trainable
        self.device = best_device()
        self.tokenizer, self.model = (load_pretrained if trainable else _shared)(files, depth)
        self.model.requires_grad_(trainable).to(self.device.name)
        config = self.model.config
        self.width: int = config.hidden_size
        # RoBERTa's positions start at 2.
        unused = 2 if "roberta" in config.model_type else 0
        positions = getattr(config, "max_position_embeddings", 512) - unused
        self.longest: int = min(self.tokenizer.model_max_length, positions, 512)

    def tokenize(self, texts: Sequence[str], longest: int) -> list[list[int]]:
        """Each text's token ids, between [CLS] and [SEP], and cut to `longest` with those."""
        texts = [visible(text).encode(errors="replace").decode() for text in texts]
        texts = [unicodedata.normalize("NFC", text) for text in texts]
        if type(self.tokenizer).__name__.startswith("Phobert"):
            from gistmill.text.tagging import joined_syllables

            texts = [joined_syllables(text) for text in texts]
        longest = min(longest, self.longest)
        return self.tokenizer(texts, truncation=True, max_length=longest)["input_ids"]

    def states(self, inputs: Sequence[Input], layers: Sequence[int]) -> list[Tensor]:
        """For each input, tokens × (layers · width). Layer −1 is the last."""
        rows = self._encode(inputs, layers, "tokens", lambda states: states)
        rows = [row.to(self.device.name).float() for row in rows]
        return [row.view(len(item.ids), -1) for row, item in zip(rows, inputs, strict=True)]

    def embed(self, texts: Sequence[str], layers: Sequence[int], longest: int) -> np.ndarray:
        """Texts × poolings × layers × width. One pass gives all, so a search encodes once."""

        def pool(states: Tensor) -> Tensor:
            return torch.stack([pooling(states) for pooling in POOLINGS.values()])

        inputs = [Input(ids) for ids in self.tokenize(texts, longest)]
        rows = torch.stack(self._encode(inputs, layers, [*POOLINGS], pool))
        return rows.view(len(texts), len(POOLINGS), len(layers), -1).cpu().numpy()

    def _encode(
        self,
        inputs: Sequence[Input],
        layers: Sequence[int],
        pooling: Any,
        pool: Callable[[Tensor], Tensor],
    ) -> list[Tensor]:
        if self.trainable:
            rows = {n: pool(states) for n, states in self._run(inputs, layers)}
            return [rows[number].flatten() for number in range(len(inputs))]
        # The ids stand for the text and its truncation.
        setup = digest(self.files.revision, self.depth, layers, pooling, self.device.dtype)
        keys = [setup + digest(item) for item in inputs]
        found = cache.read(keys)
        lacking = {key: item for key, item in zip(keys, inputs, strict=True) if key not in found}
        if names := [*lacking]:
            encoded = self._run([*lacking.values()], layers)
            new = {names[n]: pool(states).half().cpu().numpy().tobytes() for n, states in encoded}
            cache.write(new)
            found |= new
        return [torch.frombuffer(bytearray(found[key]), dtype=torch.half) for key in keys]

    def _run(self, inputs: Sequence[Input], layers: Sequence[int]) -> Iterator[tuple[int, Tensor]]:
        """Each input's number and states, from the longest down."""
        waiting = sorted(range(len(inputs)), key=lambda number: -len(inputs[number].ids))
        start = 0
        while start < len(waiting):
            size = _BATCH_TOKENS[self.device.name] // len(inputs[waiting[start]].ids)
            batch, start = waiting[start : start + size], start + size
            with self.device.autocast():
                arguments = self._padded([inputs[number] for number in batch])
                hidden = self.model(**arguments, output_hidden_states=True).hidden_states
            states = torch.cat([hidden[max(layer, -len(hidden))] for layer in layers], dim=-1)
            for number, row in zip(batch, states.float(), strict=True):
                yield number, row[: len(inputs[number].ids)]

    def _padded(self, inputs: Sequence[Input]) -> dict[str, Tensor]:
        def pad(rows: list[Sequence[int]], value: int = 0) -> Tensor:
            tensors = [torch.tensor(row) for row in rows]
            return pad_sequence(tensors, True, value).to(self.device.name)

        arguments = {
            "input_ids": pad([item.ids for item in inputs], self.tokenizer.pad_token_id or 0),
            "attention_mask": pad([[1] * len(item.ids) for item in inputs]),
        }
        if getattr(self.model.config, "type_vocab_size", 0) > 1:
            arguments["token_type_ids"] = pad([i.segments or [0] * len(i.ids) for i in inputs])
        return arguments

    def save(self, folder: Path) -> None:
        """Records the revision, or copies weights that the hub can't give back as safetensors."""
        if self.files.on_hub and self.files.has_safetensors and not self.trainable:
            reference = {"name": self.files.name, "revision": self.files.revision}
            (folder / _REFERENCE).write_text(json.dumps(reference | {"depth": self.depth}))
        else:
            with quietly():
                self.model.save_pretrained(folder / _COPY)
                self.tokenizer.save_pretrained(folder / _COPY)

    @classmethod
    def load(cls, folder: Path) -> Self:
        if (folder / _REFERENCE).exists():
            saved = json.loads((folder / _REFERENCE).read_bytes())
            files, depth = locate(saved["name"], saved["revision"]), saved["depth"]
        elif (folder / _COPY / "config.json").exists():
            files, depth = locate(str(folder / _COPY)), 0
        else:
            raise ValueError("it has no encoder")
        if not files.has_safetensors:
            raise ValueError("its encoder's weights are not safetensors")
        return cls(files, depth)
