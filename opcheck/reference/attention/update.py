"""Attention over all the keys, from attention over parts of them."""

from __future__ import annotations

from typing import Final

import numpy as np

from opcheck.reference.base import Array, Outputs
from opcheck.reference.blocks import slices
from opcheck.tensors.arrays import widen

_ROWS_AT_ONCE: Final = 256  # they stay in the processor's cache


def attention_update(lse: list[Array], go: list[Array], update_type: int) -> Outputs:
    """Σ over the parts of softmax(lse) · go."""
    parts = widen(np.stack(lse))
    parts[parts == np.inf] = -np.inf  # FusedInferAttentionScore's mark for a row with no key
    peak = parts.max(axis=0)
    no_key = peak == -np.inf
    weights = np.exp(parts - np.where(no_key, 0, peak))
    total = np.where(no_key, 1, weights.sum(axis=0))
    output = np.empty(go[0].shape, widen(go[0][:0]).dtype)
    shares = (weights / total).T.astype(output.dtype, order="C")
    for rows in slices(len(output), _ROWS_AT_ONCE):
        values = widen(np.stack([part[rows] for part in go], axis=1))
        np.matmul(shares[rows, None], values, out=output[rows, None])
    no_lse = no_key | (update_type == 0)
    return {
        "output": output,
        "output.unwritten": no_key[:, None],
        "lse_m": np.where(no_lse, 0, peak + np.log(total)),
        "lse_m.scale": 1.0,  # a logarithm near 0 is no more exact than any other
        "lse_m.unwritten": no_lse,
    }
