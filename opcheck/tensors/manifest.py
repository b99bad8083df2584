"""`dtypes.json`, which says what the tensor files beside it stand for."""

from __future__ import annotations

import json
from collections.abc import Callable, Mapping
from dataclasses import asdict, dataclass
from pathlib import Path
from typing import Any, Final

from opcheck.model.dtype import parse_dtype
from opcheck.model.errors import InputError
from opcheck.model.spelling import parse_format
from opcheck.model.words import quoted
from opcheck.tensors.storage import checked_shape

MANIFEST: Final = "dtypes.json"
MARKS_SUFFIX: Final = ".marks"
VERSION: Final = 1


@dataclass(frozen=True)
class Record:
    dtype: str | None = None
    shape: tuple[int, ...] | None = None
    standard: str | None = None
    """The precision standard by which to judge a kernel against this tensor."""
    format: str | None = None
    """The storage format that the tensor has on the chip, if not ND. Only a raw file holds its tiles."""
    rounded_to: str | None = None
    holds: str | None = None
    """These two are as in a spec's output."""
    marks: str | None = None
    """The digest of the file beside it that holds the reference's marks."""
    digest: str | None = None
    """Of the file as opcheck wrote it."""


def read_manifest(folder: Path) -> dict[str, Record]:
    """The records by file name; none if the folder has no manifest."""
    path = folder / MANIFEST
    if not path.is_file():
        return {}
    try:
        document = json.loads(path.read_bytes())
    except (ValueError, RecursionError) as error:
        raise InputError(f"{path} is not valid JSON: {error}") from None
    version = document.get("version") if isinstance(document, dict) else None
    if type(version) is int and version > VERSION:
        raise InputError(f"{path} has format version {version}, and this opcheck reads {VERSION}; upgrade opcheck")
    if version != VERSION or not isinstance(document.get("tensors"), dict):
        example = '{"version": 1, "tensors": {"x.bin": {"dtype": "float16", "shape": [2, 32]}}}'
        raise InputError(f"{path} should read like {example}")
    records = {}
    for name, fields in document["tensors"].items():
        try:
            records[name] = _parse_record(fields)
        except InputError as error:
            raise InputError(f"{path}, under {quoted(name)}: {error}") from None
    return records


def _parse_record(fields: Any) -> Record:
    if not isinstance(fields, dict) or not isinstance(fields.get("dtype"), str):
        raise InputError('it needs a "dtype"')

    def optional(key: str, parse: Callable[[str], str] = str) -> str | None:
        return parse(str(fields[key])) if fields.get(key) else None

    return Record(
        dtype=parse_dtype(fields["dtype"]),
        shape=None if fields.get("shape") is None else checked_shape(fields["shape"]),
        standard=optional("standard"),
        format=optional("format", parse_format),
        rounded_to=optional("rounded_to", parse_dtype),
        holds=optional("holds", parse_dtype),
        marks=optional("marks"),
        digest=optional("digest"),
    )


def updated_manifest(folder: Path, records: Mapping[str, Record]) -> str:
    """The text of a folder's manifest with these records put in, a tensor a line. All else in it is kept."""
    document = {"version": VERSION, "tensors": {}}
    if (folder / MANIFEST).is_file():
        document = json.loads((folder / MANIFEST).read_bytes())
    tensors: Any = document.pop("tensors")
    for name, record in records.items():
        tensors[name] = {key: value for key, value in asdict(record).items() if value is not None}
    others = "".join(f"  {json.dumps(key)}: {json.dumps(value)},\n" for key, value in document.items())
    lines = ",\n".join(f"    {json.dumps(name)}: {json.dumps(tensors[name])}" for name in sorted(tensors))
    return f'{{\n{others}  "tensors": {{\n{lines}\n  }}\n}}\n'
