"""Random elements for one tensor, within the limits that its spec sets."""

from __future__ import annotations

import math
from collections.abc import Iterable
from dataclasses import replace
from typing import Any, Final

import numpy as np

from opcheck.execution.contents import Limits
from opcheck.execution.random_floats import draw_rows
from opcheck.execution.recipe import PLANTS
from opcheck.model.dtype import is_float
from opcheck.model.errors import InputError
from opcheck.reference.base import Array
from opcheck.tensors.arrays import round_to, widen

_PLANTED_SHARE: Final = 0.01
_WHOLE_RANGES: Final = {"bool": (0, 1), "int2": (-2, 1), "int4": (-8, 7), "int8": (-128, 127), "uint8": (0, 255)}


def draw(name: str, dtype: str, shape: tuple[int, ...], limits: Limits, rng: np.random.Generator, seed: int) -> Array:
    """`rng` is the tensor's own, and `seed` the case's."""
    is_free = limits.low is None or limits.high is None
    low, high = _usual_range(dtype) if is_free else (limits.low, limits.high)
    if not math.prod(shape):
        return round_to(np.zeros(shape), dtype)
    if limits.per_row is not None:
        return round_to(rng.permuted(np.broadcast_to(np.arange(shape[-1]) < limits.per_row, shape), axis=-1), dtype)
    if "complex" in dtype:
        return round_to(rng.uniform(low, high, shape) + 1j * rng.uniform(low, high, shape), dtype)
    if is_float(dtype) and is_free and dtype != "float8_e8m0":
        return draw_rows(dtype, shape, limits, rng, seed)
    if is_float(dtype):
        work = np.float64 if dtype == "float64" else np.float32
        return _within(round_to(rng.random(shape, work) * (high - low) + low, dtype), low, high, dtype)

    low, high = math.ceil(low), math.floor(high)
    if low > high and limits.unused is None:
        raise InputError(f"there is no whole number from {low} to {high} for {name} to hold")
    values = np.full(shape, low if limits.unused is None else limits.unused, np.uint64 if high >= 2**63 else np.int64)
    read = limits.read_entries(shape)
    if low <= high:
        values[read] = _whole_numbers(int(read.sum()), low, high, limits, rng)
    return round_to(values, dtype)


def plant(name: str, array: Array, dtype: str, kinds: Iterable[str], rng: np.random.Generator) -> Array:
    """A copy in which each of `kinds` takes about 1% of the elements, and at least one."""
    planted, kinds = array.copy(), list(kinds)
    each = max(round(array.size * _PLANTED_SHARE), 1)
    places = rng.choice(array.size, min(each * len(kinds), array.size), replace=False)
    for number, kind in enumerate(kinds):
        value = round_to(np.float32(PLANTS[kind]), dtype)
        if not np.array_equal(widen(value), PLANTS[kind], equal_nan=True):
            raise InputError(f"{name} is {dtype}, which can't hold {kind}")
        planted.flat[places[number :: len(kinds)]] = value
    return planted


def _usual_range(dtype: str) -> tuple[Any, Any]:
    if is_float(dtype) or "complex" in dtype:
        return (0.5, 2.0) if dtype == "float8_e8m0" else (-1.0, 1.0)
    return _WHOLE_RANGES.get(dtype, (0, 100) if dtype.startswith("u") else (-100, 100))


def _within(values: Array, low: float, high: float, dtype: str) -> Array:
    """Rounding can carry a value just past a limit; such a value becomes one that is inside."""
    wide = widen(values)
    outside = (wide < low) | (wide > high)
    if outside.any():
        values = np.where(outside, round_to(np.float64(low / 2 + high / 2), dtype), values)
    return values


def _whole_numbers(count: int, low: int, high: int, limits: Limits, rng: np.random.Generator) -> Array:
    if limits.first is not None and count:
        rest = _whole_numbers(count - 1, max(low, limits.first), high, replace(limits, first=None), rng)
        return np.append(limits.first, rest)
    if limits.total is not None and count:
        totals = np.append(np.sort(rng.integers(0, limits.total, count - 1, endpoint=True)), limits.total)
        return totals if limits.ascending else np.diff(totals, prepend=0)
    room = high - low + 1
    if limits.distinct and count <= room:
        values = low + rng.choice(room, count, replace=False)
    elif limits.distinct:  # as few repeats as there can be, or none if slots may stay empty
        spare = np.arange(room, count) % room + low if limits.unused is None else np.full(count - room, limits.unused)
        values = rng.permutation(np.concatenate([np.arange(low, high + 1), spare]))
    else:
        values = rng.integers(low, high, count, np.uint64 if high >= 2**63 else np.int64, endpoint=True)
    return np.sort(values) if limits.ascending else values
