"""A matmul on each rank, summed over the ranks. Every array starts with the ranks."""

from __future__ import annotations

import numpy as np

from opcheck.reference.base import Array, Outputs
from opcheck.reference.blocks import steps
from opcheck.reference.matmul.products import antiquantise, dequantise, product, upright
from opcheck.reference.matmul.scales import pack


def matmul_all_reduce(
    x1: Array,
    x2: Array,
    bias: Array | None,
    x3: Array | None,
    antiquant_scale: Array | None,
    antiquant_offset: Array | None,
    dequant_scale: Array | None,
    pertoken_scale: Array | None,
    comm_quant_scale_1: Array | None,
    comm_quant_scale_2: Array | None,
    is_trans_b: bool,
    antiquant_group_size: int,
    M: int,
    K: int,
    N: int,
) -> Outputs:
    """y = Σ over the ranks of (x1 @ x2 + bias) · dequant_scale · pertoken_scale + x3."""

    def by_columns(table: Array) -> Array:
        return upright(table, is_trans_b) if antiquant_group_size else table.ravel()

    total = np.zeros((M, N), np.float32)
    for rank in steps(range(len(x1))):
        weight = upright(x2[rank], is_trans_b)
        if antiquant_scale is not None and K:
            offset = None if antiquant_offset is None else by_columns(antiquant_offset[rank])
            weight = antiquantise(weight, by_columns(antiquant_scale[rank]), offset, antiquant_group_size)
        term = product(x1[rank].reshape(M, K), weight)
        if bias is not None:
            term += bias[rank]
        if dequant_scale is not None:
            term = dequantise(term, dequant_scale[rank], None if pertoken_scale is None else pertoken_scale[rank], None)
        if x3 is not None:
            term += x3[rank].reshape(M, N)
        total += term if comm_quant_scale_1 is None else _through_int8(term, comm_quant_scale_1[rank])
    if comm_quant_scale_2 is not None:
        total = _through_int8(total, comm_quant_scale_2[0])
    return {"y": np.broadcast_to(total.reshape(*x1.shape[1:-1], N), (*x1.shape[:-1], N))}


def typical_scale(shape: tuple[int, ...], rng: np.random.Generator, K: int, packed_scale: bool) -> Array:
    """A dequant_scale that brings sums of random int8 products to about 1."""
    scale = rng.uniform(0.5, 1, shape) / 74**2 / max(K, 1) ** 0.5
    return pack(scale) if packed_scale else scale


def term_scale(shape: tuple[int, ...], N: int) -> Array:
    """The same on every rank, with room for several times a typical term."""
    return np.linspace(0.04, 0.08, N).reshape(shape)


def sum_scale(shape: tuple[int, ...], N: int, rank_size: int) -> Array:
    return term_scale(shape, N) * float(rank_size**0.5)


def _through_int8(values: Array, scale: Array) -> Array:
    restored: Array = np.rint(values / scale).clip(-128, 127) * scale
    return restored
