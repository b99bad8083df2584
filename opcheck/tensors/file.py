"""A tensor in a file: its type from the header, and its elements on demand."""

from __future__ import annotations

import math
from collections.abc import Iterator
from dataclasses import dataclass, replace
from functools import cached_property
from pathlib import Path
from typing import Final

import numpy as np

from opcheck.model.dtype import BITS, is_float
from opcheck.model.errors import InputError
from opcheck.model.tensor import ND, TensorType, spell_shape
from opcheck.model.words import counted, listed
from opcheck.tensors.arrays import Array, dtype_name, is_integer, numpy_dtype, round_to, unpack_nibbles, widen
from opcheck.tensors.formats import RAW, READERS
from opcheck.tensors.manifest import MANIFEST, Record
from opcheck.tensors.storage import Storage, array_blocks
from opcheck.tensors.tiles import from_tiles, tiled_shape

_PROBE: Final = 2**16
_LOAD_BLOCK: Final = 2**20
_USUAL_DTYPES: Final = ("int4", "int8", "float16", "bfloat16", "float32", "int32", "int64", "float64")


@dataclass(frozen=True)
class TensorFile:
    storage: Storage
    entry: str = ""
    dtype: str | None = None
    """What the elements stand for; None where nothing has said so yet, as for a bare .bin."""
    shape: tuple[int, ...] | None = None
    """The shape that was stated for the file, if any."""
    format: str = ND
    is_tiled: bool = False
    """Whether the bytes are FRACTAL_NZ's padded tiles. `shape` is the logical one all the same."""
    standard: str | None = None
    """The precision standard that dtypes.json records for it."""
    promised_exact: bool = False
    """Whether `dtype` is dtypes.json's word, which holds only for values that need no rounding."""
    is_stated: bool = False
    """Whether `dtype` is the user's word, or that of a record which the header bears out."""
    stale_dtype: str | None = None
    """What dtypes.json says of it, where its values show that to be wrong."""

    @property
    def path(self) -> Path:
        return self.storage.path

    @property
    def is_raw(self) -> bool:
        suffix = self.path.suffix.lower()
        return suffix == RAW or suffix not in READERS

    def __str__(self) -> str:
        return f"{self.path}:{self.entry}" if self.entry else str(self.path)

    def holding(self, dtype: str | None = None, shape: tuple[int, ...] | None = None) -> TensorFile:
        """The same file, said to hold `dtype` or `shape`."""
        file = self if dtype is None else replace(self, dtype=dtype, promised_exact=False, is_stated=True)
        return file if shape is None else replace(file, shape=shape)

    def recorded_as(self, record: Record) -> TensorFile:
        """The file as dtypes.json describes it, unless its first values show that the record is stale."""
        if self.is_raw:
            return replace(self, dtype=record.dtype, shape=record.shape, standard=record.standard)
        if record.dtype == self.dtype:
            return replace(self, standard=record.standard, is_stated=True)
        recorded = replace(self, dtype=record.dtype, standard=record.standard, promised_exact=True)
        # Only a widened or typeless file can stand for another dtype.
        if self.dtype not in (None, "float32" if is_float(str(record.dtype)) else "int8") and not recorded.is_bits:
            return self
        try:
            next(recorded.blocks(_PROBE), None)
        except InputError:
            return self
        return recorded

    @property
    def remark(self) -> str | None:
        if self.stale_dtype and not self.is_stated:
            return f"{self} is read as {self.dtype}: {MANIFEST} says {self.stale_dtype}, which it does not hold"
        return None

    @cached_property
    def type(self) -> TensorType:
        """Raises `InputError` if the dtype or shape is missing, or does not fit the file."""
        return TensorType(str(self.dtype), self._sizes, self.format)

    def load(self) -> Array:
        """The whole tensor, in its true dtype."""
        shape, size = self._sizes, math.prod(self._sizes)
        if self.is_tiled:
            tiles = replace(self, is_tiled=False, shape=tiled_shape(shape, str(self.dtype)))
            return from_tiles(tiles.load(), shape)
        if size and self.storage.dtype == numpy_dtype(str(self.dtype)) and not self.is_raw:
            (whole,) = self.blocks(size)
            return whole.reshape(shape)
        whole = np.empty(size, numpy_dtype(str(self.dtype)))
        for position, block in enumerate(self.blocks(_LOAD_BLOCK)):
            whole[position * _LOAD_BLOCK :][: block.size] = block
        return whole.reshape(shape)

    def blocks(self, size: int) -> Iterator[Array]:
        """The elements in C order and in their true dtype, `size` at a time: a multiple of 8, for packed types."""
        if self.is_tiled:
            yield from array_blocks(self.load(), size)
            return
        left, dtype = math.prod(self._sizes), str(self.dtype)
        if self.is_raw:
            size = size * BITS[dtype] // 8
        elif self._is_packed:
            size //= 8
        for stored in self.storage.blocks(size):
            block = self._decode(stored, dtype)[:left]
            left -= block.size
            yield block

    @property
    def _is_packed(self) -> bool:
        if self.is_raw:
            return BITS[str(self.dtype)] == 4
        return self.dtype == "int4" and dtype_name(self.storage.dtype) == "int32" and bool(self.storage.shape)

    @property
    def is_bits(self) -> bool:
        """Whether the stored elements are bit patterns, as after `tensor.view(torch.int16)`."""
        stored, dtype = dtype_name(self.storage.dtype), str(self.dtype)
        width = 8 * self.storage.dtype.itemsize
        return stored is None or (is_integer(stored) and is_float(dtype) and width == BITS[dtype] <= 16)

    def _decode(self, stored: Array, dtype: str) -> Array:
        target = numpy_dtype(dtype)
        if self._is_packed:
            return unpack_nibbles(stored.view(np.uint8)).view(target)
        if dtype == "bool" and (self.is_raw or stored.dtype == target):
            return np.not_equal(stored.view(np.uint8), 0)
        if self.is_raw or self.is_bits or stored.dtype == target:
            return stored.view(target)
        values = round_to(stored, dtype)
        if self.promised_exact or not (is_float(dtype) or "complex" in dtype):
            before, after = widen(stored), widen(values)
            if (changed := (before != after) & ~(np.isnan(before) & np.isnan(after))).any():
                problem = f"{self} holds {before[changed.argmax()]}, which is no {dtype} value"
                advice = f", though {MANIFEST} says {dtype}; write {self}:{dtype_name(stored.dtype)}"
                raise InputError(problem + advice if self.promised_exact else problem)
        return values

    @cached_property
    def _sizes(self) -> tuple[int, ...]:
        if self.storage.fault:
            raise InputError(f"can't read {self}: {self.storage.fault}")
        if self.is_raw:
            return self._raw_sizes()
        if self.dtype is None:
            raise InputError(f"{self} does not name its 1-byte dtype; write {self}:float8_e4m3fn or {self}:int4")
        stored, sizes = dtype_name(self.storage.dtype), self.storage.shape
        if (stored is None and BITS[self.dtype] > 8) or ("complex" in str(stored) and "complex" not in self.dtype):
            raise InputError(f"{self} holds {stored or '1-byte'} elements, which can't stand for {self.dtype}")
        if self._is_packed:
            sizes = (*sizes[:-1], 8 * sizes[-1])
        if self.shape not in (None, sizes):
            raise InputError(f"{self} has shape {spell_shape(sizes)}, not {spell_shape(self.shape or ())}")
        return sizes

    def _raw_sizes(self) -> tuple[int, ...]:
        length = self.storage.size
        if self.dtype is None or self.shape is None:
            dtype = self.dtype or ("int8" if length % 2 else "float16")
            sizes = "x".join(map(str, self.shape or [length * 8 // max(BITS[dtype], 1)]))
            raise InputError(f"{self} is raw bytes, so it needs a shape and a dtype, as in {self}:{sizes}:{dtype}")
        if BITS[self.dtype] % 8 and BITS[self.dtype] != 4:
            raise InputError(f"{self}: opcheck does not know how {self.dtype} is packed in a raw file")
        stated = TensorType(self.dtype, self.shape)
        if self.is_tiled:
            tiles = TensorType(self.dtype, tiled_shape(self.shape, self.dtype))
            if tiles.nbytes != length:
                problem = f"{self} has {counted(length, 'byte')}, but {stated}@NZ takes {tiles.nbytes:,}"
                raise InputError(f"{problem}, as the tiles {spell_shape(tiles.shape)}")
        elif stated.nbytes != length:
            problem = f"{self} has {counted(length, 'byte')}, but {stated} takes {stated.nbytes:,}"
            raise InputError(f"{problem}; {_what_would_fit(length, self.dtype, self.shape)}")
        return self.shape


def _what_would_fit(length: int, dtype: str, shape: tuple[int, ...]) -> str:
    if not length:
        return "the file is empty"
    fits = [str(other) for name in _USUAL_DTYPES if (other := TensorType(name, shape)).nbytes == length]
    count, spare = divmod(8 * length, BITS[dtype])
    if not spare:
        resized = [
            (*shape[:axis], count // others, *shape[axis + 1 :])
            for axis in range(len(shape))
            if (others := math.prod(shape[:axis] + shape[axis + 1 :])) and count % others == 0
        ]
        fits += [str(TensorType(dtype, sizes)) for sizes in resized or [(count,)]]
    return f"{listed(fits, 'or')} would fit" if fits else f"no {dtype} tensor has that size, so it may be cut short"
