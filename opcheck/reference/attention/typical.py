"""Inputs that random numbers would make meaningless, for `gen`."""

from __future__ import annotations

import numpy as np

from opcheck.reference.attention.masks import SparseMode, sparse_band
from opcheck.reference.base import Array

INT8_STEP = 0.02
"""What one step of a generated int8 query, key or value stands for."""


def atten_mask(
    shape: tuple[int, ...],
    rng: np.random.Generator,
    route: str,
    compressed: bool,
    sparse_mode: int,
    pre_tokens: int,
    next_tokens: int,
) -> Array:
    """The compressed mask, or else a random one that hides all outside the band and leaves each row something."""
    rows, keys = shape[-2:]
    if compressed:
        return np.broadcast_to(~np.tri(rows, keys, dtype=bool), shape).copy()
    hidden: Array = rng.random(shape, np.float32) < 0.25
    hidden[..., :1] = False
    if route != "decode" and sparse_mode == SparseMode.MASK_IN_BAND:
        band = sparse_band(sparse_mode, pre_tokens, next_tokens, rows, keys)
        hidden &= ~np.eye(rows, keys, min(max(band.first, 0), band.last), dtype=bool)
        hidden |= band.hides(slice(0, rows), slice(0, keys))
    return hidden


def dequant_scale1(shape: tuple[int, ...], dequant_scale1_dtype: str) -> Array:
    return _scale(shape, INT8_STEP * INT8_STEP, dequant_scale1_dtype)


def dequant_scale2(shape: tuple[int, ...], dequant_scale2_dtype: str) -> Array:
    return _scale(shape, INT8_STEP / 127, dequant_scale2_dtype)


def _scale(shape: tuple[int, ...], value: float, dtype: str) -> Array:
    """With the low 13 bits clear, since the chip drops them; as a uint64, the float32's bits."""
    bits = np.full(shape, value, np.float32).view(np.uint32) >> 13 << 13
    return bits.astype(np.uint64) if dtype == "uint64" else bits.view(np.float32)
