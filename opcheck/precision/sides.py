"""The two sides of a comparison: opening them, and settling the dtype and shape that each stands for."""

from __future__ import annotations

from pathlib import Path
from typing import cast

import numpy as np

from opcheck.model.dtype import BITS, is_float, parse_dtype
from opcheck.model.errors import InputError
from opcheck.model.words import did_you_mean
from opcheck.precision.pair import Comparand, Pair, type_of
from opcheck.precision.settings import DEFAULT, Settings
from opcheck.tensors.arrays import dtype_of, numpy_dtype, round_to, unpack_nibbles, widen
from opcheck.tensors.file import TensorFile
from opcheck.tensors.manifest import Record
from opcheck.tensors.marks import Marks
from opcheck.tensors.read import open_collection, open_tensor, split_spelling


def open_sides(actual: str, expected: str) -> tuple[dict[str, TensorFile], dict[str, TensorFile]]:
    """Two files, folders or archives as named tensors. A single file finds its namesake in a collection."""
    sides = [_open_side(actual), _open_side(expected)]
    files = [side for side in sides if isinstance(side, TensorFile)]
    if not files:
        return cast(dict[str, TensorFile], sides[0]), cast(dict[str, TensorFile], sides[1])
    name = files[0].entry or files[0].path.stem
    named = []
    for spelling, side in zip((actual, expected), sides, strict=True):
        if isinstance(side, TensorFile):
            named.append({name: side})
        elif name in side or (len(side) == 1 and not Path(spelling).is_dir()):
            named.append({name: side.get(name) or next(iter(side.values()))})
        else:
            raise InputError(f"{spelling} holds no tensor named {name}{did_you_mean(name, side)}")
    return named[0], named[1]


def _open_side(spelling: str) -> TensorFile | dict[str, TensorFile]:
    path, rest = split_spelling(spelling)
    is_archive = not rest and path.suffix.lower() in (".npz", ".safetensors", ".pt", ".pth")
    if not (is_archive or Path(spelling).expanduser().is_dir()):
        return open_tensor(spelling)
    files = {name: file for name, file in open_collection(spelling).items() if not file.storage.is_word}
    first = next(iter(files.values()))
    return first if is_archive and not first.entry else files


def paired(actual: Comparand, expected: Comparand, settings: Settings, marks: Marks) -> tuple[Pair, list[str]]:
    """The two as they are to be judged, and any remarks on how their files were read."""
    actual, expected = _settle_types(actual, expected, settings.dtype and parse_dtype(settings.dtype))
    remarks = [side.remark for side in (actual, expected) if isinstance(side, TensorFile) and side.remark]
    if settings.asked in (None, DEFAULT) and _is_narrow_float(expected) and not _is_narrow_float(actual):
        actual = _as_output(actual, str(type_of(expected).dtype))  # a step of such a dtype is no tolerance
    return Pair(_unpacked(actual, marks.holds), _unpacked(expected, marks.holds), marks), remarks


def _known_dtype(source: Comparand) -> str | None:
    """None for a file of which nothing has said yet what it holds."""
    return source.dtype if isinstance(source, TensorFile) else dtype_of(source)


def _is_narrow_float(source: Comparand) -> bool:
    dtype = str(type_of(source).dtype)
    return is_float(dtype) and BITS[dtype] <= 8


def _unpacked(source: Comparand, holds: str | None) -> Comparand:
    """Words of 4-bit values as those values."""
    if holds is None or type_of(source).dtype not in ("int32", "uint8", "int8") or not type_of(source).shape:
        return source
    words = np.ascontiguousarray(source.load() if isinstance(source, TensorFile) else source)
    return unpack_nibbles(words.view(np.uint8)).view(numpy_dtype(holds))


def _settle_types(actual: Comparand, expected: Comparand, dtype: str | None) -> tuple[Comparand, Comparand]:
    """Applies the user's word for the output's dtype, and fills in what a file does not say from the other side."""
    if dtype and not (is_float(dtype) and _is_untyped_integer(actual, expected, dtype)):
        actual = _as_output(actual, dtype)
    if isinstance(expected, TensorFile):
        if isinstance(actual, TensorFile) and not dtype and _is_recorded_for(expected, actual):
            actual = actual.recorded_as(Record(expected.dtype))
        # An int16 file is bits if the output is a 16-bit float.
        output = _known_dtype(actual)
        if output and BITS[output] == 16 and not expected.is_raw and expected.holding(output).is_bits:
            expected = expected.holding(output)
    actual = _completed(actual, expected)
    return actual, _completed(expected, actual)


def _is_untyped_integer(actual: Comparand, expected: Comparand, dtype: str) -> bool:
    """Whether `actual` is a bare file of indices or a mask, to go by what is expected of it."""
    if not isinstance(actual, TensorFile) or actual.dtype is not None:
        return False
    theirs = _known_dtype(expected)
    return theirs is not None and not is_float(theirs) and BITS[theirs] != BITS[dtype]


def _is_recorded_for(expected: TensorFile, actual: TensorFile) -> bool:
    """Whether dtypes.json names a dtype for the expected file that the actual .npy could not have stated."""
    return expected.promised_exact and not actual.is_raw and not actual.promised_exact and not actual.is_stated


def _as_output(actual: Comparand, dtype: str) -> Comparand:
    current = _known_dtype(actual)
    if isinstance(actual, TensorFile) and (current is None or (not actual.is_raw and actual.holding(dtype).is_bits)):
        return actual.holding(dtype)
    if is_float(dtype) and not is_float(str(current)):  # The indices and masks beside a float output stay exact.
        return actual
    if isinstance(actual, TensorFile):
        return actual.holding(dtype)
    rounded = round_to(actual, dtype)
    if not is_float(dtype) and not np.array_equal(widen(rounded), widen(actual)):
        raise InputError(f"the output holds values that are not {dtype}")
    return rounded


def _completed(source: Comparand, other: Comparand) -> Comparand:
    if not isinstance(source, TensorFile):
        return source
    if source.dtype is None:
        source = source.holding(_known_dtype(other))
    if not source.is_raw or source.shape is not None or source.dtype is None:
        return source
    if isinstance(other, TensorFile) and other.is_raw and other.shape is None:
        return source.holding(shape=(8 * source.storage.size // max(BITS[source.dtype], 1),))
    other = _completed(other, source.holding(shape=()))
    return source.holding(shape=cast(tuple[int, ...], type_of(other).shape))
