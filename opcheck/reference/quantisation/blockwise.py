"""Quantisation with a scale for each block of values."""

from __future__ import annotations

import math
from typing import Final

import numpy as np

from opcheck.reference.base import Array, Outputs
from opcheck.reference.blocks import cache_sized_slices
from opcheck.reference.quantisation.quantisers import e1m2_codes, greatest_value, round_float4, saturated
from opcheck.tensors.arrays import numpy_dtype, pack_nibbles, round_to, widen

_EXPONENT_BIAS: Final = 127
"""Of float8_e8m0. Its least value also stands for the scale of a block of zeros."""
_NOT_A_SCALE: Final = 255
_PIECE_ELEMENTS: Final = 2**18


def dynamic_block_quant(x: Array, min_scale: float, dst_type: str, row_block_size: int, col_block_size: int) -> Outputs:
    """y = round(x / scale), where a block's scale is its max|x| over the dtype's limit, but at most 1 / min_scale."""
    *batch, rows, columns = x.shape
    bands = _in_blocks(x, x.ndim - 2, row_block_size)
    down, across = bands.shape[-3], -(-columns // col_block_size)
    bands = bands.reshape(math.prod(batch) * down, row_block_size, columns)
    y, scale = np.empty(bands.shape, numpy_dtype(dst_type)), np.empty((len(bands), across), np.float32)
    for piece in _pieces(bands):
        blocks = _in_blocks(widen(bands[piece]), 2, col_block_size)
        step = _peaks(blocks, (1, 3)) / greatest_value(dst_type)
        if min_scale > 0:
            step = np.minimum(step, 1 / min_scale)
        blocks /= np.where(step == 0, 1, step)
        y[piece] = round_to(saturated(_out_of_blocks(blocks, 2, columns), dst_type), dst_type)
        scale[piece] = step[:, 0, :, 0]
    y = y.reshape(*batch, down * row_block_size, columns)
    return {"y": y[..., :rows, :], "scale": scale.reshape(*batch, down, across)}


def dynamic_mx_quant(
    x: Array,
    along: int,
    round_mode: str,
    dst_type: str,
    blocksize: int,
    scale_alg: int = 0,
    dst_type_max: float = 0.0,
    max_low_bound: float = 0.0,
    as_bytes: bool = False,
    packed: bool = False,
) -> Outputs:
    """y = round(x / 2ᵉ), with one e for each block along an axis."""
    before, length, after = x.shape[:along], x.shape[along], x.shape[along + 1 :]
    slabs, limit = x.reshape(math.prod(before), length, math.prod(after)), greatest_value(dst_type)
    as_codes = packed and dst_type == "float4_e1m2"
    y = np.empty(slabs.shape, numpy_dtype("uint8" if as_codes else dst_type))
    codes = np.empty((len(slabs), -(-length // blocksize), slabs.shape[2]), np.uint8)
    for piece in _pieces(slabs):
        blocks = _in_blocks(widen(slabs[piece]), 1, blocksize)
        peak = np.maximum(_peaks(blocks, (2,)), max_low_bound).astype(np.float32)
        exponent = _shared_exponent(peak, dst_type_max if scale_alg == 2 and dst_type_max else limit, scale_alg != 0)
        codes[piece] = np.where(np.isfinite(peak), exponent + _EXPONENT_BIAS, _NOT_A_SCALE)[:, :, 0]
        blocks *= np.ldexp(blocks.dtype.type(1), -exponent)
        if not np.isfinite(peak).all():
            np.copyto(blocks, 0, where=~np.isfinite(peak))
        values = _out_of_blocks(blocks.clip(-limit, limit, out=blocks), 1, length)
        if as_codes:
            y[piece] = e1m2_codes(values, round_mode)
        else:
            y[piece] = round_to(values if round_mode == "rint" else round_float4(values, round_mode), dst_type)
    y = y.reshape(x.shape)
    pairs = np.moveaxis(_in_blocks(codes, 1, 2), 2, -1).reshape(*before, -(-codes.shape[1] // 2), *after, 2)
    return {
        "y": pack_nibbles(y.view(np.uint8)) if packed else y,
        "mxscale": pairs if as_bytes else pairs.view(numpy_dtype("float8_e8m0")),
    }


def _shared_exponent(peak: Array, limit: float, rounds_up: bool) -> Array:
    """The least that brings the peak within the limit; or else the one that gives the peak the limit's exponent."""
    if rounds_up:
        peak = peak / np.float32(limit)
        fraction, exponent = np.frexp(peak)
        exponent -= fraction == 0.5
    else:
        exponent = np.frexp(peak)[1] - math.frexp(limit)[1]
    return np.where(peak == 0, -_EXPONENT_BIAS, np.maximum(exponent, -_EXPONENT_BIAS))


def _pieces(x: Array) -> list[slice]:
    """Of the first axis. They are widened one at a time, so that the temporaries stay in cache."""
    return cache_sized_slices(len(x), math.prod(x.shape[1:]), _PIECE_ELEMENTS)


def _out_of_blocks(blocks: Array, axis: int, length: int) -> Array:
    """The inverse of `_in_blocks`."""
    joined = blocks.reshape(*blocks.shape[:axis], math.prod(blocks.shape[axis : axis + 2]), *blocks.shape[axis + 2 :])
    return joined[(*[slice(None)] * axis, slice(length))]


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
