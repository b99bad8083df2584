"""Sums, and what is built on them."""

from __future__ import annotations

import math

import numpy as np

from opcheck.reference.base import FEW, Array, Outputs
from opcheck.reference.plain.elementwise import cast
from opcheck.tensors.arrays import round_to, widen


def reduce_sum(x: Array, summed: tuple[int, ...], keep_dims: bool, T: str, dtype: str | None) -> Outputs:
    terms = x if dtype in (None, T) else widen(round_to(cast(x, T, str(dtype))["y"], str(dtype)))
    # NumPy sums pairwise only along the last axis; elsewhere float32 would lose a long sum's last digits.
    exact = np.float64 if terms.dtype.kind == "f" else None
    axes = summed if x.ndim else ()
    y = terms.sum(axes, exact, keepdims=keep_dims)
    if exact is None or math.prod(y.shape[-1:]) >= FEW:
        return {"y": y}
    return {"y": y, "y.scale": np.sqrt(np.square(terms).sum(axes, exact, keepdims=keep_dims))}


def softmax(x: Array, axes: tuple[int, ...]) -> Outputs:
    along = tuple({axis % x.ndim for axis in axes}) if x.ndim else ()
    weights = np.exp(x - x.max(along, keepdims=True, initial=-np.inf))
    return {"y": weights / weights.sum(along, keepdims=True)}
