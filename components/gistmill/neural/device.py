"""Where a network runs, and at what precision."""

from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass

import numpy as np
import torch
from numpy.typing import ArrayLike
from torch.nn.attention import SDPBackend, sdpa_kernel

from gistmill.errors import GistmillError, unknown
from gistmill.neural.revision import chosen_precision

_PRECISIONS = {"fp32": torch.float32, "bf16": torch.bfloat16, "fp16": torch.float16}
# Not cuDNN's, which plans again for each shape of batch, at many times the cost of the batch.
_ATTENTION = [SDPBackend.FLASH_ATTENTION, SDPBackend.EFFICIENT_ATTENTION, SDPBackend.MATH]


@dataclass(frozen=True)
class Device:
    name: str = "cpu"
    dtype: torch.dtype = torch.float32  # of the arithmetic; what is trained stays in fp32

    @contextmanager
    def autocast(self) -> Iterator[None]:
        is_reduced = self.dtype != torch.float32
        with torch.autocast(self.name, self.dtype, enabled=is_reduced), sdpa_kernel(_ATTENTION):
            yield

    def put(self, values: ArrayLike, dtype: torch.dtype | None = None) -> torch.Tensor:
        """A tensor on this device, without waiting for the work that a GPU has queued."""
        return torch.as_tensor(values, dtype=dtype).to(self.name, non_blocking=True)


def best_device(*, fine_tuning: bool = False) -> Device:
    """CUDA if there is one, and 16 bits where the hardware has them.

    On a GPU, fp16 is as quick as bf16 and nearer to fp32. Gradients need bf16's range.
    """
    if torch.cuda.is_available():
        use_bf16 = fine_tuning and torch.cuda.is_bf16_supported(including_emulation=False)
        name, precision = "cuda", "bf16" if use_bf16 else "fp16"
    else:
        capabilities = torch.cpu.get_capabilities()
        name, precision = (
            "cpu",
            "bf16" if capabilities.get("avx512_bf16") or capabilities.get("amx_bf16") else "fp32",
        )
    precision = chosen_precision() or precision
    if precision not in _PRECISIONS:
        raise unknown("GISTMILL_PRECISION", precision, _PRECISIONS)
    return Device(name, _PRECISIONS[precision])


def to_numpy(values: torch.Tensor) -> np.ndarray:
    """A network's results as an array. An overflow raises."""
    if not np.isfinite(array := values.cpu().numpy()).all():
        raise GistmillError("The encoder's numbers overflowed. Set GISTMILL_PRECISION=fp32.")
    return array
