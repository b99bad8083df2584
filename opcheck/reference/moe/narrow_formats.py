"""Quantising tokens to 8-bit and 4-bit floats, with one scale for each block of features."""

from __future__ import annotations

from typing import Final, Literal, NamedTuple

import numpy as np

from opcheck.model.errors import InputError
from opcheck.reference.base import Array
from opcheck.reference.quantisation import greatest_value
from opcheck.tensors.arrays import numpy_dtype, round_to

_LEAST_EXPONENT: Final = -127
"""Of float8_e8m0, in which it also stands for the scale of a block of zeros."""


class _Format(NamedTuple):
    dtype: str
    block: int
    scale: Literal["mx", "power of two", "exact"]
    paired: bool = False
    """Whether the scales come as [rows, blocks / 2, 2]."""
    least_peak: float = 0


_FORMATS: Final = {
    2: _Format("float8_e5m2", 32, "mx"),
    3: _Format("float8_e4m3fn", 32, "mx"),
    4: _Format("float8_e5m2", 128, "power of two"),
    5: _Format("float8_e4m3fn", 128, "power of two"),
    9: _Format("float4_e2m1", 32, "mx", paired=True),
    11: _Format("float8_e5m2", 128, "exact", paired=True),
    12: _Format("float8_e4m3fn", 128, "exact", paired=True),
    14: _Format("float8_e5m2", 128, "power of two", least_peak=1e-4),
    15: _Format("float8_e4m3fn", 128, "power of two", least_peak=1e-4),
    16: _Format("float8_e5m2", 32, "mx", least_peak=1e-4),
    17: _Format("float8_e4m3fn", 32, "mx", least_peak=1e-4),
}


def quantise_blocks(x: Array, quant_mode: int, mx_rounds_up: bool) -> tuple[Array, Array]:
    """Each block of float32 features over its scale, and the scales. A block of zeros evens out an odd count."""
    if quant_mode not in _FORMATS:
        raise InputError(f"there is no reference for quant_mode {quant_mode}")
    form, (tokens, width) = _FORMATS[quant_mode], x.shape
    limit = greatest_value(form.dtype)
    count = -(-width // form.block)
    blocks = np.pad(x, ((0, 0), (0, count * form.block - width))).reshape(tokens, count, form.block)
    peak = np.abs(blocks).max(-1)
    if form.scale == "mx":
        peak = (peak.view(np.uint32) & np.uint32(0xFFFF0000)).view(np.float32)  # found among bfloat16s, cut short
    peak = np.maximum(peak, np.float32(form.least_peak))

    if form.scale == "exact":
        scale = peak / np.float32(limit)
    else:
        rounds_up = form.scale != "mx" or (mx_rounds_up and form.dtype != "float4_e2m1")
        scale = _power_of_two(peak, limit, rounds_up)
    scaled = blocks / np.where(scale == 0, 1, scale)[..., None]
    values = round_to(scaled.clip(-limit, limit).reshape(tokens, count * form.block)[:, :width], form.dtype)

    if form.scale == "mx" or form.paired:
        scale = np.pad(scale, ((0, 0), (0, count % 2)))
    if form.scale == "mx":
        exponent = np.log2(np.maximum(scale.astype(np.float64), 2.0**_LEAST_EXPONENT))
        scale = (exponent - _LEAST_EXPONENT).astype(np.uint8).view(numpy_dtype("float8_e8m0"))
    return values, scale.reshape(tokens, scale.shape[1] // 2, 2) if form.paired else scale


def _power_of_two(peak: Array, limit: float, rounds_up: bool) -> Array:
    """The least that brings the peak within the limit; or else the one that gives the peak the limit's exponent."""
    wide = np.where(peak == 0, 1, peak).astype(np.float64)
    exponent = np.ceil(np.log2(wide / limit)) if rounds_up else np.floor(np.log2(wide)) - np.floor(np.log2(limit))
    return np.where(peak == 0, 0, np.exp2(np.maximum(exponent, _LEAST_EXPONENT))).astype(np.float32)
