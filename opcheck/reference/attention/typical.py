"""Inputs that random numbers would make meaningless, for `gen`."""

from __future__ import annotations

import numpy as np

from opcheck.reference.attention.masks import SparseMode, sparse_band
from opcheck.reference.base import Array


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
