"""From the arguments of an aten overload to a `Call`: of the full spec that it reaches, or else of the table's."""

from __future__ import annotations

from collections.abc import Iterable, Mapping, Sequence
from contextlib import suppress
from typing import Any, Final

from opcheck.aten.names import JIT, RESULT, UNJUDGED_PARAMETERS, qualified
from opcheck.aten.overloads import Route, Step, built_in_overloads
from opcheck.aten.rules import BRANCH
from opcheck.aten.specs import overload_spec
from opcheck.bind.arguments import make_call
from opcheck.bind.values import is_something, number_as_tensor, tensor_type_of
from opcheck.check.scope import Scope
from opcheck.model.call import Call
from opcheck.model.errors import InputError, NotCovered, unknown_name
from opcheck.model.target import Target
from opcheck.model.tensor import ND, NZ, TensorType, members_of
from opcheck.model.words import listed
from opcheck.spec.catalogue import Catalogue
from opcheck.spec.contract import Spec
from opcheck.spec.signature import TENSOR_TYPES

_JIT_BY_DEFAULT: Final = "ascend310p"


def bind_overload(
    catalogue: Catalogue, overload: str, positional: Sequence[Any], keywords: Iterable[tuple[str, Any]], target: Target
) -> Call:
    """Raises `NotCovered` for an overload that the table does not judge."""
    if (spec := overload_spec(overload)) is None:
        raise _not_in_table(overload)
    if (route := built_in_overloads().route(overload)) is None:  # where it goes does not depend on its arguments
        return make_call(spec, {}, target=target)
    given = _by_name(overload, route, positional, keywords)
    if target.soc == _JIT_BY_DEFAULT:
        given.setdefault(JIT, True)
    if RESULT not in given and (result := _result_from(route, given)):
        given[RESULT] = result
    arguments = {name: _without_numbers(value) for name, value in given.items() if name in spec.inputs}
    call = make_call(spec, arguments | {name: given[name] for name in spec.attrs if name in given}, target=target)
    if spec.inputs and given.keys().isdisjoint([RESULT, *spec.inputs]):
        raise InputError(f"{spec.name} is judged by {listed(spec.inputs)}, and the call gives none of them")
    if (step := _only_step(spec, route, call)) and (full := catalogue.get(step.function)):
        with suppress(InputError):  # the table can say something of every call
            return _full_call(full, step, route, given, target)
    return call


def _not_in_table(overload: str) -> InputError:
    overloads, name = built_in_overloads(), qualified(overload)
    if overload in overloads.unmodelled:
        return NotCovered(f"{name} is not checked: the table does not describe torch_npu's kernel for it", name)
    reason = "if it exists, PyTorch makes it of other operators"
    if others := overloads.of_operator(overload.partition(".")[0]):
        reason += f"; the table has {listed(others)}"
    return NotCovered(f"{name} is not checked: {reason}", name)


def _by_name(
    overload: str, route: Route, positional: Sequence[Any], keywords: Iterable[tuple[str, Any]]
) -> dict[str, Any]:
    parameters, order = route.parameters, route.positional
    if len(positional) > len(order):
        raise InputError(
            f"{qualified(overload)} takes at most {len(order)} by position, but is given {len(positional)}"
        )
    given: dict[str, Any] = {}
    for name, value in (*zip(order, positional, strict=False), *keywords):
        if name in UNJUDGED_PARAMETERS or value is None:
            continue
        if name not in parameters and name not in (RESULT, JIT):
            raise unknown_name("argument", name, parameters, f"{qualified(overload)} takes {listed(parameters)}")
        if name in parameters and parameters[name].type == "Tensor[]":
            value = [*given.pop(name, ()), *(value if isinstance(value, list | tuple) else [value])]
        if name in given:
            raise InputError(f"{name} is given twice, and is not a tensor list")
        given[name] = value
    return given


def _result_from(route: Route, given: Mapping[str, Any]) -> Any:
    """The result's dtype, where an argument shows it."""
    for name, each in route.parameters.items():
        if name in given and each.is_keyword_only and each.type == "Tensor" and each.is_written:
            return tensor_type_of(given[name]).dtype if is_something(given[name]) else None
    return given.get("dtype")


def _is_number(value: Any) -> bool:
    return isinstance(value, int | float | complex) or (isinstance(value, str) and bool(number_as_tensor(value)))


def _without_numbers(value: Any) -> Any:
    """A number in a tensor's place is no tensor on the device, and neither is the gap in a list of indices."""
    if isinstance(value, list):
        return [member for member in value if member is not None and not _is_number(member)]
    return None if _is_number(value) else value


def _only_step(spec: Spec, route: Route, call: Call) -> Step | None:
    """The aclnn call that this one surely is, on every chip in question."""
    if call.arguments.get(JIT) is True and call.soc != "ascend950":
        return None
    scopes = (Scope.of(spec, call, soc) for soc in ([call.soc] if call.soc else spec.socs))
    first, *others = (scope.value(scope.spec.lets[BRANCH]) for scope in scopes)
    if type(first) is not int or first < 0 or any(other is not first for other in others):
        return None
    branch = route.branches[first]
    stored = {(name, tensor.format) for name, value in call.arguments.items() for tensor in members_of(value)}
    is_plain = all(format == ND or (name, format) == (branch.in_nz, NZ) for name, format in stored)
    return branch.steps[0] if len(branch.steps) == 1 and is_plain and not branch.doubt else None


def _full_call(full: Spec, step: Step, route: Route, given: Mapping[str, Any], target: Target) -> Call:
    """The call of a full spec that the step is. Raises `InputError` unless it gets the overload's own arguments."""
    if (api := full.find_api(step.function)) is None:
        raise InputError(f"{full.name} does not have {step.function}")
    arguments: dict[str, Any] = {}
    for name, source in step.passes.items():
        if name not in api.parameters:
            raise InputError(f"{step.function} has no {name}")
        wanted, own = api.parameters[name], route.parameters.get(source)
        value = given.get(source, own and own.default)
        is_tensor = wanted.type in TENSOR_TYPES
        if source == RESULT and is_tensor and name not in api.passes:
            continue  # the tensor that it writes to, which the spec infers
        if source == RESULT and not is_tensor:
            arguments[name] = value
        elif not is_tensor and not source.isidentifier():  # a constant
            arguments[name] = source
        elif own is None or (value is None and own.is_required) or (is_tensor and _is_number(value)):
            raise InputError(f"the wrapper makes {name} itself")
        elif wanted.type == "Scalar" and api.passes.get(name) in full.inputs and (number := number_as_tensor(value)):
            arguments[name] = TensorType(number.dtype, ())  # with no value, as JSON has no infinity
        else:
            arguments[name] = value
    call = make_call(full, arguments, name=step.function, target=target)
    if lacking := full.required - call.arguments.keys():
        raise InputError(f"the route does not pass {listed(sorted(lacking))}")
    return call
