"""FusedInferAttentionScore: each sequence is cut out of the call, attended to alone, and written back."""

from __future__ import annotations

from collections.abc import Callable
from typing import Any

import numpy as np

from opcheck.model.errors import InputError
from opcheck.reference.attention import float8
from opcheck.reference.attention.arguments import Arguments
from opcheck.reference.attention.core import attend, with_sink
from opcheck.reference.attention.infer_masks import corner_of, doubt_compressed_mask, undefined_rows, visibility_of
from opcheck.reference.attention.layouts import from_bnsd, input_and_output, is_packed, rows_in_layout, to_bnsd
from opcheck.reference.attention.paging import Pages, pages_in_use
from opcheck.reference.attention.quantisation import Antiquant, quantise_output, round_to_int8, scalar_scale
from opcheck.reference.attention.sequences import Span, batched_spans, covering, left_padded, packed_spans
from opcheck.reference.base import Array, BadContents, Outputs, doubt
from opcheck.reference.blocks import steps

COARSE = 32
"""From here on, float16 numbers are 1/32 apart."""


def fused_infer_attention_score(
    route: str, path: str = "legacy", given_out_dtype: str | None = None, **arguments: Any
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
    out = np.zeros((*shape, _value_size(call)), _working_dtype(call))
    lse = np.full((*shape, 1), np.inf, out.dtype)
    undefined = np.zeros(lse.shape, bool)
    for sequence, rows in steps(list(enumerate(row_spans))):
        own = _attend_sequence(call, sequence, rows, key_spans[sequence])
        rows.of(out)[...], rows.of(lse)[...], rows.of(undefined)[...] = own

    if call.quant_scale2 is not None:
        out = out.astype(np.int8)
    layout, lse_layout = input_and_output(call.input_layout)[1], "TND" if is_packed(call.layout) else "BNSD"
    return {
        "attention_out": from_bnsd(out, layout),
        "attention_out.unwritten": rows_in_layout(undefined, out.shape, layout),
        "softmax_lse": from_bnsd(lse, lse_layout) if call.softmax_lse_flag else None,
        # With no keys at all, decoding gives the lowest float32, and prefill +∞.
        "softmax_lse.unwritten": from_bnsd(undefined | (np.isposinf(lse) & (call.route == "decode")), lse_layout),
        "softmax_lse.scale": 1.0,  # a logarithm near 0 is no more exact than any other
    }


def _attend_sequence(call: Arguments, sequence: int, rows: Span, own_keys: Span) -> tuple[Array, Array, Array]:
    # Masks, pse and per-token scales count the shared prefix among a sequence's keys.
    keys = Span(sequence, own_keys.start, call.prefix_length + own_keys.length)
    key, value = _key_and_value(call, sequence, own_keys, keys)
    visibility = visibility_of(call, rows, keys)
    bias = None
    if call.pse_shift is not None:
        bias = covering(call.pse_shift[sequence % len(call.pse_shift)], "pse_shift", *corner_of(call, rows, keys))

    out, lse = attend(_scaled_query(call, rows), key, value, visibility, bias, _weight_rounding(call))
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


def _scaled_query(call: Arguments, rows: Span) -> Array:
    """[N, rows, D], with the rope's channels after its own, times all that multiplies the scores."""

    def cut(x: Array) -> Array:
        return rows.of(to_bnsd(x, call.layout, call.num_heads))

    query = cut(call.query)
    if call.float8_query and call.route != "mla":
        query = query.astype(np.float32) * float8.query_scales(call, rows)
    if call.query_rope is not None:
        query = _with_rope(call, query, cut(call.query_rope))
    query = np.multiply(query, call.scale, dtype=_working_dtype(call), order="C")
    if call.route == "mla" and call.dequant_scale_query is not None and call.key_antiquant_scale is not None:
        per_row = call.dequant_scale_query if "H" in call.layout else call.dequant_scale_query[..., None]
        query *= cut(per_row).astype(query.dtype) * scalar_scale(call.key_antiquant_scale)
    elif call.int8_query and call.dequant_scale1 is not None:
        query *= scalar_scale(call.dequant_scale1)
    return query


def _key_and_value(call: Arguments, sequence: int, own_keys: Span, keys: Span) -> tuple[Array, Array]:
    """[Nkv, L, ·] as real numbers: the shared prefix, then the sequence's own tokens."""
    pages: Pages | None = None
    if call.block_table is not None:
        pages = pages_in_use(call.block_table, sequence, own_keys.length, call.block_size)

    def stored(members: list[Array], prefix: Array | None) -> Array:
        if pages is not None:
            return pages.of(members[0], call.kv_heads)
        own = own_keys.of(to_bnsd(members[sequence % len(members)], call.layout, call.kv_heads))
        if prefix is None:
            return own
        shared = Span(0, 0, call.prefix_length).of(to_bnsd(prefix, call.layout, call.kv_heads))
        return np.concatenate([shared, own], axis=1)

    key, value = stored(call.key, call.key_shared_prefix), stored(call.value, call.value_shared_prefix)
    if call.quantised_cache:
        of_key, of_value = _antiquants(call)
        key, value = of_key.restore(key, keys, pages), of_value.restore(value, keys, pages)
    elif call.float8_query and call.route == "mla":
        assert call.value_antiquant_scale is not None
        value = value.astype(np.float32) * scalar_scale(call.value_antiquant_scale)
    elif call.float8_query:
        key = key.astype(np.float32) * float8.key_scales(call, own_keys, pages)
        value = value.astype(np.float32) * float8.value_scales(call, sequence, own_keys, pages)
    if call.key_rope is not None:
        key = _with_rope(call, key, stored([call.key_rope], None))
    dtype = _working_dtype(call)
    return key.astype(dtype, copy=False), value.astype(dtype, copy=False)


def _with_rope(call: Arguments, x: Array, rope: Array) -> Array:
    dtype = _working_dtype(call)
    return np.concatenate([x.astype(dtype, copy=False), rope.astype(dtype, copy=False)], axis=-1)


def _antiquants(call: Arguments) -> tuple[Antiquant, Antiquant]:
    """The key's and the value's. The split form wins; the joint form stacks the two on its first axis."""
    if call.key_antiquant_scale is not None and call.value_antiquant_scale is not None:
        return (
            Antiquant(
                "key_antiquant_scale", call.key_antiquant_scale, call.key_antiquant_offset, call.key_antiquant_mode
            ),
            Antiquant(
                "value_antiquant_scale",
                call.value_antiquant_scale,
                call.value_antiquant_offset,
                call.value_antiquant_mode,
            ),
        )
    scales, offsets = call.antiquant_scale, call.antiquant_offset
    if scales is None:
        raise BadContents("key", "the key is quantised, and has no scales", "pass key_ and value_antiquant_scale")
    of_key, of_value = (
        Antiquant("antiquant_scale", scales[half], None if offsets is None else offsets[half], call.antiquant_mode)
        for half in (slice(0, 1), slice(1, 2))
    )
    return of_key, of_value


def _weight_rounding(call: Arguments) -> Callable[[Array], Array] | None:
    """With an int8 query the softmax weights are rounded to int8 too, and the values' scale is applied with theirs."""
    if not call.int8_query:
        return None
    if call.route == "mla":
        assert call.value_antiquant_scale is not None
        up, down = 127.0, scalar_scale(call.value_antiquant_scale) / 127
    else:
        assert call.quant_scale1 is not None
        assert call.dequant_scale2 is not None
        up, down = scalar_scale(call.quant_scale1), scalar_scale(call.dequant_scale2)
    return lambda weights: round_to_int8(weights * up) * down


def _working_dtype(call: Arguments) -> np.dtype[Any]:
    # Rounding the weights to integers would magnify float32's error.
    return np.dtype(np.float64) if call.int8_query else np.promote_types(call.query.dtype, np.float32)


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
