"""A batched product whose result has its rows first."""

from __future__ import annotations

import numpy as np

from opcheck.reference.base import Array, Outputs
from opcheck.reference.matmul.scales import pack, requantise


def transpose_batch_matmul(
    x1: Array,
    x2: Array,
    scale: Array | None,
    perm_x1: tuple[int, ...],
    perm_x2: tuple[int, ...],
    batch_split_factor: int,
) -> Outputs:
    """y[m, b] = x1[b, m] @ x2[b], once each is in that order. A scale or a split joins the batches' columns."""
    y = (x1.transpose(perm_x1) @ x2.transpose(perm_x2)).swapaxes(0, 1)
    if scale is not None:
        return {"y": requantise(y.reshape(len(y), 1, -1), scale, None, "scale")}
    return {"y": y.reshape(len(y), batch_split_factor, -1).swapaxes(0, 1) if batch_split_factor > 1 else y}


def typical_scale(shape: tuple[int, ...], rng: np.random.Generator, K: int) -> Array:
    """Spreads sums of K products over int8's range, with few past its ends."""
    return pack(rng.uniform(6, 12, shape) / np.sqrt(K))
