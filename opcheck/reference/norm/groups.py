"""Group normalisation fused with Swish, and its gradient.

Both work on x as [N, G, C/G, HW]: samples, groups, a group's channels, and a channel's elements.
"""

from __future__ import annotations

import math

import numpy as np

from opcheck.reference.activation.functions import swish, swish_slope
from opcheck.reference.base import FEW, Array, Outputs


def group_norm_swish(
    x: Array, gamma: Array, beta: Array, num_groups: int, eps: float, activate_swish: bool, swish_scale: float
) -> Outputs:
    """y = swish((x − mean) · rstd · γ + β), with each group's mean and rstd = 1 / sqrt(variance + ε)."""
    groups = _grouped(x, num_groups)
    count = math.prod(groups.shape[2:])
    # mean and rstd take gamma's dtype, which may be wider than x's.
    mean = groups.sum((2, 3), dtype=gamma.dtype) / count
    z = groups - mean[..., None, None]
    rstd = 1 / np.sqrt(_channel_dot(z, z).sum(2) / count + eps)
    z *= rstd[..., None, None] * _by_channel(gamma, num_groups)
    z += _by_channel(beta, num_groups)
    y = swish(z, swish_scale) if activate_swish else z
    return {"y": y.reshape(x.shape), "mean": mean, "rstd": rstd, "mean.scale": 1 / (rstd * math.sqrt(count))}


def group_norm_swish_grad(
    dy: Array,
    mean: Array,
    rstd: Array,
    x: Array,
    gamma: Array,
    beta: Array,
    num_groups: int,
    swish_scale: float,
    dgamma_is_require: bool,
    dbeta_is_require: bool,
) -> Outputs:
    """dx = rstd · (g − avg(g) − x̂ · avg(g · x̂)), where g = dz · γ. mean and rstd are taken as given."""
    gamma, beta, rstd = _by_channel(gamma, num_groups), _by_channel(beta, num_groups), rstd[..., None, None]
    xhat = _grouped(x, num_groups) - mean[..., None, None]
    xhat *= rstd
    dz = swish_slope(xhat * gamma + beta, swish_scale)
    dz *= _grouped(dy, num_groups)
    dbeta, dgamma = dz.sum(3), _channel_dot(dz, xhat)

    def average_with_gamma(channel_sums: Array) -> Array:
        total: Array = (channel_sums[..., None] * gamma).sum(2, keepdims=True)
        return total / math.prod(xhat.shape[2:])

    dx = dz * (rstd * gamma)
    terms = np.abs(dx).reshape(x.shape) if math.prod(xhat.shape[2:]) < FEW else None
    dx -= rstd * average_with_gamma(dbeta)
    dx -= xhat * (rstd * average_with_gamma(dgamma))
    return {
        "dx": dx.reshape(x.shape),
        "dgamma": dgamma.sum(0).ravel() if dgamma_is_require else np.zeros(gamma.size, gamma.dtype),
        "dbeta": dbeta.sum(0).ravel() if dbeta_is_require else np.zeros(beta.size, beta.dtype),
        "dx.scale": terms,
        "dgamma.unwritten": not dgamma_is_require,
        "dbeta.unwritten": not dbeta_is_require,
    }


def _grouped(x: Array, num_groups: int) -> Array:
    samples, channels, *rest = x.shape
    return x.reshape(samples, num_groups, channels // num_groups, math.prod(rest))


def _by_channel(vector: Array, num_groups: int) -> Array:
    return vector.reshape(num_groups, len(vector) // num_groups, 1)


def _channel_dot(a: Array, b: Array) -> Array:
    """The sum of a · b over each channel's elements, without storing the products."""
    result: Array = np.einsum("...i,...i->...", a, b)
    return result
