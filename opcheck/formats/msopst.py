"""msOpST's case files. One case is many calls: each tensor's lists of formats, shapes and types multiply out."""

from __future__ import annotations

import itertools
import math
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import replace
from functools import partial
from typing import Any, Final, NamedTuple

from opcheck.bind.arguments import make_call
from opcheck.bind.recorded import as_declared, declaration
from opcheck.bind.slots import KernelRecord, Slot, name_outputs
from opcheck.checker import Checker
from opcheck.formats.entry import Entry, Reading, Recorded, broken, key_of, read_with_spec
from opcheck.formats.kernel import kernel_reading
from opcheck.formats.stored import logical_tensor, shape_from, stored_tensor
from opcheck.formats.stray_keys import misspelt_dtypes, near_misses
from opcheck.formats.text.json_items import entries_of
from opcheck.model.call import Call
from opcheck.model.report import Diagnostic
from opcheck.model.target import Target
from opcheck.model.tensor import TensorType
from opcheck.model.unknown import UNKNOWN
from opcheck.spec.contract import Spec
from opcheck.spec.parts import Attribute

MAX_CALLS: Final = 100_000
"""The most that one case may stand for."""

_KEYS: Final = ("attr", "input_desc", "output_desc")
_FUZZ: Final = "fuzz"
_ABSENT: Final = ("UNDEFINED", "RESERVED")
_MULTIPLIED: Final = ("format", "shape", "type")
_FOLLOWERS: Final = {"ori_format": "format", "ori_shape": "shape", "typical_shape": "shape"}
"""Keys whose lists run beside another's, and add no combinations."""


def is_case(item: Any, text: str) -> bool:
    return isinstance(item, dict) and "op" in item and "input_desc" in item


def read_cases(items: Iterable[tuple[int, Any]], text: str, file: str) -> Iterator[Entry]:
    return entries_of(items, _read_case)


class _Call(NamedTuple):
    """One of a case's combinations."""

    op: str
    inputs: list[dict[str, Any]]
    outputs: list[dict[str, Any]]
    attrs: list[tuple[str, Any]]
    other_keys: list[str]
    lacking_keys: list[str]


def _read_case(line: int, case: dict[str, Any]) -> Iterator[Entry]:
    inputs, outputs = case["input_desc"] or [], case.get("output_desc") or []
    op, tensors = str(case["op"]), [*inputs, *outputs]
    is_template = all(tensor.get("shape") == [] for tensor in tensors)
    lengths = {}
    for key in _MULTIPLIED:
        found = {len(_options(tensor, key)) for tensor in tensors} - {1}  # a single option goes with any number
        if len(found) > 1:
            yield broken(line, f'the tensors\' lists of "{key}" differ in length', op)
            return
        lengths[key] = max(found, default=1)
    if (total := math.prod(lengths.values())) > MAX_CALLS:
        yield broken(line, f"the case stands for {total:,} calls, and the limit is {MAX_CALLS:,}", op)
        return
    attrs = [(attr["name"], attr.get("value")) for attr in case.get("attr") or []]
    name = case.get("case_name") or line
    other_keys, lacking_keys = [key for key in case if key not in _KEYS], [key for key in _KEYS if key not in case]
    for number, picks in enumerate(itertools.product(*map(range, lengths.values())), 1):
        chosen = [_choose(tensor, dict(zip(lengths, picks, strict=True)), is_template) for tensor in tensors]
        call = _Call(op, chosen[: len(inputs)], chosen[len(inputs) :], attrs, other_keys, lacking_keys)
        yield Entry(line, name if total == 1 else f"{name}.{number}", interpret, call, key_of(tuple(call)))


def _options(tensor: Mapping[str, Any], key: str) -> list[Any]:
    value = tensor.get(key)
    if isinstance(value, list) and value and ("shape" not in key or isinstance(value[0], list)):
        return value
    return [value]


def _choose(tensor: Mapping[str, Any], picks: Mapping[str, int], is_template: bool) -> dict[str, Any]:
    chosen = {"value": tensor.get("value")}
    for key in (*picks, *_FOLLOWERS):
        options = _options(tensor, key)
        chosen[key] = options[picks[_FOLLOWERS.get(key, key)] % len(options)]
    return chosen | {"shape": None} if is_template else chosen


def interpret(written: _Call, checker: Checker) -> Reading:
    return read_with_spec(checker, written.op, partial(_read, written, checker.target), is_kernel=True)


def _read(written: _Call, target: Target, spec: Spec) -> Recorded:
    given = dict(_attributes(spec, written.attrs))
    call, notes = _bind(spec, list(map(_slot, written.inputs)), given, target)
    strays = (str(name) for name, _ in written.attrs if not spec.find_argument(str(name)))
    remarks = (
        *call.remarks,
        *misspelt_dtypes(tensor["type"] for tensor in (*written.inputs, *written.outputs)),
        *near_misses("key", written.other_keys, written.lacking_keys),
        *near_misses("attribute", strays, [name for name in spec.attrs if name not in given]),
    )
    outputs = name_outputs(spec, list(map(_slot, written.outputs)))
    return kernel_reading(spec, replace(call, remarks=remarks), notes, outputs)


def _bind(spec: Spec, slots: list[Slot], attrs: dict[str, Any], target: Target) -> tuple[Call, tuple[Diagnostic, ...]]:
    if len(slots) > len(spec.inputs) or any(declared.is_list for declared in spec.inputs.values()):
        return KernelRecord(spec, slots, target, attrs, is_lossy=False).read()
    return make_call(spec, dict(zip(spec.inputs, slots, strict=False)) | attrs, target=target), ()


def _attributes(spec: Spec, attrs: list[tuple[str, Any]]) -> Iterator[tuple[str, Any]]:
    for name, value in attrs:
        declared = declaration(spec, str(name))
        if isinstance(declared, Attribute) and declared.name in spec.attrs:
            yield declared.name, UNKNOWN if value in (None, _FUZZ) else as_declared(declared, value)


def _slot(tensor: Mapping[str, Any]) -> Slot:
    dtype, storage = tensor["type"], tensor["format"]
    if str(dtype).upper() in _ABSENT or str(storage).upper() in _ABSENT:
        return None
    sizes = tensor["ori_shape"] or tensor["shape"]
    if isinstance(sizes, list) and tensor["typical_shape"] and any(str(size).startswith("-") for size in sizes):
        sizes = tensor["typical_shape"]
    shape = UNKNOWN if sizes in (None, _FUZZ) else shape_from(sizes)
    make_tensor = logical_tensor if tensor["ori_shape"] else stored_tensor
    return _with_values(make_tensor(dtype, shape, storage), tensor["value"])


def _with_values(tensor: TensorType, value: Any) -> TensorType:
    values = value if isinstance(value, list) else [value]
    is_whole = tensor.is_concrete and tensor.numel == len(values) and all(type(each) is int for each in values)
    return replace(tensor, values=tuple(values)) if is_whole and "int" in str(tensor.dtype) else tensor
