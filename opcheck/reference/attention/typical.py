"""Inputs that random numbers would make meaningless, for `gen`."""

from __future__ import annotations

import numpy as np

from opcheck.reference.attention.masks import SparseMode, TrainingMode, prefix_mask, sparse_band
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
    if route == "decode" and not compressed:
        return decode_mask(shape, rng)
    return prefill_mask(shape, rng, compressed, sparse_mode, pre_tokens, next_tokens)


def decode_mask(shape: tuple[int, ...], rng: np.random.Generator) -> Array:
    """A random mask that shows the first key."""
    hidden: Array = rng.random(shape, np.float32) < 0.25
    hidden[..., :1] = False
    return hidden


def prefill_mask(
    shape: tuple[int, ...],
    rng: np.random.Generator,
    compressed: bool,
    sparse_mode: int,
    pre_tokens: int,
    next_tokens: int,
) -> Array:
    """The compressed mask, or else a random one that hides all outside the band and leaves each row something."""
    rows, keys = shape[-2:]
    if compressed:
        return np.broadcast_to(~np.tri(rows, keys, dtype=bool), shape).copy()
    hidden = decode_mask(shape, rng)
    if sparse_mode == SparseMode.MASK_IN_BAND:
        band = sparse_band(sparse_mode, pre_tokens, next_tokens, rows, keys)
        hidden &= ~np.eye(rows, keys, min(max(band.first, 0), band.last), dtype=bool)
        hidden |= band.hides(slice(0, rows), slice(0, keys))
    return hidden


def training_mask(
    shape: tuple[int, ...],
    rng: np.random.Generator,
    compressed: bool,
    sparse_mode: int,
    pre_tockens: int,
    next_tockens: int,
    prefix: Array | None,
) -> Array:
    if not shape:
        return np.zeros(shape, bool)
    rows, keys = shape[-2:]
    if sparse_mode == TrainingMode.PREFIX and prefix is not None and len(shape) == 4 and prefix.shape == shape[:1]:
        return np.stack([prefix_mask(rows, keys, length) for length in prefix])[:, None]
    hidden = prefill_mask(shape, rng, compressed, sparse_mode, pre_tockens, next_tockens)
    if sparse_mode == TrainingMode.COMPRESSED_PREFIX:
        hidden[..., keys:, keys // 2 :] = True
    return hidden


def drop_mask(shape: tuple[int, ...], rng: np.random.Generator, keep_prob: float) -> Array:
    return np.packbits(rng.random((*shape, 8), np.float32) < keep_prob, axis=-1)[..., 0]
