"""Sending tokens to the experts that an index tensor names, and summing the experts' outputs back.

Each of N tokens has K slots, one for each of its experts; slot s belongs to token s // K. Routing gives slots rows,
ordered by expert and then by slot.
"""

from __future__ import annotations

import math
from collections.abc import Sequence

import numpy as np

from opcheck.reference.base import Array, Outputs, doubt
from opcheck.reference.blocks import slices
from opcheck.reference.moe.narrow_formats import quantise_blocks
from opcheck.reference.quantisation import quantise_rows
from opcheck.tensors.arrays import pack_nibbles, widen

NONE = -1
"""The row of a dropped slot, and the slot of an empty row."""
UNQUANTISED, STATIC, DYNAMIC, DYNAMIC_INT4 = -1, 0, 1, 13
CUMSUM, COUNT, KEY_VALUE = range(3)
_BLOCK_ELEMENTS = 2**17


def token_permute(tokens: Array, indices: Array, rows: int) -> Outputs:
    """Copies each token once for each of its experts, and keeps the first `rows` copies."""
    row_slot = np.argsort(indices, axis=None, kind="stable")
    return {
        "permute_tokens": _take(tokens, _tokens(row_slot[:rows], indices)),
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
            "expanded_x": _take(x, _tokens(row_slot, expert_idx)).reshape(expert_num, expert_capacity, x.shape[1]),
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
    row_slot, counts = _route(expert_idx, first_expert, end_expert)
    if drop_pad_mode:
        row_slot = kept = _to_capacity(row_slot, counts, expert_capacity)
    else:
        row_slot = np.pad(row_slot, (0, expert_idx.size - len(row_slot)), constant_values=NONE)
        kept = row_slot[:rows]
    token, left_over = _tokens(kept, expert_idx), (kept == NONE) & (not drop_pad_mode)

    if quant_mode == UNQUANTISED:
        expanded, row_scale = _take(x, token), np.zeros(len(kept)) if scale is None else _take(scale, token)
    elif quant_mode == STATIC:
        expanded, row_scale = _take(_to_int8(widen(x) * scale + offset), token), None
    elif quant_mode == DYNAMIC_INT4:
        scaled, token_scale = quantise_rows(widen(x) if scale is None else widen(x) * scale, "int4")
        expanded, row_scale = _take(np.rint(scaled).astype(np.int8), token), _take(token_scale, token)
    elif quant_mode != DYNAMIC:
        expanded, row_scale = (_take(each, token) for each in quantise_blocks(widen(x), quant_mode, mx_rounds_up))
    elif scale is None or len(scale) == 1:
        quantised, token_scale = _quantise_rows(widen(x) if scale is None else widen(x) * scale)
        expanded, row_scale = _take(quantised, token), _take(token_scale, token)
    else:
        expert = _take(expert_idx.ravel() - first_expert, kept)
        expanded, row_scale = _quantise_smoothed(widen(x), token, scale, expert)
    if packed:
        expanded = pack_nibbles(expanded.view(np.uint8))
    if scale_as_bytes and row_scale is not None:
        row_scale = row_scale.view(np.uint8)
    return {
        "expanded_x": expanded.reshape(expert_num, expert_capacity, x.shape[1]) if drop_pad_mode else expanded,
        "expanded_row_idx": _scatter(expert_idx, first_expert)
        if row_idx_type
        else _slot_rows(row_slot, expert_idx.size),
        "expert_tokens_count_or_cumsum": _tally(counts, expert_tokens_num_type, first_expert, expert_num),
        "expanded_scale": row_scale,
        "expanded_x.unwritten": None if drop_pad_mode else left_over[:, None],
        "expanded_row_idx.unwritten": row_slot == NONE if row_idx_type and not drop_pad_mode else None,
        # Pairs end with one of zeros.
        "expert_tokens_count_or_cumsum.unwritten": np.arange(expert_num)[:, None] > np.count_nonzero(counts)
        if expert_tokens_num_type == KEY_VALUE
        else None,
        "expanded_scale.unwritten": True
        if row_scale is None or (quant_mode == UNQUANTISED and scale is None)
        else left_over.reshape(-1, *(1,) * (row_scale.ndim - 1)),
    }


def token_unpermute(permuted_tokens: Array, sorted_indices: Array, probs: Array | None) -> Outputs:
    """out[i] = Σⱼ probs[i, j] · permuted_tokens[row of (i, j)]. The chip does not read a row of weight 0."""
    weights = np.ones((len(sorted_indices), 1)) if probs is None else probs
    row = sorted_indices.reshape(weights.shape)
    row = np.where((row < len(permuted_tokens)) & (weights != 0), row, NONE)
    return {"unpermuted_tokens": _weighted_sum(permuted_tokens, row, weights)}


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
        y = _weighted_sum(rows, row, weights)
    else:
        zero, copy, constant = (
            (row != NONE) & _among(expert_idx, each)
            for each in (zero_expert_range, copy_expert_range, constant_expert_range)
        )
        weights = np.where(zero, 0, weights)
        y = _weighted_sum(rows, np.where(zero | copy | constant, NONE, row), weights)
        y += (weights * copy).sum(-1, keepdims=True) * x
        if a1 is not None and a2 is not None and v is not None and len(v):
            which = np.where(constant, expert_idx - constant_expert_range[0], NONE)
            y += _weighted_sum(a1, which, weights) * x + _weighted_sum(a2 * v, which, weights)
    if bias is not None and expert_idx is not None:
        y += _weighted_sum(bias, expert_idx, weights)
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


def _take(x: Array, index: Array) -> Array:
    """x[index], with zeros for NONE."""
    if not len(x):
        return np.zeros((*index.shape, *x.shape[1:]), x.dtype)
    taken: Array = x.take(index, axis=0)
    taken[index == NONE] = np.zeros((), x.dtype)  # all bits clear, since float8_e8m0 has no zero
    return taken


def _weighted_sum(rows: Array, index: Array, weights: Array) -> Array:
    """total[i] = Σⱼ weights[i, j] · rows[index[i, j]], a few tokens at a time so that their rows stay in the cache."""
    total = np.empty((len(index), 1, rows.shape[1]), rows.dtype)
    weights = np.where(index == NONE, 0, weights).astype(rows.dtype)[:, None]
    for block in slices(len(index), _BLOCK_ELEMENTS // max(index.shape[1] * rows.shape[1], 1)):
        np.matmul(weights[block], _take(rows, index[block]), out=total[block])
    return total[:, 0]


def _tally(counts: Array, kind: int, first_expert: int, expert_num: int) -> Array:
    if kind != KEY_VALUE:
        return counts.cumsum() if kind == CUMSUM else counts
    pairs, busy = np.zeros((expert_num, 2), np.int64), np.flatnonzero(counts)
    pairs[: len(busy)] = np.column_stack([busy + first_expert, counts[busy]])
    return pairs


def _quantise_smoothed(x: Array, token: Array, smoothing: Array, expert: Array) -> tuple[Array, Array]:
    quantised, scale = np.empty((len(token), x.shape[1]), np.int8), np.empty(len(token), x.dtype)
    for block in slices(len(token), _BLOCK_ELEMENTS // max(x.shape[1], 1)):
        quantised[block], scale[block] = _quantise_rows(_take(x, token[block]) * smoothing[expert[block]])
    return quantised, scale


def _quantise_rows(x: Array) -> tuple[Array, Array]:
    """Rounded at once, since the rows are then copied for each of their experts."""
    scaled, scale = quantise_rows(x, "int8")
    return _to_int8(scaled), scale


def _to_int8(x: Array) -> Array:
    rounded: Array = np.rint(x).clip(-128, 127).astype(np.int8)
    return rounded
