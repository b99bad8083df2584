"""What an expected tensor says about how to judge a kernel against it, and how that travels with the tensor."""

from __future__ import annotations

import weakref
from dataclasses import dataclass
from pathlib import Path
from typing import Final

import numpy as np

from opcheck.model.errors import InputError
from opcheck.tensors.arrays import Array
from opcheck.tensors.file import TensorFile
from opcheck.tensors.manifest import MANIFEST, MARKS_SUFFIX, read_manifest
from opcheck.tensors.ownership import digest_of

ARRAY_MARKS: Final = ("unwritten", "scale", "scores")
"""Those that a reference returns beside an output, as `y.unwritten`."""


@dataclass(frozen=True)
class Marks:
    standard: str | None = None
    rounded_to: str | None = None
    """The narrowest dtype through which the chip passes the values on their way here."""
    holds: str | None = None
    """The 4-bit dtype whose values are packed in the elements."""
    unwritten: Array | None = None
    """True where the chip leaves the value open. It broadcasts to the tensor."""
    scale: Array | None = None
    """The size of the terms behind each value, where they may cancel. It broadcasts to the tensor."""
    scores: Array | None = None
    """For indices: each row's candidates along the last axis, by the scores that decide among them."""

    @property
    def arrays(self) -> dict[str, Array]:
        return {name: array for name in ARRAY_MARKS if (array := getattr(self, name)) is not None}

    @property
    def is_all_unwritten(self) -> bool:
        return self.unwritten is not None and bool(self.unwritten.size and self.unwritten.all())

    def misfit(self, shape: tuple[int, ...]) -> str | None:
        """The name of an array that does not go with a tensor of this shape, if there is one."""
        for name, array in self.arrays.items():
            if name == "scores":
                fits = array.ndim > 0 and array.shape[:-1] == shape[:-1]
            else:
                sizes = zip(array.shape[::-1], shape[::-1], strict=False)
                fits = array.ndim <= len(shape) and all(size in (1, wanted) for size, wanted in sizes)
            if not fits:
                return name
        return None


_OF_ARRAYS: Final[dict[int, Marks]] = {}
"""By id, for as long as the array lives. So a result stays a plain array, and keeps its marks out of any container."""


def attach(array: Array, marks: Marks) -> Array:
    _OF_ARRAYS[id(array)] = marks
    weakref.finalize(array, _OF_ARRAYS.pop, id(array), None)
    return array


def marks_of(source: Array | TensorFile) -> Marks:
    if not isinstance(source, TensorFile):
        return _OF_ARRAYS.get(id(source)) or Marks()
    record = read_manifest(source.path.parent).get(source.path.name)
    if record is None or source.dtype not in (record.dtype, record.holds):
        return Marks(source.standard)
    arrays = _read_arrays(source.path, record.marks) if record.marks else {}
    return Marks(record.standard, record.rounded_to, record.holds, **arrays)


def marks_path(tensor: Path) -> Path:
    return tensor.with_name(tensor.name + MARKS_SUFFIX)


def write_arrays(tensor: Path, marks: Marks) -> str:
    """Gives the digest by which the tensor's record knows the file."""
    with marks_path(tensor).open("wb") as stream:
        np.savez_compressed(stream, **marks.arrays)  # type: ignore[arg-type]
    return digest_of(marks_path(tensor))


def _read_arrays(tensor: Path, digest: str) -> dict[str, Array]:
    path = marks_path(tensor)
    if not path.is_file() or digest_of(path) != digest:
        raise InputError(f"{MANIFEST} says that {path} belongs with {tensor.name}, but it is missing or has changed")
    with np.load(path, allow_pickle=False) as archive:
        return {name: archive[name] for name in ARRAY_MARKS if name in archive}
