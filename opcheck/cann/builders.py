"""What each method of CANN's `OpDef` and its parts does to a registration."""

from __future__ import annotations

import re
from collections.abc import Callable
from dataclasses import dataclass
from typing import Any, Final

from opcheck.cann.records import (
    DeclaredTensors,
    NotUnderstood,
    RegisteredAttribute,
    RegisteredTensor,
    Registration,
    SourceFault,
)
from opcheck.cann.values import ATTRIBUTE_TYPES, attribute_value, enumerator, enumerators, text_of

_AI_CORE: Final = object()
"""What `AICore()` returns."""
_IRRELEVANT: Final = object()
"""What `MC2()` and `AICPU()` return: nothing that is called on it changes the signature."""
# Each of upstream's repositories has a helper of this name in a header, which only calls AICPU().
_AI_CPU: Final = re.compile(r"AICPU|Apply\w+AicpuDefaultCfg")

# fmt: off
_NO_EFFECT: Final = {
    "DataTypeForBinQuery", "FormatForBinQuery", "AutoContiguous", "IgnoreContiguous", "InitValue", "Version", "Comment",
    "OutputShapeDependOnCompute", "ExtendCfgInfo", "FormatMatchMode", "EnableFallBack", "SetInferShape",
    "SetInferShapeRange", "SetInferDataType", "SetTiling", "SetCheckSupport", "SetOpSelectFormat",
}
# fmt: on


@dataclass
class MethodCall:
    method: str
    line: int
    count: int
    value: Callable[[int], Any]
    """Evaluates one argument. Those that can't affect the record are never looked at."""


def call_method(op: Registration, receiver: Any, call: MethodCall) -> Any:
    """Applies `call` to `receiver`, a part of `op`, and gives what the method returns."""
    method = call.method
    if receiver is _IRRELEVANT or method in _NO_EFFECT:
        return receiver
    if isinstance(receiver, RegisteredTensor | RegisteredAttribute):
        try:
            if isinstance(receiver, RegisteredTensor):
                _describe_tensor(op, receiver, call)
            else:
                _describe_attribute(op, receiver, call)
        except NotUnderstood as reason:
            # The rest of the chain still describes the same thing.
            op.skip(call.line, f"{method} of {receiver.name}: {reason}")
        return receiver
    if receiver is _AI_CORE and method == "AddConfig":
        _add_config(op, call)
        return receiver
    owner = op.base if receiver is op else receiver
    if isinstance(owner, DeclaredTensors) and method in ("Input", "Output"):
        name, side = text_of(call.value(0)), owner.inputs if method == "Input" else owner.outputs
        return side.setdefault(name, RegisteredTensor(name, call.line))
    if isinstance(receiver, DeclaredTensors) and method.endswith("Flag"):
        return receiver
    if receiver is op and method == "Attr":
        name = text_of(call.value(0))
        return op.attrs.setdefault(name, RegisteredAttribute(name, call.line))
    if receiver is op and method == "AICore":
        return _AI_CORE
    if receiver is op and (method == "MC2" or _AI_CPU.fullmatch(method)):
        op.on_aicpu |= method != "MC2"
        return _IRRELEVANT
    raise NotUnderstood(f"the call of {method} is not read")


def _add_config(op: Registration, call: MethodCall) -> None:
    soc = text_of(call.value(0))
    if soc in op.configs:
        message = f"{soc} is added a second time, which replaces the first"
        op.faults.append(SourceFault(call.line, "cpp-declared-twice", message, "remove one AddConfig"))
    op.configs[soc] = DeclaredTensors()
    if call.count > 1:
        if not isinstance(config := call.value(1), DeclaredTensors):
            raise NotUnderstood("expected an OpAICoreConfig")
        op.configs[soc] = config.copy()


def _describe_tensor(op: Registration, tensor: RegisteredTensor, call: MethodCall) -> None:
    match call.method:
        case "ParamType":
            tensor.presence = enumerator(call.value(0), "presence")
        case "DataType" | "DataTypeList":
            _set_list(op, tensor, call, "dtype")
        case "Format" | "FormatList":
            _set_list(op, tensor, call, "format")
        case "UnknownShapeFormat":
            try:
                tensor.unknown_shape_formats = enumerators(call.value(0), "format")
            except NotUnderstood:  # no part of the record, so not worth a report
                tensor.unknown_shape_formats = ()
        case "ValueDepend":
            tensor.value_depend = enumerator(call.value(0), "presence")
        case "Scalar" | "ScalarList":
            tensor.scalar = "one" if call.method == "Scalar" else "list"
        case "Follow":
            what = enumerator(call.value(1), "follow type") if call.count > 1 else "all"
            follow = {"input": text_of(call.value(0)), "what": what}
            if tensor.follow not in (None, follow):
                raise NotUnderstood("a second Follow is not read")
            tensor.follow = follow
        case _:
            raise NotUnderstood("this method is not read")


def _set_list(op: Registration, tensor: RegisteredTensor, call: MethodCall, kind: str) -> None:
    entries, is_set = enumerators(call.value(0), kind), call.method.endswith("List")
    if not entries:
        why_ignored = "its list is empty"
    elif is_set and len(set(entries)) < len(entries):
        why_ignored = "its list has repeats"
    elif getattr(tensor, f"{kind}s") and getattr(tensor, f"{kind}_set") != is_set:
        why_ignored = f"{call.method.removesuffix('List') if is_set else call.method + 'List'} was called first"
    else:
        setattr(tensor, f"{kind}s", entries)
        setattr(tensor, f"{kind}_set", is_set)
        return
    message = f"CANN ignores this {call.method} of {tensor.name}: {why_ignored}"
    op.faults.append(SourceFault(call.line, "cpp-ignored-call", message, "correct the call, or remove it"))


def _describe_attribute(op: Registration, attr: RegisteredAttribute, call: MethodCall) -> None:
    if call.method == "AttrType":
        attr.required = enumerator(call.value(0), "presence") != "optional"
        return
    if call.method not in ATTRIBUTE_TYPES:
        raise NotUnderstood("this method is not read")
    if attr.type:
        message = f"the attribute {attr.name} is declared a second time"
        op.faults.append(SourceFault(call.line, "cpp-declared-twice", message, "remove one declaration"))
        if attr.value is not None and not call.count:
            raise NotUnderstood("it is declared with a value, and again without one")
    attr.type = ATTRIBUTE_TYPES[call.method]
    if call.count:
        written = call.value(0)
        attr.value = attribute_value(written, attr.type)
        if attr.type == "int" and isinstance(written, float):
            message = f"{attr.name} is an Int, so {written} becomes {attr.value}"
            hint = "write a whole number, or declare it Float"
            op.faults.append(SourceFault(call.line, "cpp-default", message, hint))
