"""Weights and scales, packed at load into the forms that quantised matmuls take."""

from __future__ import annotations

from typing import Final

import numpy as np

from opcheck.reference.base import Array, Outputs, doubt
from opcheck.reference.matmul.scales import pack
from opcheck.tensors.arrays import pack_nibbles

_MAGNITUDES: Final = np.array([0, 0.5, 1, 1.5, 2, 3, 4, 6], np.float32)
_FLOAT4: Final = np.concatenate([_MAGNITUDES, -_MAGNITUDES])
"""The values of float4_e2m1, by code."""
_BELOW_FLOAT4: Final = 22
_BELOW_SCALE: Final = 13
"""How many low bits of a float32 the narrower form lacks."""


def trans_quant_param(scale: Array, offset: Array | None, round_mode: int, result: tuple[int, ...]) -> Outputs:
    """Each word holds a scale's top 19 bits, and an offset as a 9-bit integer."""
    scale = _rounded_scale(scale) if round_mode else scale
    return {"y": pack(scale.ravel(), None if offset is None else offset.ravel()).reshape(result)}


def pack_weight(weight: Array) -> Outputs:
    """Eight neighbours go into each element, the first in its lowest four bits."""
    if weight.dtype == np.float32:
        table = np.zeros(1 << 32 - _BELOW_FLOAT4, np.uint8)
        table[_FLOAT4.view(np.uint32) >> _BELOW_FLOAT4] = np.arange(len(_FLOAT4))
        codes = table[weight.view(np.uint32) >> _BELOW_FLOAT4]
        if np.any(_FLOAT4[codes] != weight):
            doubt("weight", "weight holds values that float4_e2m1 lacks; they are cut short, or become 0")
    else:
        codes = weight.astype(np.uint8) & 0xF
        if weight.min() < -8 or weight.max() > 7:
            doubt("weight", "weight holds values outside -8 to 7; only their low four bits are kept")
    return {"y": np.ascontiguousarray(pack_nibbles(codes)).view(weight.dtype)}


def float4_values(shape: tuple[int, ...], rng: np.random.Generator) -> Array:
    return rng.choice(_FLOAT4, shape)


def _rounded_scale(scale: Array) -> Array:
    """So that dropping the low bits rounds to nearest even. Subnormal scales become 0."""
    bits = scale.view(np.uint32)
    nudged = (bits + (1 << _BELOW_SCALE - 1) - 1 + (bits >> _BELOW_SCALE & 1)).view(np.float32)
    is_subnormal = np.abs(scale) < np.finfo(np.float32).tiny
    return np.where(is_subnormal, scale * 0, np.where(np.isfinite(scale), nudged, scale))
