"""Attention over all the keys, from attention over parts of them."""

from __future__ import annotations

import numpy as np

from opcheck.reference.base import Array, Outputs


def attention_update(lse: list[Array], go: list[Array], update_type: int) -> Outputs:
    """Σ over the parts of softmax(lse) · go."""
    parts = np.stack(lse)
    parts[parts == np.inf] = -np.inf  # FusedInferAttentionScore's mark for a row with no key
    peak = parts.max(axis=0)
    no_key = peak == -np.inf
    weights = np.exp(parts - np.where(no_key, 0, peak))
    total = np.where(no_key, 1, weights.sum(axis=0))
    output = np.zeros_like(go[0])
    for share, part in zip((weights / total).astype(output.dtype), go, strict=True):
        output += share[:, None] * part
    no_lse = no_key | (update_type == 0)
    return {
        "output": output,
        "output.unwritten": no_key[:, None],
        "lse_m": np.where(no_lse, 0, peak + np.log(total)),
        "lse_m.unwritten": no_lse,
    }
