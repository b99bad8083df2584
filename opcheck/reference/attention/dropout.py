"""Dropout's random numbers: one stream for each seed and offset, of which any part can be drawn alone."""

from __future__ import annotations

import math

import numpy as np

from opcheck.reference.base import Array, Outputs

_MASK_BITS = 128


def kept(seed: int, offset: int, elements: slice, keep_prob: float) -> Array:
    stream = np.random.PCG64([seed % 2**64, offset % 2**64]).advance(elements.start)
    return np.asarray(np.random.Generator(stream).random(elements.stop - elements.start) < keep_prob)


def dropout_gen_mask(size: tuple[int, ...], p: float, seed: int, offset: int) -> Outputs:
    bits = kept(seed, offset, slice(0, -(-math.prod(size) // _MASK_BITS) * _MASK_BITS), 1 - p)
    return {"mask": np.packbits(bits, bitorder="little")}
