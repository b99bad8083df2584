"""softmax(Q·Kᵀ + bias)·V and its gradients for one sequence, a tile of rows at a time."""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import dataclass
from itertools import groupby
from typing import NamedTuple, TypeAlias

import numpy as np

from opcheck.reference.attention.masks import Visibility
from opcheck.reference.base import Array, sigmoid
from opcheck.reference.blocks import in_parallel, slices

Tile: TypeAlias = tuple[slice, slice]
"""Some groups of heads, and some rows."""

TILE_ROWS = 256
"""Rows of one matrix product: enough to keep BLAS busy, few enough to follow a causal diagonal closely."""
TILE_SCORES = 1 << 22
"""The most scores in a tile, unless one row of a group of heads has more."""


@dataclass(frozen=True)
class Scores:
    """Q·Kᵀ + bias, and -∞ where a row does not see a key. It is never held whole.

    `query` is [N, rows, D], already scaled; `key` is [Nkv, keys, D]; `bias` is [N, rows, keys].
    """

    query: Array
    key: Array
    visibility: Visibility
    bias: Array | None = None

    def grouped(self, x: Array) -> Array:
        """[N, ...] as [Nkv, G, ...]: neighbouring query heads share a key head, which is therefore never repeated."""
        return x.reshape(len(self.key), len(x) // len(self.key), *x.shape[1:])

    def tiles(self) -> list[Tile]:
        heads, length, _ = self.query.shape
        return _tiles(len(self.key), heads // len(self.key), length, self.key.shape[1])

    def of(self, groups: slice, rows: slice) -> tuple[Array, slice]:
        """A tile, [groups, G, rows, keys], and the run of keys that it covers: those that its rows may see."""
        keys = self.visibility.keys_for(rows, self.key.shape[1])
        scores = _group_matmul(self.grouped(self.query)[groups, :, rows], self.key[groups, keys].swapaxes(1, 2))
        if self.bias is not None:
            scores += self.grouped(self.bias)[groups, :, rows, keys]
        self.visibility.hide(scores, rows, keys)
        return scores, keys


class Attended(NamedTuple):
    """For a row that sees no key, these are 0, -∞ and 0."""

    out: Array
    """[N, rows, Dv]."""
    largest: Array
    """Each row's largest score, [N, rows, 1]."""
    total: Array
    """Each row's sum of exp(score - largest), [N, rows, 1]."""


def weigh_values(
    scores: Scores, value: Array, kept: Array | None = None, round_weights: Callable[[Array], Array] | None = None
) -> Attended:
    """softmax(scores)·V, where `value` is [Nkv, keys, Dv].

    `kept`, [N, rows, keys], is zero for the weights that dropout drops. `round_weights` is applied to
    exp(score - the row's largest) before it meets the values.
    """
    rows_shape, dtype, grouped = scores.query.shape[:2], scores.query.dtype, scores.grouped
    result = Attended(
        np.zeros((*rows_shape, value.shape[-1]), dtype),
        np.full((*rows_shape, 1), -np.inf, dtype),
        np.zeros((*rows_shape, 1), dtype),
    )

    def attend_tile(tile: Tile) -> None:
        groups, rows = tile
        weights, keys = scores.of(groups, rows)
        if keys.start == keys.stop:
            return
        largest = weights.max(axis=-1, keepdims=True)
        blind = largest == -np.inf
        weights -= np.where(blind, 0, largest)
        np.exp(weights, out=weights)
        total = weights @ np.ones((weights.shape[-1], 1), dtype)  # BLAS sums fastest
        if kept is not None:
            weights *= grouped(kept)[groups, :, rows, keys]
        if round_weights is not None:
            weights = round_weights(weights)
        out = _group_matmul(weights, value[groups, keys]) / np.where(blind, 1, total)
        for whole, part in zip(result, (out, largest, total), strict=True):
            grouped(whole)[groups, :, rows] = part

    in_parallel(attend_tile, scores.tiles())
    return result


def attend(
    query: Array,
    key: Array,
    value: Array,
    visibility: Visibility,
    bias: Array | None = None,
    round_weights: Callable[[Array], Array] | None = None,
) -> tuple[Array, Array]:
    """The output [N, rows, Dv] and the log-sum-exp of the scores [N, rows, 1]; 0 and +∞ for a row that sees no key."""
    out, largest, total = weigh_values(Scores(query, key, visibility, bias), value, round_weights=round_weights)
    blind = largest == -np.inf
    return out, np.where(blind, np.inf, largest + np.log(np.where(blind, 1, total)))


def gradients(
    scores: Scores,
    value: Array,
    saved: Attended,
    dy: Array,
    kept: Array | None = None,
    keep_prob: float = 1.0,
    term: Callable[[Array], Array] = np.asarray,
) -> tuple[Array, Array, Array]:
    """Those of the scaled query, the key and the value, where `saved.out` is weigh_values' output / keep_prob.

    With np.square for `term`, each is the sum of its terms' squares instead.
    """
    dq, dk, dv = (np.zeros(x.shape, dy.dtype) for x in (scores.query, scores.key, value))
    grouped, blind = scores.grouped, saved.total == 0
    largest = np.where(blind, 0, saved.largest)
    # Dividing dy by the total, and not each weight, saves a pass over the scores.
    dy = dy / np.where(blind, 1, saved.total)
    mean_dp = (dy * saved.out).sum(axis=-1, keepdims=True)
    dy /= keep_prob

    def add_tiles(tiles: list[Tile]) -> None:
        for groups, rows in tiles:
            weights, keys = scores.of(groups, rows)
            weights -= grouped(largest)[groups, :, rows]
            np.exp(weights, out=weights)
            own_dy = grouped(dy)[groups, :, rows]
            ds = _group_matmul(own_dy, value[groups, keys].swapaxes(1, 2))
            own_kept = None if kept is None else grouped(kept)[groups, :, rows, keys]
            if own_kept is not None:
                ds *= own_kept
            ds -= grouped(mean_dp)[groups, :, rows]
            ds *= weights
            grouped(dq)[groups, :, rows] = _group_matmul(term(ds), term(scores.key[groups, keys]))
            dk[groups, keys] += _sum_over_rows(term(ds), term(grouped(scores.query)[groups, :, rows]))
            dv[groups, keys] += _sum_over_rows(term(weights if own_kept is None else weights * own_kept), term(own_dy))

    # The tiles of one key head add to the same gradients, so one thread takes them all.
    in_parallel(add_tiles, [list(tiles) for _, tiles in groupby(scores.tiles(), key=lambda tile: tile[0])])
    return dq, dk, dv


def with_sink(out: Array, lse: Array, sink: Array) -> Array:
    """Gives each head's softmax one more logit, whose value is zero."""
    kept: Array = out * sigmoid(lse - sink.reshape(-1, 1, 1))
    return kept


def _group_matmul(x: Array, y: Array) -> Array:
    """[groups, G, rows, k] @ [groups, k, n], with the rows of a group's G heads in one product."""
    groups, group_size, rows, inner = x.shape
    product: Array = x.reshape(groups, group_size * rows, inner) @ y
    return product.reshape(groups, group_size, rows, y.shape[-1])


def _sum_over_rows(x: Array, y: Array) -> Array:
    """xᵀ·y for [groups, G, rows, keys] and [groups, G, rows, n], summed over a group's heads."""
    groups, group_size, rows, keys = x.shape
    joined = (groups, group_size * rows)
    product: Array = x.reshape(*joined, keys).swapaxes(1, 2) @ y.reshape(*joined, y.shape[-1])
    return product


def _tiles(groups: int, group_size: int, length: int, keys: int) -> list[Tile]:
    """Cuts (groups of heads, rows). Where rows are few, as in decoding, a tile takes several groups."""
    tile_rows = min(TILE_ROWS, TILE_SCORES // max(keys, 1))
    rows = max(min(tile_rows // group_size, length), 1)
    return [(some, part) for some in slices(groups, tile_rows // (group_size * rows)) for part in slices(length, rows)]
