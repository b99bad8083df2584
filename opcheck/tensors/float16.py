"""Casts between float16 and float32. They give NumPy's own results, which it computes an element at a time."""

from __future__ import annotations

from functools import cache
from typing import Any, Final

import numpy as np
from numpy.typing import NDArray

_BLOCK: Final = 2**15  # elements; the temporaries of a block stay in the processor's cache
_DROPPED_BITS: Final = 13
_LEAST_NORMAL: Final = int(np.float32(2.0**-14).view(np.uint32))
_TOO_LARGE: Final = int(np.float32(2.0**16).view(np.uint32))
_BIAS_DIFFERENCE: Final = (127 - 15) << 23


def is_worth_it(array: NDArray[Any]) -> bool:
    return array.size >= _BLOCK and array.flags.c_contiguous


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
    magnitude = bits & 0x7FFF_FFFF
    # Just under half a step, plus the last kept bit, rounds a tie to even. A carry runs on into the exponent.
    rounded = (magnitude >> _DROPPED_BITS) & 1
    rounded += magnitude
    rounded -= _BIAS_DIFFERENCE - (2 ** (_DROPPED_BITS - 1) - 1)
    rounded >>= _DROPPED_BITS
    rounded |= (bits >> 16) & 0x8000
    out.view(np.uint16)[:] = rounded
    # Zeros, subnormals, overflows and NaN are left to NumPy. The subtraction wraps the small ones round to the top.
    magnitude -= _LEAST_NORMAL
    unusual = magnitude >= _TOO_LARGE - _LEAST_NORMAL
    places = slice(None) if np.count_nonzero(unusual) > values.size // 8 else np.flatnonzero(unusual)
    out[places] = values[places]
