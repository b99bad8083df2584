"""A second pass over a failed output, which counts where its wrong elements lie. Its memory is bounded."""

from __future__ import annotations

import math
from typing import Final

import numpy as np

from opcheck.precision.pair import Errors, Pair
from opcheck.precision.result import Element, HeatMap
from opcheck.precision.tally import Standard
from opcheck.tensors.arrays import Array, widen

_WORST: Final = 5
_SAMPLE: Final = 4096
_MAP_ROWS: Final = 16
_MAP_COLUMNS: Final = 64
_LOWEST_DECADE: Final = -330
_DECADES_SHOWN: Final = 6


def _step(size: int, most: int) -> int:
    """The smallest power of two that cuts `size` into at most `most` parts, so that parts line up with tiles."""
    return 1 << (-(-size // most) - 1).bit_length()


class Profile:
    """How many wrong elements lie at each index of an axis; at each run of `step` indices, for a very long one."""

    def __init__(self, size: int, stride: int) -> None:
        self.size, self.stride, self.step = size, stride, _step(size, 2**20)
        self.counts = np.zeros(-(-size // self.step), np.int64)

    def add(self, positions: Array) -> None:
        along = positions // self.stride
        bins = (along - along // self.size * self.size) // self.step
        first = int(bins.min())
        counts = np.bincount(bins - first)
        self.counts[first : first + counts.size] += counts


class Survey:
    def __init__(self, pair: Pair, standard: Standard) -> None:
        self.pair, shape = pair, pair.shape
        self.wrong = self.zeros = self.non_finite = 0
        self.axes = {axis: Profile(size, math.prod(shape[axis + 1 :])) for axis, size in enumerate(shape) if size > 1}
        self.flat = Profile(pair.size, 1)
        self.worst: list[Element] = []
        self._columns = shape[max(self.axes)] if self.axes else 1
        self._rows = pair.size // self._columns
        self._cell = _step(self._rows, _MAP_ROWS), _step(self._columns, _MAP_COLUMNS)
        self._cells = np.zeros(_MAP_ROWS * _MAP_COLUMNS, np.int64)
        self._decades = np.zeros(-2 * _LOWEST_DECADE, np.int64)
        self._unbounded = 0
        self._samples: list[tuple[Array, Array, Array]] = []
        for block in pair.blocks():
            self._add(block.start, block.actual, block.expected, np.flatnonzero(standard.wrong(block)))

    def _add(self, start: int, actual: Array, expected: Array, wrong: Array) -> None:
        errors = Errors(actual, expected)
        error = np.where(errors.clashes, np.inf, errors.error)
        unbounded = np.isinf(error)
        self._unbounded += int(np.count_nonzero(unbounded))
        decades = np.floor(np.log10(error[(error > 0) & ~unbounded])).astype(np.intp)
        self._decades += np.bincount(decades - _LOWEST_DECADE, minlength=self._decades.size)
        if not wrong.size:
            return
        positions, values = start + wrong, errors.actual[wrong]
        self.wrong += wrong.size
        self.zeros += int(np.count_nonzero((values == 0) & (errors.expected[wrong] != 0)))
        self.non_finite += int(np.count_nonzero(~np.isfinite(values)))
        for profile in (self.flat, *self.axes.values()):
            profile.add(positions)
        rows = positions // self._columns
        cells = rows // self._cell[0] * _MAP_COLUMNS + (positions - rows * self._columns) // self._cell[1]
        self._cells += np.bincount(cells, minlength=self._cells.size)
        quota = min(wrong.size, max(4, _SAMPLE * actual.size // self.pair.size))
        picked = wrong[np.linspace(0, wrong.size - 1, quota).astype(np.intp)]
        self._samples.append((start + picked, actual[picked], expected[picked]))
        self._keep_worst(start, actual, expected, wrong, error[wrong])

    def _keep_worst(self, start: int, actual: Array, expected: Array, wrong: Array, error: Array) -> None:
        for _ in range(min(_WORST, wrong.size)):
            at = int(error.argmax())
            if len(self.worst) == _WORST and error[at] <= self.worst[-1].error:
                return
            index = tuple(map(int, np.unravel_index(start + wrong[at], self.pair.shape)))
            a, g = (widen(side[wrong[at : at + 1]]).item() for side in (actual, expected))
            # Large integers can differ by less than float64 resolves.
            element = Element(index, a, g, abs(a - g) if type(a) is type(g) is int else float(error[at]))
            self.worst = sorted([*self.worst, element], key=lambda kept: -kept.error)[:_WORST]
            error[at] = -1

    def sample(self) -> tuple[Array, ...]:
        """The flat positions, actual values and expected values of some wrong elements from all over the tensor."""
        return tuple(map(np.concatenate, zip(*self._samples, strict=True)))

    def histogram(self) -> dict[str, int]:
        bars = {"0": self.pair.size - self.pair.unwritten - int(self._decades.sum()) - self._unbounded}
        used = np.flatnonzero(self._decades)
        shown = used[-_DECADES_SHOWN:]
        for decade in shown:
            exponent = int(decade) + _LOWEST_DECADE
            if decade == shown[0] and len(shown) < len(used):
                bars[f"under 1e{exponent + 1}"] = int(self._decades[: decade + 1].sum())
            else:
                bars[f"1e{exponent} to 1e{exponent + 1}"] = int(self._decades[decade])
        bars["NaN or infinite"] = self._unbounded
        return {label: count for label, count in bars.items() if count}

    def heat_map(self) -> HeatMap:
        heights, widths = (
            np.diff([*range(0, size, step), size])
            for size, step in zip((self._rows, self._columns), self._cell, strict=True)
        )
        counts = self._cells.reshape(_MAP_ROWS, _MAP_COLUMNS)[: heights.size, : widths.size]
        return HeatMap(self._rows, self._columns, *self._cell, (counts / np.outer(heights, widths)).tolist())
