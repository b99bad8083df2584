"""Fills in what a call leaves out, so that inputs can be made for it."""

from __future__ import annotations

from dataclasses import replace

from opcheck.check.completion import complete, expected_arguments
from opcheck.check.scope import Scope, is_open
from opcheck.checker import Checker
from opcheck.model.call import Call
from opcheck.model.errors import InputError
from opcheck.model.report import InvalidCall
from opcheck.model.tensor import MAX_SIZE, members_of
from opcheck.model.unknown import UNKNOWN
from opcheck.model.words import listed
from opcheck.spec.contract import Spec


class Undetermined(InputError):
    """The call leaves open something that is needed to make its inputs."""


def filled_in(checker: Checker, call: Call, seed: int) -> Call:
    """Raises `InvalidCall` if what is given is wrong, and `Undetermined` if it is not enough."""
    spec = checker.spec_of(call)
    if Scope.of(spec, call, spec.socs[0]).exact:
        return call
    call = complete(spec, call.changed(dict.fromkeys(_numbers_given_by_type(spec, call), seed % MAX_SIZE)))
    report, judgement = checker.examine(replace(call, partial=True))
    if not report.ok:
        raise InvalidCall(report)
    vague = [
        name
        for name, value in call.arguments.items()
        if is_open(value) or not all(tensor.is_concrete for tensor in members_of(value))
    ]
    if vague:
        raise Undetermined(f"to make inputs, {listed(vague)} must have a dtype and a number for every size")
    if left_out := expected_arguments(judgement):
        wanted = (f"{name}={'VALUE' if value is None else value}" for name, value in left_out.items())
        raise Undetermined(f"the call does not determine {listed(left_out)}; add {' '.join(wanted)}")
    return call


def _numbers_given_by_type(spec: Spec, call: Call) -> list[str]:
    """The attributes that the call's API takes as tensors, and that have only a type, as in `seed=i64[1]`."""
    if not call.api:
        return []
    api = spec.apis[call.api]
    tensors = (argument for parameter, argument in api.passes.items() if api.parameters[parameter].type == "Tensor")
    return [name for name in tensors if name in spec.attrs and call.arguments.get(name) is UNKNOWN]
