"""The precision standards of Huawei's test kit (TTK), each as a tally that takes a tensor block by block."""

from __future__ import annotations

import math
from abc import ABC, abstractmethod
from typing import Final, NamedTuple

import numpy as np

from opcheck.model.dtype import BITS
from opcheck.precision.pair import Errors, as_numbers
from opcheck.precision.result import Criterion
from opcheck.precision.settings import THRESHOLDS, Settings
from opcheck.tensors.arrays import Array, dtype_of, is_integer, round_to, widen


class Defaults(NamedTuple):
    rtol: float
    atol: float
    cap_floor: float
    limit: float
    floor: float
    close: float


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


def _at_most(name: str, value: float, limit: float) -> Criterion:
    return Criterion(name, value, "<=", limit, value <= limit)


def _count(mask: Array) -> int:
    return int(np.count_nonzero(mask))


class Standard(ABC):
    name: str

    def __init__(self, dtype: str, settings: Settings) -> None:
        self.dtype = dtype
        chosen = {name: value for name, value in settings.overrides.items() if name in THRESHOLDS[self.name]}
        self.thresholds = self.defaults() | chosen
        self.size = self.misses = self.clashes = 0

    def defaults(self) -> dict[str, float]:
        return {}

    def add(self, actual: Array, expected: Array) -> None:
        """Tallies one block."""
        self.size += actual.size
        self.misses += _count(self.wrong(actual, expected))

    @abstractmethod
    def criteria(self) -> list[Criterion]:
        """The verdict on the blocks so far, of which there must be one."""

    @abstractmethod
    def wrong(self, actual: Array, expected: Array) -> Array:
        """Which elements of a block are to blame, once every block has been tallied."""

    def _outside(self, errors: Errors) -> Array:
        return errors.error > self.thresholds["atol"] + self.thresholds["rtol"] * errors.magnitude


class Mixed(Standard):
    name = "mixed"
    largest_error = 0.0
    expected_there = 0.0

    def defaults(self) -> dict[str, float]:
        return {"rtol": DEFAULTS[self.dtype].rtol, "atol": DEFAULTS[self.dtype].atol, "max_miss": 0.01}

    def add(self, actual: Array, expected: Array) -> None:
        errors = self._errors(actual, expected)
        self.size += actual.size
        self.clashes += _count(errors.clashes)
        self.misses += _count(self._outside(errors) | errors.clashes)
        if (error := float(errors.error[errors.largest])) > self.largest_error:
            self.largest_error, self.expected_there = error, float(errors.magnitude[errors.largest])

    def criteria(self) -> list[Criterion]:
        return [
            _at_most("NaN or infinity clashes", self.clashes, 0),
            _at_most("share outside tolerance", self.misses / self.size, self.thresholds["max_miss"]),
            _at_most("largest error", self.largest_error, self._cap()),
        ]

    def wrong(self, actual: Array, expected: Array) -> Array:
        errors = self._errors(actual, expected)
        mask: Array = self._outside(errors) | errors.clashes | (errors.error > self._cap())
        return mask

    def _errors(self, actual: Array, expected: Array) -> Errors:
        errors = Errors(actual, expected)
        if errors.finite_pairs < actual.size:  # An output may overflow where the expected value would too.
            overflowed = round_to(errors.expected, self.dtype).astype(errors.actual.dtype) == errors.actual
            errors.clashes &= ~overflowed
        return errors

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

    def add(self, actual: Array, expected: Array) -> None:
        errors = Errors(actual, expected)
        relative = self._relative(errors)
        self.size += errors.finite_pairs
        self.clashes += _count(errors.clashes)
        self.total += float(relative.sum(dtype=np.float64))
        self.largest = max(self.largest, float(relative.max()))

    def criteria(self) -> list[Criterion]:
        limit, mean = self.thresholds["limit"], self.total / max(self.size, 1)
        return [
            _at_most("NaN or infinity clashes", self.clashes, 0),
            Criterion("mean relative error (MERE)", mean, "<", limit, mean < limit),
            Criterion("largest relative error (MARE)", self.largest, "<", 10 * limit, self.largest < 10 * limit),
        ]

    def wrong(self, actual: Array, expected: Array) -> Array:
        errors = Errors(actual, expected)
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
        return [_at_most("share outside tolerance", share, self.thresholds["max_miss"])]

    def wrong(self, actual: Array, expected: Array) -> Array:
        errors = Errors(actual, expected)
        mask: Array = self._outside(errors) | errors.clashes
        return mask


class Cosine(Standard):
    name = "cosine"
    product = actual_square = expected_square = 0.0

    def defaults(self) -> dict[str, float]:
        return {"min_cosine": 0.99}

    def add(self, actual: Array, expected: Array) -> None:
        a, g = actual.astype(np.float64), expected.astype(np.float64)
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

    def wrong(self, actual: Array, expected: Array) -> Array:
        """The cosine blames no element, so these are the non-finite ones and those outside `mixed`'s tolerance."""
        errors, defaults = Errors(actual, expected), DEFAULTS[self.dtype]
        special = ~(np.isfinite(errors.actual) & np.isfinite(errors.expected))
        mask: Array = (errors.error > defaults.atol + defaults.rtol * errors.magnitude) | special
        return mask


class Exact(Standard):
    name = "exact"

    def criteria(self) -> list[Criterion]:
        return [_at_most("elements that differ", self.misses, 0)]

    def wrong(self, actual: Array, expected: Array) -> Array:
        mask: Array
        if is_integer(self.dtype) or self.dtype == "bool":
            mask = widen(actual) != _whole(expected)
        elif "complex" in self.dtype or "complex" in dtype_of(expected):
            a, g = as_numbers(actual, round_to(expected, self.dtype) if "complex" in self.dtype else expected)
            mask = _bits_differ(a.real, g.real) | _bits_differ(a.imag, g.imag)
        else:
            mask = _bits_differ(actual, round_to(expected, self.dtype))
        return mask


def _whole(values: Array) -> Array:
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
            return [_at_most("elements off by more than 1", self.misses, 0)]
        return [
            _at_most("NaN or infinity clashes", self.clashes, 0),
            _at_most("share off by more than 1 code", self.misses / self.size, 0.001),
        ]

    def add(self, actual: Array, expected: Array) -> None:
        super().add(actual, expected)
        if not is_integer(self.dtype):
            self.clashes += _count(Errors(actual, round_to(expected, self.dtype)).clashes)

    def wrong(self, actual: Array, expected: Array) -> Array:
        if is_integer(self.dtype):
            errors = Errors(actual, _whole(expected))
            return np.logical_or(errors.error > 1, errors.clashes)
        rounded = round_to(expected, self.dtype)
        errors = Errors(actual, rounded)
        mask: Array = ((np.abs(_rank(actual) - _rank(rounded)) > 1) & (errors.error > 0)) | errors.clashes
        return mask


def _rank(float8: Array) -> Array:
    """Codes numbered in the order of their values."""
    codes = float8.view(np.uint8).astype(np.int16)
    return np.where(codes & 0x80, -(codes & 0x7F), codes)


_STANDARDS: Final[dict[str, type[Standard]]] = {
    kind.name: kind for kind in (Mixed, MereMare, Close, Cosine, Exact, Quant)
}


def choose_standard(asked: str, dtypes: tuple[str, str], settings: Settings) -> Standard:
    """The standard that stands in for `asked`, given the dtypes of the output and of the expected tensor."""
    dtype = dtypes[0]
    if asked == "quant" and dtype in ("int8", "int4"):
        name = "quant"
    elif asked == "exact" or dtype not in DEFAULTS:
        name = "exact"
    elif any("complex" in side for side in dtypes):
        name = "close"
    else:
        name = "mixed" if asked == "quant" and BITS[dtype] > 8 else asked
    return _STANDARDS[name](dtype, settings)
