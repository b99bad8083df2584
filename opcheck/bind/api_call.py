"""Does to a call what its API does before the operator sees it: converts, fills in, derives and hands on."""

from __future__ import annotations

from collections.abc import Mapping
from typing import Any

from opcheck.bind.conversions import Refused, convert, viewed_as
from opcheck.bind.places import Place, choose_api, place_of, spread_out
from opcheck.bind.values import read_named
from opcheck.check.scope import Scope, is_open
from opcheck.model.call import Call
from opcheck.model.errors import HandedOn, InputError, NotCovered
from opcheck.model.report import Diagnostic
from opcheck.model.target import Target, nearest_known
from opcheck.model.unknown import UNKNOWN, Unknown
from opcheck.spec.api import Api
from opcheck.spec.contract import SIGNATURE_RULE, Spec
from opcheck.spec.expression import Expression
from opcheck.spec.logic import ABSENT
from opcheck.spec.naming import FRAMEWORKS
from opcheck.spec.parts import Attribute


def bind_api_call(spec: Spec, arguments: Mapping[str, Any], name: str, target: Target, partial: bool) -> Call:
    """Raises `HandedOn` if the call goes to another operator, and `NotCovered` if to something with no spec."""
    api = choose_api(spec, name, arguments)
    binding = _Binding(spec, api, Target(target.soc or spec.socs[0], nearest_known(target.cann)))
    for key, raw in spread_out(api, arguments).items():
        binding.take(key, raw)
    if api:
        binding.apply(api)
    # Under the operator's own name, another API's parameter does what it would do there.
    for lender in binding.lenders if api is None or api.signature.is_open else ():
        binding.apply(lender)
    called = api.name if api and api.name not in FRAMEWORKS else ""
    return Call(
        spec.name, binding.arguments, target.soc, called, partial, binding.params, tuple(binding.remarks), target.cann
    )


class _Binding:
    def __init__(self, spec: Spec, api: Api | None, target: Target) -> None:
        self._spec, self._api, self._target = spec, api, target
        self.arguments: dict[str, Any] = {}
        self.params: dict[str, Any] = {}
        self.remarks: list[Diagnostic] = []
        self.lenders: dict[Api, None] = {}
        """The other APIs whose parameters the call names."""

    def take(self, key: str, raw: Any) -> None:
        place = place_of(self._spec, key, self._api)
        try:
            value = convert(key, place, raw, self._api)
        except Refused as refusal:
            self.remarks.append(refusal.diagnostic)
            value = UNKNOWN
        if value is None:
            return
        values, name = (self.arguments, place.argument) if place.argument else (self.params, place.parameter)
        # A saved call may hold an attribute both under its def-file name and under the API's.
        if name in values and not (isinstance(place.declared, Attribute) and repr(values[name]) == repr(value)):
            raise InputError(f"{name} is given twice")
        values[name] = value
        if place.owner and place.owner is not self._api:
            self.lenders[place.owner] = None
        if place.is_misspelt:
            self.remarks.append(_misspelling(key, place))

    def apply(self, api: Api) -> None:
        given = set(self.arguments)
        if api is self._api:
            self._fill_in_defaults(api)
        if api.derives or api.runs or api.unchecked:
            scope = self._scope(api)
            self._follow_route(api, scope)
            for name, expression in api.derives.items():
                if name not in given and self._is_in_play(api, expression):
                    self._derive(name, expression, scope)
        for name in api.views.keys() & self.params.keys():
            if tensor := self.arguments.get(api.views[name]):
                self.arguments[api.views[name]] = viewed_as(self._spec, api, name, tensor, self.params[name])
        for name in (name for name in self.params if name in api.unmodelled):
            if not isinstance(value := self.params[name], Unknown) and value != api.defaults.get(name):
                raise self._not_checked(api, f"its spec does not describe {name}")

    def _fill_in_defaults(self, api: Api) -> None:
        for parameter, default in api.defaults.items():
            declared = self._spec.attrs.get(api.passes.get(parameter, ""))
            if declared and default != declared.default:
                self.arguments.setdefault(declared.name, default)

    def _scope(self, api: Api) -> Scope:
        """What the API's expressions can read: the arguments bound so far, and its parameters by their own names."""
        call = Call(self._spec.name, self.arguments, api=api.name, cann=self._target.cann)
        scope = Scope.of(self._spec, call, str(self._target.soc))
        values = {
            name: scope[api.passes[name]]
            if name in api.passes
            else self.params.get(name, api.defaults.get(name, ABSENT))
            for name in api.parameters
        }
        scope.update(values)
        scope.exact = False
        return scope

    def _is_in_play(self, api: Api, expression: Expression | None) -> bool:
        """All of the call's own API counts. Another API counts only where it reads a parameter that the call gives."""
        return api is self._api or (expression is not None and not self.params.keys().isdisjoint(expression.names))

    def _follow_route(self, api: Api, scope: Scope) -> None:
        for case in api.runs:
            applies = case.only.admits(self._target) and self._is_in_play(api, case.when) and scope.holds(case.when)
            if applies is UNKNOWN:
                raise self._not_checked(api, f"it does not say enough to tell whether it runs {case.value}")
            if applies is True and case.value == self._spec.name:
                break
            if applies is True:
                message = f"this call of {api.function} is not checked: it runs the operator {case.value}"
                raise HandedOn(
                    message + (f" on {self._target.soc}" if case.only.socs else ""), self._spec.name, case.value
                )
        for gap in api.unchecked:
            if gap.only.admits(self._target) and self._is_in_play(api, gap.when) and scope.holds(gap.when) is True:
                raise self._not_checked(api, scope.fill(gap.message))

    def _not_checked(self, api: Api, reason: str) -> NotCovered:
        return NotCovered(f"this call of {api.function} is not checked: {reason}", self._spec.name)

    def _derive(self, name: str, expression: Expression, scope: Scope) -> None:
        value = scope.value(expression)
        if scope.failures:
            raise InputError(f"{name} can't be taken from {expression.source}: {scope.failures[0][1]}")
        if value is not None and value is not ABSENT:
            value = UNKNOWN if is_open(value) else read_named(name, self._spec.arguments[name], value)
            self.arguments.update({} if value is None else {name: value})


def _misspelling(key: str, place: Place) -> Diagnostic:
    assert place.owner
    message = f"{place.owner.function} has no parameter {key}; it calls that {place.parameter}"
    return Diagnostic("warning", SIGNATURE_RULE, (place.argument,), message, f"write {place.parameter}=")
