"""The header of each file format. Nothing here reads elements, or unpickles."""

from __future__ import annotations

import ast
import json
import re
import warnings
import zipfile
from collections.abc import Callable, Iterator
from contextlib import suppress
from pathlib import Path
from typing import IO, Any, Final, TypeAlias

import numpy as np

from opcheck.model.dtype import find_dtype
from opcheck.model.errors import InputError
from opcheck.model.words import quoted
from opcheck.tensors.arrays import numpy_dtype, to_numpy
from opcheck.tensors.packed import PackedStorage
from opcheck.tensors.storage import ZIP_ERRORS, Storage, checked_shape

RAW: Final = ".bin"
_NPY_MAGIC: Final = b"\x93NUMPY"
_FLOAT4: Final = "float4_e2m1"
_SAFETENSORS_DTYPES: Final = {"F8_E8M0": "float8_e8m0", "F4": _FLOAT4}
"""Those whose names `find_dtype` does not know."""
_METADATA: Final = "__metadata__"
_DEEPEST_NESTING: Final = 16
_LONGEST_NPY_HEADER: Final = 2**16
_LONGEST_SAFETENSORS_HEADER: Final = 100_000_000

Headers: TypeAlias = dict[str, Storage]
"""The tensors by entry name. That of a file with no entries is the empty name."""


def read_headers(path: Path) -> Headers:
    suffix = path.suffix.lower()
    try:
        if not path.is_file():
            raise InputError("it is not a plain file" if path.exists() else "there is no such file")
        if suffix != RAW and not path.stat().st_size:
            raise InputError("it is empty")
        headers = READERS.get(suffix, _read_raw)(path)
        if all(each.is_word for each in headers.values()):
            raise InputError("it holds no tensors")
    except InputError as error:
        raise InputError(f"can't read {path}: {error}") from None
    except OSError as error:
        raise InputError(f"can't read {path}: {error.strerror or error}") from None
    return headers


def _read_raw(path: Path) -> Headers:
    return {"": Storage(path, np.dtype(np.uint8), (path.stat().st_size,))}


def _read_npy(path: Path) -> Headers:
    with path.open("rb") as stream:
        return {"": _parse_npy(stream, path, path.stat().st_size)}


def _read_npz(path: Path) -> Headers:
    entries = {}
    try:
        with zipfile.ZipFile(path) as archive:
            for member in archive.infolist():
                name = member.filename
                if name.endswith(".npy"):
                    with archive.open(member) as stream:
                        entries[name.removesuffix(".npy")] = _npz_entry(stream, path, member.file_size, name)
    except ZIP_ERRORS as error:
        raise InputError(f"it is cut short, or is not an .npz archive ({error})") from None
    return entries


def _npz_entry(stream: IO[bytes], path: Path, length: int, member: str) -> Storage:
    try:
        return _parse_npy(stream, path, length, member)
    except InputError as error:
        with suppress(ValueError, EOFError):
            stream.seek(0)
            if length < _LONGEST_NPY_HEADER and (text := np.load(stream, allow_pickle=False)).dtype.kind == "U":
                return Storage.of_word(path, ",".join(text.reshape(-1)))
        return Storage.unreadable(path, error)


def _parse_npy(stream: IO[bytes], path: Path, length: int, member: str | None = None) -> Storage:
    # NumPy's own parser refuses the `<f1` that ml_dtypes writes for float8_e5m2.
    start = stream.read(8)
    if start[:1] == b"\x80":
        raise InputError("it is a pickle, which opcheck never loads; save the array with np.save")
    if len(start) < 8 or not start.startswith(_NPY_MAGIC):
        raise InputError("it is not an .npy file; raw bytes go in a .bin, as in x.bin:2x32:f16")
    if start[6] not in (1, 2, 3):
        raise InputError(f"it has .npy format version {start[6]}, and opcheck reads 1 to 3")
    header_length = int.from_bytes(stream.read(2 if start[6] == 1 else 4), "little")
    try:
        header = ast.literal_eval(stream.read(min(header_length, _LONGEST_NPY_HEADER)).decode("latin-1"))
        descr, shape, fortran_order = header["descr"], header["shape"], bool(header["fortran_order"])
    except (ValueError, SyntaxError, TypeError, KeyError, RecursionError):
        raise InputError("its header is cut short or damaged") from None
    offset = (10 if start[6] == 1 else 12) + header_length
    storage = Storage(path, _npy_dtype(str(descr)), checked_shape(shape), offset, fortran_order, member)
    storage.check_holds(max(length - offset, 0))
    return storage


def _npy_dtype(descr: str) -> np.dtype[Any]:
    code = descr.lstrip("<>|=")
    if code == "O":
        raise InputError("it holds pickled Python objects, which opcheck never loads; save an array of numbers")
    if code == "f1":
        return numpy_dtype("float8_e5m2")
    if descr in ("<V2", "|V2"):
        return numpy_dtype("bfloat16")
    if re.fullmatch(r"[<>|=]?(b1|V1|[iu][1248]|f[248]|c8|c16)", descr):
        return np.dtype(descr)
    raise InputError(f"it holds {quoted(descr)}, not the numbers of a tensor")


def _safetensors_header(path: Path) -> bytes:
    with path.open("rb") as stream:
        header_length = int.from_bytes(stream.read(8), "little")
        if header_length > min(path.stat().st_size - 8, _LONGEST_SAFETENSORS_HEADER):
            raise InputError("it is cut short, or is not a .safetensors file")
        return stream.read(header_length)


def read_metadata(path: Path) -> dict[str, str]:
    """Of an archive that has been opened. A .safetensors file holds only tensors, so people put attributes here."""
    if path.suffix.lower() != ".safetensors" or path.is_dir():
        return {}
    metadata = json.loads(_safetensors_header(path)).get(_METADATA)
    return metadata if isinstance(metadata, dict) else {}


def _read_safetensors(path: Path) -> Headers:
    # The library can't load float8 into NumPy, nor read a tensor in blocks.
    length, text = path.stat().st_size, _safetensors_header(path)
    entries = {}
    try:
        header = json.loads(text)
        header.pop(_METADATA, None)
        for name, fields in header.items():
            begin, end = checked_shape(fields["data_offsets"][:1]) + checked_shape(fields["data_offsets"][1:])
            dtype = _SAFETENSORS_DTYPES.get(fields["dtype"]) or find_dtype(fields["dtype"])
            if dtype is None:
                entries[name] = Storage.unreadable(path, f"opcheck does not read the dtype {quoted(fields['dtype'])}")
                continue
            kind = PackedStorage if dtype == _FLOAT4 else Storage
            storage = kind(path, numpy_dtype(dtype), checked_shape(fields["shape"]), 8 + len(text) + begin)
            storage.check_holds(max(min(end - begin, length - storage.offset), 0))
            entries[name] = storage
    except InputError:
        raise
    except (ValueError, TypeError, KeyError, AttributeError, RecursionError):
        raise InputError("its header is damaged") from None
    return entries


def _read_torch(path: Path) -> Headers:
    try:
        import torch
    except ImportError:
        raise InputError("a .pt file needs PyTorch; install it, or save the tensor as .npy") from None
    try:
        with warnings.catch_warnings():
            warnings.simplefilter("ignore")  # about pickles that it then refuses
            saved = torch.load(path, map_location="cpu", weights_only=True, mmap=zipfile.is_zipfile(path))
    except Exception as error:  # PyTorch has no one error for a bad file.
        raise InputError(_why_not_loaded(str(error))) from None
    entries: dict[str, Storage] = {}
    for name, value in _flattened("", saved):
        if name in entries:
            raise InputError(f"two of its entries come to be named {quoted(name)}")
        entries[name] = _torch_entry(torch, path, value)
    return entries


def _why_not_loaded(error: str) -> str:
    if pickled := re.search(r"GLOBAL ([\w.]+)", error):
        return f"it holds pickled objects other than tensors ({pickled[1]}), which are never loaded"
    if "Unsupported operand" in error:
        return "it is damaged, or was saved with a pickle_protocol other than PyTorch's default"
    return "it is damaged, or holds pickled objects other than tensors, which are never loaded"


def _flattened(name: str, value: Any, depth: int = 0) -> Iterator[tuple[str, Any]]:
    """What lies in nested lists and dicts is named by the way to it: `opt.m`, `1.0`."""
    is_numbers = isinstance(value, list | tuple) and name and all(isinstance(each, int | float) for each in value)
    if not isinstance(value, dict | list | tuple) or is_numbers:
        yield name, value
    elif depth > _DEEPEST_NESTING:
        raise InputError(f"it is nested more than {_DEEPEST_NESTING} deep")
    else:
        for key, member in value.items() if isinstance(value, dict) else enumerate(value):
            yield from _flattened(f"{name}.{key}" if name else str(key), member, depth + 1)


def _torch_entry(torch: Any, path: Path, value: Any) -> Storage:
    if not hasattr(value, "shape") and not isinstance(value, int | float | list | tuple):
        return Storage.of_word(path, None if value is None else str(value))
    is_packed = str(getattr(value, "dtype", "")) == "torch.float4_e2m1fn_x2"
    try:
        array = to_numpy(value.view(torch.uint8) if is_packed else value)
    except InputError as error:
        return Storage.unreadable(path, error)
    if is_packed:
        *leading, last = array.shape or (1,)
        return PackedStorage(path, numpy_dtype(_FLOAT4), (*leading, 2 * last), mapped=array)
    return Storage(path, array.dtype, array.shape, mapped=array)


READERS: Final[dict[str, Callable[[Path], Headers]]] = {
    ".npy": _read_npy,
    ".npz": _read_npz,
    ".safetensors": _read_safetensors,
    ".pt": _read_torch,
    ".pth": _read_torch,
    RAW: _read_raw,
}
