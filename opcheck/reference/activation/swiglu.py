"""SwiGLU, its gradient, and the form that sits between two quantised matmuls."""

from __future__ import annotations

import math
from collections.abc import Callable
from functools import cache
from typing import Any

import numpy as np

from opcheck.reference.activation.functions import swish, swish_slope
from opcheck.reference.base import Array, BadContents, Outputs
from opcheck.reference.blocks import cache_sized_slices
from opcheck.reference.quantisation import groups_of_rows, quantise_rows, round_float4, rows_left_over, saturated
from opcheck.tensors.arrays import dtype_of, pack_nibbles, round_to, widen


def swiglu(x: Array, dim: int) -> Outputs:
    """y = swish(a) · b, where a and b are the halves of x along `dim`."""
    a, b = _halves(x, dim)
    y = np.empty(a.shape, x.dtype)
    for rows in cache_sized_slices(*a.shape):
        y[rows] = round_to(_widened(a[rows], swish) * _widened(b[rows]), dtype_of(x))
    return {"y": y.reshape(np.split(x, 2, dim)[0].shape)}


def swiglu_grad(y_grad: Array, x: Array, dim: int) -> Outputs:
    """da = dy · swish′(a) · b, and db = dy · swish(a)."""
    x_grad = np.empty(x.shape, x.dtype)
    (a, b), (da, db) = _halves(x, dim), _halves(x_grad, dim)
    y_grad = y_grad.reshape(a.shape)
    for rows in cache_sized_slices(*a.shape):
        dy = _widened(y_grad[rows])
        da[rows] = round_to(dy * _widened(a[rows], swish_slope) * _widened(b[rows]), dtype_of(x))
        db[rows] = round_to(dy * _widened(a[rows], swish), dtype_of(x))
    return {"x_grad": x_grad}


def clipped_swiglu(
    x: Array,
    group_index: Array | None,
    split: int,
    halved: tuple[int, ...],
    alpha: float,
    limit: float,
    bias: float,
    interleaved: bool,
    clamps_after: bool,
) -> Outputs:
    """y = swish(min(a, limit), alpha) · (clamp(b, ±limit) + bias). All axes from `split` on count as one row."""
    matrix = x.reshape(math.prod(x.shape[:split]), math.prod(x.shape[split:]))
    y = np.empty((len(matrix), matrix.shape[1] // 2), x.dtype)
    for rows in cache_sized_slices(*matrix.shape):
        gate, value = map(_widened, _gate_and_value(matrix[rows], 1, interleaved, gate_first=True))
        y[rows] = round_to(_clamped_glu(gate, value, limit, alpha, bias, clamps_after), dtype_of(x))
    covered = len(y) if group_index is None else sum(group_index.tolist())
    unwritten = (np.arange(len(y)) >= min(covered, len(y))).reshape(x.shape[:split] + (1,) * (x.ndim - split))
    return {"y": y.reshape(halved), "y.unwritten": unwritten}


def dequant_swiglu_quant(
    x: Array,
    weight_scale: Array | None,
    activation_scale: Array | None,
    bias: Array | None,
    quant_scale: Array | None,
    quant_offset: Array | None,
    group_index: Array | None,
    activate_left: bool,
    dynamic: bool,
    round_mode: str,
    split: int,
    swiglu_mode: int,
    clamp_limit: float,
    glu_alpha: float,
    glu_bias: float,
    dst_type: str,
    result_type: str = "",
    packed: bool = False,
    glu_form: int | None = None,
    clamps: bool = True,
) -> Outputs:
    """z = glu(x · weight_scale · activation_scale + bias), with each row taking its group's scales and bias.

    Static: y = round(z / quant_scale + quant_offset). Dynamic: z · quant_scale is quantised a row at a time.
    """
    result_type = result_type or dst_type  # a function may pass the operator another than it was given
    swiglu_mode = swiglu_mode if glu_form is None else glu_form  # a variant may number the forms differently
    groups = None if group_index is None else _groups(group_index, x.shape[:-1])

    def by_row(table: Array) -> Array:
        # int32 sums reach the kernel's float32 here, so float64 would buy nothing.
        table = table.astype(np.float32) if table.dtype.kind == "f" else table
        if group_index is None:
            return table.ravel()
        rows: Array = table.reshape(len(np.atleast_1d(group_index)), -1)[groups]
        return rows

    if x.dtype == np.int32 and weight_scale is not None:
        x = _dequantised(x, by_row(weight_scale), activation_scale, None if bias is None else by_row(bias))

    gate, value = _gate_and_value(x, split, swiglu_mode == 1, activate_left)
    if swiglu_mode == 0:
        z = swish(gate)
        z *= value
    else:
        z = _clamped_glu(gate, value, clamp_limit if clamps else math.inf, glu_alpha, glu_bias, swiglu_mode == 3)

    if dynamic:
        if quant_scale is not None:
            z *= by_row(quant_scale)
        z, scale = quantise_rows(z, result_type)
    else:
        scale = np.zeros(z.shape[:-1], np.float32)
        if quant_scale is not None:
            z /= by_row(quant_scale)
            if quant_offset is not None:
                z += by_row(quant_offset.ravel()[: quant_scale.size])
        z = saturated(z, result_type)
    if result_type == "float4_e2m1" and round_mode != "rint":  # wider dtypes have only one rounding
        z = round_float4(z, round_mode)
    if packed:
        z = pack_nibbles(round_to(z, result_type).view(np.uint8))
    marks = {} if group_index is None else rows_left_over(int(_counts(group_index).sum()), scale.shape)
    if not dynamic:
        marks["scale.unwritten"] = True
    return {"y": z, "scale": scale} | marks


def numbered_counts(shape: tuple[int, ...], rows: tuple[int, ...], rng: np.random.Generator) -> Array:
    """A group_index of pairs: the groups in any order, sharing the rows as evenly as they can."""
    groups = shape[0]
    counts = [len(share) for share in np.array_split(np.arange(math.prod(rows)), groups)]
    return np.column_stack([rng.permutation(groups), counts])


def _dequantised(sums: Array, weight_scale: Array, activation_scale: Array | None, bias: Array | None) -> Array:
    """An int32 bias is added before the scales, and a float one after."""
    if bias is not None and bias.dtype == np.int32:
        sums, bias = sums + bias, None
    x = sums.astype(np.float32)
    x *= weight_scale
    if activation_scale is not None and activation_scale.size:
        x *= activation_scale.reshape(*x.shape[:-1], 1).astype(np.float32)
    if bias is not None:
        x += bias
    return x


def _clamped_glu(gate: Array, value: Array, limit: float, alpha: float, bias: float, clamps_after: bool) -> Array:
    value = value.clip(-limit, limit)
    if clamps_after:
        value *= np.minimum(swish(gate), limit)
    else:
        value += bias
        value *= swish(np.minimum(gate, limit), alpha)
    return value


def _halves(x: Array, dim: int) -> list[Array]:
    """The halves of x along `dim`, as matrices with a row for each position in the axes before it."""
    return np.split(x.reshape(math.prod(x.shape[:dim]), math.prod(x.shape[dim:])), 2, 1)


def _widened(z: Array, function: Callable[[Array], Array] = np.asarray) -> Array:
    """`function` of z, one step wider. For a 16-bit dtype, looking the result up costs no more than the cast."""
    return _table(function, z.dtype).take(z.view(np.uint16), mode="wrap") if z.itemsize == 2 else function(widen(z))


@cache
def _table(function: Callable[[Array], Array], dtype: np.dtype[Any]) -> Array:
    return function(widen(np.arange(2**16, dtype=np.uint16).view(dtype)))


def _gate_and_value(x: Array, axis: int, interleaved: bool, gate_first: bool) -> tuple[Array, Array]:
    if interleaved:  # the gate is then always at the even positions
        before = (slice(None),) * axis
        return x[(*before, slice(0, None, 2))], x[(*before, slice(1, None, 2))]
    left, right = np.split(x, 2, axis)
    return (left, right) if gate_first else (right, left)


def _counts(group_index: Array) -> Array:
    if group_index.ndim < 2:
        return group_index.ravel()
    counts: Array = group_index[:, 1] * np.logical_and.accumulate(group_index[:, 1] > 0)  # it stops at an empty pair
    return counts


def _groups(group_index: Array, rows: tuple[int, ...]) -> Array:
    """The group of each row, from counts or from pairs of a group's number and its count."""
    if group_index.ndim < 2:
        return groups_of_rows(_counts(group_index), rows)
    numbers, counts = group_index[:, 0], _counts(group_index)
    if (strays := np.flatnonzero((counts > 0) & ((numbers < 0) | (numbers >= len(numbers))))).size:
        raise BadContents(
            "group_index",
            f"group_index[{strays[0]}, 0] is {numbers[strays[0]]}, but there are {len(numbers)} groups",
            "number the groups from 0",
        )
    if counts.sum() > math.prod(rows):
        raise BadContents(
            "group_index",
            f"the counts in group_index add up to {counts.sum()}, but x has {math.prod(rows)} rows",
            "pass each group's count, not running totals",
        )
    groups: Array = np.where(counts > 0, numbers, 0)[groups_of_rows(counts, rows)]
    return groups
