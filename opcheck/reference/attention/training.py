"""FlashAttentionScore and its gradient, a sequence at a time."""

from __future__ import annotations

import math
from functools import partial
from typing import Any

import numpy as np

from opcheck.reference.attention.core import Attended, gradients, weigh_values
from opcheck.reference.attention.layouts import from_bnsd, is_packed, rows_in_layout
from opcheck.reference.attention.sequences import Span
from opcheck.reference.attention.training_call import TrainingCall
from opcheck.reference.base import FEW, Array, Outputs, doubt, scale_of_short_rows

COPIES = 8
"""Each statistic is stored this many times over, to fill one of the chip's blocks of 32 bytes."""
_ZERO_FOR_BLIND_ROWS = 2
_SAMPLE = 4096


def flash_attention_score(
    compressed_pse: bool, by_torch: bool, as_bsh: bool = False, on_950: bool = False, **arguments: Any
) -> Outputs:
    """dropout(softmax(scores))·V, with each row's largest score and its sum of exp(score - largest)."""
    given = arguments | {"pse_shift": arguments["real_shift"], "compressed_pse": compressed_pse, "as_bsh": as_bsh}
    call = TrainingCall.among(given, may_draw_mask=by_torch or on_950)
    batch, heads, length, _ = call.query_heads(call.query).shape
    out = np.zeros((batch, heads, length, call.key_heads(call.value).shape[-1]), call.dtype)
    shape = (length, heads, COPIES) if is_packed(call.input_layout) else (batch, heads, length, COPIES)
    largest, total = np.zeros(shape, call.dtype), np.zeros(shape, call.dtype)
    undefined = np.zeros((*out.shape[:3], 1), bool)

    for rows, _, scores, value, kept in call.sequences():
        own = weigh_values(scores, value, kept)
        blind = own.total == 0
        if call.sink is not None:
            own = _with_sink(own, call.sink)
        rows.of(out)[...] = own.out if kept is None else own.out / call.keep_prob
        _statistic_of(rows, largest, arguments["softmax_out_layout"])[...] = own.largest
        _statistic_of(rows, total, arguments["softmax_out_layout"])[...] = own.total
        if blind.any():
            agrees = call.inner_precise == _ZERO_FOR_BLIND_ROWS or scores.visibility.mask is None
            chip = "other statistics" if agrees else "about the mean of value, unless inner_precise is 2"
            doubt("atten_mask", f"a row sees no key: the reference gives 0, and the chip {chip}")
            rows.of(undefined)[...] = blind & (not agrees)

    return {
        "softmax_max": np.maximum(largest, np.finfo(np.float32).min),
        "softmax_sum": total,
        "softmax_out": np.zeros((0, 0, 0, 0)),
        "attention_out": from_bnsd(out, call.input_layout),
        "attention_out.unwritten": rows_in_layout(undefined, out.shape, call.input_layout),
        "attention_out.scale": scale_of_short_rows(out, out.shape[-1]),
        "softmax_max.unwritten": total == 0,
        "softmax_sum.unwritten": total == 0,
        "softmax_max.scale": 1.0,  # it goes into exp, so one near 0 need be no more exact than any other
    }


def flash_attention_score_grad(compressed_pse: bool, by_torch: bool, on_950: bool = False, **arguments: Any) -> Outputs:
    """The weights are rebuilt from the saved statistics, as the chip rebuilds them."""
    given = arguments | {"compressed_pse": compressed_pse, "as_bsh": False}
    call = TrainingCall.among(given, may_draw_mask=by_torch or on_950)
    statistics = [arguments[name] for name in ("softmax_max", "softmax_sum")]
    if is_packed(call.input_layout):  # the kernel's own order is heads first
        statistics = [x if x.shape[:2] == call.query.shape[:2] else x.swapaxes(0, 1) for x in statistics]
    *query_shape, head_size = call.query_heads(call.query).shape
    *key_shape, value_size = call.key_heads(call.value).shape
    channels = head_size + (0 if call.query_rope is None else call.query_heads(call.query_rope).shape[-1])
    dq, dk = np.zeros((*query_shape, channels), call.dtype), np.zeros((*key_shape, channels), call.dtype)
    dv = np.zeros((*key_shape, value_size), call.dtype)
    dsink = None if call.sink is None else np.zeros(call.head_num, call.dtype)
    squares = [np.zeros_like(x) for x in (dq, dk, dv)] if min(head_size, value_size) < FEW else []

    for rows, keys, scores, value, kept in call.sequences():
        dy = rows.of(call.query_heads(arguments["dy"])).astype(call.dtype, order="C")
        out = rows.of(call.query_heads(arguments["attention_in"])).astype(call.dtype, order="C")
        largest, total = (_statistic_of(rows, x, arguments["softmax_in_layout"])[..., :1] for x in statistics)
        sums = partial(gradients, scores, value, Attended(out, largest, total), dy, kept, call.keep_prob)
        rows.of(dq)[...], keys.of(dk)[...], keys.of(dv)[...] = sums()
        if squares:
            rows.of(squares[0])[...], keys.of(squares[1])[...], keys.of(squares[2])[...] = sums(np.square)
        if call.sink is not None:
            sink_weight = np.exp(call.sink.reshape(-1, 1, 1) - largest) / total
            dsink -= (sink_weight * dy * out).sum(axis=(1, 2))

    def by_name(dq: Array, dk: Array, dv: Array) -> dict[str, Array]:
        dq *= call.scale_value
        parts = {"dq": dq[..., :head_size], "dk": dk[..., :head_size], "dv": dv}
        if call.query_rope is not None:
            parts |= {"dq_rope": dq[..., head_size:], "dk_rope": dk[..., head_size:]}
        return {name: from_bnsd(x, call.input_layout) for name, x in parts.items()}

    outputs = by_name(dq, dk, dv)
    dpse = None if call.pse_shift is None else np.zeros(call.pse_shift.shape, np.float32)
    floors = _floors(call, arguments["dy"], value_size)
    terms = by_name(*map(np.sqrt, squares)) if squares else dict.fromkeys(outputs, np.zeros(()))
    marks = {f"{name}.scale": np.fmax(np.abs(size), floors[name]) for name, size in terms.items()}
    return outputs | marks | {"dpse": dpse, "dpse.unwritten": True, "dsink": dsink}


def _floors(call: TrainingCall, dy: Array, value_size: int) -> dict[str, float]:
    """A row's gradient may be zero by algebra and noise in practice, as for a query that sees one key."""

    def size(x: Array) -> float:
        sample = x.flat[:: x.size // _SAMPLE | 1].astype(np.float64)
        return float(np.sqrt(np.mean(np.square(sample[np.isfinite(sample)])))) if x.size else 0.0

    of_dv = size(dy) / 64
    of_scores = of_dv * size(call.value) * math.sqrt(value_size) * abs(call.scale_value)
    rows_per_key = max(call.query.size / max(call.key.size, 1), 1)  # each adds its own noise
    of_dq, of_dk = of_scores * size(call.key), of_scores * size(call.query) * math.sqrt(rows_per_key)
    return {"dq": of_dq, "dq_rope": of_dq, "dk": of_dk, "dk_rope": of_dk, "dv": of_dv}


def _with_sink(own: Attended, sink: Array) -> Attended:
    """Gives each head's softmax one more logit, whose value is zero."""
    logit = sink.reshape(-1, 1, 1).astype(own.out.dtype)
    largest = np.maximum(own.largest, logit)
    of_keys = own.total * np.exp(own.largest - largest)
    total = of_keys + np.exp(logit - largest)
    return Attended(own.out * (of_keys / total), largest, total)


def _statistic_of(rows: Span, x: Array, layout: str) -> Array:
    """A view of one sequence's part, [N, rows, COPIES]. In TND it is stored so, whatever the shape says."""
    if x.ndim == 4:
        return rows.of(x)
    own = x[rows.tokens]
    return own.swapaxes(0, 1) if layout == "same_as_input" else own.reshape(x.shape[1], rows.length, COPIES)
