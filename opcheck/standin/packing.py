"""Tensors between PyTorch's dtypes and CANN's. PyTorch holds 4-bit values several to an element."""

from __future__ import annotations

from dataclasses import replace
from typing import Final, NamedTuple

import torch

from opcheck.model.dtype import BITS
from opcheck.model.errors import InputError
from opcheck.model.report import InferredType
from opcheck.model.tensor import TensorType
from opcheck.standin.storage import META

NIBBLE: Final = 4
_HELD_IN: Final = {
    "int4": torch.int32,
    **dict.fromkeys(("float4_e2m1", "float4_e1m2", "hifloat8", "float8_e8m0"), torch.uint8),
}
"""The dtypes in which torch_npu returns those that it names by a number."""


class Packed(NamedTuple):
    """A tensor whose elements are each several 4-bit values. They lie along the axis that is contiguous."""

    tensor: torch.Tensor
    dtype: str

    @property
    def axis(self) -> int:
        strides = self.tensor.stride()
        return -2 if len(strides) > 1 and strides[-2] == 1 and strides[-1] != 1 else -1

    def type(self, held: TensorType) -> TensorType:
        shape = list(self.tensor.shape)
        shape[self.axis] *= 8 * self.tensor.itemsize // NIBBLE
        return replace(held, dtype=self.dtype, shape=tuple(shape), in_words=self.tensor.dtype == torch.int32)


def torch_dtype(dtype: str) -> torch.dtype:
    if (found := _HELD_IN.get(dtype) or getattr(torch, dtype, None)) is None:
        raise InputError(f"PyTorch has no dtype for {dtype}")
    return found


def meta_for(inferred: InferredType) -> torch.Tensor:
    dtype, shape = torch_dtype(str(inferred.dtype)), [int(size) for size in inferred.shape or ()]
    if BITS[str(inferred.dtype)] == NIBBLE:
        shape[-1] = shape[-1] * NIBBLE // (8 * dtype.itemsize)
    return torch.empty(shape, dtype=dtype, device=META)
