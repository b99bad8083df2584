"""Putting one rank's rows in the order of their experts, and counting each expert's."""

from __future__ import annotations

import numpy as np

from opcheck.reference.base import Array, Outputs, doubt
from opcheck.reference.moe.rows import padded


def re_routing(
    tokens: Array, expert_token_num_per_rank: Array, per_token_scales: Array | None, idx_type: int
) -> Outputs:
    """The runs of rows, which lie by rank and then by expert, are put by expert and then by rank."""
    counts = expert_token_num_per_rank
    experts = np.tile(np.arange(counts.shape[1]), len(counts)).repeat(counts.ravel())
    if (moved := len(experts)) < len(tokens):
        message = f"expert_token_num_per_rank adds up to {moved} of {len(tokens)} tokens; the rest are not moved"
        doubt("expert_token_num_per_rank", message)
    old_row = np.argsort(experts, kind="stable")
    left = np.arange(len(tokens)) >= moved
    scales = np.zeros(len(tokens), np.float32) if per_token_scales is None else per_token_scales
    scales_left = np.expand_dims(left, tuple(range(1, scales.ndim)))
    return {
        "permute_tokens": padded(tokens[old_row], len(tokens)),
        "permute_tokens.unwritten": left[:, None],
        "permute_per_token_scales": padded(scales[old_row], len(tokens)),
        "permute_per_token_scales.unwritten": scales_left | (per_token_scales is None),
        "permute_token_idx": padded(np.argsort(old_row) if idx_type else old_row, len(tokens)),
        "permute_token_idx.unwritten": left,
        "expert_token_num": counts.sum(0),
    }


def init_routing(x: Array, row_idx: Array, expert_idx: Array, rows: int) -> Outputs:
    """Sorts row_idx by expert. Row i is token sorted[i] % N, and expanded_row_idx[sorted[i]] = i."""
    order = np.argsort(expert_idx, axis=None, kind="stable")
    numbers = row_idx.ravel()[order]
    return {
        "expanded_x": x[numbers[:rows] % max(len(x), 1)],
        "expanded_row_idx": np.argsort(numbers),
        "expanded_expert_idx": expert_idx.ravel()[order],
    }


def compute_expert_tokens(sorted_experts: Array, num_experts: int) -> Outputs:
    """For each expert, how many rows have it or one before it."""
    return {"total_rows_before_expert": np.searchsorted(sorted_experts, np.arange(num_experts), side="right")}


def router_rows(N: int, K: int) -> Array:
    """row_idx as MoeGatingTopKSoftmax gives it."""
    return np.arange(N * K).reshape(K, N).T
