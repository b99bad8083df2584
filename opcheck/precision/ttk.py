"""The precision standards of Huawei's test kit (TTK)."""

from __future__ import annotations

import math
from typing import Final, NamedTuple

import numpy as np

from opcheck.model.dtype import BITS
from opcheck.precision.pair import Errors, Rows, as_numbers
from opcheck.precision.result import Criterion
from opcheck.precision.tally import Standard, at_most, count
from opcheck.tensors.arrays import Array, dtype_of, is_integer, round_to, widen


class Defaults(NamedTuple):
    """The thresholds for one dtype."""

    rtol: float
    atol: float
    cap_floor: float
    """These three are `mixed`'s. Its cap on the largest error is never under this."""
    limit: float
    floor: float
    """These two are `mere-mare`'s."""
    close: float
    """Both the relative tolerance of `close`, and the share that may miss it."""


_FLOAT32: Final = Defaults(2**-10, 2**-16, 0.01, 2**-13, 2**-23, 1e-4)
DEFAULTS: Final = {
    "float16": Defaults(2**-9, 2**-9, 0.1, 2**-10, 2**-11, 1e-3),
    "bfloat16": Defaults(2**-6, 2**-6, 1, 2**-7, 2**-8, 1e-3),
    "float32": _FLOAT32,
    "float64": _FLOAT32._replace(floor=1e-7),
    "float8_e4m3fn": Defaults(2**-2, 2**-4, 1, 2**-3, 1e-7, 0.25),
    "float8_e5m2": Defaults(2**-1, 2**-3, 0.1, 2**-2, 1e-7, 0.5),
    "complex64": _FLOAT32,
    "complex128": _FLOAT32,
}
_CAP_IN_ULPS: Final = 32


def _outside(errors: Errors, thresholds: dict[str, float]) -> Array:
    return errors.error > thresholds["atol"] + thresholds["rtol"] * errors.magnitude


class Mixed(Standard):
    name = "mixed"
    largest_error = 0.0
    expected_there = 0.0

    def defaults(self) -> dict[str, float]:
        return {"rtol": DEFAULTS[self.dtype].rtol, "atol": DEFAULTS[self.dtype].atol, "max_miss": 0.01}

    def add(self, block: Rows) -> None:
        errors = self.errors_short_of_overflow(block)
        self.size += block.judged
        self.clashes += count(errors.clashes)
        self.misses += count(_outside(errors, self.thresholds) | errors.clashes)
        if (error := float(errors.error[errors.largest])) > self.largest_error:
            self.largest_error, self.expected_there = error, float(errors.magnitude[errors.largest])

    def criteria(self) -> list[Criterion]:
        return [
            self.no_clashes(),
            at_most("share outside tolerance", self.misses / self.size, self.thresholds["max_miss"]),
            at_most("largest error", self.largest_error, self._cap()),
        ]

    def wrong(self, block: Rows) -> Array:
        errors = self.errors_short_of_overflow(block)
        mask: Array = _outside(errors, self.thresholds) | errors.clashes | (errors.error > self._cap())
        return mask

    def _cap(self) -> float:
        if "cap" in self.thresholds:
            return self.thresholds["cap"]
        return max(DEFAULTS[self.dtype].cap_floor, _CAP_IN_ULPS * _ulp(self.expected_there, self.dtype))


def _ulp(magnitude: float, dtype: str) -> float:
    """The gap up from `magnitude` once rounded (down, from the maximum); 0 if it rounds out of range."""
    rounded = round_to(np.array([magnitude]), dtype)
    code = rounded.view(f"u{rounded.itemsize}")
    below, at, above = widen(np.concatenate([code - 1, code, code + 1]).view(rounded.dtype)).tolist()
    if not math.isfinite(at):
        return 0.0
    return float(above - at if math.isfinite(above) else at - below)


class MereMare(Standard):
    name = "mere-mare"
    total = 0.0
    largest = 0.0

    def defaults(self) -> dict[str, float]:
        return {"limit": DEFAULTS[self.dtype].limit, "floor": DEFAULTS[self.dtype].floor}

    def add(self, block: Rows) -> None:
        errors = Errors(block.actual, block.expected)
        relative = self._relative(errors)
        self.size += errors.finite_pairs - (block.actual.size - block.judged)
        self.clashes += count(errors.clashes)
        self.total += float(relative.sum(dtype=np.float64))
        self.largest = max(self.largest, float(relative.max()))

    def criteria(self) -> list[Criterion]:
        limit, mean = self.thresholds["limit"], self.total / max(self.size, 1)
        return [
            self.no_clashes(),
            Criterion("mean relative error (MERE)", mean, "<", limit, mean < limit),
            Criterion("largest relative error (MARE)", self.largest, "<", 10 * limit, self.largest < 10 * limit),
        ]

    def wrong(self, block: Rows) -> Array:
        errors = Errors(block.actual, block.expected)
        _, mean, largest = self.criteria()
        mask: Array = (self._relative(errors) >= (largest if mean.ok else mean).limit) | errors.clashes
        return mask

    def _relative(self, errors: Errors) -> Array:
        scale = errors.magnitude + self.thresholds["floor"]
        relative: Array = errors.error / scale
        if not self.thresholds["floor"]:
            relative[errors.error == 0] = 0  # not 0 / 0
        return relative


class Close(Standard):
    name = "close"

    def defaults(self) -> dict[str, float]:
        return {"rtol": DEFAULTS[self.dtype].close, "atol": 1e-8, "max_miss": DEFAULTS[self.dtype].close}

    def criteria(self) -> list[Criterion]:
        # Spelled as TTK does, whose rounding fails 1 miss in 1,000 against 0.001.
        share = 1 - (self.size - self.misses) / self.size
        return [at_most("share outside tolerance", share, self.thresholds["max_miss"])]

    def wrong(self, block: Rows) -> Array:
        errors = Errors(block.actual, block.expected)
        mask: Array = _outside(errors, self.thresholds) | errors.clashes
        return mask


class Cosine(Standard):
    name = "cosine"
    product = actual_square = expected_square = 0.0

    def defaults(self) -> dict[str, float]:
        return {"min_cosine": 0.99}

    def add(self, block: Rows) -> None:
        a, g = block.actual.astype(np.float64), block.expected.astype(np.float64)
        # einsum, since waking BLAS's threads costs more than a block's sum.
        self.product += float(np.einsum("i,i", a, g))
        self.actual_square += float(np.einsum("i,i", a, a))
        self.expected_square += float(np.einsum("i,i", g, g))

    def criteria(self) -> list[Criterion]:
        least = self.thresholds["min_cosine"]
        if self.product == self.actual_square == self.expected_square < math.inf:
            cosine = 1.0
        else:
            norms = math.sqrt(self.actual_square) * math.sqrt(self.expected_square)
            cosine = self.product / norms if norms else 0.0
        return [Criterion("cosine similarity", cosine, ">=", least, cosine >= least)]

    def wrong(self, block: Rows) -> Array:
        """The cosine blames no element, so these are the non-finite ones and those outside `mixed`'s tolerance."""
        errors, defaults = Errors(block.actual, block.expected), DEFAULTS[self.dtype]
        special = ~(np.isfinite(errors.actual) & np.isfinite(errors.expected))
        mask: Array = (errors.error > defaults.atol + defaults.rtol * errors.magnitude) | special
        return mask


class Exact(Standard):
    name = "exact"

    def criteria(self) -> list[Criterion]:
        return [at_most("elements that differ", self.misses, 0)]

    def wrong(self, block: Rows) -> Array:
        actual, expected = block.actual, block.expected
        mask: Array
        if is_integer(self.dtype) or self.dtype == "bool":
            mask = widen(actual) != whole(expected)
        elif "complex" in self.dtype or "complex" in dtype_of(expected):
            a, g = as_numbers(actual, round_to(expected, self.dtype) if "complex" in self.dtype else expected)
            mask = _bits_differ(a.real, g.real) | _bits_differ(a.imag, g.imag)
        else:
            mask = _bits_differ(actual, round_to(expected, self.dtype))
        return mask


def whole(values: Array) -> Array:
    values = widen(values)
    return np.rint(values) if values.dtype.kind == "f" else values


def _bits_differ(actual: Array, expected: Array) -> Array:
    mask: Array = actual.view(f"u{actual.itemsize}") != expected.view(f"u{actual.itemsize}")
    if mask.any():
        mask &= ~(np.isnan(actual) & np.isnan(expected))
    return mask


class Quant(Standard):
    """A quantised value may fall on either side of a rounding boundary. For float8 this is TTK's `requant`."""

    name = "quant"

    def criteria(self) -> list[Criterion]:
        if is_integer(self.dtype):
            return [at_most("elements off by more than 1", self.misses, 0)]
        return [
            self.no_clashes(),
            at_most("share off by more than 1 code", self.misses / self.size, 0.001),
        ]

    def add(self, block: Rows) -> None:
        super().add(block)
        if not is_integer(self.dtype):
            self.clashes += count(Errors(block.actual, round_to(block.expected, self.dtype)).clashes)

    def wrong(self, block: Rows) -> Array:
        actual, expected = block.actual, block.expected
        if is_integer(self.dtype):
            errors = Errors(actual, whole(expected))
            return np.logical_or(errors.error > 1, errors.clashes)
        rounded = round_to(expected, self.dtype)
        errors = Errors(actual, rounded)
        mask: Array = ((code_distance(actual, rounded) > 1) & (errors.error > 0)) | errors.clashes
        return mask


def code_distance(actual: Array, expected: Array) -> Array:
    """How many values of a narrow float lie between the two."""
    distance: Array = np.abs(_rank(actual) - _rank(expected))
    return distance


def _rank(narrow: Array) -> Array:
    """Codes numbered in the order of their values."""
    dtype, codes = dtype_of(narrow), narrow.view(np.uint8).astype(np.int16)
    sign = 0 if dtype == "float8_e8m0" else 1 << BITS[dtype] - 1
    return np.where(codes & sign, -(codes & sign - 1), codes)
