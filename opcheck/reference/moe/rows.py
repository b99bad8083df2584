"""Moving rows by an index in which some entries name no row."""

from __future__ import annotations

from typing import Final

import numpy as np

from opcheck.reference.base import Array
from opcheck.reference.blocks import cache_sized_slices

NONE: Final = -1
"""The row of a slot that is dropped or unused, and the slot of an empty row."""


def take(x: Array, index: Array) -> Array:
    """x[index], with zeros for NONE."""
    if not len(x):
        return np.zeros((*index.shape, *x.shape[1:]), x.dtype)
    taken: Array = x.take(index, axis=0)
    taken[index == NONE] = np.zeros((), x.dtype)  # all bits clear, since float8_e8m0 has no zero
    return taken


def weighted_sum(rows: Array, index: Array, weights: Array) -> Array:
    """total[i] = Σⱼ weights[i, j] · rows[index[i, j]], with no term for NONE."""
    total = np.empty((len(index), 1, rows.shape[1]), rows.dtype)
    weights = np.where(index == NONE, 0, weights).astype(rows.dtype)[:, None]
    for block in cache_sized_slices(len(index), index.shape[1] * rows.shape[1]):
        np.matmul(weights[block], take(rows, index[block]), out=total[block])
    return total[:, 0]


def padded(x: Array, rows: int) -> Array:
    """x, and then zeros up to this many rows."""
    return x if len(x) == rows else np.concatenate([x, np.zeros((rows - len(x), *x.shape[1:]), x.dtype)])
