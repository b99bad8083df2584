"""Reads the JSON operator description from which msOpGen starts a project."""

from __future__ import annotations

import json
import re
from typing import Any, Final

from opcheck.cann.preprocess import line_at
from opcheck.cann.records import NotUnderstood, RegisteredAttribute, RegisteredTensor, Registration, nameless
from opcheck.cann.values import ATTRIBUTE_TYPES, attribute_value
from opcheck.model.dtype import BITS
from opcheck.model.words import did_you_mean, quoted

# fmt: off
_DTYPES: Final = {
    **{dtype: (dtype,) for dtype in BITS if not re.search(r"float[468]|^int4|uint2|float64|_|dual|variant", dtype)},
    "float": ("float32",), "fp32": ("float32",), "half": ("float16",), "fp16": ("float16",), "bf16": ("bfloat16",),
    "double": ("float64",),
    "IndexNumberType": ("int32", "int64"),
    "quantizedtype": ("qint8", "quint8", "qint16", "quint16", "qint32"),
    "realnumbertype": (
        "float16", "float32", "float64", "int8", "int16", "int32", "int64", "uint8", "uint16", "uint32", "uint64",
    ),
}
# fmt: on


def read_msopgen(source: str) -> list[Registration]:
    try:
        document = json.loads(source)
    except json.JSONDecodeError as error:
        return [nameless("msopgen", error.lineno, f"this is not valid JSON: {error.msg}")]
    except ValueError:
        return [nameless("msopgen", 1, "a number is too long to read")]
    by_name: dict[object, Registration] = {}
    locator = _Locator(source)
    for index, entry in enumerate(document if isinstance(document, list) else [document]):
        name = entry.get("op") if isinstance(entry, dict) else None
        if isinstance(name, str) and re.fullmatch(r"\w+", name := name.strip()):
            by_name[name] = _read_operator(name, entry, locator)
        else:
            by_name[index] = nameless("msopgen", locator.line, f'entry {index + 1} has no name under "op"')
    return list(by_name.values())


class _Locator:
    """Finds the lines of names, which `json` does not keep."""

    def __init__(self, source: str) -> None:
        self._source, self._operator_at, self.line = source, 0, 1

    def find(self, key: str, name: str) -> int:
        pattern = re.compile(rf'"{key}"\s*:\s*"{re.escape(name)}"')
        if found := pattern.search(self._source, self._operator_at):
            self.line = line_at(self._source, found.start())
            if key == "op":
                self._operator_at = found.end()
        return self.line


def _read_operator(name: str, entry: dict[str, Any], locator: _Locator) -> Registration:
    op = Registration("msopgen", name, locator.find("op", name))
    for key, declared in (("input_desc", op.base.inputs), ("output_desc", op.base.outputs), ("attr", op.attrs)):
        items = entry.get(key) or []
        for item in items if isinstance(items, list) else [None]:
            if not isinstance(item, dict) or not isinstance(item.get("name"), str) or not item["name"].isidentifier():
                op.skip(op.line, f'{key} must be a list of objects, each with an identifier as its "name"')
                continue
            line = locator.find("name", item["name"])
            try:
                if item["name"] in declared:
                    raise NotUnderstood("it is declared twice")
                if key == "attr":
                    _read_attribute(op.attrs.setdefault(item["name"], RegisteredAttribute(item["name"], line)), item)
                else:
                    side = op.base.inputs if key == "input_desc" else op.base.outputs
                    _read_tensor(side.setdefault(item["name"], RegisteredTensor(item["name"], line)), item)
            except NotUnderstood as reason:
                op.skip(line, f"{quoted(item['name'])}: {reason}")
    return op


def _read_tensor(tensor: RegisteredTensor, item: dict[str, Any]) -> None:
    if (presence := str(item.get("param_type")).lower()) in ("optional", "dynamic"):
        tensor.presence = presence
    words, formats = _words(item.get("type")), _words(item.get("format", "ND"))
    if unknown := [word for word in words if word not in _DTYPES]:
        raise NotUnderstood(f"the type {quoted(unknown[0])} is not read{did_you_mean(unknown[0], _DTYPES)}")
    dtypes = tuple(dtype for word in words for dtype in _DTYPES[word])
    tensor.dtypes = dtypes * len(formats) if len(dtypes) == 1 else dtypes
    tensor.formats = formats * len(dtypes) if len(formats) == 1 else formats


def _words(given: Any) -> tuple[str, ...]:
    words = given if isinstance(given, list) else [given]
    if not words or not all(isinstance(word, str) for word in words):
        raise NotUnderstood('"type" and "format" must each be a string or a list of strings')
    return tuple(word.strip() for word in words)


def _read_attribute(attr: RegisteredAttribute, item: dict[str, Any]) -> None:
    attr.required = str(item.get("param_type")).lower() != "optional"
    if item.get("type") not in ATTRIBUTE_TYPES.values():
        raise NotUnderstood(f"the type {quoted(item.get('type'))} is not read")
    attr.type, value = item["type"], item.get("default_value")
    if attr.required or value in (None, ""):
        return
    if isinstance(value, str) and attr.type != "string":
        try:
            value = json.loads(re.sub(r"(?<=\d)f\b", "", value.lower()).replace("{", "[").replace("}", "]"))
        except ValueError:
            raise NotUnderstood(f"the default {quoted(value)} is not read") from None
    attr.value = attribute_value(_as_tuples(value), attr.type)


def _as_tuples(value: Any) -> Any:
    return tuple(map(_as_tuples, value)) if isinstance(value, list) else value
