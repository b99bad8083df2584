"""A call of a function that has a spec: it is judged by that, and its results come from the reference."""

from __future__ import annotations

from collections.abc import Mapping
from dataclasses import replace
from functools import partial
from typing import Any, NamedTuple

import torch

from opcheck.bind.places import spread_out
from opcheck.model.errors import InputError
from opcheck.model.report import InvalidCall
from opcheck.model.tensor import ND
from opcheck.standin import graphs, groups, private, randomness, session
from opcheck.standin.cards import card_of, usable_format
from opcheck.standin.fused_verdicts import FusedCall, FusedFunction, judge_fused
from opcheck.standin.inferred import are_small, inferred_only, is_inferred
from opcheck.standin.operands import tensors_in, with_tensors
from opcheck.standin.session import SpecRuling, settings
from opcheck.standin.storage import META, is_on_npu, on_device, on_host, shadow_of, write


class FusedResults(NamedTuple):
    returned: tuple[Any, ...]
    named: Mapping[str, Any]
    """Every output, returned or not, and what the call drew from the generator."""
    verdict: SpecRuling


def run_function(function: FusedFunction, arguments: dict[str, Any]) -> Any:
    """Gives what the schema says: nothing, one result or a tuple."""
    results = call_function(function, arguments).returned[: len(function.operator.returned)]
    return results if len(results) > 1 else next(iter(results), None)


def call_function(function: FusedFunction, arguments: dict[str, Any]) -> FusedResults:
    with private.without_dispatch_modes(), private.below_autograd():
        results = _call(FusedCall(function, arguments))
    graphs.note(partial(run_function, function), arguments, results.returned)
    return results


def _call(call: FusedCall) -> FusedResults:
    verdict = judge_fused(call)
    if verdict.is_wrong:
        session.settle(verdict, can_go_on=is_inferred(verdict))
    drawn = _drawn(verdict)
    try:
        hosts = inferred_only(verdict) if verdict.is_wrong else _hosts(call, verdict, drawn)
    except InvalidCall as invalid:
        verdict = replace(verdict, report=invalid.report)
        session.settle(verdict, can_go_on=is_inferred(verdict))
        hosts = inferred_only(verdict)
    except InputError as error:
        session.record(verdict)
        session.stop(f"this call of {verdict.function} can't be computed here: {error}", about=verdict.function)
    given = spread_out(verdict.api, call.given)
    card = META if call.is_traced else call.operands.device or card_of(None)
    named = _placed(verdict, given, hosts, card)
    results = _in_order(verdict, given, named)
    _return_drawn(verdict, drawn, results, named)
    return FusedResults(tuple(results), named, verdict)


def _drawn(verdict: SpecRuling) -> dict[str, int]:
    """By attribute, the generator's state, for a call that needs random numbers."""
    draws = verdict.api.draws
    if draws is None or verdict.scope.holds(draws.when) is not True:
        return {}
    return dict(zip(draws.state, randomness.draw_state(), strict=False))


def _hosts(call: FusedCall, verdict: SpecRuling, drawn: Mapping[str, int]) -> dict[str, Any]:
    """By name, each result of a right call as CPU or meta tensors. Notes the call."""
    lacks_values = call.operands.lacks_values or call.is_traced
    if settings.shapes_only and is_inferred(verdict):
        lacks_values |= not are_small(verdict)
    if groups.on_any_rank(verdict.scope, lacks_values) or verdict.scope.spec.reference is None:
        if not is_inferred(verdict):
            raise InputError("the shapes of its results depend on values, which its inputs lack")
        session.record(verdict)
        return inferred_only(verdict)
    from opcheck.standin.computing import computed

    return computed(verdict, call.with_packing, drawn)


def _placed(
    verdict: SpecRuling, given: Mapping[str, Any], hosts: Mapping[str, Any], card: torch.device
) -> dict[str, Any]:
    """Writes the results that go in place, and puts the others on the card."""
    named: dict[str, Any] = {}
    for parameter, output in verdict.api.writes.items():
        if parameter in given:
            graphs.before_writing([given[parameter]])
            for destination, host in zip(tensors_in(given[parameter]), tensors_in(hosts.get(output)), strict=False):
                _overwrite(destination, host, verdict, output)
            named[output] = given[parameter]
    for output in hosts.keys() - named.keys():
        format = usable_format(getattr(verdict.report.outputs.get(output), "format", ND), verdict.function)
        named[output] = with_tensors(partial(on_device, device=card, format=format), hosts[output])
    return named


def _overwrite(destination: torch.Tensor, host: torch.Tensor, verdict: SpecRuling, output: str) -> None:
    if host.numel() * host.itemsize != destination.numel() * destination.itemsize:
        return  # an output that the call does not use, for which any tensor will do
    write(destination, host.view(destination.dtype).reshape(destination.shape))
    spec, shadow = verdict.scope.spec, shadow_of(destination)
    declared, format = spec.outputs.get(output), getattr(verdict.report.outputs.get(output), "format", None)
    if shadow and format and declared and declared.format and is_on_npu(destination):
        shadow.format = usable_format(format, spec.name)


def _in_order(verdict: SpecRuling, given: Mapping[str, Any], named: Mapping[str, Any]) -> list[Any]:
    api, kinds = verdict.api, verdict.api.signature.results
    if not kinds:
        return [named.get(str(name)) for name in api.returns or verdict.scope.spec.outputs]
    results = [named.get(each, given.get(each)) if isinstance(each, str) else each for each in verdict.report.returns]
    for place, kind in enumerate(kinds):
        if kind.endswith("[]") and not isinstance(results[place], list):
            results[place] = [*tensors_in(results[place])]
    return results


def _return_drawn(verdict: SpecRuling, drawn: Mapping[str, int], results: list[Any], named: dict[str, Any]) -> None:
    """The backward call draws the same numbers again from these, which are integers or tensors."""
    if verdict.api.draws is None:
        return
    for name, place in verdict.api.draws.state.items():
        if isinstance(results[place], torch.Tensor):
            on_host(results[place]).fill_(drawn.get(name, 0))
        else:
            results[place] = named[name] = drawn.get(name, results[place])
