"""Tensors between PyTorch's dtypes and CANN's. PyTorch holds 4-bit values several to an element."""

from __future__ import annotations

from dataclasses import replace
from typing import Final, NamedTuple

import numpy as np
import torch

from opcheck.model.dtype import BITS
from opcheck.model.errors import InputError
from opcheck.model.report import InferredType
from opcheck.model.tensor import TensorType
from opcheck.standin.storage import META, on_host
from opcheck.tensors.arrays import Array, dtype_of, numpy_dtype, pack_nibbles, to_numpy, unpack_int4, unpack_nibbles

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

    def array(self) -> Array:
        rows = on_host(self.tensor).transpose(self.axis, -1).contiguous()
        if self.dtype == "int4" and rows.dtype == torch.int32:
            values = unpack_int4(to_numpy(rows))
        else:
            values = unpack_nibbles(rows.view(torch.uint8).numpy()).view(numpy_dtype(self.dtype))
        return values.swapaxes(self.axis, -1)


def torch_dtype(dtype: str) -> torch.dtype:
    if (found := _HELD_IN.get(dtype) or getattr(torch, dtype, None)) is None:
        raise InputError(f"PyTorch has no dtype for {dtype}")
    return found


def is_known(inferred: InferredType) -> bool:
    return inferred.nbytes is not None


def meta_for(inferred: InferredType) -> torch.Tensor:
    dtype, shape = torch_dtype(str(inferred.dtype)), [int(size) for size in inferred.shape or ()]
    if BITS[str(inferred.dtype)] == NIBBLE:
        shape[-1] = shape[-1] * NIBBLE // (8 * dtype.itemsize)
    return torch.empty(shape, dtype=dtype, device=META)


def host_for(array: Array) -> torch.Tensor:
    dtype = dtype_of(array)
    if not array.size:
        return torch.empty_like(meta_for(InferredType(dtype, array.shape)), device="cpu")
    shape = meta_for(InferredType(dtype, array.shape)).shape if BITS[dtype] == NIBBLE else array.shape
    if BITS[dtype] == NIBBLE:
        array = pack_nibbles((array.astype(np.int8) if dtype == "int4" else array).view(np.uint8))
    # A copy, since PyTorch can't resize a storage that NumPy owns.
    raw = torch.from_numpy(np.ascontiguousarray(array).reshape(-1).view(np.uint8)).clone()
    return raw.view(torch_dtype(dtype)).view(shape)
