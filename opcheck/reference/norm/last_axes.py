"""RMS and layer normalisation over a tensor's last axes. Each works on x as a matrix, a row for each normalised set."""

from __future__ import annotations

import math

import numpy as np

from opcheck.reference.base import FEW, Array, Outputs
from opcheck.reference.blocks import cache_sized_slices
from opcheck.reference.quantisation import dynamic_quant, saturated
from opcheck.tensors.arrays import dtype_of, round_to, widen

_BLOCK_ELEMENTS = 2**16


def rms_norm(x: Array, gamma: Array, epsilon: float) -> Outputs:
    """y = x · rstd · γ, where rstd = 1 / sqrt(mean(x²) + ε) over γ's axes."""
    rstd = 1 / np.sqrt(_mean_product(x, x, gamma.ndim) + epsilon)
    y = x * rstd
    y *= gamma
    return {"y": y, "rstd": rstd}


def rms_norm_in_blocks(x: Array, gamma: Array, epsilon: float) -> Outputs:
    """The same, for inputs that are not widened yet. The casts are most of the work, so they stay in the cache."""
    return _in_blocks(x, widen(gamma), epsilon)


def gemma_rms_norm(x: Array, gamma: Array, epsilon: float) -> Outputs:
    """y = x · rstd · (1 + γ), for inputs that are not widened yet."""
    return _in_blocks(x, 1 + widen(gamma), epsilon)


def rms_norm_grad(dy: Array, x: Array, rstd: Array, gamma: Array) -> Outputs:
    """dx = rstd · (g − x̂ · mean(g · x̂)) and dγ = Σ dy · x̂, where x̂ = x · rstd and g = dy · γ."""
    rstd = rstd.reshape(-1, 1)
    rows_dy, xhat = _rows(dy, gamma.ndim), _rows(x, gamma.ndim) * rstd.astype(x.dtype)
    # dgamma is float32 whatever x is, and may sum very many rows.
    dgamma = np.einsum("ij,ij->j", rows_dy, xhat, dtype=np.float64)
    dx = rows_dy * gamma.ravel().astype(x.dtype)
    terms = np.abs(dx * rstd).reshape(x.shape) if gamma.size < FEW else None
    xhat *= _mean_product(dx, xhat, 1)
    dx -= xhat
    dx *= rstd.astype(x.dtype)
    return {"dx": dx.reshape(x.shape), "dgamma": dgamma.reshape(gamma.shape), "dx.scale": terms}


def add_rms_norm(x1: Array, x2: Array, gamma: Array, epsilon: float, beta: Array | None = None) -> Outputs:
    """RMS norm of x = x1 + x2, which is not rounded in between, plus β."""
    x = x1 + x2
    normed = rms_norm(x, gamma, epsilon)
    if beta is not None:
        if gamma.size < FEW:
            normed["y.scale"] = np.hypot(normed["y"], beta.reshape(gamma.shape))
        normed["y"] += beta.reshape(gamma.shape)
    # The chip may round x. That moves rstd by half the mean of the squares' errors, which shrinks in a long row.
    squares = np.square(x * normed["rstd"])
    moved = np.sqrt(_mean_product(squares, squares, gamma.ndim) / max(gamma.size, 1)) / 2
    return normed | {"x": x, "rstd.scale": normed["rstd"] * moved}


def add_rms_norm_quant(
    x1: Array,
    x2: Array,
    gamma: Array,
    scales1: Array,
    scales2: Array | None,
    zero_points1: Array | None,
    zero_points2: Array | None,
    beta: Array | None,
    epsilon: float,
    div_mode: bool,
    dst_type: str,
) -> Outputs:
    """yₖ = round((rms_norm(x1 + x2) + β) / scalesₖ + zero_pointsₖ). Without `div_mode`, the scales multiply."""
    x = x1 + x2
    y = rms_norm(x, gamma, epsilon)["y"]

    def like_gamma(vector: Array) -> Array:
        return vector.reshape(gamma.shape).astype(y.dtype)

    def quantised(scales: Array, zero_points: Array | None) -> Array:
        result: Array = y / like_gamma(scales) if div_mode else y * like_gamma(scales)
        if zero_points is not None:
            result += like_gamma(zero_points)
        return saturated(result, dst_type)

    if beta is not None:
        y += like_gamma(beta)
    return {
        "y1": quantised(scales1, zero_points1),
        "y2": None if scales2 is None else quantised(scales2, zero_points2),
        "x": x,
    }


def add_rms_norm_dynamic_quant(
    x1: Array,
    x2: Array,
    gamma: Array,
    smooth_scale1: Array | None,
    smooth_scale2: Array | None,
    beta: Array | None,
    epsilon: float,
    dst_type: str,
    first: bool,
    second: bool,
    packed: bool,
) -> Outputs:
    """(rms_norm(x1 + x2) + β) · smooth_scaleₖ, quantised a row at a time."""
    outputs = {"x": x1 + x2}
    y = rms_norm(outputs["x"], gamma, epsilon)["y"]
    if beta is not None:
        y += beta.ravel()
    for number, is_wanted, smooth_scale in ((1, first, smooth_scale1), (2, second, smooth_scale2)):
        if is_wanted:
            quantised = dynamic_quant(y, smooth_scale, None, dst_type, packed)
            outputs |= {f"{name}{number}": array for name, array in quantised.items()}
    return outputs


def layer_norm(x: Array, normalized_shape: Array, gamma: Array | None, beta: Array | None, epsilon: float) -> Outputs:
    """y = (x − mean) · rstd · γ + β, where rstd = 1 / sqrt(variance + ε)."""
    count = normalized_shape.size
    mean = x.sum(tuple(range(-count, 0)), keepdims=True) / max(math.prod(x.shape[-count:]), 1)
    y = x - mean
    rstd = 1 / np.sqrt(_mean_product(y, y, count) + epsilon)
    y *= rstd
    if gamma is not None:
        y *= gamma
    if beta is not None:
        y += beta
    return {"y": y, "mean": mean, "rstd": rstd, "mean.scale": 1 / (rstd * math.sqrt(math.prod(x.shape[-count:])))}


def normalized_sizes(shape: tuple[int, ...], normalised: tuple[int, ...]) -> Array:
    """The only values that LayerNormV4's normalized_shape may hold."""
    return np.reshape(normalised, shape)


def _in_blocks(x: Array, gamma: Array, epsilon: float) -> Outputs:
    rows, weights = _rows(x, gamma.ndim), gamma.ravel()
    y, rstd = np.empty(rows.shape, x.dtype), np.empty((len(rows), 1))
    for block in cache_sized_slices(len(rows), weights.size, _BLOCK_ELEMENTS):
        part = rms_norm(widen(rows[block]), weights, epsilon)
        y[block], rstd[block] = round_to(part["y"], dtype_of(x)), part["rstd"]
    return {"y": y.reshape(x.shape), "rstd": rstd.reshape(x.shape[: x.ndim - gamma.ndim] + (1,) * gamma.ndim)}


def _rows(x: Array, axes: int) -> Array:
    return x.reshape(math.prod(x.shape[:-axes]), math.prod(x.shape[-axes:]))


def _mean_product(a: Array, b: Array, axes: int) -> Array:
    """The mean of a · b over the last `axes` axes, which are kept with size 1. The products are not stored."""
    rows_a, rows_b = _rows(a, axes), _rows(b, axes)
    sums: Array = rows_a[:, None, :] @ rows_b[:, :, None]
    return sums.reshape(a.shape[:-axes] + (1,) * axes) / math.prod(a.shape[-axes:])
