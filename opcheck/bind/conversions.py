"""The ways in which a function reads a parameter differently from its operator."""

from __future__ import annotations

from dataclasses import replace
from typing import Any, Final

from opcheck.bind.places import Place
from opcheck.bind.values import is_something, literal_dtype, number_as_tensor, read_named, tensor_type_of
from opcheck.model.dtype import BITS
from opcheck.model.errors import NotCovered
from opcheck.model.report import Diagnostic
from opcheck.model.tensor import TensorType, has_elements, members_of, with_each_tensor
from opcheck.model.torch_dtype import dtype_of_torch_code, name_of_torch_code, torch_code
from opcheck.model.unknown import UNKNOWN, Unknown
from opcheck.model.words import listed
from opcheck.spec.api import Api
from opcheck.spec.contract import Spec
from opcheck.spec.parts import Attribute, Input

_NO_DTYPE: Final = -1
"""What torch_npu's functions pass on when they are given no dtype."""


class Refused(Exception):
    """The value can be read, but the function does not take it."""

    def __init__(self, diagnostic: Diagnostic) -> None:
        self.diagnostic = diagnostic


def convert(key: str, place: Place, raw: Any, api: Api | None) -> Any:
    """The value that the operator, or the function itself, gets for `key=raw`. None if it is absent."""
    declared, api = place.declared, place.owner or api
    kind = api.parameters[place.parameter].type if api and place.parameter else ""
    if isinstance(declared, Input):
        value = (kind == "Scalar" and number_as_tensor(raw)) or read_named(key, declared, raw)
        return _as_list(declared, value) if kind in ("int[]", "SymInt[]") else value
    if not is_something(raw):
        return read_named(key, declared, raw)
    if declared.type == "dtype" and api and api.level == "torch" and (code := torch_code(raw)) is not None:
        return _torch_dtype(key, place, declared, code, api)
    if kind == "Tensor" and place.argument and not number_as_tensor(raw):
        return _only_element(key, raw)
    return read_named(key, declared, raw)


def _as_list(declared: Input, value: Any) -> Any:
    """PyTorch turns a tensor of any integers into a list, where a schema has one, and the list has no dtype."""
    is_whole = isinstance(value, TensorType) and isinstance(value.dtype, str) and "int" in value.dtype
    if is_whole and declared.has_values and value.dtype != (dtype := literal_dtype(declared)):
        return replace(value, dtype=dtype)
    return value


def _only_element(key: str, raw: Any) -> int | Unknown:
    """For an attribute that the function takes as a tensor, such as a seed."""
    tensor = tensor_type_of(raw)
    if tensor.is_concrete and (tensor.numel != 1 or tensor.dtype not in ("int32", "int64")):
        message = f"{key} is {tensor}, but must be an int32 or int64 tensor of one element"
        raise Refused(
            Diagnostic("error", "shape" if tensor.numel != 1 else "dtype", (key,), message, f"pass {key} as int64[1]")
        )
    return int(raw.item()) if hasattr(raw, "item") and has_elements(raw) else UNKNOWN


def _torch_dtype(key: str, place: Place, declared: Attribute, code: int, api: Api) -> Any:
    choices = api.choices.get(place.parameter)
    if (choices is None or code in choices) and (dtype := declared.words.get(str(code), dtype_of_torch_code(code))):
        return dtype
    name = name_of_torch_code(code)
    if code == _NO_DTYPE and choices is None:
        return None
    message = (
        f"{key} is {name} ({code}), which {api.function} does not take"
        if name
        else f"{key} is {code}, which is no dtype"
    )
    hint = "name the dtype: these are PyTorch's numbers, not CANN's, and torch_npu's own start at 256"
    if choices:
        hint = f"pass {listed(map(name_of_torch_code, choices), 'or')}"
    raise Refused(Diagnostic("error", "dtype", (place.argument or place.parameter,), message, hint))


def viewed_as(spec: Spec, api: Api, parameter: str, value: Any, dtype: str | Unknown) -> Any:
    """A tensor, or a list of them, whose bytes are read as another dtype."""
    if isinstance(dtype, Unknown) or not members_of(value):
        return value
    held = [tensor.dtype for tensor in members_of(value) if isinstance(tensor.dtype, str)]
    if wider := next((each for each in held if BITS[each] != BITS[dtype]), None):
        reason = f"{parameter} reads {wider} as {dtype}, and which axis that resizes depends on the tensor's strides"
        raise NotCovered(f"this call of {api.function} is not checked: {reason}", spec.name)
    return with_each_tensor(value, lambda *_: {"dtype": dtype})
