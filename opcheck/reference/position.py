"""Rotary position embeddings: each pair of features (a, b) becomes (a·cos − b·sin, b·cos + a·sin).

The modes differ in which features form a pair. cos and sin are as wide as a head, so a and b each have their own.
"""

from __future__ import annotations

import math

import numpy as np

from opcheck.reference.base import Array, Outputs
from opcheck.reference.blocks import cache_sized_slices
from opcheck.tensors.arrays import dtype_of, round_to, widen

HALF, INTERLEAVE, QUARTER, INTERLEAVE_HALF = range(4)
_MODES = {"half": HALF, "interleave": INTERLEAVE, "quarter": QUARTER}
_BLOCK_ELEMENTS = 2**16
_NARROW_HEAD = 64


def rotary_position_embedding(
    x: Array, cos: Array, sin: Array, mode: int, T: str, rotate: Array | None = None
) -> Outputs:
    """y = x · cos + rotate(x) · sin, where rotate(x) is x @ rotate if there is such a matrix."""
    if rotate is None:
        return {"y": _embed(x, round_to(cos, T), round_to(sin, T), mode), "y.scale": _size_of_terms(x)}
    x = widen(x)
    return {"y": x * _cast(cos, T) + (x @ widen(rotate)) * _cast(sin, T)}


def apply_rotary_pos_emb(query: Array, key: Array, cos: Array, sin: Array, rotary_mode: str) -> Outputs:
    """Features past the width of cos and sin stay as they are."""

    def embed(x: Array) -> Array:
        width = cos.shape[-1]
        rotated = _embed(x[..., :width], cos, sin, _MODES[rotary_mode])
        return rotated if width == x.shape[-1] else np.concatenate([rotated, x[..., width:]], -1)

    marks = {"query.scale": _size_of_terms(query), "key.scale": _size_of_terms(key)}
    return {"query": embed(query), "key": embed(key), **marks}


def interleave_rope(x: Array, cos: Array, sin: Array) -> Outputs:
    return {"y": _embed(x, cos, sin, INTERLEAVE_HALF), "y.scale": _size_of_terms(x)}


def rope_with_sin_cos_cache(
    positions: Array,
    queryIn: Array,
    keyIn: Array,
    cosSinCache: Array,
    headSize: int,
    mropeSection: tuple[int, ...],
    isNeoxStyle: bool,
    cacheMode: int,
    multimodal: bool,
) -> Outputs:
    """Each token's angles are a row of the table. With sections, each angle follows one of the rows of `positions`."""
    angles = np.arange(cosSinCache.shape[1] // 2)
    section = np.repeat(np.arange(len(mropeSection)), mropeSection) if multimodal else np.zeros_like(angles)
    if multimodal and cacheMode == 1:
        section = np.where(angles // 3 < np.take(mropeSection, angles % 3), angles % 3, 0)
    rows = positions.reshape(-1, len(queryIn))[section].T
    by_feature = np.tile(angles, 2) if isNeoxStyle else angles.repeat(2)
    cos, sin = (cosSinCache[rows, first + angles].take(by_feature, 1)[:, None] for first in (0, len(angles)))
    query, key = (each.reshape(len(each), -1, headSize) for each in (queryIn, keyIn))
    turned = apply_rotary_pos_emb(query, key, cos, sin, "half" if isNeoxStyle else "interleave")
    return {"queryOut": turned["query"].reshape(queryIn.shape), "keyOut": turned["key"].reshape(keyIn.shape)}


def rotary_position_embedding_grad(
    dy: Array, cos: Array, sin: Array, x: Array | None, mode: int, T: str, casts: bool
) -> Outputs:
    """dx = dy · cos − rotate(dy · sin). dcos = Σ dy · x and dsin = Σ dy · rotate(x), over the axes that share a row."""
    if casts:
        dy, cos, sin = _cast(dy, T), _cast(cos, T), _cast(sin, T)
    dx = dy * cos
    dx -= _rotate(dy * sin, mode)
    if mode == INTERLEAVE_HALF:
        dx = _swap_axes_of_head(dx, 2, dx.shape[-1] // 2)
    if x is None:
        return {"dx": dx, "dcos": None, "dsin": None}
    x = _arranged(x, mode)
    axes, kept = range(x.ndim), [axis for axis, size in enumerate(cos.shape) if size != 1]
    dcos, dsin = (np.einsum(dy, axes, each, axes, kept).reshape(cos.shape) for each in (x, _rotate(x, mode)))
    return {"dx": dx, "dcos": dcos, "dsin": dsin}


def _size_of_terms(x: Array) -> Array | None:
    """In a narrow head, the two products of one feature can cancel and be far larger than all its results."""
    return np.abs(widen(x)).max(-1, keepdims=True) / 4 if 0 < x.shape[-1] < _NARROW_HEAD else None


def _embed(x: Array, cos: Array, sin: Array, mode: int) -> Array:
    """A slice of the longest leading axis at a time, widened and rounded there, so that all stays in the cache."""
    result = np.empty(x.shape, x.dtype)
    longest = int(np.argmax(x.shape[:-1]))
    x, cos, sin = (each.swapaxes(0, longest) for each in np.broadcast_arrays(x, widen(cos), widen(sin)))
    y = result.swapaxes(0, longest)
    for block in cache_sized_slices(len(x), math.prod(x.shape[1:]), _BLOCK_ELEMENTS):
        part = _arranged(widen(x[block]), mode)
        rotated = _rotate(part, mode)
        rotated *= sin[block]
        rotated += part * cos[block]
        y[block] = round_to(rotated, dtype_of(x))
    return result


def _rotate(x: Array, mode: int) -> Array:
    """(a, b) becomes (−b, a)."""
    width = x.shape[-1]
    distance = {INTERLEAVE: 1, QUARTER: width // 4}.get(mode, width // 2)
    pairs = x.reshape(-1, 2, max(distance, 1))
    rotated = np.empty(pairs.shape, x.dtype)
    np.negative(pairs[:, 1], out=rotated[:, 0])
    rotated[:, 1] = pairs[:, 0]
    return rotated.reshape(x.shape)


def _arranged(x: Array, mode: int) -> Array:
    """In interleave-half mode, the even features move to the first half and the odd ones to the second."""
    return _swap_axes_of_head(x, x.shape[-1] // 2, 2) if mode == INTERLEAVE_HALF else x


def _swap_axes_of_head(x: Array, rows: int, columns: int) -> Array:
    return x.reshape(*x.shape[:-1], rows, columns).swapaxes(-1, -2).reshape(x.shape)


def _cast(x: Array, dtype: str) -> Array:
    """torch_npu rounds inputs of other dtypes before the kernel sees them."""
    return widen(round_to(x, dtype))
