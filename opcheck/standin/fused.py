"""A call of a function that has a spec: it is judged by that, and its results come from the reference."""

from __future__ import annotations

from collections.abc import Hashable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from typing import Any, NamedTuple

import torch

from opcheck.bind.places import spread_out
from opcheck.check.scope import Scope
from opcheck.model.dtype import BITS
from opcheck.model.errors import InputError, NotCovered
from opcheck.model.report import Diagnostic, InvalidCall
from opcheck.model.tensor import ND
from opcheck.model.torch_dtype import dtype_of_torch_code, torch_code
from opcheck.spec.api import Api
from opcheck.spec.parts import TENSOR, Attribute, Input
from opcheck.spec.problems import SpecError
from opcheck.standin import graphs, groups, private, randomness, session
from opcheck.standin.cards import card_of, usable_format
from opcheck.standin.inferred import are_small, inferred_only, is_inferred
from opcheck.standin.operands import Operands, misplaced, tensors_in, type_of, with_tensors
from opcheck.standin.operators import Operator
from opcheck.standin.packing import NIBBLE, Packed
from opcheck.standin.session import Ruling, settings
from opcheck.standin.storage import META, has_values, is_on_npu, on_device, on_host, shadow_of, write


@dataclass(eq=False)
class FusedFunction:
    """One overload."""

    operator: Operator
    apis: Sequence[Api]
    """One for each operator that it may run."""
    verdicts: dict[Hashable, Ruling] = field(default_factory=dict)

    def __post_init__(self) -> None:
        declared = [(name, each) for api in self.apis for name, each in api.declared.items()]
        self.label = self.operator.base if self.operator.namespace == "npu" else self.operator.label
        self.name = self.apis[0].name + ("" if "." in self.operator.qualified else ".default")
        self.decided_by_values = {name for name, each in declared if _wants_values(each)}
        self.unpacked = {name for name, each in declared if isinstance(each, Input) and each.unpack}
        self.views = {api.spellings[tensor]: name for api in self.apis for name, tensor in api.views.items()}
        """By tensor parameter, the parameter that says as which dtype to read it."""


class Delivery(NamedTuple):
    results: tuple[Any, ...]
    named: Mapping[str, Any]
    """Every output, returned or not, and what the call drew from the generator."""
    scope: Scope


def _wants_values(declared: Input | Attribute) -> bool:
    return declared.has_values if isinstance(declared, Input) else declared.type != TENSOR


def run_function(function: FusedFunction, arguments: dict[str, Any]) -> Any:
    results = call_function(function, arguments).results[: len(function.operator.returned)]
    return results if len(results) > 1 else next(iter(results), None)


def call_function(function: FusedFunction, arguments: dict[str, Any]) -> Delivery:
    with private.without_dispatch_modes(), private.below_autograd():
        outcome = _call(function, arguments)
    graphs.note(run_function, function, arguments, outcome.results)
    return outcome


def _call(function: FusedFunction, arguments: dict[str, Any]) -> Delivery:
    defaults = function.operator.defaults
    given = {name: value for name, value in arguments.items() if not _is_default(value, defaults.get(name))}
    operands = Operands(given.values(), floats_count=True)
    sources = {name: _with_packing(function, name, given) for name in given}
    verdict = _verdict(function, given, sources, operands.key)
    assert verdict.scope is not None
    assert verdict.scope.api
    api, scope = verdict.scope.api, verdict.scope
    if verdict.is_wrong:
        session.settle(verdict, can_go_on=is_inferred(verdict))

    drawn, card = _drawn(api, scope), META if _is_traced(given) else operands.device or card_of(None)
    try:
        hosts = _hosts(verdict, sources, drawn, lacks_values=operands.lacks_values or card is META)
    except InvalidCall as invalid:
        verdict = replace(verdict, report=invalid.report)
        session.settle(verdict, can_go_on=is_inferred(verdict))
        hosts = inferred_only(verdict)
    except InputError as error:
        session.record(verdict)
        session.stop(f"this call of {function.label} can't be computed here: {error}", about=function.label)
    return _delivered(verdict, spread_out(api, given), hosts, drawn, card)


def _is_traced(given: Mapping[str, Any]) -> bool:
    """Whether it is a call on meta tensors, which asks only for the shapes."""
    return any(tensor.is_meta for tensor in tensors_in([*given.values()]))


def _is_default(value: Any, default: Any) -> bool:
    return bool(type(value) is type(default) and value == default)


def _with_packing(function: FusedFunction, name: str, given: Mapping[str, Any]) -> Any:
    """An argument, with each tensor that holds 4-bit values marked so."""
    code = torch_code(given[function.views[name]]) if function.views.get(name) in given else None
    viewed = None if code is None else dtype_of_torch_code(code)

    def marked(tensor: torch.Tensor) -> Any:
        is_words = name in function.unpacked and tensor.dtype == torch.int32
        dtype = viewed or ("int4" if is_words else "float4_e2m1" if str(tensor.dtype).endswith("_x2") else "")
        return Packed(tensor, dtype) if dtype and BITS[dtype] == NIBBLE and tensor.dim() else tensor

    return with_tensors(marked, given[name])


def _verdict(function: FusedFunction, given: Mapping[str, Any], sources: Mapping[str, Any], key: Hashable) -> Ruling:
    deciding = [given[name] for name in function.decided_by_values if isinstance(given.get(name), torch.Tensor)]
    key = key, *given, *(tuple(on_host(each).flatten().tolist()) for each in deciding if has_values(each))
    if verdict := function.verdicts.get(key):
        return verdict
    try:
        keywords = {name: _for_checker(value, name in function.decided_by_values) for name, value in sources.items()}
        verdict = session.judge("function", function.label, function.name, keywords.items())
        if settings_of_groups := groups.settings_for(verdict):
            verdict = session.judge("function", function.label, function.name, (keywords | settings_of_groups).items())
    except (NotCovered, SpecError) as error:
        session.stop(f"{error}; so nothing gives its outputs", about=function.label)
    except InputError as error:  # a value that the function has no meaning for
        unreadable = [Diagnostic("error", "choice", (), str(error))]
        session.settle(session.no_verdict("function", function.label).with_diagnostics(unreadable), can_go_on=False)
        session.stop(f"{error}; so nothing gives its outputs", about=function.label)
    on_cpu = [name for api in function.apis for name in api.on_cpu]
    verdict = verdict.with_diagnostics(
        [*([] if _is_traced(given) else misplaced(given, on_cpu)), *groups.mismatches(verdict)]
    )
    return session.remember(function.verdicts, key, verdict)


def _for_checker(value: Any, with_values: bool) -> Any:
    if isinstance(value, Packed):
        return value.type(type_of(value.tensor))
    if isinstance(value, torch.Tensor):
        return on_host(value) if with_values and has_values(value) else type_of(value)
    if isinstance(value, list):
        return [_for_checker(member, with_values) for member in value]
    return value


def _drawn(api: Api, scope: Scope) -> dict[str, int]:
    if api.draws is None or scope.holds(api.draws.when) is not True:
        return {}
    return dict(zip(api.draws.state, randomness.draw_state(), strict=False))


def _hosts(verdict: Ruling, sources: Mapping[str, Any], drawn: Mapping[str, int], *, lacks_values: bool) -> Any:
    """By name, each result as CPU or meta tensors. Notes the call, unless it is wrong and so has been noted."""
    if verdict.is_wrong:
        return inferred_only(verdict)
    assert verdict.scope is not None
    if settings.shapes_only and is_inferred(verdict):
        lacks_values |= not are_small(verdict)
    if groups.any_rank(verdict.scope, lacks_values) or verdict.scope.spec.reference is None:
        if not is_inferred(verdict):
            raise InputError("the shapes of its results depend on values, which its inputs lack")
        session.record(verdict)
        return inferred_only(verdict)
    from opcheck.standin.computing import computed

    return computed(verdict, sources, drawn)


def _delivered(
    verdict: Ruling, given: Mapping[str, Any], hosts: Mapping[str, Any], drawn: Mapping[str, int], card: torch.device
) -> Delivery:
    """Writes the results that go in place, and puts the others on the device."""
    scope, report = verdict.scope, verdict.report
    assert scope is not None
    assert scope.api
    named: dict[str, Any] = {}
    for parameter, result in scope.api.writes.items():
        if parameter in given:
            graphs.before_writing([given[parameter]])
            for destination, host in zip(tensors_in(given[parameter]), tensors_in(hosts.get(result)), strict=False):
                _overwrite(destination, host, getattr(report.outputs.get(result), "format", None), scope, result)
            named[result] = given[parameter]
    for name in hosts.keys() - named.keys():
        format = usable_format(getattr(report.outputs.get(name), "format", ND), verdict.function)
        named[name] = with_tensors(lambda host, format=format: on_device(host, card, format), hosts[name])

    results = [named.get(each, given.get(each)) if isinstance(each, str) else each for each in report.returns]
    for name, place in scope.api.draws.state.items() if scope.api.draws else ():
        if isinstance(results[place], torch.Tensor):
            on_host(results[place]).fill_(drawn.get(name, 0))
        else:
            results[place] = named[name] = drawn.get(name, results[place])
    kinds = scope.api.signature.results or ()
    for place, kind in enumerate(kinds):
        if kind.endswith("[]") and not isinstance(results[place], list):
            results[place] = [*tensors_in(results[place])]
    return Delivery(
        tuple(results if kinds else (named.get(str(name)) for name in scope.api.returns or scope.spec.outputs)),
        named,
        scope,
    )


def _overwrite(destination: torch.Tensor, host: torch.Tensor, format: str | None, scope: Scope, result: str) -> None:
    if host.numel() * host.itemsize != destination.numel() * destination.itemsize:
        return  # an output that the call does not use, for which any tensor will do
    write(destination, host.view(destination.dtype).reshape(destination.shape), only_if_small=settings.shapes_only)
    declared, shadow = scope.spec.outputs.get(result), shadow_of(destination)
    if shadow and format and declared and declared.format and is_on_npu(destination):
        shadow.format = usable_format(format, scope.spec.name)
