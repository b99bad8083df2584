"""Naming the fault behind the wrong elements, where chance could not have placed them so."""

from __future__ import annotations

import math
from collections.abc import Iterator
from itertools import combinations
from typing import Final

import numpy as np

from opcheck.precision.pair import Pair, as_numbers, gather
from opcheck.precision.result import ErrorPattern
from opcheck.precision.survey import Profile, Survey
from opcheck.precision.ttk import DEFAULTS
from opcheck.tensors.arrays import Array, is_integer, numpy_dtype, round_to

_NEARLY_ALL: Final = 0.95
"""A pattern must explain this share of the wrong elements; the rest may be rounding noise."""
_CHANCE: Final = 1e-5
_FEWEST: Final = 4
_ALIGNMENT: Final = 16
_MOST_AXES_TO_SWAP: Final = 8


def find_patterns(survey: Survey) -> list[ErrorPattern]:
    if not survey.wrong:
        return []
    value_pattern = next(_value_patterns(survey), None)
    return _place_patterns(survey) + ([value_pattern] if value_pattern else [])


def _place_patterns(survey: Survey) -> list[ErrorPattern]:
    opening = "wrong only in"
    tails, slices, smallest_slice = [], [], survey.pair.size
    for axis, profile in survey.axes.items():
        index = int(profile.counts.argmax())
        if start := _tail_start(survey, profile):
            message = f"{opening} the tail of axis {axis}: {_tail_words(start, profile.size)}"
            tails.append(ErrorPattern("tail", message, (axis,)))
        elif profile.step == 1 and _is_confined(survey, int(profile.counts[index]), survey.pair.size // profile.size):
            where = ", ".join(str(index) if other == axis else ":" for other in range(len(survey.pair.shape)))
            message = f"{opening} [{where}]: one of the {profile.size:,} batches, heads or rows on axis {axis}"
            slices.append(ErrorPattern("slice", message, (axis,)))
            smallest_slice = min(smallest_slice, survey.pair.size // profile.size)
    start = 0 if tails else _tail_start(survey, survey.flat)
    if start and survey.pair.size - start < smallest_slice - _ALIGNMENT:
        message = f"{opening} the tail of the flattened tensor: {_tail_words(start, survey.pair.size)}"
        return [ErrorPattern("tail", message)]
    return tails + slices


def _tail_words(start: int, size: int) -> str:
    return f"from index {start:,} of {size:,}, past a multiple of {start & -start:,}"


def _tail_start(survey: Survey, profile: Profile) -> int:
    """The multiple of 16 from which on the axis is wrong, or 0 if there is none."""
    run = max(_ALIGNMENT, profile.step)
    starts = np.arange(0, profile.size, run)
    beyond = np.add.reduceat(profile.counts, starts // profile.step)[::-1].cumsum()[::-1]
    # The cut with the most wrong elements past it, once each index has paid half of what a wrong one holds.
    last_density = beyond[-1] / (profile.size - starts[-1])
    cut = int((beyond - last_density / 2 * (profile.size - starts)).argmax())
    start, length = int(starts[cut]), profile.size - int(starts[cut])
    tail = profile.counts[start // profile.step :]
    is_filled = 2 * np.count_nonzero(tail) >= tail.size and tail.max() <= max(4 * tail.mean(), 4)
    region = survey.pair.size // profile.size * length
    return start if length <= start and is_filled and _is_confined(survey, int(beyond[cut]), region) else 0


def _is_confined(survey: Survey, inside: int, region: int) -> bool:
    """Whether `inside` wrong elements in a part of `region` elements are nearly all, and more than chance gives."""
    size, wrong = survey.pair.size, survey.wrong
    if inside < max(2, _NEARLY_ALL * wrong):
        return False
    chance = _log_choose(region, inside) + _log_choose(size - region, wrong - inside) - _log_choose(size, wrong)
    return chance + math.log(size / region) < math.log(_CHANCE)


def _log_choose(count: int, chosen: int) -> float:
    return math.lgamma(count + 1) - math.lgamma(chosen + 1) - math.lgamma(count - chosen + 1)


def _value_patterns(survey: Survey) -> Iterator[ErrorPattern]:
    pair = survey.pair
    if survey.wrong < _FEWEST or pair.dtype == "bool":
        return
    if survey.zeros >= _NEARLY_ALL * survey.wrong:
        yield ErrorPattern("zeros", "the wrong elements are zero, as if nothing was written there")
    if survey.non_finite >= _NEARLY_ALL * survey.wrong:
        yield ErrorPattern("non-finite", "the wrong elements are NaN or infinite: an overflow, or memory never set")
    positions, actual, expected = survey.sample()
    numbers = as_numbers(actual, expected)
    # Few distinct values fit any theory.
    if np.iscomplexobj(numbers[0]) or min(np.unique(side).size for side in numbers) < _FEWEST:
        return
    yield from _one_sided_rounding(*numbers, pair.dtype)
    yield from _misread_bits(*numbers)
    yield from _constant_factor(*numbers, pair.dtype)
    yield from _swapped_axes(pair, positions, actual)


def _agree(actual: Array, expected: Array, dtype: str) -> bool:
    rtol = DEFAULTS[dtype].rtol if dtype in DEFAULTS else 0
    actual, expected = as_numbers(actual, expected)
    atol = rtol * float(np.median(np.abs(np.nan_to_num(expected))))
    return bool(np.isclose(actual, expected, rtol, atol, equal_nan=True).mean() >= _NEARLY_ALL)


def _one_sided_rounding(actual: Array, expected: Array, dtype: str) -> Iterator[ErrorPattern]:
    moved = actual - np.rint(expected)
    ways = {"down": -1, "up": 1, "towards zero": -np.sign(expected)}
    for way, step in ways.items() if is_integer(dtype) else ():
        if np.mean(moved == step) >= _NEARLY_ALL:
            yield ErrorPattern("rounding", f"the values are rounded {way}, not to the nearest: check the rounding mode")


def _misread_bits(actual: Array, expected: Array) -> Iterator[ErrorPattern]:
    for side, suspect, other in (("actual", actual, expected), ("expected", expected, actual)):
        for read_as, written_as in (("bfloat16", "float16"), ("float16", "bfloat16")):
            codes = round_to(suspect, read_as)
            is_exact = np.array_equal(codes.astype(suspect.dtype), suspect, equal_nan=True)
            if is_exact and _agree(codes.view(numpy_dtype(written_as)), other, written_as):
                yield ErrorPattern("bits", f"the {side} tensor holds {written_as} bits, read as {read_as}")


def _constant_factor(actual: Array, expected: Array, dtype: str) -> Iterator[ErrorPattern]:
    ratios = actual.astype(np.float64) / expected
    factor = float(np.median(np.nan_to_num(ratios)))
    rounding = 2 * DEFAULTS[dtype].rtol if dtype in DEFAULTS else 0
    slack = min(rounding * abs(factor), abs(factor - 1) / 4)
    is_constant = np.mean(np.abs(ratios - factor) <= slack) >= _NEARLY_ALL
    if is_constant and factor not in (0, 1) and ratios.size >= 2 * _FEWEST:
        spelled = f"{factor:.4g}" if abs(factor - 1) > 0.01 else f"{factor:.8g}"
        yield ErrorPattern("factor", f"the wrong elements are {spelled} times the expected ones: check a scale")


def _swapped_axes(pair: Pair, positions: Array, actual: Array) -> Iterator[ErrorPattern]:
    axes = [axis for axis, size in enumerate(pair.shape) if size > 1]
    if not 2 <= len(axes) <= _MOST_AXES_TO_SWAP:
        return
    swaps, sources = [], []
    for first, second in combinations(axes, 2):
        order = list(range(len(pair.shape)))
        order[first], order[second] = second, first
        swapped = tuple(pair.shape[axis] for axis in order)
        # The kernel may have written in the swapped layout, or read as if its input were.
        for written, read in ((swapped, pair.shape), (pair.shape, swapped)):
            index = np.unravel_index(positions, written)
            sources.append(np.ravel_multi_index([index[axis] for axis in order], read))
            swaps.append((first, second))
    for swap, values in zip(swaps, gather(pair.expected, np.array(sources)), strict=True):
        if _agree(actual, values, pair.dtype):
            yield ErrorPattern("swap", f"the values are right, but axes {swap[0]} and {swap[1]} are swapped", swap)
