"""One sequence's query, key and value of an inference call as real numbers, however the call stores them."""

from __future__ import annotations

from collections.abc import Callable
from typing import Any

import numpy as np

from opcheck.reference.attention import float8
from opcheck.reference.attention.arguments import Arguments
from opcheck.reference.attention.layouts import to_bnsd
from opcheck.reference.attention.paging import Pages, pages_in_use
from opcheck.reference.attention.quantisation import Antiquant, round_to_int8, scalar_scale
from opcheck.reference.attention.sequences import Span
from opcheck.reference.base import Array, BadContents


def scaled_query(call: Arguments, rows: Span) -> Array:
    """[N, rows, D], with the rope's channels after its own, times all that multiplies the scores."""

    def cut(x: Array) -> Array:
        return rows.of(to_bnsd(x, call.layout, call.num_heads))

    query = cut(call.query)
    if call.float8_query and call.route != "mla":
        query = query.astype(np.float32) * float8.query_scales(call, rows)
    if call.query_rope is not None:
        query = _with_rope(call, query, cut(call.query_rope))
    query = np.multiply(query, call.scale, dtype=working_dtype(call), order="C")
    if call.route == "mla" and call.dequant_scale_query is not None and call.key_antiquant_scale is not None:
        per_row = call.dequant_scale_query if "H" in call.layout else call.dequant_scale_query[..., None]
        query *= cut(per_row).astype(query.dtype) * scalar_scale(call.key_antiquant_scale)
    elif call.int8_query and call.dequant_scale1 is not None:
        query *= scalar_scale(call.dequant_scale1)
    return query


def key_and_value(call: Arguments, sequence: int, own_keys: Span, keys: Span) -> tuple[Array, Array]:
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
    dtype = working_dtype(call)
    return key.astype(dtype, copy=False), value.astype(dtype, copy=False)


def _with_rope(call: Arguments, x: Array, rope: Array) -> Array:
    dtype = working_dtype(call)
    return np.concatenate([x.astype(dtype, copy=False), rope.astype(dtype, copy=False)], axis=-1)


def _antiquants(call: Arguments) -> tuple[Antiquant, Antiquant]:
    """The key's and the value's. The split form wins; the joint form stacks the two on its first axis."""
    if call.key_antiquant_scale is not None and call.value_antiquant_scale is not None:
        of_key = (call.key_antiquant_scale, call.key_antiquant_offset, call.key_antiquant_mode)
        of_value = (call.value_antiquant_scale, call.value_antiquant_offset, call.value_antiquant_mode)
        return Antiquant("key_antiquant_scale", *of_key), Antiquant("value_antiquant_scale", *of_value)
    scales, offsets = call.antiquant_scale, call.antiquant_offset
    if scales is None:
        raise BadContents("key", "the key is quantised, and has no scales", "pass key_ and value_antiquant_scale")
    first, second = (
        Antiquant("antiquant_scale", scales[half], None if offsets is None else offsets[half], call.antiquant_mode)
        for half in (slice(0, 1), slice(1, 2))
    )
    return first, second


def weight_rounding(call: Arguments) -> Callable[[Array], Array] | None:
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


def working_dtype(call: Arguments) -> np.dtype[Any]:
    # Rounding the weights to integers would magnify float32's error.
    return np.dtype(np.float64) if call.int8_query else np.promote_types(call.query.dtype, np.float32)
