"""Holds a call to the signature of the API under which it was made."""

from __future__ import annotations

from collections.abc import Iterator
from typing import TYPE_CHECKING

from opcheck.check.faults import Fault, Misuse
from opcheck.check.inference import infer_outputs
from opcheck.check.outputs import Difference, differences
from opcheck.check.scope import Scope
from opcheck.model.call import Call, to_plain
from opcheck.model.dtype import is_float
from opcheck.model.tensor import members_of
from opcheck.model.unknown import Unknown
from opcheck.spec.contract import SIGNATURE_RULE, Spec

if TYPE_CHECKING:
    from opcheck.spec.api import Api


def misused_parameters(api: Api, call: Call, scope: Scope) -> Iterator[Fault]:
    if api.signature.is_open:
        return
    params = call.params or {}
    for name, value in call.arguments.items():
        if parameter := api.spellings.get(name):
            if api.parameters[parameter].type == "Tensor" and len(members_of(value)) > 1:
                yield Fault(SIGNATURE_RULE, name, Misuse("list", parameter))
        elif name not in api.derives and name not in scope.spec.settings and not isinstance(value, Unknown):
            yield Fault(SIGNATURE_RULE, name, Misuse("foreign", name))
        elif name in api.fixed and _differs(value, always := scope.value(api.fixed[name])):
            yield Fault(SIGNATURE_RULE, name, Misuse("fixed", name, always))
    yield from (Fault(SIGNATURE_RULE, name, Misuse("foreign", name)) for name in params if name not in api.parameters)
    for name in api.required if not call.partial else ():
        # A call in the def file's terms gives what the function would have made of the parameter.
        stand_ins = [argument for argument, value in api.derives.items() if name in value.names]
        if name not in params and call.arguments.keys().isdisjoint([api.passes.get(name), *stand_ins]):
            yield Fault("missing", api.passes.get(name, name), Misuse("missing", name))


def _differs(value: object, always: object) -> bool:
    """A spec writes the value of an input such as an axis as plain numbers."""
    return not isinstance(value, Unknown) and to_plain(value) != to_plain(always)


def unfit_destinations(api: Api, call: Call, scope: Scope) -> Iterator[Fault]:
    """The tensors that the function writes to, and that can't hold their result."""
    given = {**(call.params or {}), **{name: call.arguments.get(api.passes[name]) for name in api.passes}}
    inputs_only = scope.spec.results.keys() - scope.spec.outputs.keys()
    destinations = {
        name: given[name]
        for name, result in api.writes.items()
        if members_of(given.get(name)) and result not in inputs_only
    }
    outputs = infer_outputs(scope) if destinations else {}
    for name, value in destinations.items():
        found = differences(api.writes[name], value, outputs.get(api.writes[name]), scope)
        faults = [fault for difference in found if (fault := _weighed(scope.spec, api, name, difference))]
        yield from sorted(faults, key=lambda fault: fault.severity)[:1]


def _weighed(spec: Spec, api: Api, name: str, difference: Difference) -> Fault | None:
    subject, misuse = api.passes.get(name, name), Misuse("destination", name, difference)
    if difference.kind == "shape" and api.resizes_out and name not in api.passes:
        # PyTorch warns as it resizes, unless the tensor was empty.
        return None if difference.given.nbytes == 0 else Fault(SIGNATURE_RULE, subject, misuse, "warning")
    if difference.kind != "dtype" or api.level == "torch":
        return Fault(SIGNATURE_RULE, subject, misuse)
    if name in api.passes:  # which results may be written over an input is for the spec's rules to say
        return None
    if 0 in (difference.inferred.shape or ()):  # an output that holds nothing is given any stand-in
        return None
    if not _may_cast(spec, difference.inferred.dtype, difference.given.dtype):
        return Fault(SIGNATURE_RULE, subject, misuse)
    message = f"whether {api.function} casts its {difference.inferred.dtype} result to the dtype of {name}"
    return Fault("unchecked", subject, message, "warning")


def _may_cast(spec: Spec, result: str, destination: str) -> bool:
    """Only the aclnn functions behind PyTorch's own end with a cast, and like those, not to a lower kind of number."""

    def kind(dtype: str) -> int:
        return 0 if dtype == "bool" else 3 if "complex" in dtype else 2 if is_float(dtype) else 1

    return any(api.is_pytorchs_own for api in spec.apis.values()) and kind(result) <= kind(destination)
