"""The lightning indexers, on float or 8-bit inputs."""

from __future__ import annotations

from typing import Final

import numpy as np

from opcheck.reference.base import Array, Outputs
from opcheck.reference.blocks import cache_sized_slices
from opcheck.reference.sparse_attention.sequences import NO_KEY, by_token, past_the_last, split_sequences
from opcheck.tensors.arrays import widen

_PRODUCTS_AT_ONCE: Final = 2**21


def lightning_indexer(
    query: Array,
    key: Array,
    weights: Array,
    actual_seq_lengths_query: Array | None,
    actual_seq_lengths_key: Array | None,
    block_table: Array | None,
    sparse_count: int,
    sparse_mode: int,
    query_dequant_scale: Array | None = None,
    key_dequant_scale: Array | None = None,
    return_values: bool = False,
) -> Outputs:
    """The keys with the largest Σ over heads of weight · ReLU(query · key). A tie goes to the earlier key."""
    sequences = split_sequences(query, key, actual_seq_lengths_query, actual_seq_lengths_key, block_table)
    queries, head_weights = _single(by_token(query)), _single(by_token(weights, 1))
    if query_dequant_scale is not None:
        head_weights = head_weights * _single(by_token(query_dequant_scale, 1))

    longest = max((len(each.slots) for each in sequences), default=0)
    scores = np.full((len(queries), longest), -np.inf, np.float32)
    indices = np.full((len(queries), sparse_count), NO_KEY, np.int32)
    values = np.full(indices.shape, -np.inf, np.float32)
    for each in sequences:
        rows = slice(each.rows.start, each.rows.stop)
        found = _scores(queries[rows], head_weights[rows], _single(by_token(key)[each.slots, 0]))
        if key_dequant_scale is not None:
            found *= _single(key_dequant_scale.ravel()[each.slots])
        for row, candidates, seen in zip(each.rows, found, each.keys_seen(sparse_mode), strict=True):
            best = _largest_first(candidates[:seen], sparse_count)
            scores[row, :seen] = candidates[:seen]
            indices[row, : len(best)], values[row, : len(best)] = best, candidates[best]

    leading, unwritten = (*query.shape[:-2], 1), past_the_last(query, sequences)
    outputs = {
        "sparse_indices": indices.reshape(*leading, sparse_count),
        "sparse_indices.scores": scores.reshape(*leading, longest),
        "sparse_indices.unwritten": unwritten,
    }
    if not return_values:
        return outputs | {"sparse_values": np.empty(0)}
    return outputs | {"sparse_values": values.reshape(*leading, sparse_count), "sparse_values.unwritten": unwritten}


def _single(tensor: Array) -> Array:
    return widen(tensor).astype(np.float32, copy=False)


def _scores(queries: Array, weights: Array, keys: Array) -> Array:
    """[rows, keys], a few rows at a time, since each has a product for every head."""
    rows, heads, size = queries.shape
    scores = np.empty((rows, len(keys)), np.float32)
    for block in cache_sized_slices(rows, heads * len(keys), _PRODUCTS_AT_ONCE):
        part = queries[block]
        products = (part.reshape(-1, size) @ keys.T).reshape(len(part), heads, len(keys))
        np.maximum(products, 0, out=products)
        scores[block] = (weights[block, None] @ products)[:, 0]
    return scores


def _largest_first(scores: Array, count: int) -> Array:
    contenders = np.arange(len(scores))
    if len(scores) > count:  # sorting only these is several times faster on a long sequence
        contenders = np.flatnonzero(~(scores < np.partition(scores, -count)[-count]))
    return contenders[np.argsort(-scores[contenders], kind="stable")[:count]]
