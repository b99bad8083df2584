"""Quantisation with a scale for each block of values."""

from __future__ import annotations

import math
from typing import Final

import numpy as np

from opcheck.reference.base import Array, Outputs
from opcheck.reference.quantisation.quantisers import greatest_value, round_float4, saturated
from opcheck.tensors.arrays import numpy_dtype, pack_nibbles, round_to

_EXPONENT_BIAS: Final = 127
"""Of float8_e8m0. Its least value also stands for the scale of a block of zeros."""
_NOT_A_SCALE: Final = 255


def dynamic_block_quant(x: Array, min_scale: float, dst_type: str, row_block_size: int, col_block_size: int) -> Outputs:
    """y = round(x / scale), where a block's scale is its max|x| over the dtype's limit, but at most 1 / min_scale."""
    *batch, rows, columns = x.shape
    blocks = _in_blocks(_in_blocks(x, x.ndim - 1, col_block_size), x.ndim - 2, row_block_size)
    scale = _peaks(blocks, (-3, -1)) / greatest_value(dst_type)
    if min_scale > 0:
        scale = np.minimum(scale, 1 / min_scale)
    y = blocks / np.where(scale == 0, 1, scale)
    y = y.reshape(*batch, math.prod(y.shape[-4:-2]), math.prod(y.shape[-2:]))[..., :rows, :columns]
    return {"y": saturated(y, dst_type), "scale": scale[..., 0, :, 0]}


def dynamic_mx_quant(
    x: Array,
    along: int,
    round_mode: str,
    dst_type: str,
    blocksize: int,
    scale_alg: int,
    dst_type_max: float,
    max_low_bound: float,
    as_bytes: bool,
    packed: bool,
) -> Outputs:
    """y = round(x / 2ᵉ). A block's e gives its peak the exponent of the dtype's limit, or is the least that fits it."""
    before, length, after = x.shape[:along], x.shape[along], x.shape[along + 1 :]
    blocks, limit = _in_blocks(x, along, blocksize), greatest_value(dst_type)
    peak = _peaks(blocks, (along + 1,)).astype(np.float32)
    if scale_alg == 0:
        exponent = np.frexp(peak)[1] - math.frexp(limit)[1]
    else:
        peak = np.maximum(peak, np.float32(max_low_bound))
        ratio = peak / np.float32(dst_type_max if scale_alg == 2 and dst_type_max else limit)
        fraction, exponent = np.frexp(ratio)
        exponent = np.where(ratio == 0, -_EXPONENT_BIAS, exponent - (fraction == 0.5))
    exponent = np.where(peak == 0, -_EXPONENT_BIAS, np.maximum(exponent, -_EXPONENT_BIAS))
    is_finite = np.isfinite(peak)

    y = blocks * np.where(is_finite, np.ldexp(x.dtype.type(1), -exponent), np.nan)
    y = y.reshape(*before, blocks.shape[along] * blocksize, *after)[(*[slice(None)] * along, slice(length))]
    y = saturated(y, dst_type)
    if round_mode != "rint":
        y = round_float4(y, round_mode)
    if packed:
        y = pack_nibbles(round_to(y, dst_type).view(np.uint8))

    codes = np.where(is_finite, exponent + _EXPONENT_BIAS, _NOT_A_SCALE).astype(np.uint8).squeeze(along + 1)
    pairs = np.ascontiguousarray(np.moveaxis(_in_blocks(codes, along, 2), along + 1, -1))
    return {"y": y, "mxscale": pairs if as_bytes else pairs.view(numpy_dtype("float8_e8m0"))}


def _in_blocks(x: Array, axis: int, size: int) -> Array:
    """x with `axis` as two: the blocks, and the places in one. Zeros fill the last block."""
    count = -(-x.shape[axis] // size)
    if missing := count * size - x.shape[axis]:
        x = np.pad(x, [(0, missing if at == axis else 0) for at in range(x.ndim)])
    return x.reshape(*x.shape[:axis], count, size, *x.shape[axis + 1 :])


def _peaks(blocks: Array, axes: tuple[int, ...]) -> Array:
    """The greatest magnitudes. Floats of one sign order as their bits do, and integers compare much faster."""
    magnitudes = np.abs(blocks).view(f"i{blocks.itemsize}")
    peaks: Array = magnitudes.max(axes, keepdims=True, initial=0).view(blocks.dtype)
    return peaks
