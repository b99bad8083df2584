"""Keeps a fault from being reported again as the faults that follow from it."""

from __future__ import annotations

from typing import Any

from opcheck.check.faults import Fault, WrongCombination, WrongRank, WrongSize
from opcheck.check.scope import Scope
from opcheck.model.tensor import TensorType, members_of, with_each_tensor
from opcheck.model.unknown import BLAMED, Unknown
from opcheck.spec.contract import Spec
from opcheck.spec.guard import Only


def drop_copies_of_wrong_inputs(scope: Scope, faults: list[Fault]) -> None:
    """An input that must have another's shape or dtype is not at fault for differing from a wrong one."""
    for fault in list(faults):
        detail = fault.detail
        if isinstance(detail, WrongSize):
            models = [name for option in detail.at.term.options for name in option.names]
        elif isinstance(detail, WrongRank):
            models = [name for pattern in detail.patterns for name in pattern.names]
        elif fault.rule == "dtype" and fault.subject:
            models = list(scope.select(scope.spec.inputs[fault.subject].dtype).names)
        else:
            continue
        if any(other.rule == fault.rule and fault.subject != other.subject in models for other in faults):
            faults[:] = [other for other in faults if other is not fault]


def with_faults_blamed(scope: Scope, faults: list[Fault]) -> Scope:
    """The scope that the rules see: each dtype, shape or axis that is already in error reads as `BLAMED`."""
    blamed = scope.fork()
    blamed.exact = False
    for fault in faults:
        detail = fault.detail
        if isinstance(detail, Only):  # an argument that the target lacks
            blamed[fault.subject] = BLAMED
            continue
        for name in detail.changes if isinstance(detail, WrongCombination) else [fault.subject]:
            if members_of(blamed.get(name)):
                blamed[name] = with_each_tensor(blamed[name], lambda *tensor, at=fault: _blame_tensor(at, *tensor))
            elif name in blamed:
                blamed[name] = BLAMED
    return blamed


def _blame_tensor(fault: Fault, member: int, tensor: TensorType) -> dict[str, Any]:
    detail = fault.detail
    if isinstance(detail, WrongRank):
        return {"shape": BLAMED, "values": BLAMED} if member == detail.member else {}
    if isinstance(detail, WrongSize):
        if member != detail.fit.member or isinstance(tensor.shape, Unknown):
            return {}
        if isinstance(detail.at.size, tuple):
            return {"shape": BLAMED, "values": BLAMED}
        shape = tuple(BLAMED if axis in detail.at.axes else size for axis, size in enumerate(tensor.shape))
        return {"shape": shape, "values": BLAMED}
    return {"dtype": BLAMED}


def attributes_at_fault(spec: Spec, faults: list[Fault]) -> dict[str, list[Fault]]:
    """The attributes that broke a rule about them alone, each with those faults."""
    culprits: dict[str, list[Fault]] = {}
    for fault in faults:
        if fault.severity == "error" and (rule := spec.rules.get(fault.rule)) and not rule.loop:
            read = [name for name in spec.reads(rule.require.names) if name not in spec.lets and name != "soc"]
            if len(read) == 1 and read[0] in spec.attrs:
                culprits.setdefault(read[0], []).append(fault)
    return culprits


def drop_explained(spec: Spec, faults: list[Fault]) -> None:
    """Drops each fault whose rule comes `after` another that failed. A warning never explains away an error."""
    for fault in list(faults):
        if (rule := spec.rules.get(fault.rule)) and rule.after:
            causes = (other for other in faults if other is not fault and other.severity in ("error", fault.severity))
            if any(names_of(spec, other) & set(rule.after) for other in causes):
                faults.remove(fault)


def names_of(spec: Spec, fault: Fault) -> set[str]:
    """The fault's rule, and the blocks around it."""
    rule = spec.rules.get(fault.rule)
    return {fault.rule, *(rule.blocks if rule else ())}
