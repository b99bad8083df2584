"""Dispatch and combine: the two all-to-alls of an expert-parallel layer. Arrays start with the ranks, [ep, tp].

Every rank has the shapes of the one that the call names. A rank of a shared expert needs less room than the others,
so with its shapes their rows may not fit.
"""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Sequence
from typing import Final

import numpy as np

from opcheck.model.errors import InputError
from opcheck.reference.base import Array, BadContents, Outputs, doubt, sigmoid
from opcheck.reference.moe.routes import Placement, Routes, active_slots, routes_by_group, running_totals
from opcheck.reference.quantisation import quantise_rows
from opcheck.tensors.arrays import widen

DYNAMIC: Final = 2
_WIRE_BLOCK: Final = 8
"""So many neighbours share a scale when combine sends int8."""
_ROUTED_SHAPES: Final = "to run them whole, give ep_rank_id and the shapes of a rank of routed experts"


def dispatch(
    x: Array,
    expert_ids: Array,
    scales: Array | None,
    x_active_mask: Array | None,
    expert_scales: Array | None,
    elastic_info: Array | None,
    placement: Sequence[int],
    quant_mode: int,
    y_dtype: str | None,
    expert_token_nums_type: int,
    a2: bool,
    hierarchy: bool,
    on_shared_rank: bool,
    lengths: Sequence[int],
    soc: str,
) -> Outputs:
    """Each rank gets the tokens of its experts. `lengths` is the first size of each output."""
    asked = y_dtype if soc == "ascend950" else None  # the other chips ignore it
    if quant_mode not in (0, DYNAMIC) or asked not in (None, "int8", x.dtype.name):
        raise InputError("the reference quantises only to int8, with quant_mode 2")
    layout = _whole_group(placement, elastic_info)
    groups = routes_by_group(expert_ids, active_slots(expert_ids, x_active_mask, layout), layout)
    received = sum(routes.received for routes in groups)
    if (most := np.max(received)) > lengths[0]:
        message = f"rank {np.argmax(received) * layout.tp} gets {most} tokens, but has room for {lengths[0]}"
        if not on_shared_rank:
            raise BadContents("expert_ids", message, "give each token different experts")
        doubt("ep_rank_id", f"{message}; {_ROUTED_SHAPES}")

    def gather(routes: Routes, tp: int, rank: int) -> tuple[Array, Array | None]:
        sender, token, slot = routes.arrivals(rank)
        rows = x[sender, tp, token]
        if not quant_mode:
            return rows, None if scales is None else scales[sender, tp, token]
        smoothed = widen(rows)
        if scales is not None:
            smoothed *= scales[sender, tp, routes.expert[sender, token, slot]]
        scaled, scale = quantise_rows(smoothed, "int8")
        return np.rint(scaled, out=scaled).astype(np.int8), scale

    written: dict[str, dict[tuple[int, int], Array]] = defaultdict(dict)
    for rank in range(layout.ep):
        gathered = [gather(routes, tp, rank) for tp, routes in enumerate(groups)]
        counts = sum(routes.counts[rank].sum(-1) for routes in groups)
        counts = np.asarray(counts if expert_token_nums_type else np.cumsum(counts))
        for tp, routes in enumerate(groups):
            rows, row_scales = zip(*gathered[tp:], *gathered[:tp], strict=True)
            written["expand_x"][rank, tp] = np.concatenate(rows)
            written["dynamic_scales"][rank, tp] = np.zeros(0) if row_scales[0] is None else np.concatenate(row_scales)
            # Hierarchy's kernels keep notes of their own there.
            written["assist_info_for_combine"][rank, tp] = routes.origins(rank, a2)[: 0 if hierarchy else None]
            written["expert_token_nums"][rank, tp] = counts[: 1 if rank < layout.shared_ranks else None]
            written["ep_recv_count"][rank, tp] = running_totals(groups, rank, tp, layout)
            written["tp_recv_count"][rank, tp] = _rows_by_group(groups, rank)[: 0 if layout.tp == 1 else None]
            written["expand_scales"][rank, tp] = (
                expert_scales[:, tp][routes.arrivals(rank)] if hierarchy and expert_scales is not None else np.zeros(0)
            )
    outputs: Outputs = {}
    for (name, by_rank), length in zip(written.items(), lengths, strict=True):
        outputs[name], outputs[f"{name}.unwritten"] = _padded(by_rank, layout, length)
    return outputs


def combine(
    expand_x: Array,
    expert_ids: Array,
    ep_send_counts: Array,
    expert_scales: Array,
    x_active_mask: Array | None,
    expand_scales: Array | None,
    shared_expert_x: Array | None,
    elastic_info: Array | None,
    ori_x: Array | None,
    const_expert_alpha_1: Array | None,
    const_expert_alpha_2: Array | None,
    const_expert_v: Array | None,
    placement: Sequence[int],
    copy_expert_num: int,
    const_expert_num: int,
    comm_quant_mode: int,
    hierarchy: bool,
    on_shared_rank: bool,
) -> Outputs:
    """x = Σ expert_scales · (the expert's result) + the shared experts' results.

    The rows are found from expert_ids, as dispatch found them: assist_info_for_combine differs from kernel to kernel.
    """
    if comm_quant_mode not in (0, DYNAMIC):
        raise InputError("the reference sends only int8, with comm_quant_mode 2")
    if comm_quant_mode and hierarchy:
        doubt("comm_quant_mode", "hierarchy quantises each node's partial sums, which this result leaves exact")
    layout = _whole_group(placement, elastic_info)
    active = active_slots(expert_ids, x_active_mask, layout)
    groups = routes_by_group(expert_ids, active, layout)
    _check_totals(ep_send_counts, groups, layout)
    room = expand_x.shape[2]
    if (most := np.max(sum(routes.received for routes in groups))) > room:
        advice = f"; {_ROUTED_SHAPES}" if on_shared_rank else ""
        doubt("expand_x", f"a rank has {most} tokens but expand_x has {room} rows, so the rest count as zeros{advice}")

    def results(tp: int, rank: Array, row: Array) -> Array:
        rows = widen(expand_x[rank, tp, np.minimum(row, room - 1)])
        rows[row >= room] = 0
        return rows

    x = np.zeros((*expert_ids.shape[:3], expand_x.shape[3]), np.float32)
    for tp, routes in enumerate(groups):
        for slot in range(routes.sent.shape[-1] if room else 0):
            sent = routes.sent[..., slot]
            rank, row = routes.rank[..., slot][sent], routes.row[..., slot][sent]
            rows = results(tp, rank, row)
            if layout.tp == 2:
                rows += results(1 - tp, rank, row + groups[1 - tp].received[rank])
            if hierarchy and expand_scales is not None:
                rows *= expand_scales[rank, tp, np.minimum(row, expand_scales.shape[2] - 1), None]
            else:
                rows = _through_int8(rows, expand_x.dtype) if comm_quant_mode else rows
                if slot < expert_ids.shape[-1]:
                    rows *= expert_scales[:, tp, :, slot][sent][:, None]
            if sent.all():  # in place, which is several times as fast
                x[:, tp] += rows.reshape(x[:, tp].shape)
            else:
                x[:, tp][sent] += rows

    first_constant = layout.all_experts - const_expert_num
    if ori_x is not None:
        tokens, weights = widen(ori_x), expert_scales * active
        copied = (first_constant - copy_expert_num <= expert_ids) & (expert_ids < first_constant)
        x += (weights * copied).sum(-1, keepdims=True) * tokens
        if const_expert_alpha_1 is not None and const_expert_alpha_2 is not None and const_expert_v is not None:
            chosen = expert_ids[..., None] == first_constant + np.arange(const_expert_num)
            by_expert = (weights[..., None] * chosen).sum(-2)
            x += _constant_experts(tokens, by_expert, const_expert_alpha_1, const_expert_alpha_2, const_expert_v)
    if shared_expert_x is not None:
        x += widen(shared_expert_x).reshape(x.shape)
    idle = ~active.max(-1)
    x[idle] = 0
    return {"x": x, "x.unwritten": idle[..., None]}


def distinct_experts(shape: tuple[int, ...], rng: np.random.Generator, all_experts: int) -> Array:
    """A router's choices: no token has an expert twice."""
    return np.array([rng.choice(all_experts, shape[1], replace=False) for _ in range(shape[0])])


def active_mask(shape: tuple[int, ...], rng: np.random.Generator) -> Array:
    """Most slots, or the first half or more of the tokens."""
    if len(shape) > 1:
        return rng.random(shape) < 0.8
    return np.arange(shape[0]) < rng.integers((shape[0] + 1) // 2, shape[0], endpoint=True)


def dispatched_origins(
    shape: tuple[int, ...],
    rank: int,
    expert_ids: Sequence[Array],
    x_active_mask: Sequence[Array] | None,
    placement: Sequence[int],
    a2: bool,
) -> Array:
    """Dispatch's assist_info_for_combine for these expert_ids. The three below give its other outputs."""
    groups, (ep, tp) = _dispatched(expert_ids, x_active_mask, placement), divmod(rank, placement[1])
    return _resized(groups[tp].origins(ep, a2), shape)


def dispatched_totals(
    shape: tuple[int, ...],
    rank: int,
    expert_ids: Sequence[Array],
    x_active_mask: Sequence[Array] | None,
    placement: Sequence[int],
) -> Array:
    groups, (ep, tp) = _dispatched(expert_ids, x_active_mask, placement), divmod(rank, placement[1])
    return _resized(running_totals(groups, ep, tp, Placement(*placement)), shape)


def dispatched_rows(
    shape: tuple[int, ...],
    rank: int,
    expert_ids: Sequence[Array],
    x_active_mask: Sequence[Array] | None,
    placement: Sequence[int],
) -> Array:
    groups = _dispatched(expert_ids, x_active_mask, placement)
    return _resized(_rows_by_group(groups, rank // placement[1]), shape)


def dispatched_weights(
    shape: tuple[int, ...],
    rank: int,
    expert_ids: Sequence[Array],
    x_active_mask: Sequence[Array] | None,
    expert_scales: Sequence[Array],
    placement: Sequence[int],
    hierarchy: bool,
) -> Array:
    if not hierarchy:
        return np.zeros(shape)
    (routes,) = _dispatched(expert_ids, x_active_mask, placement)
    return _resized(np.stack(expert_scales)[routes.arrivals(rank)], shape)


def _dispatched(expert_ids: Sequence[Array], mask: Sequence[Array] | None, placement: Sequence[int]) -> list[Routes]:
    layout = Placement(*placement)

    def on_grid(by_rank: Sequence[Array]) -> Array:
        return np.stack(by_rank).reshape(layout.ep, layout.tp, *by_rank[0].shape)

    ids = on_grid(expert_ids)
    return routes_by_group(ids, active_slots(ids, None if mask is None else on_grid(mask), layout), layout)


def _whole_group(placement: Sequence[int], elastic_info: Array | None) -> Placement:
    if elastic_info is not None and elastic_info[..., 0].any():
        raise InputError("elastic_info[0] says that the group has lost ranks, and the reference runs only a whole one")
    return Placement(*placement)


def _rows_by_group(groups: Sequence[Routes], rank: int) -> Array:
    return np.array([routes.received[rank] for routes in groups])


def _check_totals(ep_send_counts: Array, groups: Sequence[Routes], layout: Placement) -> None:
    for rank, tp in np.ndindex(layout.ep, layout.tp):
        given = ep_send_counts[rank, tp]
        totals = running_totals(groups, rank, tp, layout)[: len(given)]
        if (wrong := np.flatnonzero(given[: len(totals)] != totals)).size:
            at = wrong[0]
            where = f"ep_send_counts.rank{rank * layout.tp + tp}[{at}]"
            message = f"{where} is {given[at]}, but dispatch gives {totals[at]} for these expert_ids"
            raise BadContents("ep_send_counts", message, "pass the expert_ids, mask and counts of one dispatch")


def _constant_experts(tokens: Array, weights: Array, alpha_1: Array, alpha_2: Array, v: Array) -> Array:
    """Σ weight · (a · token + (1 − a) · v), where (a, 1 − a) = softmax(token · alpha_1, token · alpha_2)."""
    a = sigmoid(tokens @ (widen(alpha_1) - widen(alpha_2)).swapaxes(-1, -2))
    total: Array = (weights * a).sum(-1, keepdims=True) * tokens + (weights * (1 - a)) @ widen(v)
    return total


def _through_int8(rows: Array, scale_dtype: np.dtype[np.generic]) -> Array:
    width = rows.shape[-1]
    blocks = np.pad(rows, ((0, 0), (0, -width % _WIRE_BLOCK))).reshape(len(rows), -(-width // _WIRE_BLOCK), _WIRE_BLOCK)
    scaled, scale = quantise_rows(blocks, "int8")
    restored = np.rint(scaled) * widen(scale.astype(scale_dtype))[..., None]
    return widen(restored.astype(scale_dtype)).reshape(len(rows), blocks.shape[1] * _WIRE_BLOCK)[:, :width]


def _padded(by_rank: dict[tuple[int, int], Array], layout: Placement, length: int) -> tuple[Array, Array]:
    """The ranks' rows in one array with `length` for each, and where it is not written."""
    like = by_rank[0, 0]
    whole = np.zeros((layout.ep, layout.tp, length, *like.shape[1:]), like.dtype)
    unwritten = np.ones((layout.ep, layout.tp, length, *[1] * (like.ndim - 1)), bool)
    for place, rows in by_rank.items():
        whole[place][: len(rows)], unwritten[place][: len(rows)] = rows[:length], False
    return whole, unwritten


def _resized(values: Array, shape: tuple[int, ...]) -> Array:
    resized = np.zeros(shape, values.dtype)
    resized.reshape(-1)[: len(values)] = values[: resized.size]
    return resized
