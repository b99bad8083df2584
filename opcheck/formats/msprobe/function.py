"""Calls of torch_npu's functions, and of PyTorch's and MindSpore's own."""

from __future__ import annotations

from dataclasses import replace
from functools import partial
from typing import Any, Final, NamedTuple

from opcheck.bind.places import choose_api
from opcheck.bind.recorded import as_declared, declaration, order_not_known, parameters, recorded_call
from opcheck.checker import Checker
from opcheck.formats.entry import UNCHECKED, Reading, Recorded, find_spec, not_in_catalogue
from opcheck.formats.framework import NUMPY_KEYWORDS, Callee, autocast, function_of, number_beside, without_dtypes
from opcheck.formats.msprobe.record import MAY_BE_MENDED, DumpRecord, no_inputs, value_of
from opcheck.formats.msprobe.sliced import SLICED_HINT, mismatches, unless_sliced
from opcheck.formats.plain import plain_call
from opcheck.model.dtype import find_dtype, is_float
from opcheck.model.errors import NotCovered
from opcheck.model.report import Diagnostic
from opcheck.model.tensor import TensorType, members_of
from opcheck.model.unknown import UNKNOWN
from opcheck.model.words import listed
from opcheck.spec.api import Api
from opcheck.spec.contract import Spec
from opcheck.spec.parts import Attribute, Input

_PLAIN_KINDS: Final = ("Torch", "Tensor", "Functional", "Aten", "VF", "Mint", "MintFunctional")
"""MindSpore's `mint` and its tensors follow PyTorch's signatures."""
_MAY_BE_CAST: Final = {"dtype": "the call ran, so the API may have cast it"}


class _Call(NamedTuple):
    name: str
    """That of the function, as specs have it."""
    values: list[Any]
    keywords: dict[str, Any]
    record: DumpRecord
    is_plain: bool
    """Whether the function is the framework's own, which may do much before an operator runs."""


def function_call(record: DumpRecord, checker: Checker) -> Reading:
    kind, path = record.kind, record.path
    base = path.partition(".")[0] if kind == "Aten" else path.rpartition(".")[2]
    is_npu = kind == "NPU" or base.startswith("npu_")
    name, is_reflected = Callee(base) if is_npu else function_of(f"torch.{base}")
    spec = checker.catalogue.get(name) if is_npu or kind in _PLAIN_KINDS else None
    if record.is_mindspore and kind == "Functional" and not (spec and spec.overloads(name)):
        name, spec = base, find_spec(checker, base)  # mindspore.ops has functions for the operators themselves
    elif spec and not is_npu and not spec.overloads(name):  # a plain API is not its namesake operator
        spec = None
    values = list(map(value_of, record.args or ()))
    keywords = {key: value_of(value) for key, value in (record.kwargs or {}).items()}
    if spec is None:
        is_pytorchs = kind in _PLAIN_KINDS and not (is_npu or record.is_mindspore)
        if is_pytorchs and (plain := plain_call(checker, base, values, keywords)):
            return plain._replace(has_run=True, excuses=MAY_BE_MENDED)
        return not_in_catalogue(base if is_npu else f"{kind}.{base}", checker.target.soc)
    if not values and not keywords:
        return no_inputs(spec, checker.target.soc)
    call = _Call(name, values[::-1] if is_reflected else values, keywords, record, is_plain=not is_npu)
    return unless_sliced(checker.follow(name, partial(_read, call, checker)), checker)


def _read(call: _Call, checker: Checker, spec: Spec) -> Recorded:
    is_operator = call.record.is_mindspore and "." not in call.name
    api = (is_operator and spec.apis.get("mindspore")) or choose_api(spec, call.name, call.keywords)
    arguments, left_out = _arguments(spec, api, call)
    if left_out and call.is_plain and not is_operator:  # such as a mode of rounding, which changes the operator
        raise NotCovered(f"the spec of {spec.name} does not describe {listed(left_out)} of {call.name}", spec.name)
    notes = (Diagnostic("note", UNCHECKED, (), f"the spec does not describe {listed(left_out)}"),) if left_out else ()
    outputs = _outputs(spec, api, call, arguments)

    def reading(arguments: dict[str, Any], notes: tuple[Diagnostic, ...]) -> Recorded:
        bound = recorded_call(spec, api, arguments, outputs, checker.target)
        excuses = MAY_BE_MENDED if call.is_plain else _MAY_BE_CAST
        hint = "" if outputs else SLICED_HINT  # with a result, `unless_sliced` can tell
        return Recorded(spec, bound, outputs, has_run=True, notes=notes, excuses=excuses, shape_hint=hint)

    as_written = reading(arguments, notes)
    if not call.is_plain:
        as_written = _on_its_chip(as_written, checker)
    dtype = next((tensor.dtype for value in outputs.values() for tensor in members_of(value)), None)
    if (cast := autocast(arguments, dtype)) and not _is_consistent(as_written, checker):
        message = f"the result is {dtype}, so the inputs are taken to be cast to that, as by autocast"
        under_autocast = reading(cast, (*notes, Diagnostic("note", "source", (), message)))
        if _is_consistent(under_autocast, checker):
            return under_autocast
    return as_written


def _arguments(spec: Spec, api: Api | None, call: _Call) -> tuple[dict[str, Any], list[str]]:
    """The call's arguments, and the labels of its values that have no place."""
    order, arguments = parameters(api), dict[str, Any]()
    if not order:
        order = [declared for declared in spec.inputs.values() if not declared.optional]
        if len(call.values) != len(order) or not all(isinstance(value, TensorType) for value in call.values):
            raise order_not_known(spec, call.name)
        arguments = dict.fromkeys(spec.arguments, UNKNOWN)
    elif api and call.is_plain:  # it ran, so the Python function has defaults of its own for these
        arguments = dict.fromkeys(api.required, UNKNOWN)
    places = [*order, *[None] * len(call.values)]
    given = [(f"argument {at + 1}", places[at], value) for at, value in enumerate(call.values)]
    for key, value in call.keywords.items():
        declared = declaration(spec, key, api) or declaration(spec, NUMPY_KEYWORDS.get(key, ""), api)
        given.append((key, declared, value))
    lost = []
    for label, declared, value in given:
        is_operand = call.is_plain and isinstance(declared, Input) and not declared.has_values
        if is_operand and isinstance(value, int | float):
            value = number_beside(value, call.values)
        if declared:
            arguments[declared.name] = as_declared(declared, value, api)
        # In another overload, the place of a dtype may be a device's.
        may_be_device = call.is_plain and isinstance(declared, Attribute) and declared.type == "dtype"
        if value is not None and (not declared or (may_be_device and not find_dtype(str(value)))):
            lost.append(label)
    # A name with an underscore first is the framework's own business, and `out` only says where the result goes.
    return arguments, [label for label in lost if label != "out" and not label.startswith("_")]


def _outputs(spec: Spec, api: Api | None, call: _Call, arguments: dict[str, Any]) -> dict[str, Any]:
    """The results, as far as they are the operator's own."""
    if call.is_plain and call.keywords.get("out") is not None:  # the result is cast to that tensor
        return {}
    outputs = call.record.outputs(spec, api)
    dtypes = (tensor.dtype for value in arguments.values() for tensor in members_of(value))
    if call.record.is_mindspore and not all(isinstance(dtype, str) and is_float(dtype) for dtype in dtypes):
        return without_dtypes(outputs)  # MindSpore widens integers in its own way
    return outputs


def _on_its_chip(recorded: Recorded, checker: Checker) -> Recorded:
    """A dump names no chip, but its outputs may show which one ran the call."""
    if recorded.call.soc or _is_consistent(recorded, checker):
        return recorded
    on_each = (recorded._replace(call=replace(recorded.call, soc=soc)) for soc in recorded.spec.socs)
    return next((each for each in on_each if _is_consistent(each, checker)), recorded)


def _is_consistent(recorded: Recorded, checker: Checker) -> bool:
    """Whether the call is plainly valid on some chip, and gives the outputs that are recorded."""
    report, judgement = checker.examine(recorded.call)
    return not judgement.faults and not mismatches(recorded, report, judgement)
