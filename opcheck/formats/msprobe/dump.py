"""Splits a dump into its forward calls."""

from __future__ import annotations

import json
import re
from collections.abc import Iterable, Iterator
from typing import Any, Final

from opcheck.checker import Checker
from opcheck.formats.entry import Entry, Reading, broken, key_of
from opcheck.formats.msprobe.function import function_call
from opcheck.formats.msprobe.primitive import primitive_call
from opcheck.formats.msprobe.record import DumpRecord
from opcheck.formats.text.json_items import entries_of

_CALL: Final = re.compile(r"(?!Module\.|Cell\.)(?P<kind>\w+)\.(?P<path>.+)\.\d+\.forward")
_MINDSPORE_KINDS: Final = ("Primitive.", "Mint.", "MintFunctional.", "Cell.")


def is_dump(item: Any, text: str) -> bool:
    return isinstance(item, dict) and isinstance(item.get("data"), dict) and ("task" in item or "level" in item)


def read_dump(items: Iterable[tuple[int, Any]], text: str, file: str) -> Iterator[Entry]:
    """`text` is the dump as the file spells it, which gives each call its line."""
    offset, offset_line = 0, 1

    def read(line: int, dump: Any) -> Iterator[Entry]:
        nonlocal offset, offset_line
        for _ in range(line - offset_line):
            offset = text.index("\n", offset) + 1
        offset_line = line
        return _read_records(dump, text, line, offset)

    return entries_of(items, read)  # there are several where the dumps of some steps or ranks were joined


def _read_records(dump: Any, text: str, line: int, position: int) -> Iterator[Entry]:
    records = dump["data"]
    is_mindspore = dump.get("framework") == "mindspore" or any(key.startswith(_MINDSPORE_KINDS) for key in records)
    for key, fields in records.items():
        if not (found := _CALL.fullmatch(key)):
            continue
        start = max(text.find(json.dumps(key), position), position)
        line, position = line + text.count("\n", position, start), start
        if not isinstance(fields, dict):
            yield broken(line, f"{key} is not an object")
            continue
        parts = (fields.get("input_args", fields.get("input")), fields.get("input_kwargs"), fields.get("output"))
        record = DumpRecord(found["kind"], found["path"], is_mindspore, *map(_without_statistics, parts))
        yield Entry(line, key, interpret, record, key_of(tuple(record)))


def _without_statistics(value: Any) -> Any:
    """They differ from call to call, and would hide that calls are equal."""
    if isinstance(value, list):
        return list(map(_without_statistics, value))
    if not isinstance(value, dict):
        return value
    if isinstance(value.get("shape"), list):
        return {"dtype": value.get("dtype"), "shape": value["shape"]}
    return {key: _without_statistics(member) for key, member in value.items()}


def interpret(record: DumpRecord, checker: Checker) -> Reading:
    return primitive_call(record, checker) if record.kind == "Primitive" else function_call(record, checker)
