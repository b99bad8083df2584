"""The default standard, whose tolerance follows the data and the dtype. docs/precision.md gives the reasons."""

from __future__ import annotations

import math
from functools import cached_property
from typing import Final

import ml_dtypes
import numpy as np

from opcheck.model.dtype import BITS, is_float
from opcheck.precision.pair import SHORT_ROW, Errors, Rows
from opcheck.precision.result import Criterion
from opcheck.precision.tally import Standard, at_most, count
from opcheck.precision.ttk import code_distance, whole
from opcheck.tensors.arrays import Array, numpy_dtype, round_to, widen

LIMIT: Final = 4.0
_FINEST_STEP: Final = {32: 2.0**-13, 64: 2.0**-30}
"""By bits. Long sums and the chip's own exp and sqrt leave far more than one rounding of these dtypes."""
_SHARE_OFF_BY_ONE: Final = 0.02
_MOST_OFF_BY_ONE: Final = 0.3
"""A wrong rounding mode moves half of the values."""
_LEANING_OF_ONE_SIGN: Final = 2.0**-8
"""Enough for the noise of float32 sums, in a value that happens to land near zero."""
_SAFE_SQUARES: Final = (1e-30, 1e30)


def step_of(dtype: str) -> float:
    """The relative error that a dtype is allowed for each rounding: the gap from 1 to the next value."""
    if not is_float(dtype) and "complex" not in dtype:
        return 2.0 ** (3 - BITS[dtype])  # a quantised value is typically an eighth of the range
    limits = ml_dtypes.finfo(numpy_dtype(dtype))  # type: ignore[no-untyped-call]
    return _FINEST_STEP.get(limits.bits) or float(limits.eps)


def _smallest(dtype: str) -> float:
    """The gap between values near zero. The chip flushes what is subnormal in float32's range."""
    limits = ml_dtypes.finfo(numpy_dtype(dtype))  # type: ignore[no-untyped-call]
    return float(limits.smallest_normal if limits.nexp >= 8 else limits.smallest_subnormal)


def row_sizes(block: Rows, errors: Errors) -> Array:
    """The root mean square of each row of expected values, as a column."""
    magnitudes = errors.magnitude.reshape(-1, block.width)
    counts = block.width if block.unwritten is None else (~block.unwritten).reshape(-1, block.width).sum(1).clip(1)
    squares = np.einsum("ij,ij->i", magnitudes, magnitudes)
    sizes: Array = np.sqrt(squares / counts, dtype=magnitudes.dtype)
    if (unsafe := np.flatnonzero((squares < _SAFE_SQUARES[0]) | (squares > _SAFE_SQUARES[1]))).size:
        peaks = magnitudes[unsafe].max(1, keepdims=True)
        sizes[unsafe] = peaks[:, 0] * np.sqrt(np.square(magnitudes[unsafe] / np.where(peaks, peaks, 1)).mean(1))
    if block.width < SHORT_ROW and block.scale is None:
        sizes = _leaning_on_neighbours(sizes, np.nan_to_num(errors.expected.real).reshape(-1, block.width))
    return sizes[:, None]


def _leaning_on_neighbours(sizes: Array, rows: Array) -> Array:
    """A short row may be small by chance, where its terms cancel. Among values of one sign, that is rare."""
    starts = np.arange(0, max(len(sizes) - SHORT_ROW, 0) + 1, SHORT_ROW)
    lengths = np.diff(starts, append=len(sizes))
    has_both_signs = (np.minimum.reduceat(rows.min(1), starts) < 0) & (np.maximum.reduceat(rows.max(1), starts) > 0)
    means = np.add.reduceat(sizes, starts, dtype=np.float64) / lengths
    least = np.repeat(means * np.where(has_both_signs, 1, _LEANING_OF_ONE_SIGN), lengths)
    leaning: Array = np.maximum(sizes, least, dtype=sizes.dtype, casting="unsafe")
    return leaning


class Scaled(Standard):
    """Each error in steps of the dtype, at the size of the expected value and of its row."""

    name = "scaled"
    largest = 0.0
    is_all_zero = True
    expects_something = False

    def defaults(self) -> dict[str, float]:
        return {"limit": LIMIT}

    @cached_property
    def _step(self) -> float:
        dtypes = (self.dtype, self.pair.expected_dtype)
        return max(step_of(dtype) for dtype in dtypes if is_float(dtype) or "complex" in dtype)

    @cached_property
    def _step_on_the_way(self) -> float:
        return max(self._step, step_of(self.pair.marks.rounded_to or self.dtype))

    def add(self, block: Rows) -> None:
        errors = self.errors_short_of_overflow(block)
        self.clashes += count(errors.clashes)
        self.largest = max(self.largest, float(self._scores(block, errors).max()))
        if self.is_all_zero:
            self.is_all_zero = not errors.actual.any()
            # What the reference gives a scale may be zero by algebra, and noise in its own sums.
            signal = errors.magnitude if block.scale is None else errors.magnitude - self._step * block.scale
            self.expects_something |= bool(signal.max() >= _smallest(self.dtype))

    def criteria(self) -> list[Criterion]:
        found = [
            self.no_clashes(),
            at_most("largest scaled error", self.largest, self.thresholds["limit"]),
        ]
        if self.is_all_zero and self.expects_something and all(criterion.ok for criterion in found):
            found.append(Criterion("elements that are not zero", 0, ">=", 1, False))
        return found

    def wrong(self, block: Rows) -> Array:
        errors = self.errors_short_of_overflow(block)
        limit = 0 if self.is_all_zero else self.thresholds["limit"]
        mask: Array = (self._scores(block, errors) > limit) | errors.clashes
        return mask

    def _scores(self, block: Rows, errors: Errors) -> Array:
        step = self._step_on_the_way if block.scale is None else self._step
        # The step goes in first, since the sum of two sizes could overflow.
        by_row = row_sizes(block, errors) * step
        if block.scale is not None:
            by_row = np.fmax(by_row, block.scale.reshape(-1, block.width) * self._step_on_the_way)
        tolerance = errors.magnitude.reshape(-1, block.width) * step
        tolerance += by_row + _smallest(self.dtype)
        scores: Array = np.divide(errors.error, tolerance.reshape(-1), out=tolerance.reshape(-1))
        return scores


class Rounded(Standard):
    """Quantised values. One that lies at a rounding boundary may fall on either side, but few lie there."""

    name = "scaled"
    off_by_one = 0
    total_magnitude = 0.0

    @property
    def _noise(self) -> float:
        """The relative error before the last rounding. The vector unit reaches narrow dtypes by way of float16."""
        return max(step_of("float16"), step_of(self.pair.marks.rounded_to or "float16"))

    def add(self, block: Rows) -> None:
        errors, far = self._far(block)
        self.size += block.judged
        self.clashes += count(errors.clashes)
        self.misses += count(far)
        self.off_by_one += count((errors.error > 0) & ~far)
        self.total_magnitude += float(errors.magnitude.sum(dtype=np.float64))

    def criteria(self) -> list[Criterion]:
        codes = 1 / step_of(self.dtype) if is_float(self.dtype) else self.total_magnitude / self.size
        share = min(max(_SHARE_OFF_BY_ONE, self._noise * codes / 2), _MOST_OFF_BY_ONE)
        chance = (1 + 3 * math.sqrt(share * self.size)) / self.size
        return [
            *([self.no_clashes()] if is_float(self.dtype) else []),
            at_most("elements off by more than 1", self.misses, 0),
            at_most("share off by 1", self.off_by_one / self.size, min(share + chance, 1)),
        ]

    def wrong(self, block: Rows) -> Array:
        errors, far = self._far(block)
        mask: Array = (far if self.criteria()[-1].ok else errors.error > 0) | errors.clashes
        return mask

    def _far(self, block: Rows) -> tuple[Errors, Array]:
        if not is_float(self.dtype):
            errors = Errors(block.actual, whole(block.expected))
            return errors, errors.error > np.maximum(1, errors.magnitude * _FINEST_STEP[32])
        rounded = round_to(block.expected, self.dtype)
        errors = Errors(block.actual, rounded)
        # Near zero, a float's codes lie closer together than the noise of its row.
        is_noise = errors.error.reshape(-1, block.width) <= LIMIT * self._noise * row_sizes(block, errors)
        return errors, (code_distance(block.actual, rounded) > 1) & ~is_noise.reshape(-1)


class Picked(Standard):
    """Indices, by the scores that they pick: of candidates that tie, any will do."""

    name = "scaled"

    def criteria(self) -> list[Criterion]:
        return [at_most("indices that pick another score", self.misses, 0)]

    def wrong(self, block: Rows) -> Array:
        assert self.pair.marks.scores is not None
        actual, expected = (widen(side).reshape(-1, block.width) for side in (block.actual, block.expected))
        expected, candidates = whole(expected).astype(np.int64), self.pair.marks.scores.shape[-1]
        if not candidates:
            return np.ravel(actual != expected)
        scores = self.pair.marks.scores.reshape(-1, candidates)[block.start // block.width :][: len(actual)]
        ours, theirs = (np.take_along_axis(scores, side.clip(0, candidates - 1), 1) for side in (actual, expected))
        # Any other value, such as -1, says that nothing is picked.
        is_pick = (actual >= 0) & (actual < candidates) & (expected >= 0) & (expected < candidates)
        picked = np.where(is_pick & np.isfinite(theirs), np.abs(theirs), 0)
        size = np.sqrt(np.square(picked, dtype=np.float64).sum(1, keepdims=True) / is_pick.sum(1)[:, None].clip(1))
        tolerance = LIMIT * step_of(self.pair.marks.rounded_to or "float32") * (picked + size)
        ties = is_pick & ((np.abs(ours - theirs) <= tolerance) | (ours == theirs))
        return np.ravel((actual != expected) & (~ties | _is_repeated(actual)))


def _is_repeated(rows: Array) -> Array:
    order = np.argsort(rows, 1)
    same = np.diff(np.take_along_axis(rows, order, 1)) == 0
    repeated = np.empty(rows.shape, bool)
    np.put_along_axis(repeated, order, np.pad(same, ((0, 0), (1, 0))) | np.pad(same, ((0, 0), (0, 1))), 1)
    return repeated
