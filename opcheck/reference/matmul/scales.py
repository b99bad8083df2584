"""Scales as the matrix unit takes them: a float32 scale and a 9-bit offset packed into 64 bits, or MX scales."""

from __future__ import annotations

from typing import Final

import numpy as np

from opcheck.reference.base import Array, doubt

_SCALE_BITS: Final = 0xFFFFE000  # the chip reads 10 bits of the mantissa
_OFFSET_SHIFT: Final = 37
_SIGNED_RESULT: Final = 1 << 46
_BLOCK: Final = 128
MX_BLOCK: Final = 32
"""So many neighbours along K share an MX scale."""


def pack(scale: Array, offset: Array | None = None) -> Array:
    """What TransQuantParam makes of a scale and an offset."""
    packed: Array = (scale.astype(np.float32).view(np.uint32) & _SCALE_BITS).astype(np.int64) | _SIGNED_RESULT
    return packed if offset is None or not offset.size else packed | (_nine_bits(offset) & 0x1FF) << _OFFSET_SHIFT


def as_float(scale: Array) -> Array:
    """The scale's value, whether it is packed or not."""
    return scale if scale.dtype.kind == "f" else (scale.astype(np.uint32) & np.uint32(_SCALE_BITS)).view(np.float32)


def requantise(y: Array, scale: Array, offset: Array | None, offset_name: str) -> Array:
    """round(y · scale) + offset, saturated to int8. A packed scale brings its own offset."""
    packed = pack(scale, offset) if scale.dtype.kind == "f" else scale.astype(np.int64)
    shift = ((packed >> _OFFSET_SHIFT & 0x1FF) ^ 0x100) - 0x100
    if offset is not None and np.any(_nine_bits(offset) != shift):
        doubt(offset_name, f"{offset_name} differs from the offset packed in the scale, which is the one applied")
    result: Array = np.clip(_nine_bits(y * as_float(packed)) + shift, -128, 127)
    return result


def mx_scaled(rows: Array, scales: Array) -> Array:
    """[..., R, K] values times their MX scales, which are [..., R, K / 64, 2]."""
    by_block = scales.reshape(*scales.shape[:-2], 2 * scales.shape[-2])
    result: Array = rows * by_block[..., np.arange(rows.shape[-1]) // MX_BLOCK]
    return result


def block_scaled(matrix: Array, scales: Array) -> Array:
    """Values times their blocks' scales. Along each of the last two axes, a scale serves one element or 128."""
    for axis in (-2, -1):
        size = matrix.shape[axis]
        scales = scales.take(np.arange(size) // (1 if scales.shape[axis] == size else _BLOCK), axis)
    return np.asarray(matrix * scales.astype(np.float32))


def packed_scale(shape: tuple[int, ...], rng: np.random.Generator) -> Array:
    """A typical scale for sums of int8 products."""
    return packed_scale_and_offset(shape, rng, None)


def packed_scale_and_offset(shape: tuple[int, ...], rng: np.random.Generator, offset: Array | None) -> Array:
    """The same, with the call's offset packed in."""
    return pack(rng.uniform(0.0005, 0.002, shape), None if offset is None else np.resize(offset, shape))


def packed_output_scale(shape: tuple[int, ...], rng: np.random.Generator, quant_offset: Array | None) -> Array:
    """A typical scale for quantising a floating-point result."""
    return pack(rng.uniform(2, 8, shape), quant_offset)


def _nine_bits(values: Array) -> Array:
    result: Array = np.clip(np.rint(values), -256, 255).astype(np.int64)
    return result
