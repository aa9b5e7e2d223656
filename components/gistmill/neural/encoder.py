"""The one encoder: any BERT-like model, batched by length and cached on disk."""

import json
from collections.abc import Callable, Iterator, Sequence
from functools import lru_cache
from pathlib import Path
from typing import Any, Self

import numpy as np
import torch
import transformers
from torch import Tensor

from gistmill.errors import GistmillError
from gistmill.hashing import digest
from gistmill.neural import cache
from gistmill.neural.architecture import find_defect, longest_input
from gistmill.neural.batching import Input, batches
from gistmill.neural.device import Device, best_device, to_numpy
from gistmill.neural.hub import EncoderFiles, load_pretrained, locate, silence_transformers
from gistmill.neural.pooling import POOLINGS
from gistmill.text.languages import LANGUAGES
from gistmill.text.words import encodable

_REFERENCE, _COPY = "encoder.json", "encoder"
_CACHE_VERSION = 2  # raise it when the same input would give another embedding
_PREPARATIONS = dict(item for language in LANGUAGES for item in language.encoder_inputs.items())


def _load(files: EncoderFiles, depth: int) -> tuple[Any, Any, str | None]:
    """The tokenizer, the model, and why it can't be used, if so."""
    tokenizer, model = load_pretrained(files, depth)
    with silence_transformers():
        return tokenizer, model, find_defect(tokenizer, model)


@lru_cache(maxsize=3)
def _load_frozen(files: EncoderFiles, depth: int, device: Device) -> tuple[Any, Any, str | None]:
    """The same, with linear layers that are cast once. Autocast would do it for each batch."""
    tokenizer, model, defect = _load(files, depth)
    for module in model.modules():
        if isinstance(module, torch.nn.Linear):
            module.to(device.dtype)
    return tokenizer, model, defect


class Encoder:
    """A tokenizer and its model, on the best device.

    Args:
        files: What `locate` found.
        depth: How many of its layers to run. 0 is all.
        trainable: Whether it is fine-tuned. It then has weights of its own, and uses no cache.
        checked: Whether to refuse a model that isn't like BERT, or fails at the precision in use.
    """

    def __init__(
        self, files: EncoderFiles, depth: int = 0, *, trainable: bool = False, checked: bool = True
    ) -> None:
        self.files, self.depth, self.trainable = files, depth, trainable
        self.device = best_device(fine_tuning=trainable)
        loaded = _load(files, depth) if trainable else _load_frozen(files, depth, self.device)
        self.tokenizer, self.model, defect = loaded
        if checked and defect:
            raise GistmillError(
                f"The encoder {files.name!r} can't be used: {defect}. Choose another."
            )
        self.model.requires_grad_(trainable).to(self.device.name)
        self.width: int = self.model.config.hidden_size
        self.longest = longest_input(self.tokenizer, self.model)
        if checked and self.device.dtype != torch.float32:
            self._check_precision()

    @torch.no_grad()
    def _check_precision(self) -> None:
        try:
            with self.device.autocast(), silence_transformers():
                self.model(input_ids=self.device.put(self.tokenize(["Rain fell."], self.longest)))
        except RuntimeError as error:
            raise GistmillError(
                f"The encoder {self.files.name!r} fails in {self.device.dtype}: {error}. "
                "Set GISTMILL_PRECISION=fp32."
            ) from error

    def tokenize(self, texts: Sequence[str], longest: int) -> list[list[int]]:
        """Each text's token ids, between [CLS] and [SEP], and cut to `longest` with those."""
        texts = [*map(encodable, texts)]
        for tokenizer_name, prepare in _PREPARATIONS.items():
            if type(self.tokenizer).__name__.startswith(tokenizer_name):
                texts = [*map(prepare, texts)]
        only_ids = {"return_attention_mask": False, "return_token_type_ids": False}
        longest = min(longest, self.longest)
        return self.tokenizer(texts, truncation=True, max_length=longest, **only_ids)["input_ids"]

    def states(self, inputs: Sequence[Input], layers: Sequence[int]) -> list[Tensor]:
        """For each input, the hidden states: (tokens, layers · width). Layer −1 is the last."""
        return self._encode(inputs, layers, "tokens", Tensor.split)

    def embed(self, texts: Sequence[str], layers: Sequence[int], longest: int) -> np.ndarray:
        """(texts, poolings, layers, width). One pass gives all, so a search encodes once."""

        def pool(states: Tensor, sizes: list[int]) -> Sequence[Tensor]:
            return torch.stack(
                [pooling(states, sizes) for pooling in POOLINGS.values()], 1
            ).unbind()

        inputs = [Input(ids) for ids in self.tokenize(texts, longest)]
        rows = torch.stack(self._encode(inputs, layers, [*POOLINGS], pool)).half()
        return to_numpy(rows.view(len(texts), len(POOLINGS), len(layers), -1))

    def _encode(
        self,
        inputs: Sequence[Input],
        layers: Sequence[int],
        pooling: Any,
        pool: Callable[[Tensor, list[int]], Sequence[Tensor]],
    ) -> list[Tensor]:
        def computed(batch_inputs: Sequence[Input]) -> list[Tensor]:
            rows: dict[int, Tensor] = {}
            for batch, states in self._run(batch_inputs, layers):
                rows.update(
                    zip(batch, pool(states, [len(batch_inputs[n].ids) for n in batch]), strict=True)
                )
            return [rows[number] for number in range(len(batch_inputs))]

        # A GPU encodes a text again faster than a disk reads it.
        if self.trainable or self.device.name == "cuda":
            return computed(inputs)
        code = _CACHE_VERSION, transformers.__version__
        setup = digest(code, self.files.revision, self.depth, layers, pooling, self.device.dtype)
        # The ids stand for the text and its truncation.
        keys = [setup + digest(item) for item in inputs]
        found = cache.read(keys)
        if missing := {key: i for key, i in zip(keys, inputs, strict=True) if key not in found}:
            rows = (row.half().numpy().tobytes() for row in computed([*missing.values()]))
            cache.write(new := dict(zip(missing, rows, strict=True)))
            found |= new
        halves = (torch.frombuffer(bytearray(found[key]), dtype=torch.half) for key in keys)
        return [row.view(-1, len(layers) * self.width).float() for row in halves]

    def _run(
        self, inputs: Sequence[Input], layers: Sequence[int]
    ) -> Iterator[tuple[list[int], Tensor]]:
        """The indices of each batch's inputs, and their states: (tokens, layers · width)."""
        for indices, arguments, unpadded in batches(inputs, self.model, self.device):
            with self.device.autocast():
                hidden = self.model(**arguments, output_hidden_states=True).hidden_states
            states = torch.cat([hidden[max(layer, -len(hidden))] for layer in layers], dim=-1)
            yield indices, states.flatten(0, 1).index_select(0, unpadded).float()

    def save(self, folder: Path) -> None:
        """Records the revision, or copies weights that the hub can't give back as safetensors."""
        if self.files.on_hub and self.files.has_safetensors and not self.trainable:
            reference = {"name": self.files.name, "revision": self.files.revision}
            (folder / _REFERENCE).write_text(json.dumps(reference | {"depth": self.depth}))
        else:
            exact = self.model if self.trainable else self._reload_in_fp32()
            with silence_transformers():
                exact.save_pretrained(folder / _COPY)
                self.tokenizer.save_pretrained(folder / _COPY)

    def _reload_in_fp32(self) -> Any:
        """The frozen model in fp32, read again from its files."""
        if self.files.have_changed():
            raise GistmillError(f"The encoder {self.files.name!r} changed while in use. Retrain.")
        return load_pretrained(self.files, self.depth)[1]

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
        return cls(files, depth, checked=False)  # a saved model must keep loading
