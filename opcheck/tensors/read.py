"""Opening tensor files as users spell them, singly or as a collection."""

from __future__ import annotations

import os
import re
from collections.abc import Mapping
from dataclasses import replace
from pathlib import Path
from typing import Final

from opcheck.model.dtype import find_dtype, parse_dtype
from opcheck.model.errors import InputError, unknown_name
from opcheck.model.spelling import parse_format, parse_tensor
from opcheck.model.tensor import NZ
from opcheck.model.words import listed, quoted
from opcheck.tensors.arrays import dtype_name
from opcheck.tensors.file import TensorFile
from opcheck.tensors.formats import READERS, read_headers
from opcheck.tensors.manifest import Record, read_manifest
from opcheck.tensors.storage import checked_shape

_SUFFIX: Final = re.compile(f"({'|'.join(map(re.escape, READERS))})$", re.IGNORECASE)
_NAMES_SHOWN: Final = 8


def open_tensor(spelling: str | Path) -> TensorFile:
    """Opens `x.npy`, `x.npy:bfloat16`, `x.bin:2x32:f16`, `in.npz:x`, `w.npy@NZ` and so on, reading only headers."""
    path, rest = split_spelling(spelling)
    records = read_manifest(path.parent)
    entries = _open_entries(path, records)
    name, rest = _pick_entry(path, entries, rest)
    description, at, label = rest.removeprefix(":").partition("@")
    file = replace(entries[name], format=parse_format(label)) if at else entries[name]
    if path.name not in records:  # a record says how the bytes lie, whatever the label
        file = replace(file, is_tiled=file.is_raw and file.format == NZ)
    if description:
        return _described(file, description)
    if file.is_raw and not _SUFFIX.search(path.name):
        raise InputError(f"{path} is not {listed(READERS, 'or')}; if it is raw bytes, write {path}:SHAPE:DTYPE")
    return file


def open_collection(source: str | Path) -> dict[str, TensorFile]:
    """An archive's tensors by entry name, or a folder's by file name without the extension."""
    path = Path(source).expanduser()
    if not path.is_dir():
        if not path.exists():
            raise InputError(f"can't read {path}: there is no such folder or archive")
        return {name or path.stem: file for name, file in _open_entries(path, read_manifest(path.parent)).items()}
    records = read_manifest(path)
    files: dict[str, TensorFile] = {}
    for member in sorted(path.iterdir()):
        if member.suffix.lower() not in READERS or member.name.startswith(".") or member.is_dir():
            continue
        entries = _open_entries(member, records)
        for entry, file in entries.items():
            name = member.stem if len(entries) == 1 else f"{member.stem}:{entry}"
            if name in files:
                raise InputError(f"{files[name].path} and {member} are both named {quoted(name)}; remove one")
            files[name] = file
    if not files:
        raise InputError(f"{path} holds no tensor files ({listed(READERS, 'or')})")
    return files


def split_spelling(spelling: str | Path) -> tuple[Path, str]:
    """The path, and what follows it from the `:` or `@` on. A path may hold either mark itself."""
    text = os.path.expanduser(spelling)
    ends = [len(text), *reversed([mark.start() for mark in re.finditer("[:@]", text)])]
    existing = [end for end in ends if os.path.isfile(text[:end])]
    end = (existing or [end for end in ends if _SUFFIX.search(text[:end])] or ends)[0]
    return Path(text[:end]), text[end:]


def _open_entries(path: Path, records: Mapping[str, Record]) -> dict[str, TensorFile]:
    files = {}
    headers = read_headers(path)
    for name, storage in headers.items():
        file = TensorFile(storage, name)
        if not file.is_raw:
            file = replace(file, dtype=dtype_name(storage.dtype))
        record = records.get(path.name) if len(headers) == 1 else None
        files[name] = _as_recorded(file, record) if record else file
    return files


def _as_recorded(file: TensorFile, record: Record) -> TensorFile:
    file = file.recorded_as(record)
    stale = record.dtype if file.dtype not in (record.dtype, record.holds) else None
    is_tiled = file.is_raw and record.format == NZ
    return replace(file, format=record.format or file.format, is_tiled=is_tiled, stale_dtype=stale)


def _pick_entry(path: Path, entries: Mapping[str, TensorFile], rest: str) -> tuple[str, str]:
    """The entry that `rest` starts by naming, and what follows the name."""
    for name in sorted(entries, key=len, reverse=True):
        if name and f"{rest}:".startswith((f":{name}:", f":{name}@")):
            return name, rest[len(name) + 1 :]
    word = re.split("[:@]", f"{rest}:")[1] if rest.startswith(":") else ""
    if len(entries) == 1 and (not word or "" in entries or find_dtype(word.partition("[")[0]) or word[0].isdigit()):
        return next(iter(entries)), rest
    names = [quoted(name) for name in list(entries)[:_NAMES_SHOWN]] + ["more"] * (len(entries) > _NAMES_SHOWN)
    if not word or find_dtype(word):
        raise InputError(f"{path} holds {listed(names)}; name one, as in {path}:{next(iter(entries))}")
    raise InputError(f"{path}: {unknown_name('entry', word, entries, f'it holds {listed(names)}')}")


def _described(file: TensorFile, description: str) -> TensorFile:
    try:
        if re.fullmatch(r"[A-Za-z][\w.]*", description):
            return file.holding(parse_dtype(description))
        stated = parse_tensor(description)
        return file.holding(stated.dtype if isinstance(stated.dtype, str) else None, checked_shape(stated.shape))
    except InputError as error:
        raise InputError(f"{file}: {error}") from None
