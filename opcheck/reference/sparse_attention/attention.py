"""MLA attention over the keys that sparse_indices lists, from a float or an 8-bit cache."""

from __future__ import annotations

from collections.abc import Callable
from typing import Final

import numpy as np

from opcheck.reference.base import Array, BadContents, Outputs, doubt
from opcheck.reference.sparse_attention.cache_entry import LATENT, unpack_entries
from opcheck.reference.sparse_attention.sequences import (
    NO_KEY,
    SparseSequence,
    by_token,
    past_the_last,
    split_sequences,
)
from opcheck.tensors.arrays import dtype_of, widen

_LARGEST_BLOCK_WITH_ONE_CACHE: Final = 4


def sparse_flash_attention(
    query: Array,
    key: Array,
    value: Array,
    sparse_indices: Array,
    block_table: Array | None,
    actual_seq_lengths_query: Array | None,
    actual_seq_lengths_kv: Array | None,
    query_rope: Array,
    key_rope: Array,
    scale_value: float,
    sparse_block_size: int,
    sparse_mode: int,
    return_softmax_lse: bool,
    sinks: Array | None = None,
) -> Outputs:
    """softmax(scale · (query · key + query_rope · key_rope)) · value, over each query's chosen keys."""

    def read(slots: Array) -> tuple[Array, Array | None]:
        latent, rotary, values = (by_token(cache)[slots, 0] for cache in (key, key_rope, value))
        keys = widen(np.concatenate([latent, rotary], axis=-1))
        if np.array_equal(latent.view(np.uint16), values.view(np.uint16)):
            return keys, None
        if sparse_block_size <= _LARGEST_BLOCK_WITH_ONE_CACHE:
            doubt("value", "value differs from key, but the chip reads key in its place")
        return keys, widen(values)

    sequences = split_sequences(query, key, actual_seq_lengths_query, actual_seq_lengths_kv, block_table)
    queries = widen(np.concatenate([query, query_rope], axis=-1)) * np.float32(scale_value)
    return _attend(queries, sequences, read, sparse_indices, sparse_block_size, sparse_mode, sinks, return_softmax_lse)


def kv_quant_sparse_flash_attention(
    query: Array,
    key: Array,
    sparse_indices: Array,
    block_table: Array | None,
    actual_seq_lengths_query: Array | None,
    actual_seq_lengths_kv: Array | None,
    scale_value: float,
    sparse_block_size: int,
    sparse_mode: int,
    return_softmax_lse: bool = False,
    sinks: Array | None = None,
) -> Outputs:
    """The same on a cache whose entries hold their rotary parts and scales."""

    def read(slots: Array) -> tuple[Array, None]:
        return unpack_entries(by_token(key)[slots, 0], dtype_of(query)), None

    sequences = split_sequences(query, key, actual_seq_lengths_query, actual_seq_lengths_kv, block_table)
    queries = widen(query) * np.float32(scale_value)
    return _attend(queries, sequences, read, sparse_indices, sparse_block_size, sparse_mode, sinks, return_softmax_lse)


def _attend(
    query: Array,
    sequences: list[SparseSequence],
    read: Callable[[Array], tuple[Array, Array | None]],
    sparse_indices: Array,
    block_size: int,
    sparse_mode: int,
    sinks: Array | None,
    with_statistics: bool,
) -> Outputs:
    """`read` gives the keys in some slots, and their values unless those are the keys' latent features."""
    queries, indices = by_token(query), by_token(sparse_indices)[:, 0]
    out = np.zeros((*queries.shape[:2], LATENT), np.float32)
    peak, total = np.zeros((2, *queries.shape[:2]), np.float32)
    for each in sequences:
        seen = each.keys_seen(sparse_mode)
        chosen = {row: _positions(row, indices[row], n, block_size) for row, n in zip(each.rows, seen, strict=True)}
        is_used = np.zeros(len(each.slots), bool)
        for positions in chosen.values():
            is_used[positions] = True
        (keys, values), place = read(each.slots[is_used]), np.cumsum(is_used) - 1
        for row, positions in chosen.items():
            if len(positions) or sinks is not None:
                own_keys = keys[place[positions]]
                own_values = own_keys[:, :LATENT] if values is None else values[place[positions]]
                out[row], peak[row], total[row] = _softmax_average(queries[row] @ own_keys.T, own_values, sinks)

    outputs = {
        "attention_out": out.reshape(*query.shape[:-1], LATENT),
        "attention_out.unwritten": past_the_last(query, sequences),
    }
    if not with_statistics:
        return outputs | {"softmax_max": np.empty(0), "softmax_sum": np.empty(0)}
    peak, total = (np.expand_dims(each.reshape(query.shape[:-1]), -3) for each in (peak, total))
    return outputs | {
        "softmax_max": peak,
        "softmax_max.scale": 1.0,  # it goes into exp, so one near 0 need be no more exact than any other
        # For a query with no key, it is 0 or a huge negative number, by the path that the chip took.
        "softmax_max.unwritten": total == 0,
        "softmax_sum": total,
    }


def _positions(row: int, indices: Array, seen: int, block_size: int) -> Array:
    """The keys that one query attends to, of the `seen` that the mask allows it."""
    listed = indices[: -(-seen // block_size)].astype(np.int64)
    if (listed < NO_KEY).any():
        message = f"sparse_indices holds {listed.min()} for query token {row}"
        raise BadContents("sparse_indices", message, "list positions within the sequence, and fill the rest with -1")
    if (ends := np.flatnonzero(listed == NO_KEY)).size:
        if ends[0] + len(ends) != len(listed):
            doubt("sparse_indices", "a row of sparse_indices goes on after a -1; the keys there are left out")
        listed = listed[: ends[0]]
    positions: Array = (listed[:, None] * block_size + np.arange(block_size)).ravel()
    return positions.compress(positions < seen)


def _softmax_average(scores: Array, values: Array, sinks: Array | None) -> tuple[Array, Array, Array]:
    peak = scores.max(axis=1, initial=-np.inf)
    if sinks is not None:
        peak = np.maximum(peak, sinks)
    scores -= peak[:, None]
    weights = np.exp(scores, out=scores)
    total = weights.sum(axis=1) + (0 if sinks is None else np.exp(sinks - peak))
    return weights @ values / total[:, None], peak, total
