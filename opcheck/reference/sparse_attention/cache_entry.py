"""A token's entry in an 8-bit MLA cache: quantised latent features, then the bytes of its rotary part and scales."""

from __future__ import annotations

from typing import Final

import numpy as np

from opcheck.reference.base import Array
from opcheck.tensors.arrays import round_to, widen

LATENT: Final = 512
ROTARY: Final = 64
TILES: Final = 4
_SCALES_START: Final = LATENT + 2 * ROTARY


def pack_entries(latent: Array, rotary: Array, scales: Array) -> Array:
    """From 8-bit, 16-bit and float32 arrays; the result has `latent`'s dtype."""
    parts = [np.ascontiguousarray(part).view(np.uint8) for part in (latent, rotary, scales)]
    return np.concatenate(parts, axis=-1).view(latent.dtype)


def unpack_entries(entries: Array, dtype: str) -> Array:
    """[tokens, 656] to float32 [tokens, 576]: the latent features times their scales, then the rotary ones.

    The chip rounds the products to the query's `dtype`, and a peaked softmax makes much of that.
    """
    scales = entries[:, _SCALES_START:].view(np.float32)
    tiles = widen(entries[:, :LATENT]).reshape(len(entries), TILES, LATENT // TILES)
    latent = round_to(tiles * scales[..., None], dtype).reshape(len(entries), LATENT)
    return widen(np.concatenate([latent, entries[:, LATENT:_SCALES_START].view(latent.dtype)], axis=-1))
