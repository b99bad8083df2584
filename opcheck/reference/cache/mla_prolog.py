"""Everything before MLA attention. A product of bfloat16 matrices is rounded to bfloat16, as it is on the chip."""

from __future__ import annotations

from typing import Final

import numpy as np

from opcheck.reference.base import Array, BadContents, Outputs
from opcheck.reference.cache.latent import for_cache
from opcheck.reference.cache.slots import slots_in_blocks, stored
from opcheck.reference.matmul.products import dequantise, product
from opcheck.reference.matmul.scales import MX_BLOCK
from opcheck.reference.norm.last_axes import rms_norm
from opcheck.reference.position import interleave_rope
from opcheck.reference.quantisation import quantise_rows, saturated
from opcheck.reference.quantisation.blockwise import dynamic_mx_quant
from opcheck.reference.sparse_attention.cache_entry import pack_entries
from opcheck.tensors.arrays import dtype_of, round_to, widen

_TILE: Final = 128


def mla_prolog(
    token_x: Array,
    weight_dq: Array,
    weight_uq_qr: Array,
    weight_uk: Array,
    weight_dkv_kr: Array,
    rmsnorm_gamma_cq: Array,
    rmsnorm_gamma_ckv: Array,
    rope_sin: Array,
    rope_cos: Array,
    cache_index: Array | None,
    kv_cache: Array,
    kr_cache: Array,
    dequant_scale_x: Array | None,
    dequant_scale_w_dq: Array | None,
    dequant_scale_w_uq_qr: Array | None,
    dequant_scale_w_dkv_kr: Array | None,
    quant_scale_ckv: Array | None,
    quant_scale_ckr: Array | None,
    smooth_scales_cq: Array | None,
    rmsnorm_epsilon_cq: float,
    rmsnorm_epsilon_ckv: float,
    weights: str,
    cache_scaling: str,
    by_blocks: bool,
    tiled: bool,
    Dr: int,
    actual_seq_len: Array | None = None,
    k_nope_clip_alpha: Array | None = None,
    query_norm_flag: bool = False,
    qc_qr_scale: float = 1.0,
    kc_scale: float = 1.0,
) -> Outputs:
    batch, (heads, head_size, latent_size) = token_x.shape[:-1], weight_uk.shape
    x = token_x.reshape(-1, token_x.shape[-1])
    outputs: Outputs = {}

    def turned(part: Array) -> Array:
        if not rope_sin.size:
            return part
        result: Array = interleave_rope(part, *(each.reshape(len(x), 1, Dr) for each in (rope_cos, rope_sin)))["y"]
        return result

    latent = _project(x, dequant_scale_x, weight_dq, dequant_scale_w_dq)
    latent = rms_norm(latent, widen(rmsnorm_gamma_cq) * qc_qr_scale, rmsnorm_epsilon_cq)["y"]
    if smooth_scales_cq is not None:
        latent *= smooth_scales_cq
    latent, latent_scale = _quantised(latent, weights, dtype_of(weight_uq_qr))
    if query_norm_flag:
        outputs |= {"query_norm": latent.reshape(*batch, latent.shape[-1]), "dequant_scale_q_norm": latent_scale}

    by_head = _project(latent, latent_scale, weight_uq_qr, dequant_scale_w_uq_qr).reshape(len(x), heads, head_size + Dr)
    query = (_as_bfloat16(by_head[..., :head_size]).swapaxes(0, 1) @ widen(weight_uk)).swapaxes(0, 1)
    query_rope = turned(by_head[..., head_size:])
    if cache_scaling == "tensor":
        assert quant_scale_ckv is not None
        quant_scale_ckv = quant_scale_ckv.ravel()[:1]
        query, scale = quantise_rows(_as_bfloat16(query), dtype_of(token_x))
        query, scale = saturated(query, dtype_of(token_x)), scale[..., None]
        query_rope = _as_bfloat16(query_rope) * (quant_scale_ckv / np.where(scale == 0, 1, scale))
        outputs["dequant_scale_q_nope"] = scale
    outputs |= {"query": query.reshape(*batch, heads, latent_size), "query_rope": query_rope.reshape(*batch, heads, Dr)}

    def placed(cache: Array, rows: Array) -> Array:
        if cache_index is None:
            return rows.reshape(cache.shape)
        slots = _slots_by_block(cache_index, actual_seq_len, batch, cache.shape[1]) if by_blocks else cache_index
        return stored(cache, slots.ravel(), rows[: slots.size], tiled)

    key = _project(x, dequant_scale_x, weight_dkv_kr, dequant_scale_w_dkv_kr)
    key_rope = turned(key[:, None, latent_size:])[:, 0]
    key = rms_norm(key[:, :latent_size], widen(rmsnorm_gamma_ckv) * kc_scale, rmsnorm_epsilon_ckv)["y"]
    if cache_scaling != "tile":
        return outputs | {
            "kv_cache": placed(kv_cache, for_cache(key, kv_cache, quant_scale_ckv)),
            "kr_cache": placed(kr_cache, for_cache(key_rope, kr_cache, quant_scale_ckr)),
        }
    rows = _packed(key, key_rope, k_nope_clip_alpha, dtype_of(kv_cache))
    unjudged = placed(np.zeros(kv_cache.shape, bool), _unsteady_bytes(key, key_rope))
    return outputs | {"kv_cache": placed(kv_cache, rows), "kv_cache.unwritten": unjudged, "kr_cache": kr_cache}


def _project(x: Array, x_scale: Array | None, weight: Array, weight_scale: Array | None) -> Array:
    if x_scale is None or weight_scale is None:
        return _as_bfloat16(widen(x) @ widen(weight))
    if dtype_of(weight_scale) == "float8_e8m0":
        x = widen(x) * widen(x_scale).repeat(MX_BLOCK, 1)
        return product(x, widen(weight) * widen(weight_scale).T.repeat(MX_BLOCK, 0))
    return dequantise(product(widen(x), widen(weight)), weight_scale, x_scale, None)


def _quantised(latent: Array, weights: str, dtype: str) -> tuple[Array, Array | None]:
    """The query's latent as the next product takes it, and its scales."""
    if weights == "float":
        return round_to(latent, dtype), None
    if weights != "mx":
        latent, scale = quantise_rows(latent, dtype)
        return round_to(saturated(latent, dtype), dtype), scale[:, None]
    quantised = dynamic_mx_quant(round_to(latent, "bfloat16"), 1, "rint", dtype, MX_BLOCK)
    return quantised["y"], quantised["mxscale"].reshape(len(latent), latent.shape[1] // MX_BLOCK)


def _packed(latent: Array, rotary: Array, clip: Array | None, dtype: str) -> Array:
    """For each token: the latent in 8 bits, the bytes of the rotary part, and those of each tile's scale."""
    tiles = latent.reshape(len(latent), latent.shape[1] // _TILE, _TILE)
    tiles, scales = quantise_rows(tiles, dtype)
    if clip is not None:
        limit = np.iinfo(np.int8).max
        tiles, scales = np.clip(tiles / clip, -limit, limit), scales * clip
    values = round_to(saturated(tiles, dtype), dtype).reshape(latent.shape)
    return pack_entries(values, round_to(rotary, "bfloat16"), round_to(scales, "float32"))


def _unsteady_bytes(latent: Array, rotary: Array) -> Array:
    """Those of `_packed` that the least rounding can change at will. A wider number's last byte is steady, unless the
    number is near zero: it holds the sign and most of the exponent."""
    size = np.abs(rotary)
    of_rotary = np.stack([np.ones(size.shape, bool), size <= size.max(1, keepdims=True) / 16], -1)
    of_scales = np.tile([True, True, True, False], (len(latent), latent.shape[1] // _TILE))
    return np.concatenate([np.zeros(latent.shape, bool), of_rotary.reshape(len(size), 2 * size.shape[1]), of_scales], 1)


def _slots_by_block(blocks: Array, totals: Array | None, batch: tuple[int, ...], block_size: int) -> Array:
    lengths = np.full(batch[0], batch[-1]) if totals is None else np.diff(totals, prepend=0)
    if (needed := (-(-lengths // block_size)).sum()) > blocks.size:
        message = f"the sequences take {needed} blocks, but cache_index names {blocks.size}"
        raise BadContents("cache_index", message, "name each block of each sequence, with its last, partly filled one")
    return slots_in_blocks(blocks.ravel(), lengths, block_size)


def _as_bfloat16(x: Array) -> Array:
    return widen(round_to(x, "bfloat16"))
