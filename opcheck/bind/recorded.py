"""Calls that a file records at the level of an API, which has its own order and names."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from dataclasses import replace
from typing import Any

from opcheck.bind.arguments import make_call
from opcheck.bind.places import find_place
from opcheck.bind.settings import made_elsewhere
from opcheck.bind.values import read_value
from opcheck.model.attribute import parse_attribute
from opcheck.model.call import Call
from opcheck.model.errors import InputError, NotCovered
from opcheck.model.target import Target
from opcheck.model.tensor import TensorList, TensorType
from opcheck.model.torch_dtype import torch_code
from opcheck.model.unknown import UNKNOWN, Unknown
from opcheck.spec.api import Api
from opcheck.spec.contract import Spec
from opcheck.spec.parts import TENSOR, Attribute, Input


def declaration(spec: Spec, name: str, api: Api | None = None) -> Input | Attribute | None:
    """The argument or parameter that a file calls `name`; bind it by the result's name. None if the API lacks it."""
    place = find_place(spec, name, api) if name else None
    if place and api and not api.signature.is_open and place.owner is not api and place.argument not in api.derives:
        return None
    return place and (place.declared if place.owner is api or not place.argument else spec.arguments[place.argument])


def parameters(api: Api | None) -> list[Input | Attribute]:
    """The API's parameters by position, without those that it only writes to."""
    if api is None:
        return []
    listed = (each for each in api.signature.parameters if not (api.signature.is_open and each.is_keyword_only))
    return [api.declared[each.name] for each in listed if not each.is_written or each.name in api.passes]


def takes_tensor(declared: Input | Attribute) -> bool:
    return isinstance(declared, Input) or declared.type == TENSOR


def order_not_known(spec: Spec, name: str) -> NotCovered:
    return NotCovered(f"the spec of {spec.name} does not give the order of {name}'s arguments", spec.name)


def as_declared(declared: Input | Attribute, value: Any, api: Api | None = None) -> Any:
    """`value`, or unknown if it is not of the declared kind: an API converts in ways that a file does not show."""
    if value is None or isinstance(value, Unknown):
        return value
    is_tensor = isinstance(value, TensorType | TensorList)
    if isinstance(declared, Input) and is_tensor:
        return value if declared.is_list or isinstance(value, TensorType) or len(value) == 1 else UNKNOWN
    if isinstance(declared, Input) and not declared.has_values:
        return TensorType(UNKNOWN, ()) if isinstance(value, int | float) else None if value == [] else UNKNOWN
    if isinstance(declared, Attribute) and (is_tensor or declared.type == TENSOR):
        return value if is_tensor and declared.type == TENSOR else None if value == [] else UNKNOWN
    takes_dtype = isinstance(declared, Attribute) and declared.type == "dtype"
    if takes_dtype and api and api.level == "torch" and torch_code(value) is not None:
        return value  # the binder knows PyTorch's numbers
    try:
        if isinstance(declared, Attribute):
            return read_value(declared, value)
        values = parse_attribute("list_int", value)
    except InputError:
        return UNKNOWN
    if any(isinstance(each, Unknown) for each in values or ()):
        return TensorType(UNKNOWN, (len(values),))
    return None if values is None or (declared.optional and not values) else list(values)


def recorded_call(
    spec: Spec, api: Api | None, arguments: Mapping[str, Any], outputs: Mapping[str, Any], target: Target
) -> Call:
    """`arguments` are named by `declaration`. What the API works out for itself, and the spec can't, is unknown."""
    written = {name: outputs[output] for name, output in api.writes.items() if output in outputs} if api else {}
    deciding = {name: tensor for name, tensor in written.items() if api and name in api.read}
    call = make_call(spec, {**deciding, **arguments}, name=api.name if api else "", target=target)
    passed = {api.passes.get(name, name) for name in (*api.parameters, *arguments)} if api else arguments.keys()
    derived: dict[str, Any] = {}
    for key, declared in spec.arguments.items():
        if key in call.arguments or key in passed:
            continue
        if isinstance(declared, Attribute) and declared.type == "dtype" and api and api.level == "aclnn":
            if api.signature.is_open or key in api.derives:
                derived[key] = _dtype_of_output(spec, key, outputs)
        elif key in spec.required:
            derived[key] = UNKNOWN
    # The outputs that a file records are judged apart, by how far the file can be trusted.
    params = {name: value for name, value in (call.params or {}).items() if not (api and name in api.writes)}
    remarks = tuple(remark for remark in call.remarks if remark.severity == "error")
    return replace(made_elsewhere(spec, call.changed(derived)), params=params, remarks=remarks)


def _dtype_of_output(spec: Spec, attribute: str, outputs: Mapping[str, Any]) -> Any:
    """A C API reads such an attribute off the output tensor that it is handed."""
    for name, tensor in outputs.items():
        if any(attribute in case.value.names for case in spec.outputs[name].dtype):
            return tensor.dtype
    return UNKNOWN


def name_returns(spec: Spec, api: Api | None, values: Sequence[Any]) -> dict[str, Any]:
    """The tensors among an API's results, by def-file name."""
    names = api.returns if api and api.returns else spec.outputs if len(spec.outputs) == len(values) == 1 else ()
    pairs = zip(names, values, strict=False)
    return {
        name: value for name, value in pairs if isinstance(name, str) and isinstance(value, TensorType | TensorList)
    }
