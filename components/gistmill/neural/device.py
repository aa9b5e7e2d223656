"""Where a network runs, and at what precision."""

import os
from dataclasses import dataclass

import torch
from numpy.typing import ArrayLike

from gistmill.errors import unknown

_PRECISIONS = {"fp32": torch.float32, "bf16": torch.bfloat16, "fp16": torch.float16}


@dataclass(frozen=True)
class Device:
    name: str = "cpu"
    dtype: torch.dtype = torch.float32  # of the arithmetic; weights stay in fp32

    def autocast(self) -> torch.autocast:
        return torch.autocast(self.name, self.dtype, enabled=self.dtype != torch.float32)

    def put(self, values: ArrayLike, dtype: torch.dtype | None = None) -> torch.Tensor:
        """A tensor there, without waiting for the work that a GPU has queued."""
        return torch.as_tensor(values, dtype=dtype).to(self.name, non_blocking=True)


def best_device() -> Device:
    """CUDA if there is one, and 16 bits where the hardware has them."""
    if torch.cuda.is_available():
        native = torch.cuda.is_bf16_supported(including_emulation=False)
        name, precision = "cuda", "bf16" if native else "fp16"
    else:
        has = torch.cpu.get_capabilities()
        name, precision = "cpu", "bf16" if has.get("avx512_bf16") or has.get("amx_bf16") else "fp32"
    precision = os.environ.get("GISTMILL_PRECISION") or precision
    if precision not in _PRECISIONS:
        raise unknown("GISTMILL_PRECISION", precision, _PRECISIONS)
    return Device(name, _PRECISIONS[precision])
