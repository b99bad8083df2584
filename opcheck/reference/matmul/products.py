"""Matrix products: plain, of quantised inputs, and with a quantised weight."""

from __future__ import annotations

import math
from typing import Final

import numpy as np

from opcheck.model.errors import InputError
from opcheck.reference.base import FEW, Array, Outputs
from opcheck.reference.blocks import slices
from opcheck.reference.matmul.scales import as_float, block_scaled, mx_scaled, requantise

_EXACT_TERMS: Final = 2**24 // 128**2
"""So many products of int8 values add up exactly in float32."""
A8W4_SHIFT: Final = 8
"""The kernels for int4 weights take this off an int8 x, to split it into two int4 halves. A bias makes up for it."""


def matmul(
    x1: Array,
    x2: Array,
    bias: Array | None,
    flip1: bool,
    flip2: bool,
    offset_x: int = 0,
    offset_w: Array | None = None,
    alpha: float = 1,
    beta: float = 1,
    sums_batches: bool = False,
) -> Outputs:
    """y = α · x1 @ x2 + β · bias. As in PyTorch, a β of 0 ignores even a NaN in the bias."""
    if x1.dtype == np.int8 and (offset_x or offset_w is not None):
        raise InputError("there is no reference for int8 with offset_x or offset_w, whose kernel is not public")
    x1, x2 = upright(x1, flip1), upright(x2, flip2)
    y = product(x1, x2)
    terms = None if sums_batches else _size_of_terms(x1, x2, y)
    if sums_batches:
        y = y.sum(0)
    if alpha != 1:
        y *= alpha
    if bias is not None and beta:
        y = y + beta * (bias.squeeze() if min(x1.ndim, x2.ndim) == 1 else bias)
    return {"y": y, "y.scale": None if terms is None else abs(alpha) * terms}


def quant_batch_matmul(
    x1: Array,
    x2: Array,
    scale: Array,
    offset: Array | None,
    bias: Array | None,
    pertoken_scale: Array | None,
    dtype: str,
    transpose_x1: bool = False,
    transpose_x2: bool = False,
    packed_along_k: bool = False,
    mx: bool = False,
    blockwise: bool = False,
) -> Outputs:
    """y = (x1 @ x2 + an integer bias) · scale · pertoken_scale + a floating-point bias."""
    if mx and pertoken_scale is not None:
        y = mx_product(x1, pertoken_scale, transpose_x1, x2, scale, transpose_x2)
        return {"y": y if bias is None else y + bias}
    if blockwise and pertoken_scale is not None:
        a, b = block_scaled(x1, pertoken_scale), block_scaled(x2, scale)
        return {"y": product(upright(a, transpose_x1), upright(b, transpose_x2))}
    if scale.size != len(scale) or (pertoken_scale is not None and pertoken_scale.ndim > 1):
        raise InputError("there is no reference for scales by group or block")
    y = product(upright(x1, transpose_x1), upright(x2, transpose_x2, packed_along_k))
    # The matrix unit adds the bias itself when it also applies the scale, which is then packed.
    if bias is not None and (bias.dtype.kind == "i" or scale.dtype.kind != "f"):
        y, bias = y + bias, None
    if dtype == "int32":
        return {"y": y}
    if dtype == "int8":
        return {"y": requantise(y, scale.ravel(), offset, "offset")}
    return {"y": dequantise(y, scale.ravel(), pertoken_scale, bias)}


def four_bit_weight_matmul(
    x1: Array,
    x2: Array,
    bias: Array | None,
    x1_scale: Array | None,
    x2_scale: Array | None,
    y_offset: Array | None,
    transpose_x2: bool,
    packed_along_k: bool,
    a8w4: bool,
    mx: bool,
) -> Outputs:
    """y = ((x1 − 8) @ (x2 · x2_scale) + y_offset) · x1_scale; or with MX scales, the scaled product + bias."""
    if x1_scale is None or x2_scale is None or not (a8w4 or mx):
        raise InputError("there is a reference only for int8 with int4, and for float8 with float4 and MX scales")
    if mx:
        y = mx_product(x1, x1_scale, False, x2, x2_scale, transpose_x2)
        return {"y": y if bias is None else y + bias}
    sums = a8w4_product(x1, upright(x2, transpose_x2, packed_along_k), x2_scale)
    return {"y": (sums + y_offset) * x1_scale.reshape(-1, 1)}


def weight_quant_batch_matmul(
    x: Array,
    weight: Array,
    antiquant_scale: Array,
    antiquant_offset: Array | None,
    quant_scale: Array | None,
    quant_offset: Array | None,
    bias: Array | None,
    transpose_x: bool = False,
    transpose_weight: bool = False,
    antiquant_group_size: int = 0,
    packed_along_k: bool = False,
) -> Outputs:
    """y = x @ ((weight + offset) · scale) + bias, then perhaps quantised to int8."""
    if weight.dtype == np.float64:  # a widened float32
        raise InputError("there is no reference for float4 weights carried in float32")
    scale, offset = upright(as_float(antiquant_scale), transpose_weight), _given(antiquant_offset)
    if offset is not None:
        offset = upright(offset, transpose_weight)
    weight = upright(weight, transpose_weight, packed_along_k)
    x, weight = upright(x, transpose_x), antiquantise(weight, scale, offset, antiquant_group_size)
    y = product(x, weight)
    terms = _size_of_terms(x, weight, y)
    if (bias := _given(bias)) is not None:
        y += bias
    if (quant_scale := _given(quant_scale)) is not None:
        return {"y": requantise(y, quant_scale, _given(quant_offset), "quant_offset")}
    return {"y": y, "y.scale": terms}


def product(a: Array, b: Array) -> Array:
    """a @ b through BLAS. For int8 it is exact, in int32."""
    if a.ndim > 2 and b.ndim == 2 and a.size:  # one large product is faster than one for each batch
        return product(a.reshape(-1, a.shape[-1]), b).reshape(*a.shape[:-1], b.shape[-1])
    if a.dtype != np.int8:
        return np.asarray(a @ b)
    if b.ndim == 1:
        return np.asarray(a @ b.astype(np.int32))
    first, *rest = slices(a.shape[-1], _EXACT_TERMS) or [slice(0)]

    def part(k: slice) -> Array:
        return np.asarray(a[..., k].astype(np.float32) @ b[..., k, :].astype(np.float32)).astype(np.int32)

    total = part(first)
    for k in rest:
        total += part(k)
    return total


def _size_of_terms(a: Array, b: Array, y: Array) -> Array | None:
    """The root of the sum of each sum's squared terms, where the rows of y = a @ b are too short to show it."""
    return np.sqrt(product(a * a, b * b)) if y.dtype.kind == "f" and math.prod(y.shape[-1:]) < FEW else None


def scaled_by_group(x: Array, weight: Array, scale: Array) -> Array:
    """x @ (weight · scale), where the rows of `scale` share K evenly."""
    scales = np.atleast_2d(as_float(scale))
    groups = slices(len(weight), len(weight) // len(scales))
    return np.asarray(sum(product(x[:, k], weight[k]) * row for k, row in zip(groups, scales, strict=True)))


def a8w4_product(x: Array, weight: Array, scale: Array) -> Array:
    """(x − 8) @ (weight · scale), for an int8 x and an int4 weight."""
    return scaled_by_group(x.astype(np.float32) - A8W4_SHIFT, weight, scale)


def mx_product(a: Array, a_scale: Array, flip_a: bool, b: Array, b_scale: Array, flip_b: bool) -> Array:
    """(a · a_scale) @ (b · b_scale). Each scale lies as its matrix does, with a last axis for its pairs."""

    def by_rows(matrix: Array, scale: Array, k_first: bool) -> Array:
        matrix, scale = (matrix.swapaxes(-1, -2), scale.swapaxes(-2, -3)) if k_first else (matrix, scale)
        # Where one of them has size 1, the two axes may come in either order.
        rows, pairs = matrix.shape[-2], -(-matrix.shape[-1] // 64)
        return mx_scaled(matrix, scale.reshape(*scale.shape[:-3], rows, pairs, 2))

    return product(by_rows(a, a_scale, flip_a), by_rows(b, b_scale, not flip_b).swapaxes(-1, -2))


def dequantise(sums: Array, scale: Array | None, token_scale: Array | None, bias: Array | None) -> Array:
    """sums · scale · token_scale + bias, in float32 as on the chip."""
    y: Array = np.multiply(sums, 1 if scale is None else as_float(scale), dtype=np.float32)
    if token_scale is not None:
        y *= token_scale.astype(np.float32).reshape(-1, 1)
    if bias is not None:
        y += bias.astype(np.float32)
    return y


def antiquantise(weight: Array, scale: Array, offset: Array | None, group_size: int) -> Array:
    """(weight + offset) · scale for a [..., K, N] weight. A row of the scale serves `group_size` rows; 0 is all."""
    result = weight.astype(np.float32)
    rows = weight.shape[-2]
    for group, k in enumerate(slices(rows, group_size or rows)):
        if offset is not None:
            result[..., k, :] += np.atleast_2d(offset)[group]
        result[..., k, :] *= np.atleast_2d(scale)[group]
    return result


def upright(matrix: Array, transposed: bool, packed_along_k: bool = False) -> Array:
    """The matrix as it enters the product."""
    if packed_along_k:  # [K / 8, N] words were unpacked along N, though each holds eight neighbours along K
        *batch, words, columns = matrix.shape
        return matrix.reshape(*batch, words, columns // 8, 8).swapaxes(-1, -2).reshape(*batch, words * 8, columns // 8)
    return matrix.swapaxes(-1, -2) if transposed and matrix.ndim > 1 else matrix


def _given(optional: Array | None) -> Array | None:
    """An empty tensor is a placeholder for an absent one."""
    return optional if optional is not None and optional.size else None
