"""softmax(Q·Kᵀ + bias)·V for one sequence, a tile of rows at a time."""

from __future__ import annotations

from collections.abc import Callable

import numpy as np

from opcheck.reference.attention.masks import Visibility
from opcheck.reference.base import Array, sigmoid
from opcheck.reference.blocks import in_parallel, slices

TILE_ROWS = 256
"""Rows of one matrix product: enough to keep BLAS busy, few enough to follow a causal diagonal closely."""
TILE_SCORES = 1 << 22
"""The most scores in a tile, unless one row of a group of heads has more."""


def attend(
    query: Array,
    key: Array,
    value: Array,
    visibility: Visibility,
    bias: Array | None = None,
    round_weights: Callable[[Array], Array] | None = None,
) -> tuple[Array, Array]:
    """The output [N, rows, Dv] and the log-sum-exp of the scores [N, rows, 1]; 0 and +∞ for a row that sees no key.

    `query` is [N, rows, D], already scaled; `key` and `value` are [Nkv, keys, ·]; `bias` is [N, rows, keys].
    `round_weights` is applied to exp(score - the row's largest) before it meets the values.
    """
    heads, length, _ = query.shape
    kv_heads, key_count, value_size = value.shape
    out = np.zeros((heads, length, value_size), query.dtype)
    lse = np.full((heads, length, 1), np.inf, query.dtype)

    def grouped(x: Array) -> Array:
        """Neighbouring query heads share a key head, which is therefore never repeated."""
        return x.reshape(kv_heads, heads // kv_heads, *x.shape[1:])

    def attend_tile(tile: tuple[slice, slice]) -> None:
        groups, rows = tile
        keys = visibility.keys_for(rows, key_count)
        if keys.start == keys.stop:
            return
        scores = _group_matmul(grouped(query)[groups, :, rows], key[groups, keys].swapaxes(1, 2))
        if bias is not None:
            scores += grouped(bias)[groups, :, rows, keys]
        visibility.hide(scores, rows, keys)

        largest = scores.max(axis=-1, keepdims=True)
        blind = largest == -np.inf
        scores -= np.where(blind, 0, largest)
        weights = np.exp(scores, out=scores)
        total = np.where(blind, 1, weights @ np.ones((weights.shape[-1], 1), weights.dtype))  # BLAS sums fastest
        if round_weights is not None:
            weights = round_weights(weights)
        grouped(out)[groups, :, rows] = _group_matmul(weights, value[groups, keys]) / total
        grouped(lse)[groups, :, rows] = np.where(blind, np.inf, largest + np.log(total))

    in_parallel(attend_tile, _tiles(kv_heads, heads // kv_heads, length, key_count))
    return out, lse


def with_sink(out: Array, lse: Array, sink: Array) -> Array:
    """Gives each head's softmax one more logit, whose value is zero."""
    kept: Array = out * sigmoid(lse - sink.reshape(-1, 1, 1))
    return kept


def _group_matmul(x: Array, y: Array) -> Array:
    """[groups, G, rows, k] @ [groups, k, n], with the rows of a group's G heads in one product."""
    groups, group_size, rows, inner = x.shape
    product: Array = x.reshape(groups, group_size * rows, inner) @ y
    return product.reshape(groups, group_size, rows, y.shape[-1])


def _tiles(groups: int, group_size: int, length: int, keys: int) -> list[tuple[slice, slice]]:
    """Cuts (groups of heads, rows). Where rows are few, as in decoding, a tile takes several groups."""
    tile_rows = min(TILE_ROWS, TILE_SCORES // max(keys, 1))
    rows = max(min(tile_rows // group_size, length), 1)
    return [(some, part) for some in slices(groups, tile_rows // (group_size * rows)) for part in slices(length, rows)]
