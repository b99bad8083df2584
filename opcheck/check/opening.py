"""The steps of judging a call that need no size: its arguments, their choices, and the table of dtypes."""

from __future__ import annotations

from collections.abc import Collection
from typing import Final

from opcheck.check.dtypes import bind_dtype_table
from opcheck.check.faults import Fault, rule_for
from opcheck.check.forms import VARIES, forms_of, settle
from opcheck.check.plan import plan_for
from opcheck.check.scope import Scope
from opcheck.model.call import Call
from opcheck.model.remembering import remember
from opcheck.model.unknown import BLAMED, UNKNOWN, Unknown
from opcheck.spec.contract import Spec

_MAX_REMEMBERED: Final = 1024
"""For each contract."""


def open_scope(
    spec: Spec, call: Call, soc: str, ignore: Collection[str], at_fault: Collection[str]
) -> tuple[Scope, list[Fault], list[str]]:
    """The call's scope, its faults so far, and what is assumed. The attributes `at_fault` count as already in error."""
    plan, arguments = plan_for(spec, soc, call.cann), call.arguments
    given, is_plain = forms_of(arguments, plan), not (at_fault or call.params)
    key = (call.api, soc, *ignore, *given) if is_plain else ()
    if (earlier := plan.openings.get(key)) is not None:
        return earlier.with_arguments(arguments), [], []

    scope, faults, assumes = Scope.of(spec, call, soc), list[Fault](), list[str]()
    _check_arguments(scope, call, ignore, faults, assumes)
    if at_fault:
        scope.update(dict.fromkeys(at_fault, BLAMED))
        scope.exact = False
    bind_dtype_table(scope, faults, assumes)
    form = settle(scope, ignore)
    is_clean = is_plain and scope.exact and not faults and not assumes
    if is_clean and form.decides_dtypes and not any(name in plan.modes for name, kind in given if kind is VARIES):
        remember(plan.openings, key, scope.in_form(form), _MAX_REMEMBERED)
    return scope, faults, assumes


def _check_arguments(
    scope: Scope, call: Call, ignore: Collection[str], faults: list[Fault], assumes: list[str]
) -> None:
    spec = scope.spec
    if not scope.exact:
        for name in spec.arguments:
            if scope[name] is BLAMED:
                faults.append(Fault("missing", name))
            elif scope[name] is UNKNOWN and name in spec.inputs and name in call.arguments:
                assumes.append(f"{name}, which is not recorded, is as it should be")
    for name in spec.lacking:
        value = call.arguments.get(name)
        if value is not None and not isinstance(value, Unknown) and value != scope.plan.defaults[name]:
            faults.append(Fault(rule_for(spec.arguments[name].only, call), name, spec.arguments[name].only))
    for declared in scope.plan.attrs_with_choices:
        name = declared.name
        if (value := call.arguments.get(name, scope.plan.lacking_defaults.get(name))) is None:
            continue
        if isinstance(value, Unknown):
            assumes.append(f"{name} is one of its choices")
        elif value not in declared.choices and "choice" not in ignore:
            faults.append(Fault("choice", name))
            scope[name], scope.exact = BLAMED, False
