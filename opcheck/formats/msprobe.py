"""msprobe's dump.json: the calls of a framework's APIs, which ran, though perhaps not on this chip."""

from __future__ import annotations

import json
import re
from collections.abc import Iterable, Iterator
from dataclasses import replace
from functools import partial
from itertools import takewhile
from typing import Any, Final, NamedTuple

from opcheck.bind.arguments import make_call
from opcheck.bind.places import choose_api
from opcheck.bind.recorded import as_declared, declaration, name_returns, order_not_known, parameters, recorded_call
from opcheck.checker import Checker
from opcheck.formats.entry import (
    EVERY_RULE,
    UNCHECKED,
    Entry,
    Reading,
    Recorded,
    Verdict,
    broken,
    find_spec,
    key_of,
    not_checked,
    not_in_catalogue,
)
from opcheck.formats.framework import NUMPY_KEYWORDS, Callee, autocast, function_of, number_beside, without_dtype
from opcheck.formats.plain import plain_call
from opcheck.formats.sliced import SLICED_HINT, mismatches, unless_sliced
from opcheck.formats.stored import logical_tensor, shape_from
from opcheck.formats.text.json_items import entries_of
from opcheck.model.dtype import find_dtype, is_float
from opcheck.model.errors import NotCovered
from opcheck.model.report import Diagnostic
from opcheck.model.tensor import TensorList, TensorType, members_of
from opcheck.model.unknown import UNKNOWN
from opcheck.model.words import listed
from opcheck.spec.api import Api
from opcheck.spec.contract import Spec
from opcheck.spec.parts import Attribute, Input

_CALL: Final = re.compile(r"(?!Module\.|Cell\.)(\w+)\.(.+)\.\d+\.forward")
_MINDSPORE_KINDS: Final = ("Primitive.", "Mint.", "MintFunctional.", "Cell.")
_PLAIN_KINDS: Final = ("Torch", "Tensor", "Functional", "Aten", "VF", "Mint", "MintFunctional")
"""MindSpore's `mint` and its tensors follow PyTorch's signatures."""
_MAY_BE_CAST: Final = {"dtype": "the call ran, so the API may have cast it"}
_MAY_BE_MENDED: Final = {EVERY_RULE: "the call ran, so the framework may have mended it"}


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
    for key, record in records.items():
        if not (found := _CALL.fullmatch(key)):
            continue
        start = max(text.find(json.dumps(key), position), position)
        line, position = line + text.count("\n", position, start), start
        if not isinstance(record, dict):
            yield broken(line, f"{key} is not an object")
            continue
        parts = (record.get("input_args", record.get("input")), record.get("input_kwargs"), record.get("output"))
        data = (found[1], found[2], is_mindspore, *map(_without_statistics, parts))
        yield Entry(line, key, interpret, data, key_of(data))


def _without_statistics(value: Any) -> Any:
    """They differ from call to call, and would hide that calls are equal."""
    if isinstance(value, list):
        return list(map(_without_statistics, value))
    if not isinstance(value, dict):
        return value
    if isinstance(value.get("shape"), list):
        return {"dtype": value.get("dtype"), "shape": value["shape"]}
    return {key: _without_statistics(member) for key, member in value.items()}


class _Record(NamedTuple):
    name: str
    """That of the function, as specs have it."""
    values: list[Any]
    keywords: dict[str, Any]
    results: Any
    is_mindspore: bool
    is_plain: bool
    """Whether the function is the framework's own, which may do much before an operator runs."""


def interpret(data: tuple[str, str, bool, Any, Any, Any], checker: Checker) -> Reading:
    kind, path, is_mindspore, args, kwargs, results = data
    base = path.partition(".")[0] if kind == "Aten" else path.rpartition(".")[2]
    if kind == "Primitive":
        return _primitive(path, args, results, checker)
    is_npu = kind == "NPU" or base.startswith("npu_")
    name, is_reflected = Callee(base) if is_npu else function_of(f"torch.{base}")
    spec = checker.catalogue.get(name) if is_npu or kind in _PLAIN_KINDS else None
    if is_mindspore and kind == "Functional" and not (spec and spec.overloads(name)):
        name, spec = base, find_spec(checker, base)  # mindspore.ops has functions for the operators themselves
    elif spec and not is_npu and not spec.overloads(name):  # a plain API is not its namesake operator
        spec = None
    values, keywords = list(map(_value, args or ())), {key: _value(value) for key, value in (kwargs or {}).items()}
    if spec is None:
        is_pytorchs = kind in _PLAIN_KINDS and not (is_npu or is_mindspore)
        if is_pytorchs and (plain := plain_call(checker, base, values, keywords)):
            return plain._replace(has_run=True, excuses=_MAY_BE_MENDED)
        return not_in_catalogue(base if is_npu else f"{kind}.{base}", checker.target.soc)
    if not args and not kwargs:
        return _no_inputs(spec, checker)
    record = _Record(name, values[::-1] if is_reflected else values, keywords, results, is_mindspore, not is_npu)
    return unless_sliced(checker.follow(name, partial(_function, record, checker)), checker)


def _no_inputs(spec: Spec, checker: Checker) -> Verdict:
    hint = 'dump with "data_mode": ["all"]'
    return not_checked(spec.name, checker.target.soc, "the dump records no inputs", hint=hint)


def _function(record: _Record, checker: Checker, spec: Spec) -> Recorded:
    is_operator = record.is_mindspore and "." not in record.name
    api = (is_operator and spec.apis.get("mindspore")) or choose_api(spec, record.name, record.keywords)
    arguments, left_out = _arguments(spec, api, record)
    if left_out and record.is_plain and not is_operator:  # such as a mode of rounding, which changes the operator
        raise NotCovered(f"the spec of {spec.name} does not describe {listed(left_out)} of {record.name}", spec.name)
    notes = (Diagnostic("note", UNCHECKED, (), f"the spec does not describe {listed(left_out)}"),) if left_out else ()
    is_cast_to_out = record.is_plain and record.keywords.get("out") is not None
    outputs = {} if is_cast_to_out else _outputs(spec, api, record.results)
    dtypes = (tensor.dtype for value in arguments.values() for tensor in members_of(value))
    if record.is_mindspore and not all(isinstance(dtype, str) and is_float(dtype) for dtype in dtypes):
        outputs = {name: without_dtype(value) for name, value in outputs.items()}  # it widens integers in its own way

    def reading(arguments: dict[str, Any], notes: tuple[Diagnostic, ...]) -> Recorded:
        call = recorded_call(spec, api, arguments, outputs, checker.target)
        excuses = _MAY_BE_MENDED if record.is_plain else _MAY_BE_CAST
        hint = "" if outputs else SLICED_HINT  # with a result, `unless_sliced` can tell
        return Recorded(spec, call, outputs, has_run=True, notes=notes, excuses=excuses, shape_hint=hint)

    recorded = reading(arguments, notes)
    if not record.is_plain:
        recorded = _on_its_chip(recorded, checker)
    dtype = next((tensor.dtype for value in outputs.values() for tensor in members_of(value)), None)
    if (cast := autocast(arguments, dtype)) and not _adds_up(recorded, checker):
        note = Diagnostic(
            "note", "source", (), f"the result is {dtype}, so the inputs are taken to be cast to that, as by autocast"
        )
        if _adds_up(under_autocast := reading(cast, (*notes, note)), checker):
            return under_autocast
    return recorded


def _arguments(spec: Spec, api: Api | None, record: _Record) -> tuple[dict[str, Any], list[str]]:
    """The call's arguments, and those of its values that have no place."""
    order, values, arguments = parameters(api), record.values, dict[str, Any]()
    if not order:
        order = [declared for declared in spec.inputs.values() if not declared.optional]
        if len(values) != len(order) or not all(isinstance(value, TensorType) for value in values):
            raise order_not_known(spec, record.name)
        arguments = dict.fromkeys(spec.arguments, UNKNOWN)
    elif api and record.is_plain:  # it ran, so the Python function has defaults of its own for these
        arguments = dict.fromkeys(api.required, UNKNOWN)
    places = [*order, *[None] * len(values)]
    given = [(f"argument {at + 1}", places[at], value) for at, value in enumerate(values)]
    for key, value in record.keywords.items():
        declared = declaration(spec, key, api) or declaration(spec, NUMPY_KEYWORDS.get(key, ""), api)
        given.append((key, declared, value))
    lost = []
    for key, declared, value in given:
        is_operand = record.is_plain and isinstance(declared, Input) and not declared.has_values
        if is_operand and isinstance(value, int | float):
            value = number_beside(value, values)
        if declared:
            arguments[declared.name] = as_declared(declared, value, api)
        # In another overload, the place of a dtype may be a device's.
        is_foreign = record.is_plain and isinstance(declared, Attribute) and declared.type == "dtype"
        if value is not None and (not declared or (is_foreign and not find_dtype(str(value)))):
            lost.append(key)
    # A name with an underscore first is the framework's own business, and `out` only says where the result goes.
    return arguments, [key for key in lost if key != "out" and not key.startswith("_")]


def _outputs(spec: Spec, api: Api | None, results: Any) -> dict[str, Any]:
    if len(spec.outputs) == 1 and next(iter(spec.outputs.values())).is_list:
        return name_returns(spec, api, [_value(results)])
    return name_returns(spec, api, list(map(_value, results if isinstance(results, list) else [results])))


def _on_its_chip(recorded: Recorded, checker: Checker) -> Recorded:
    """A dump names no chip, but its outputs may show which one ran the call."""
    if recorded.call.soc or _adds_up(recorded, checker):
        return recorded
    on_each = (recorded._replace(call=replace(recorded.call, soc=soc)) for soc in recorded.spec.socs)
    return next((each for each in on_each if _adds_up(each, checker)), recorded)


def _adds_up(recorded: Recorded, checker: Checker) -> bool:
    """Whether the call is plainly valid on some chip, and gives the outputs that are recorded."""
    report, judgement = checker.examine(recorded.call)
    return not judgement.faults and not mismatches(recorded, report, judgement)


def _primitive(path: str, args: Any, results: Any, checker: Checker) -> Reading:
    """The key holds the model's own word for the primitive, and then, in newer dumps, its class."""
    name = path.rpartition(".")[2]
    spec = find_spec(checker, name)
    if spec is None:
        return not_in_catalogue(f"Primitive.{name}", checker.target.soc)
    if not name[0].isupper():
        message = (
            f"{name} is only what the model calls this primitive; the dump records neither its class nor its attributes"
        )
        return not_checked(f"Primitive.{name}", checker.target.soc, message)
    if not args:
        return _no_inputs(spec, checker)
    required = list(takewhile(lambda declared: not declared.optional, spec.inputs.values()))
    values = list(map(_value, args[0] if len(args) == 1 and isinstance(args[0], list) else args))[: len(required)]
    if len(required) == 1 and required[0].is_list and isinstance(members := _value(args[0]), TensorList):
        values = [members]
    pairs = list(zip(required, values, strict=False))
    if len(values) < len(required) or not all(members_of(value) or each.has_values for each, value in pairs):
        raise order_not_known(spec, name)
    arguments = {declared.name: as_declared(declared, value) for declared, value in pairs}
    outputs = _outputs(spec, spec.apis.get("mindspore"), results)
    if len({tensor.dtype for each, value in pairs if not each.has_values for tensor in members_of(value)}) > 1:
        # MindSpore may bring them to one dtype before the operator sees them.
        arguments, outputs = (
            {key: without_dtype(value) for key, value in each.items()} for each in (arguments, outputs)
        )
    call = make_call(spec, dict.fromkeys(spec.arguments, UNKNOWN) | arguments, target=checker.target)
    return Recorded(spec, call, outputs, has_run=True, excuses=_MAY_BE_MENDED)


def _value(item: Any) -> Any:
    if isinstance(item, list):
        members = list(map(_value, item))
        if members and all(isinstance(member, TensorType) for member in members):
            return TensorList(members)
        return members if all(isinstance(member, int | float | str | list) for member in members) else UNKNOWN
    if not isinstance(item, dict):
        return item
    if "shape" in item:
        return logical_tensor(item["dtype"], shape_from(item["shape"]))
    return item["value"] if "value" in item and item.get("type") != "slice" else UNKNOWN
