"""Calls of MindSpore's primitives, of which a dump holds the tensors and none of the attributes."""

from __future__ import annotations

from itertools import takewhile
from typing import Any

from opcheck.bind.arguments import make_call
from opcheck.bind.recorded import as_declared, order_not_known
from opcheck.checker import Checker
from opcheck.formats.entry import Reading, Recorded, find_spec, not_checked, not_in_catalogue
from opcheck.formats.framework import without_dtypes
from opcheck.formats.msprobe.record import MAY_BE_MENDED, DumpRecord, no_inputs, value_of
from opcheck.model.tensor import TensorList, members_of
from opcheck.model.unknown import UNKNOWN
from opcheck.spec.contract import Spec
from opcheck.spec.parts import Input


def primitive_call(record: DumpRecord, checker: Checker) -> Reading:
    """The path holds the model's own word for the primitive, and then, in newer dumps, its class."""
    name, soc = record.path.rpartition(".")[2], checker.target.soc
    spec = find_spec(checker, name)
    if spec is None:
        return not_in_catalogue(f"Primitive.{name}", soc)
    if not name[0].isupper():
        lacks = "the dump records neither its class nor its attributes"
        return not_checked(f"Primitive.{name}", soc, f"{name} is only what the model calls this primitive; {lacks}")
    if not record.args:
        return no_inputs(spec, soc)
    inputs = _required_inputs(spec, name, record.args)
    arguments = {declared.name: as_declared(declared, value) for declared, value in inputs}
    outputs = record.outputs(spec, spec.apis.get("mindspore"))
    dtypes = {tensor.dtype for declared, value in inputs if not declared.has_values for tensor in members_of(value)}
    if len(dtypes) > 1:  # MindSpore may bring them to one dtype before the operator sees them
        arguments, outputs = without_dtypes(arguments), without_dtypes(outputs)
    call = make_call(spec, dict.fromkeys(spec.arguments, UNKNOWN) | arguments, target=checker.target)
    return Recorded(spec, call, outputs, has_run=True, excuses=MAY_BE_MENDED)


def _required_inputs(spec: Spec, name: str, args: Any) -> list[tuple[Input, Any]]:
    """Only the inputs before the first optional one have a place that is certain."""
    required = list(takewhile(lambda declared: not declared.optional, spec.inputs.values()))
    if len(required) == 1 and required[0].is_list and isinstance(members := value_of(args[0]), TensorList):
        return [(required[0], members)]
    is_wrapped = len(args) == 1 and isinstance(args[0], list)
    pairs = list(zip(required, map(value_of, args[0] if is_wrapped else args), strict=False))
    if len(pairs) < len(required) or not all(members_of(value) or declared.has_values for declared, value in pairs):
        raise order_not_known(spec, name)
    return pairs
