"""FusedInferAttentionScore: each sequence is cut out of the call, attended to alone, and written back."""

from __future__ import annotations

from typing import Any

import numpy as np

from opcheck.model.errors import InputError
from opcheck.reference.attention.arguments import Arguments
from opcheck.reference.attention.core import attend, with_sink
from opcheck.reference.attention.infer_masks import corner_of, doubt_compressed_mask, undefined_rows, visibility_of
from opcheck.reference.attention.layouts import from_bnsd, input_and_output, is_packed, rows_in_layout, to_bnsd
from opcheck.reference.attention.operands import key_and_value, scaled_query, weight_rounding, working_dtype
from opcheck.reference.attention.paging import Pages
from opcheck.reference.attention.quantisation import quantise_output
from opcheck.reference.attention.sequences import Span, batched_spans, covering, left_padded, packed_spans
from opcheck.reference.base import Array, Outputs, doubt, scale_of_short_rows
from opcheck.reference.blocks import steps

COARSE = 32
"""From here on, float16 numbers are 1/32 apart."""


def fused_infer_attention_score(
    route: str, path: str = "legacy", given_out_dtype: str | None = None, TQ: str | None = None, **arguments: Any
) -> Outputs:
    """softmax(scale · Q·Kᵀ + pse, over the keys that each row sees) · V, for each sequence."""
    call = Arguments.among({"route": route, "path": path, **arguments})
    asked = given_out_dtype or arguments.get("out_dtype")  # the def file's 0 is none
    if call.quant_scale2 is not None and asked not in (None, 0, "int8"):
        raise InputError(f"the reference quantises the output only to int8, not to {asked}")
    doubt_compressed_mask(call)
    _doubt_unsettled(call)
    row_spans = _row_spans(call)
    key_spans = _key_spans(call, len(row_spans))

    shape = to_bnsd(call.query, call.layout, call.num_heads).shape[:3]
    out = np.zeros((*shape, _value_size(call)), working_dtype(call))
    lse = np.full((*shape, 1), np.inf, out.dtype)
    undefined = np.zeros(lse.shape, bool)
    for sequence, rows in steps(list(enumerate(row_spans))):
        own = _attend_sequence(call, sequence, rows, key_spans[sequence])
        rows.of(out)[...], rows.of(lse)[...], rows.of(undefined)[...] = own

    layout, lse_layout = input_and_output(call.input_layout)[1], "TND" if is_packed(call.layout) else "BNSD"
    least = scale_of_short_rows(out, out.shape[-1])
    scale: Array | float | None = least
    if TQ == "float16" and call.route == "prefill" and call.inner_precise % 2:
        scale = from_bnsd(np.broadcast_to(_scale_with_rounded_scores(out, lse, least), out.shape), layout)
    if call.quant_scale2 is not None:
        out = out.astype(np.int8)
    return {
        "attention_out": from_bnsd(out, layout),
        "attention_out.unwritten": rows_in_layout(undefined, out.shape, layout),
        "attention_out.scale": scale,
        "softmax_lse": from_bnsd(lse, lse_layout) if call.softmax_lse_flag else None,
        # With no keys at all, decoding gives the lowest float32, and prefill +∞.
        "softmax_lse.unwritten": from_bnsd(undefined | (np.isposinf(lse) & (call.route == "decode")), lse_layout),
        "softmax_lse.scale": 1.0,  # a logarithm near 0 is no more exact than any other
    }


def _scale_with_rounded_scores(out: Array, lse: Array, least: float | None) -> Array:
    """The fast mode keeps the scores in float16, so a weight is off by a share that grows with its score."""
    sizes = np.sqrt(np.einsum("...i,...i", out, out)[..., None] / max(out.shape[-1], 1))
    scale: Array = sizes.clip(least or 0) * np.abs(np.where(np.isfinite(lse), lse, 0) / 2).clip(1)
    return scale


def _attend_sequence(call: Arguments, sequence: int, rows: Span, own_keys: Span) -> tuple[Array, Array, Array]:
    # Masks, pse and per-token scales count the shared prefix among a sequence's keys.
    keys = Span(sequence, own_keys.start, call.prefix_length + own_keys.length)
    key, value = key_and_value(call, sequence, own_keys, keys)
    visibility = visibility_of(call, rows, keys)
    bias = None
    if call.pse_shift is not None:
        bias = covering(call.pse_shift[sequence % len(call.pse_shift)], "pse_shift", *corner_of(call, rows, keys))

    out, lse = attend(scaled_query(call, rows), key, value, visibility, bias, weight_rounding(call))
    _doubt_half_scores(call, lse)

    if call.learnable_sink is not None:
        out = with_sink(out, lse, call.learnable_sink)
    # Prefill never visits a sequence without keys, so its zeros get no offset.
    if call.quant_scale2 is not None and (keys.length or call.route != "prefill"):
        out = quantise_output(out, call.quant_scale2, call.quant_offset2)
    return out, lse, undefined_rows(call, visibility, lse)


def _row_spans(call: Arguments) -> list[Span]:
    if is_packed(call.layout):
        assert call.actual_seq_lengths is not None
        return packed_spans(call.actual_seq_lengths)
    batch, _, capacity, _ = to_bnsd(call.query, call.layout, call.num_heads).shape
    if call.route in ("decode", "nz") or (call.route == "mla" and call.int8_query):
        return batched_spans(None, [capacity] * batch)
    spans = batched_spans(call.actual_seq_lengths, [capacity] * batch)
    if call.query_padding_size is None:
        return spans
    return left_padded(spans, capacity, call.query_padding_size, "query_padding_size")


def _key_spans(call: Arguments, sequences: int) -> list[Span]:
    lengths = call.actual_seq_lengths_kv
    if call.block_table is not None:  # plain lengths, even in a packed layout
        return batched_spans(lengths, [call.block_size * call.block_table.shape[1]] * sequences)
    if is_packed(call.layout):
        assert lengths is not None
        return packed_spans(lengths)
    capacities = [to_bnsd(member, call.layout, call.kv_heads).shape[2] for member in call.key]
    if len(capacities) > 1:
        return [span._replace(batch=0) for span in batched_spans(lengths, capacities)]
    spans = batched_spans(lengths, capacities * sequences)
    if call.kv_padding_size is None or lengths is None:
        return spans
    return left_padded(spans, capacities[0], call.kv_padding_size, "kv_padding_size")


def _value_size(call: Arguments) -> int:
    value = call.value[0]
    if call.block_table is not None:
        return int(Pages(np.arange(0), 0).of(value, call.kv_heads).shape[-1])
    return int(to_bnsd(value, call.layout, call.kv_heads).shape[-1])


def _doubt_half_scores(call: Arguments, lse: Array) -> None:
    """The fast mode of the legacy prefill keeps its scores in float16. A row's lse is close to its largest score."""
    is_fast = call.inner_precise & 1 and call.query.dtype == np.float16 and call.pse_shift is None
    if is_fast and call.path == "legacy" and call.route == "prefill" and (abs(lse[np.isfinite(lse)]) > COARSE).any():
        doubt(
            "query",
            f"some scaled scores are beyond ±{COARSE}, and with inner_precise {call.inner_precise} the chip rounds "
            "them to float16 while the reference does not, so their weights may differ by over 1%; "
            "check the scale, or use high precision",
        )


def _doubt_unsettled(call: Arguments) -> None:
    if call.float8_query:
        doubt(
            "query",
            "the chip rounds the softmax weights to float8, tile by tile, while the reference does not, "
            "so their results may differ by several percent",
        )
    if call.learnable_sink is not None and call.softmax_lse_flag:
        doubt("learnable_sink", "softmax_lse leaves the sink out, as the kernel does; upstream's golden counts it in")
    if call.key_shared_prefix is not None and call.actual_shared_prefix_len is not None and not call.prefix_length:
        doubt(
            "actual_shared_prefix_len",
            "a length of 0 is read as no prefix, as the kernel does; upstream's golden takes the whole prefix",
        )
