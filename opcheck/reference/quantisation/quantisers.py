"""Static and dynamic quantisation.

Results are left unrounded: the runner rounds them to nearest even, and saturates an integer dtype.
"""

from __future__ import annotations

import math
from typing import Final

import ml_dtypes
import numpy as np

from opcheck.model.dtype import is_float
from opcheck.reference.base import Array, Outputs, doubt
from opcheck.tensors.arrays import numpy_dtype, pack_int4, round_to

_DIRECTED_ROUNDING: Final = {"floor": np.floor, "ceil": np.ceil, "trunc": np.trunc}
_GREATEST_E1M2: Final = 1.75


def ascend_quant(
    x: Array,
    scale: Array,
    offset: Array | None,
    sqrt_mode: bool,
    round_mode: str,
    dst_type: str,
    along: int,
    packed: bool,
) -> Outputs:
    """y = round(x · scale + offset). With `sqrt_mode`, scale multiplies twice."""
    lined_up = [-1 if axis == along else 1 for axis in range(x.ndim)]
    scale = scale.astype(x.dtype).reshape(lined_up)
    y = x * (scale * scale if sqrt_mode else scale)
    if offset is not None:
        y += offset.reshape(lined_up)
    if round_mode in _DIRECTED_ROUNDING:
        y = _DIRECTED_ROUNDING[round_mode](y)
    return {"y": _packed(y) if packed else saturated(y, dst_type)}


def quantize(x: Array, scales: Array, zero_points: Array | None, dtype: str, along: int) -> Outputs:
    """y = round(x / scales + zero_points)."""
    lined_up = [-1 if axis == along else 1 for axis in range(x.ndim)]
    with np.errstate(all="ignore"):  # the infinities from a tiny or zero scale saturate
        y = x / scales.reshape(lined_up)
    if zero_points is not None:
        y = y + zero_points.reshape(lined_up)
    return {"y": saturated(y, dtype)}


def dynamic_quant(
    x: Array, smooth_scales: Array | None, group_index: Array | None, dst_type: str, packed: bool
) -> Outputs:
    """y = round(z / scale), where z = x · smooth_scales, and each row's scale is max|z| over the dtype's limit."""
    if smooth_scales is not None and group_index is not None:
        x = x * smooth_scales[groups_of_rows(np.diff(group_index, prepend=0), x.shape[:-1])]
    elif smooth_scales is not None:
        x = x * smooth_scales
    y, scale = quantise_rows(x, "int4" if packed else dst_type)
    outputs = {"y": _packed(y) if packed else y, "scale": scale}
    return outputs | ({} if group_index is None else rows_left_over(group_index.max(initial=0), scale.shape))


def quantise_rows(x: Array, dtype: str) -> tuple[Array, Array]:
    """Each row divided by the scale that takes its greatest magnitude to `dtype`'s limit; and those scales."""
    peak = np.abs(np.maximum(x.max(-1, initial=0), -x.min(-1, initial=0)))  # abs, or zeros would give -0
    scale = peak / greatest_value(dtype)
    return x / np.where(scale == 0, 1, scale)[..., None], scale


def greatest_value(dtype: str) -> float:
    if dtype == "float4_e1m2":
        return _GREATEST_E1M2
    limits = ml_dtypes.finfo if is_float(dtype) else ml_dtypes.iinfo
    return float(limits(numpy_dtype(dtype)).max)


def saturated(y: Array, dtype: str) -> Array:
    """y within `dtype`'s range. The quantisers treat a narrow float as an integer: it saturates, and NaN gives 0."""
    if not is_float(dtype):
        return y
    limit = greatest_value(dtype)
    result: Array = np.clip(y, -limit, limit, out=np.empty_like(y))
    np.copyto(result, 0, where=np.isnan(result))
    return result


def round_float4(x: Array, mode: str) -> Array:
    """x among the values of float4_e2m1, by floor, ceil, trunc, or round, which takes a tie away from zero."""
    step = np.select([np.abs(x) < 2, np.abs(x) < 4], [0.5, 1], 2)
    result: Array = np.clip(_whole(x / step, mode) * step, -6, 6)
    return result


def e1m2_codes(x: Array, mode: str = "rint") -> Array:
    """The bits of x as float4_e1m2, which NumPy lacks: a sign, and the quarters from 0 to 1.75."""
    quarters = _whole(x.clip(-_GREATEST_E1M2, _GREATEST_E1M2) * 4, mode)
    codes: Array = np.abs(quarters).astype(np.uint8) | np.signbit(x).astype(np.uint8) << 3
    return codes


def _whole(x: Array, mode: str) -> Array:
    result: Array = np.trunc(x + np.copysign(0.5, x)) if mode == "round" else _DIRECTED_ROUNDING.get(mode, np.rint)(x)
    return result


def groups_of_rows(counts: Array, rows: tuple[int, ...]) -> Array:
    """The group of each row, when the groups take `counts` rows in turn. Rows left over go with the last group."""
    total, covered = math.prod(rows), int(counts.sum())
    if covered < total:
        doubt("group_index", f"group_index covers {covered} of {total} rows; the results for the rest are not defined")
    return np.searchsorted(np.cumsum(counts)[:-1], np.arange(total), side="right").reshape(rows)


def rows_left_over(covered: int, rows: tuple[int, ...]) -> Outputs:
    """The marks of y and scale, whose rows after the last group the chip does not write."""
    unwritten = (np.arange(math.prod(rows)) >= covered).reshape(rows)
    return {"y.unwritten": unwritten[..., None], "scale.unwritten": unwritten}


def _packed(y: Array) -> Array:
    return pack_int4(round_to(y, "int4"))
