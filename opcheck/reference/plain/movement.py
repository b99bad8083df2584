"""Operators that move elements and compute nothing."""

from __future__ import annotations

import math

import numpy as np

from opcheck.reference.base import Array, Outputs


def tensor_move(x: Array) -> Outputs:
    return {"y": x}


def trans_data(src: Array) -> Outputs:
    """Arrays hold a tensor's own shape, whatever its format."""
    return {"dst": src}


def zeros_like(x: Array) -> Outputs:
    return {"y": np.zeros_like(x)}


def transpose(x: Array, perm: Array) -> Outputs:
    return {"y": x.transpose(perm.ravel())}


def slice_box(x: Array, offsets: Array, size: Array) -> Outputs:
    box = zip(offsets.ravel(), size.ravel(), strict=True)
    return {"y": x[tuple(slice(start, None if length == -1 else start + length) for start, length in box)]}


def concat(x: list[Array], concat_dim: int) -> Outputs:
    return {"y": np.concatenate([part for part in x if part.shape != (0,)] or x, concat_dim)}


def gather(x: Array, indices: Array, along: int, batch_axes: int, keeps_axis: bool, gives_x: bool) -> Outputs:
    """y[b, o, i, r] = x[b, o, indices[b, i], r], where each letter stands for any number of axes."""
    if gives_x:
        return {"y": x}
    x, indices = np.atleast_1d(x), indices.reshape(1) if keeps_axis else indices
    y = np.empty((*x.shape[:along], *indices.shape[batch_axes:], *x.shape[along + 1 :]), x.dtype)
    for b in np.ndindex(x.shape[:batch_axes]):
        y[b] = np.take(x[b], indices[b], along - batch_axes)
    return {"y": y}


def repeat_interleave(x: Array, repeats: Array, axis: int | None, counts_up: bool) -> Outputs:
    slices = np.arange(x.size, dtype=x.dtype) if counts_up else x
    return {"y": np.repeat(slices, repeats.ravel(), axis)}


def typical_repeats(shape: tuple[int, ...], rng: np.random.Generator, slices: int, output_size: int | None) -> Array:
    count = math.prod(shape)
    if output_size is None or not slices:
        return rng.integers(count == 1, 4, shape)
    if count == 1:
        return np.full(shape, output_size // slices)
    return rng.multinomial(output_size, np.full(count, 1 / count))
