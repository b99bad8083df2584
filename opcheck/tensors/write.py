"""Writing named tensors to a folder, with the dtypes.json that says what they are."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Mapping
from pathlib import Path
from typing import Final

import numpy as np
from numpy.lib import format as npy

from opcheck.model.dtype import BITS
from opcheck.model.errors import InputError, unknown_name
from opcheck.model.tensor import NZ
from opcheck.model.words import quoted
from opcheck.tensors.arrays import Array, dtype_of, is_native, pack_nibbles, to_numpy, widen
from opcheck.tensors.atomic import staged
from opcheck.tensors.manifest import MANIFEST, MARKS_SUFFIX, Record, read_manifest, updated_manifest
from opcheck.tensors.marks import marks_of, write_arrays
from opcheck.tensors.ownership import digest_of, require_ours
from opcheck.tensors.tiles import to_tiles


def write_tensors(
    folder: Path,
    arrays: Mapping[str, Array],
    file_format: str = "npy",
    protect: Iterable[Path] = (),
    storage_formats: Mapping[str, str] | None = None,
    force: bool = False,
) -> list[Path]:
    """Writes `NAME.FORMAT` for every array or for none, and gives those paths.

    No file in `protect` is ever replaced, and one of the user's only by `force`. An array's marks are stored too.
    """
    if file_format not in _WRITERS:
        raise unknown_name("file format", file_format, _WRITERS, "opcheck writes npy, bin and safetensors")
    file_names = {name: f"{name}.{file_format}" for name in arrays}
    for name, file_name in file_names.items():
        if Path(file_name).name != file_name:
            raise InputError(f"{quoted(name)} can't be the name of a file")
    read_manifest(folder)  # refuses one that is broken
    marks = {file_name: marks_of(arrays[name]) for name, file_name in file_names.items()}
    targets = [*file_names.values(), *(file_name + MARKS_SUFFIX for file_name in marks if marks[file_name].arrays)]
    records = {}
    with staged(folder, [*targets, MANIFEST], protect) as scratch:
        require_ours(() if force else (folder / target for target in targets))
        for name, file_name in file_names.items():
            array, path = np.asarray(to_numpy(arrays[name]), order="C"), scratch / file_name
            format, own = (storage_formats or {}).get(name), marks[file_name]
            _WRITERS[file_format](path, to_tiles(array) if (file_format, format) == ("bin", NZ) else array)
            records[file_name] = Record(
                dtype=dtype_of(array),
                shape=array.shape,
                standard=own.standard,
                format=format,
                rounded_to=own.rounded_to,
                holds=own.holds,
                marks=write_arrays(path, own) if own.arrays else None,
                digest=digest_of(path),
            )
        (scratch / MANIFEST).write_text(updated_manifest(folder, records), encoding="utf-8")
    return [folder / file_name for file_name in file_names.values()]


def _write_npy(path: Path, array: Array) -> None:
    # As np.save does, which would not say why a write failed.
    array = array if is_native(dtype_of(array)) else widen(array)
    with path.open("wb") as stream:
        npy.write_array_header_1_0(stream, npy.header_data_from_array_1_0(array))
        stream.write(array.reshape(-1).view(np.uint8).data)


def _write_bin(path: Path, array: Array) -> None:
    dtype = dtype_of(array)
    data = array.reshape(-1).view(np.uint8)
    if BITS[dtype] == 4:
        data = pack_nibbles(np.pad(data, (0, data.size % 2)))
    elif BITS[dtype] % 8:
        raise InputError(f"opcheck does not know how {dtype} is packed in a raw file; write .npy")
    with path.open("wb") as stream:
        stream.write(data.data)


def _write_safetensors(path: Path, array: Array) -> None:
    from safetensors import SafetensorError
    from safetensors.numpy import save

    dtype = dtype_of(array)
    has_own_code = is_native(dtype) or dtype in ("bfloat16", "float8_e4m3fn", "float8_e5m2")
    try:
        path.write_bytes(save({path.stem: array if has_own_code else widen(array)}))
    except SafetensorError:
        raise InputError(f"a .safetensors file can't hold {dtype}; write .npy or .bin") from None


_WRITERS: Final[dict[str, Callable[[Path, Array], None]]] = {
    "npy": _write_npy,
    "bin": _write_bin,
    "safetensors": _write_safetensors,
}
