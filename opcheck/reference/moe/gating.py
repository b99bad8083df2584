"""The routers of mixture-of-experts layers: logits in, each token's best experts and their weights out.

Of experts with equal scores, the lower number comes first here; the chip may take any.
"""

from __future__ import annotations

import math

import numpy as np

from opcheck.reference.base import Array, Outputs, sigmoid

SOFTMAX, SIGMOID, SQRT_SOFTPLUS, PLAIN_SIGMOID = range(4)
_NOISE = 2**-21


def gating_top_k(
    x: Array,
    bias: Array | None,
    k: int,
    k_group: int,
    group_count: int,
    group_select_mode: int,
    renorm: int,
    norm_type: int,
    routed_scaling_factor: float,
    eps: float,
    input_ids: Array | None = None,
    tid2eid: Array | None = None,
    out_flag: bool = True,
) -> Outputs:
    """Experts are chosen by a table, or by score + bias within the best groups, and weighted by their scores alone."""
    scores = _scores(x, norm_type)
    marks: Outputs = {"out.unwritten": not out_flag}
    if input_ids is not None and tid2eid is not None:
        expert_idx = tid2eid[input_ids]
    else:
        merit = scores if bias is None else scores + bias
        is_open = np.zeros((len(x), 1), bool)
        if k_group < group_count:
            merit, is_open = _within_best_groups(merit, group_count, k_group, summed=group_select_mode + 1)
        ranked = _top(merit, min(k + (bias is not None), x.shape[-1]))
        expert_idx = ranked[:, :k]
        marks |= {"expert_idx.scores": merit, "expert_idx.unwritten": is_open, "y.unwritten": is_open}
        if bias is not None:  # experts of one merit then differ in weight
            differ = ~_ties(np.take_along_axis(scores, ranked, -1))
            tied = _ties(np.take_along_axis(merit, ranked, -1))
            marks["y.unwritten"] = is_open | (tied & differ).any(-1, keepdims=True)
    y = np.take_along_axis(scores, expert_idx, -1)
    if renorm or norm_type in (SIGMOID, SQRT_SOFTPLUS):
        y /= y.sum(-1, keepdims=True) + eps
    return {"y": y * routed_scaling_factor, "expert_idx": expert_idx, "out": scores} | marks


def gating_top_k_backward(
    x_norm: Array, grad_y: Array, expert_idx: Array, routed_scaling_factor: float, eps: float
) -> Outputs:
    """Back through y = factor · s / (Σ s + ε), where s are the chosen scores, and then through the sigmoid."""
    chosen = np.take_along_axis(x_norm, expert_idx, -1).astype(np.float64)
    total = chosen.sum(-1, keepdims=True) + eps
    own = grad_y.astype(np.float64) / total * routed_scaling_factor
    shared = (own * chosen).sum(-1, keepdims=True) / total
    slope = chosen * (1 - chosen)
    grad_x = np.zeros(x_norm.shape, x_norm.dtype)
    places = expert_idx + np.arange(len(x_norm))[:, None] * x_norm.shape[1]
    np.add.at(grad_x.reshape(-1), places.ravel(), ((own - shared) * slope).astype(grad_x.dtype).ravel())
    return {"grad_x": grad_x, "grad_x.scale": (np.abs(own) * slope).max(-1, keepdims=True)}


def chosen_experts(shape: tuple[int, ...], E: int, rng: np.random.Generator) -> Array:
    """Different experts for each token."""
    return rng.random((shape[0], E)).argsort()[:, : shape[1]]


def gating_top_k_softmax(x: Array, finished: Array | None, k: int) -> Outputs:
    """y and expert_idx are the top k of softmax(x)."""
    scores = _scores(x, SOFTMAX)
    expert_idx = _top(scores, k)
    y = np.take_along_axis(scores, expert_idx, -1)
    if finished is not None:
        expert_idx[finished] = x.shape[-1]
    row_idx = np.arange(y.size).reshape(k, math.prod(x.shape[:-1])).T.reshape(y.shape)
    return {"y": y, "expert_idx": expert_idx, "row_idx": row_idx, "expert_idx.scores": scores}


def _scores(x: Array, norm_type: int) -> Array:
    if norm_type in (SIGMOID, PLAIN_SIGMOID):
        return sigmoid(x)
    scores: Array
    if norm_type == SQRT_SOFTPLUS:
        scores = np.sqrt(np.logaddexp(x, 0))
    else:
        scores = np.exp(x - x.max(-1, keepdims=True, initial=-np.inf))
        scores /= scores.sum(-1, keepdims=True)
    return scores


def _within_best_groups(merit: Array, group_count: int, k_group: int, summed: int) -> tuple[Array, Array]:
    """−∞ outside each token's best groups, and whether the last of those ties with the next.

    A group ranks by the sum of its `summed` best experts.
    """
    groups = merit.reshape(len(merit), group_count, merit.shape[1] // group_count)
    ranks = np.sort(groups)[..., -summed:].sum(-1)
    best = _top(ranks, k_group + 1)
    kept = np.zeros(groups.shape[:2], bool)
    np.put_along_axis(kept, best[:, :-1], True, -1)
    last_and_next = np.take_along_axis(ranks, best[:, -2:], -1)
    return np.where(kept[..., None], groups, -np.inf).reshape(merit.shape), _ties(last_and_next)


def _ties(values: Array) -> Array:
    """Which neighbours along the last axis lie so close that float32 may put them in either order."""
    tied: Array = np.abs(np.diff(values)) <= _NOISE * np.abs(values[..., :-1])
    return tied & np.isfinite(values[..., :-1])


def _top(values: Array, k: int) -> Array:
    """The positions of the k greatest along the last axis, best first. For a small k this beats a stable sort."""
    left = np.maximum(values, np.finfo(values.dtype).min)  # so that −∞ marks only what is taken
    top = np.empty((*values.shape[:-1], k), np.intp)
    for place in range(k):
        top[..., place] = left.argmax(-1)
        np.put_along_axis(left, top[..., place, None], -np.inf, -1)
    return top
