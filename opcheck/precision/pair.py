"""An output and its expected tensor, walked side by side in blocks that fit a cache."""

from __future__ import annotations

import math
from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property
from typing import Final, NamedTuple, TypeAlias, cast

import numpy as np

from opcheck.model.tensor import TensorType
from opcheck.tensors.arrays import Array, dtype_of
from opcheck.tensors.file import TensorFile
from opcheck.tensors.marks import Marks
from opcheck.tensors.storage import array_blocks

BLOCK: Final = 2**16
SHORT_ROW: Final = 16
"""A row of fewer elements says little about the size of its values."""
_LARGEST_BLOCK: Final = 2**21
Comparand: TypeAlias = Array | TensorFile


def type_of(source: Comparand) -> TensorType:
    return source.type if isinstance(source, TensorFile) else TensorType(dtype_of(source), source.shape)


def blocks_of(source: Comparand, size: int = BLOCK) -> Iterator[Array]:
    return source.blocks(size) if isinstance(source, TensorFile) else array_blocks(source, size)


def gather(source: Comparand, positions: Array) -> Array:
    """The elements at flat `positions`, in one pass."""
    order = np.argsort(positions, axis=None)
    ordered, found = positions.reshape(-1)[order], []
    for number, block in enumerate(blocks_of(source)):
        first, last = np.searchsorted(ordered, [number * BLOCK, (number + 1) * BLOCK])
        found.append(block[ordered[first:last] - number * BLOCK])
    return np.concatenate(found)[np.argsort(order)].reshape(positions.shape)


def as_numbers(actual: Array, expected: Array) -> tuple[Array, Array]:
    """Both in the type that the standards compute in: float32, unless either side needs more."""
    dtypes = {dtype_of(actual), dtype_of(expected)}
    wide = bool(dtypes & {"float64", "complex128", "int32", "uint32", "int64", "uint64"})
    kinds = (np.complex64, np.complex128) if dtypes & {"complex64", "complex128"} else (np.float32, np.float64)
    return actual.astype(kinds[wide], copy=False), expected.astype(kinds[wide], copy=False)


class Errors:
    """A block's absolute errors. A pair with a NaN or an infinity has error 0 and magnitude 0, and may clash."""

    def __init__(self, actual: Array, expected: Array) -> None:
        self.actual, self.expected = as_numbers(actual, expected)
        self.error: Array = np.abs(self.actual - self.expected)
        self.magnitude: Array = np.abs(self.expected)
        self.clashes: Array = np.zeros(actual.size, bool)
        self.finite_pairs = actual.size
        self.largest = int(self.error.argmax())  # argmax stops at a NaN, so one look tells if all is finite
        if not np.isfinite(self.error[self.largest]):
            self._set_aside_non_finite()

    def _set_aside_non_finite(self) -> None:
        special = ~(np.isfinite(self.actual) & np.isfinite(self.expected))
        agree = (self.actual == self.expected) | (np.isnan(self.actual) & np.isnan(self.expected))
        self.clashes = special & ~agree
        self.error[special] = self.magnitude[special] = 0
        self.finite_pairs -= int(np.count_nonzero(special))
        self.largest = int(self.error.argmax())


class Rows(NamedTuple):
    """Whole rows, flattened; or a piece of a very long row, which then counts as one."""

    start: int
    width: int
    actual: Array
    expected: Array
    unwritten: Array | None = None
    """Both sides hold zeros there."""
    scale: Array | None = None

    @property
    def judged(self) -> int:
        return self.actual.size - (0 if self.unwritten is None else int(np.count_nonzero(self.unwritten)))


@dataclass(frozen=True)
class Pair:
    actual: Comparand
    expected: Comparand
    marks: Marks

    @cached_property
    def dtype(self) -> str:
        """The output's."""
        return str(type_of(self.actual).dtype)

    @cached_property
    def expected_dtype(self) -> str:
        return str(type_of(self.expected).dtype)

    @cached_property
    def shape(self) -> tuple[int, ...]:
        return cast(tuple[int, ...], type_of(self.actual).shape)

    @property
    def size(self) -> int:
        return math.prod(self.shape)

    @cached_property
    def unwritten(self) -> int:
        """How many elements are not judged."""
        mask = self.marks.unwritten
        return 0 if mask is None or not self.size else int(np.count_nonzero(mask)) * (self.size // mask.size)

    def blocks(self) -> Iterator[Rows]:
        width = self.shape[-1] if self.shape else 1
        unit = math.lcm(width * (SHORT_ROW if width < SHORT_ROW else 1), 8)  # a file unpacks eight at a time
        size = unit * max(BLOCK // unit, 1) if unit <= _LARGEST_BLOCK else BLOCK
        sides = zip(blocks_of(self.actual, size), blocks_of(self.expected, size), strict=True)
        for number, (actual, expected) in enumerate(sides):
            part = slice(number * size, number * size + actual.size)
            unwritten, scale = (self._part_of(mark, part) for mark in (self.marks.unwritten, self.marks.scale))
            if unwritten is not None:
                actual, expected = (np.where(unwritten, np.zeros((), side.dtype), side) for side in (actual, expected))
            yield Rows(part.start, actual.size if size % width else width, actual, expected, unwritten, scale)

    def _part_of(self, mark: Array | None, part: slice) -> Array | None:
        return None if mark is None else np.asarray(np.broadcast_to(mark, self.shape).flat[part])
