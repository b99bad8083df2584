"""Sending tokens to the experts that an index tensor names, and summing the experts' outputs back.

Each of N tokens has K slots, one for each of its experts; slot s belongs to token s // K. Routing gives slots rows,
ordered by expert and then by slot.
"""

from __future__ import annotations

import math
from collections.abc import Sequence

import numpy as np

from opcheck.reference.base import FEW, Array, BadContents, Outputs, doubt
from opcheck.reference.blocks import cache_sized_slices
from opcheck.reference.moe.narrow_formats import quantise_blocks
from opcheck.reference.moe.rows import NONE, take, weighted_sum
from opcheck.reference.quantisation import quantise_rows
from opcheck.tensors.arrays import pack_nibbles, widen

UNQUANTISED, STATIC, DYNAMIC, DYNAMIC_INT4 = -1, 0, 1, 13
CUMSUM, COUNT, KEY_VALUE = range(3)


def token_permute(tokens: Array, indices: Array, rows: int) -> Outputs:
    """Copies each token once for each of its experts, and keeps the first `rows` copies."""
    row_slot = np.argsort(indices, axis=None, kind="stable")
    return {
        "permute_tokens": take(tokens, _tokens(row_slot[:rows], indices)),
        "sorted_indices": _slot_rows(row_slot, indices.size),
    }


def init_routing_v2(
    x: Array,
    expert_idx: Array,
    rows: int,
    expert_capacity: int,
    expert_num: int,
    drop_pad_mode: int,
    expert_tokens_count_or_cumsum_flag: int,
) -> Outputs:
    row_slot, counts = _route(expert_idx, 0, expert_num)
    if drop_pad_mode:
        row_slot = _to_capacity(row_slot, counts, expert_capacity)
        return {
            "expanded_x": take(x, _tokens(row_slot, expert_idx)).reshape(expert_num, expert_capacity, x.shape[1]),
            "expanded_row_idx": _slot_rows(row_slot, expert_idx.size),
            "expert_tokens_before_capacity": counts,
        }
    permuted = token_permute(x, expert_idx, rows)
    return {
        "expanded_x": permuted["permute_tokens"],
        "expanded_row_idx": permuted["sorted_indices"],
        "expert_tokens_count_or_cumsum": counts.cumsum() if expert_tokens_count_or_cumsum_flag == 1 else counts,
    }


def init_routing_v3(
    x: Array,
    expert_idx: Array,
    scale: Array | None,
    offset: Array | None,
    rows: int,
    first_expert: int,
    end_expert: int,
    expert_capacity: int,
    expert_num: int,
    drop_pad_mode: int,
    expert_tokens_num_type: int,
    quant_mode: int,
    row_idx_type: int,
    mx_rounds_up: bool = False,
    packed: bool = False,
    scale_as_bytes: bool = False,
) -> Outputs:
    """Routes only the slots of the active experts. The rows left over are zero."""
    slots = expert_idx.size
    row_slot, counts = _route(expert_idx, first_expert, end_expert)
    if drop_pad_mode:
        row_slot = kept = _to_capacity(row_slot, counts, expert_capacity)
    else:
        row_slot = np.pad(row_slot, (0, slots - len(row_slot)), constant_values=NONE)
        kept = row_slot[:rows]
    token, left_over = _tokens(kept, expert_idx), (kept == NONE) & (not drop_pad_mode)

    if quant_mode == DYNAMIC and scale is not None and len(scale) != 1:  # a row of smoothing for each expert
        expert = take(expert_idx.ravel() - first_expert, kept)
        expanded, row_scale = _quantise_smoothed(widen(x), token, scale, expert)
        has_scales = True
    else:
        values, token_scale = _quantise_tokens(x, scale, offset, quant_mode, mx_rounds_up)
        expanded, has_scales = take(values, token), token_scale is not None
        row_scale = np.zeros(len(kept)) if token_scale is None else take(token_scale, token)
    if packed:
        expanded = pack_nibbles(expanded.view(np.uint8))
    if scale_as_bytes:
        row_scale = row_scale.view(np.uint8)

    outputs: Outputs = {
        "expanded_x": expanded.reshape(expert_num, expert_capacity, x.shape[1]) if drop_pad_mode else expanded,
        "expanded_row_idx": _scatter(expert_idx, first_expert) if row_idx_type else _slot_rows(row_slot, slots),
        "expert_tokens_count_or_cumsum": _tally(counts, expert_tokens_num_type, first_expert, expert_num),
        "expanded_scale": None if quant_mode == STATIC else row_scale,
        "expanded_scale.unwritten": left_over.reshape(-1, *(1,) * (row_scale.ndim - 1)) if has_scales else True,
    }
    if not drop_pad_mode:
        outputs["expanded_x.unwritten"] = left_over[:, None]
        outputs["expanded_row_idx.unwritten"] = row_slot == NONE if row_idx_type else None
    if expert_tokens_num_type == KEY_VALUE:  # the pairs end with one of zeros
        outputs["expert_tokens_count_or_cumsum.unwritten"] = np.arange(expert_num)[:, None] > np.count_nonzero(counts)
    return outputs


def token_unpermute(permuted_tokens: Array, sorted_indices: Array, probs: Array | None) -> Outputs:
    """out[i] = Σⱼ probs[i, j] · permuted_tokens[row of (i, j)]. The chip does not read a row of weight 0."""
    weights = np.ones((len(sorted_indices), 1)) if probs is None else probs
    row = sorted_indices.reshape(weights.shape)
    row = np.where((row < len(permuted_tokens)) & (weights != 0), row, NONE)
    return {"unpermuted_tokens": weighted_sum(permuted_tokens, row, weights)}


def token_permute_grad(permuted_output_grad: Array, sorted_indices: Array, num_topk: int) -> Outputs:
    """A token's gradient is the sum of its rows'."""
    row = np.where(sorted_indices < len(permuted_output_grad), sorted_indices, NONE).reshape(-1, num_topk)
    return {"input_grad": weighted_sum(permuted_output_grad, row, np.ones(row.shape))}


def token_unpermute_grad(
    permuted_tokens: Array | None,
    unpermuted_tokens_grad: Array,
    sorted_indices: Array,
    probs: Array | None,
    rows: int,
    kept: int,
) -> Outputs:
    """A row's gradient is its token's, times its weight; a weight's is the dot product of that token's and the row."""
    slot = np.flatnonzero(sorted_indices < kept)
    row_slot = np.full(rows, NONE)
    row_slot[sorted_indices[slot]] = slot
    if (lost := slot[row_slot[sorted_indices[slot]] != slot]).size:
        row = sorted_indices[lost[0]]
        message = f"sorted_indices[{lost[0]}] and [{row_slot[row]}] are both {row}"
        raise BadContents("sorted_indices", message, "name each row once: the chip overwrites its gradient")
    grad = take(unpermuted_tokens_grad, row_slot // (len(sorted_indices) // len(unpermuted_tokens_grad)))
    outputs: Outputs = {"permuted_tokens_grad": grad, "permuted_tokens_grad.unwritten": (row_slot == NONE)[:, None]}
    if probs is None or permuted_tokens is None:
        return outputs
    row = np.where(sorted_indices < kept, sorted_indices, NONE).reshape(probs.shape)
    dots, squares = np.empty((2, kept), grad.dtype)
    for block in cache_sized_slices(kept, grad.shape[1]):
        terms = grad[:kept][block] * permuted_tokens[:kept][block]
        dots[block], squares[block] = terms.sum(-1), np.einsum("rh,rh->r", terms, terms)
    outputs["probs_grad"] = take(dots, row)
    if probs.shape[1] < FEW:
        outputs["probs_grad.scale"] = take(np.sqrt(squares), row)
    grad *= take(probs.ravel(), row_slot)[:, None]
    return outputs


def finalize_routing(
    expanded_x: Array,
    expanded_row_idx: Array,
    x1: Array | None,
    x2: Array | None,
    bias: Array | None,
    scales: Array | None,
    expert_idx: Array | None,
    drop_pad_mode: int,
    choices: int,
    x: Array | None = None,
    a1: Array | None = None,
    a2: Array | None = None,
    v: Array | None = None,
    zero_expert_range: Sequence[int] = (),
    copy_expert_range: Sequence[int] = (),
    constant_expert_range: Sequence[int] = (),
) -> Outputs:
    """y[i] = x1[i] + x2[i] + Σⱼ scales[i, j] · (expanded_x[row of (i, j)] + bias[expert_idx[i, j]]).

    In place of its row, a copy expert gives x[i], and a constant one a1 · x[i] + a2 · v. A zero expert has no term.
    """
    weights = np.ones((len(expanded_row_idx) // choices, choices)) if scales is None else scales
    by_token = drop_pad_mode >= 2
    row = expanded_row_idx.reshape(weights.shape) if by_token else expanded_row_idx.reshape(weights.shape[::-1]).T
    if (dropped := np.flatnonzero(expanded_row_idx == NONE)).size:
        first = f"expanded_row_idx[{dropped[0]}] is -1"
        if expanded_x.ndim == 2:
            doubt("expanded_row_idx", f"{first}, which only drop_pad_mode 1 and 3 surely skip")
        elif bias is not None:
            doubt("bias", f"{first}; its bias is added here as in upstream's tests, but some kernels leave it out")
    rows = expanded_x.reshape(math.prod(expanded_x.shape[:-1]), expanded_x.shape[-1])
    if x is None or expert_idx is None:
        y = weighted_sum(rows, row, weights)
    else:
        zero, copy, constant = (
            (row != NONE) & _among(expert_idx, each)
            for each in (zero_expert_range, copy_expert_range, constant_expert_range)
        )
        weights = np.where(zero, 0, weights)
        y = weighted_sum(rows, np.where(zero | copy | constant, NONE, row), weights)
        y += (weights * copy).sum(-1, keepdims=True) * x
        if a1 is not None and a2 is not None and v is not None and len(v):
            which = np.where(constant, expert_idx - constant_expert_range[0], NONE)
            y += weighted_sum(a1, which, weights) * x + weighted_sum(a2 * v, which, weights)
    if bias is not None and expert_idx is not None:
        y += weighted_sum(bias, expert_idx, weights)
    for residual in (x1, x2):
        if residual is not None:
            y += residual
    return {"y": y}


def _among(expert_idx: Array, experts: Sequence[int]) -> Array:
    first, end = experts or (0, 0)
    return (first <= expert_idx) & (expert_idx < end)


def _route(expert_idx: Array, first_expert: int, end_expert: int) -> tuple[Array, Array]:
    """The slot of each row, and the number of rows of each expert in the range."""
    experts = expert_idx.ravel()
    active = np.flatnonzero((first_expert <= experts) & (experts < end_expert))
    counts = np.bincount(experts[active] - first_expert, minlength=end_expert - first_expert)
    return active[np.argsort(experts[active], kind="stable")], counts


def _scatter(expert_idx: Array, first_expert: int) -> Array:
    """Every slot in the chip's order: by expert, with those before the active range last."""
    experts = np.where(expert_idx < first_expert, np.iinfo(np.int32).max, expert_idx)
    return np.argsort(experts, axis=None, kind="stable")


def _to_capacity(row_slot: Array, counts: Array, capacity: int) -> Array:
    """Cuts or pads each expert's run of slots to `capacity`."""
    place = np.arange(capacity)
    filled, start = place < counts[:, None], counts.cumsum() - counts
    padded = np.full(filled.shape, NONE)
    padded[filled] = row_slot[(start[:, None] + place)[filled]]
    return padded.ravel()


def _slot_rows(row_slot: Array, slots: int) -> Array:
    slot_row, filled = np.full(slots, NONE), np.flatnonzero(row_slot != NONE)
    slot_row[row_slot[filled]] = filled
    return slot_row


def _tokens(slot: Array, expert_idx: Array) -> Array:
    """Division rounds down, so NONE stays NONE."""
    token: Array = slot // max(math.prod(expert_idx.shape[1:]), 1)
    return token


def _tally(counts: Array, kind: int, first_expert: int, expert_num: int) -> Array:
    if kind != KEY_VALUE:
        return counts.cumsum() if kind == CUMSUM else counts
    pairs, busy = np.zeros((expert_num, 2), np.int64), np.flatnonzero(counts)
    pairs[: len(busy)] = np.column_stack([busy + first_expert, counts[busy]])
    return pairs


def _quantise_tokens(
    x: Array, scale: Array | None, offset: Array | None, quant_mode: int, mx_rounds_up: bool
) -> tuple[Array, Array | None]:
    """Each token as its experts get it, and the scales that go with it, if any."""
    if quant_mode == UNQUANTISED:
        return x, scale
    if quant_mode == STATIC:
        return _to_int8(widen(x) * scale + offset), None
    if quant_mode in (DYNAMIC, DYNAMIC_INT4):
        smoothed = widen(x) if scale is None else widen(x) * scale
        return _quantise_rows(smoothed, "int8" if quant_mode == DYNAMIC else "int4")
    return quantise_blocks(widen(x), quant_mode, mx_rounds_up)


def _quantise_smoothed(x: Array, token: Array, smoothing: Array, expert: Array) -> tuple[Array, Array]:
    quantised, scale = np.empty((len(token), x.shape[1]), np.int8), np.empty(len(token), x.dtype)
    for block in cache_sized_slices(len(token), x.shape[1]):
        quantised[block], scale[block] = _quantise_rows(take(x, token[block]) * smoothing[expert[block]])
    return quantised, scale


def _quantise_rows(x: Array, dtype: str = "int8") -> tuple[Array, Array]:
    """Rounded at once, since the rows are then copied for each of their experts."""
    scaled, scale = quantise_rows(x, dtype)
    return _to_int8(scaled), scale


def _to_int8(x: Array) -> Array:
    rounded: Array = np.rint(x).clip(-128, 127).astype(np.int8)
    return rounded
