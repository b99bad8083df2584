"""Filters on a model's logits, before a token is drawn."""

from __future__ import annotations

from typing import Final

import numpy as np

from opcheck.reference.base import Array, BadContents, Outputs
from opcheck.tensors.arrays import widen

_SUM_ERROR: Final = 2.0**-16
"""How far a running sum of probabilities in float32 may be off, as a share of itself."""


def apply_top_k_top_p(sorted_value: Array, sorted_indices: Array | None, p: Array | None, k: Array | None) -> Outputs:
    """Without `sorted_indices`, the logits are in the tokens' order. Of equal logits, top-p drops the earlier first."""
    if sorted_indices is not None:
        _require_sorted(sorted_value, sorted_indices)
    kept, is_open = np.ones(sorted_value.shape, bool), np.zeros(sorted_value.shape, bool)
    for row, logits in enumerate(widen(sorted_value) if sorted_value.size else ()):
        if k is not None and k.ndim and 0 < k[row] < len(logits):
            kept[row] = ~(logits < np.partition(logits, -k[row])[-k[row]])
        if p is not None and p.ndim:
            left = np.flatnonzero(kept[row])
            ascending = left[np.argsort(logits[left], kind="stable")]
            kept[row, ascending[:-1]], is_open[row, ascending[:-1]] = _in_nucleus(logits[ascending], float(p[row]))
    out = np.where(kept, sorted_value, np.array(-np.inf, sorted_value.dtype))
    return {"out": unsorted(out, sorted_indices), "out.unwritten": unsorted(is_open, sorted_indices)}


def _in_nucleus(ascending: Array, p: float) -> tuple[Array, Array]:
    """For all but the largest logit: whether it stays, and whether rounding on the chip decides that."""
    totals = np.cumsum(np.exp(ascending.astype(np.float64) - ascending[-1]))
    so_far, dropped = totals[:-1] / totals[-1], 1 - p
    is_close = np.abs(so_far - dropped) <= _SUM_ERROR * dropped + np.finfo(np.float32).tiny
    return ~(so_far <= dropped), is_close & (ascending[:-1] != -np.inf)


def _require_sorted(values: Array, indices: Array) -> None:
    if (falls := np.argwhere(values[:, 1:] < values[:, :-1])).size:
        message = f"sorted_value falls after {falls[0].tolist()}"
        raise BadContents("sorted_value", message, "sort each row in ascending order")
    if (missed := np.argwhere(~unsorted(np.ones(indices.shape, bool), indices))).size:
        message = f"row {missed[0, 0]} of sorted_indices lacks token {missed[0, 1]}"
        raise BadContents("sorted_indices", message, "pass the indices that the sort gave")


def unsorted(sorted_value: Array, sorted_indices: Array | None) -> Array:
    """Back in the tokens' order."""
    if sorted_indices is None:
        return sorted_value
    restored = np.zeros_like(sorted_value)
    np.put_along_axis(restored, sorted_indices, sorted_value, axis=-1)
    return restored


def typical_logits(shape: tuple[int, ...], rng: np.random.Generator, sorts: bool) -> Array:
    """Flat enough that both filters cut somewhere in the middle of a row."""
    logits = rng.standard_normal(shape, np.float32) * 2
    return logits if sorts else np.sort(logits)


def typical_order(shape: tuple[int, ...], rng: np.random.Generator) -> Array:
    return rng.permuted(np.broadcast_to(np.arange(shape[-1], dtype=np.int32), shape), axis=-1)
