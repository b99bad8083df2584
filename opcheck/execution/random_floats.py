"""Random floats that show a kernel's faults: rows of differing magnitude, some of them off centre."""

from __future__ import annotations

import math
from typing import Final

import ml_dtypes
import numpy as np

from opcheck.execution.contents import Limits
from opcheck.model.dtype import BITS
from opcheck.reference.base import Array
from opcheck.tensors.arrays import numpy_dtype, round_to

_USUAL_SPREADS: Final = (2**-3, 2**2)
_SHIFTS: Final = (1, 0, -1, 0, 0.3, 0, -0.3, 0)


def draw_rows(dtype: str, shape: tuple[int, ...], limits: Limits, rng: np.random.Generator, seed: int) -> Array:
    """Normal values. Inputs with as many rows have their large and small ones in the same places, as in a model."""
    view = tuple(limits.view or shape)
    along = {axis % len(view) for axis in np.ravel(-1 if limits.along is None else limits.along)} if view else ()
    rows = tuple(1 if axis in along else size for axis, size in enumerate(view))
    count = math.prod(rows)
    layout = np.random.default_rng([seed, count])
    usual = _USUAL_SPREADS if count > 1 and BITS[dtype] > 8 else 1
    least, most = np.resize(np.abs(usual if limits.spread is None else limits.spread), 2).clip(2**-100)
    # Evenly spaced, so that even two rows reach both ends.
    spreads = layout.permutation(np.geomspace(least, most, count)).reshape(rows)
    shifts = layout.permutation(np.resize(_SHIFTS, count)).reshape(rows)

    values: Array = np.asarray(rng.standard_normal(view, np.float64 if dtype == "float64" else np.float32))
    if len(along) == 1:
        _move_peaks_to_the_end(np.moveaxis(values, min(along), -1))
    values *= spreads
    if limits.shift or limits.relative_shift:
        values += shifts * ((limits.shift or 0) + (limits.relative_shift or 0) * spreads)
    largest = float(ml_dtypes.finfo(numpy_dtype(dtype)).max)  # type: ignore[no-untyped-call]
    rounded = round_to(values.clip(-largest, largest), dtype).reshape(shape)
    return _without_ties(rounded) if limits.distinct and shape else rounded


def _move_peaks_to_the_end(rows: Array) -> None:
    """In every third row. A kernel that leaves the last tile out of a maximum or a softmax then shows it."""
    peaks, last = rows.argmax(-1)[..., None], rows[..., -1:].copy()
    peaks[np.arange(peaks.size).reshape(peaks.shape) % 3 != 1] = rows.shape[-1] - 1
    rows[..., -1:] = np.take_along_axis(rows, peaks, -1)
    np.put_along_axis(rows, peaks, last, -1)


def _without_ties(values: Array) -> Array:
    """Moves the values of each row towards zero, a code at a time, until no two have the same magnitude."""
    codes = values.view(f"u{values.itemsize}")
    sign = codes.dtype.type(1 << 8 * values.itemsize - 1)
    magnitudes = (codes & ~sign).astype(np.int64)
    order, places = np.argsort(-magnitudes), np.arange(values.shape[-1])
    falling = np.minimum.accumulate(np.take_along_axis(magnitudes, order, -1) + places, -1) - places
    np.put_along_axis(magnitudes, order, falling.clip(0), -1)
    spaced: Array = (magnitudes.astype(codes.dtype) | codes & sign).view(values.dtype)
    return spaced
