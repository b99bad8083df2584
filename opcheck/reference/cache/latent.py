"""MLA's cache write: the latent is normalised, the rotary part is turned, and each goes to its cache."""

from __future__ import annotations

import numpy as np

from opcheck.reference.base import Array, BadContents, Outputs
from opcheck.reference.cache.slots import slots_in_blocks, stored, write
from opcheck.reference.norm.last_axes import rms_norm, rms_norm_in_blocks
from opcheck.reference.position import interleave_rope
from opcheck.reference.quantisation import saturated
from opcheck.tensors.arrays import dtype_of, round_to, widen


def kv_rms_norm_rope_cache(
    kv: Array,
    gamma: Array,
    cos: Array,
    sin: Array,
    index: Array,
    k_cache: Array,
    ckv_cache: Array,
    k_rope_scale: Array | None,
    c_kv_scale: Array | None,
    k_rope_offset: Array | None,
    c_kv_offset: Array | None,
    v: Array | None,
    epsilon: float,
    paged: bool,
    tiled: bool,
    by_blocks: bool,
    adds_offsets: bool,
    gives_kv: bool,
    T: str,
) -> Outputs:
    normalised, turned = len(gamma), cos.shape[-1]
    if v is None:
        source = kv if k_rope_scale is None and c_kv_scale is None else widen(kv)  # each is rounded only once
        value = rms_norm_in_blocks(source[..., :normalised], gamma, epsilon)["y"]
        key = interleave_rope(source[..., normalised:], cos, sin)["y"]
    else:
        value, key = widen(v), rms_norm(widen(kv), widen(gamma), epsilon)["y"]
        key[..., :turned] = interleave_rope(key[..., :turned], cos, sin)["y"]

    batch, heads, length, _ = kv.shape
    slots = index.ravel()
    if by_blocks:
        block_size = k_cache.shape[1]
        _require_distinct(slots // block_size, "two entries of index lie in one block")
        slots = slots_in_blocks(slots // block_size, np.full(batch, length), block_size)
    elif not paged:
        slots = np.where(slots < 0, -1, slots + np.repeat(np.arange(batch), length) * k_cache.shape[2])
        _require_distinct(slots, "two tokens of a sequence have one position")

    outputs: Outputs = {}
    for name, cache_name, x, cache, scale, offset in (
        ("k_rope", "k_cache", key, k_cache, k_rope_scale, k_rope_offset),
        ("c_kv", "ckv_cache", value, ckv_cache, c_kv_scale, c_kv_offset),
    ):
        rows = for_cache(x.swapaxes(1, 2), cache, scale, offset if adds_offsets else None)
        if gives_kv:
            outputs[name] = rows.swapaxes(1, 2) if scale is None else round_to(x, T)
        else:
            outputs |= {name: np.zeros(x.shape, kv.dtype), f"{name}.unwritten": np.True_}
        rows = rows.reshape(batch * length, heads, -1)
        if paged:
            outputs[cache_name] = stored(cache, slots, rows, tiled)
        else:
            outputs[cache_name] = cache.copy()
            write(outputs[cache_name].swapaxes(1, 2), slots, rows)
    return outputs


def for_cache(x: Array, cache: Array, scale: Array | None, offset: Array | None = None) -> Array:
    """x in the cache's dtype; with a scale, x · scale + offset, saturated."""
    dtype = dtype_of(cache)
    if scale is not None:
        x = saturated(x * scale if offset is None else x * scale + offset, dtype)
    return round_to(x, dtype)


def _require_distinct(places: Array, message: str) -> None:
    used = places[places >= 0]
    if len(np.unique(used)) < len(used):
        raise BadContents("index", message, "give each its own place")
