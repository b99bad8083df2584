"""Casts between float16 and float32. They give NumPy's own results, which it computes an element at a time."""

from __future__ import annotations

from functools import cache
from typing import Any, Final

import numpy as np
from numpy.typing import NDArray

_BLOCK: Final = 2**15  # elements; the temporaries of a block stay in the processor's cache
_DROPPED_BITS: Final = np.uint32(13)
_EXPONENT: Final = np.uint32(0x7F80_0000)
_LEAST_NORMAL: Final = np.float32(2.0**-14).view(np.uint32)
_TOO_LARGE: Final = np.float32(2.0**16).view(np.uint32)
# Times 2^13, plus the two steps of exponent by which the sum below would fall short of float16's bias.
_TO_ANCHOR: Final = np.uint32((13 << 23) + (2 << 10))


def is_worth_it(array: NDArray[Any]) -> bool:
    return array.size >= _BLOCK and array.flags.c_contiguous


def is_cut_from_rows(array: NDArray[Any]) -> bool:
    """Whether it is large, and in C order but for gaps between its rows. Closing those costs far less than a cast."""
    strides = [stride for stride, size in zip(array.strides, array.shape, strict=True) if size > 1]
    return array.size >= _BLOCK and strides == sorted(strides, reverse=True) and strides[-1] == array.itemsize


def to_float32(array: NDArray[Any]) -> NDArray[Any]:
    bits, result = array.reshape(-1).view(np.uint16), np.empty(array.size, np.float32)
    for start in range(0, array.size, _BLOCK):
        block = slice(start, start + _BLOCK)
        _every_value().take(bits[block], out=result[block], mode="wrap")  # unlike the default mode, with no buffer
    return result.reshape(array.shape)


@cache
def _every_value() -> NDArray[Any]:
    return np.arange(2**16, dtype=np.uint16).view(np.float16).astype(np.float32)


def from_float32(array: NDArray[Any]) -> NDArray[Any]:
    values, result = array.reshape(-1), np.empty(array.size, np.float16)
    for start in range(0, array.size, _BLOCK):
        _round_block(values[start : start + _BLOCK], result[start : start + _BLOCK])
    return result.reshape(array.shape)


def _round_block(values: NDArray[Any], out: NDArray[Any]) -> None:
    bits = values.view(np.uint32)
    anchor = bits & _EXPONENT
    if anchor.max() >= _TOO_LARGE:  # overflows and NaN are rare, and left to NumPy
        out[:] = values
        return
    # Adding a number 2^13 times as large makes the processor round to float16's precision, ties to even, and leaves
    # the significand in the sum's lowest bits. The exponent and the sign are then added above it.
    np.maximum(anchor, _LEAST_NORMAL, out=anchor)
    anchor += _TO_ANCHOR
    total = np.abs(values)
    total += anchor.view(np.float32)
    half = total.view(np.uint32)
    half += anchor >> _DROPPED_BITS
    half += (bits >> np.uint32(16)) & np.uint32(0x8000)
    out.view(np.uint16)[:] = half
