"""The parts of a spec that a sample should reach, each named in words, and which of them a call does reach."""

from __future__ import annotations

from collections.abc import Collection, Iterator
from itertools import chain
from typing import Final

from opcheck.check.dtypes import carried_dtypes
from opcheck.check.faults import Fault
from opcheck.check.judgement import Judgement
from opcheck.check.rules import evaluate_rule
from opcheck.check.scope import Scope, describe
from opcheck.model.call import Call
from opcheck.model.target import Target
from opcheck.model.tensor import members_of
from opcheck.model.words import listed
from opcheck.spec.contract import Spec
from opcheck.spec.guard import Only
from opcheck.spec.parts import DTypeRow, Rule

UNALIGNED: Final = "a last axis that is no multiple of 16"


def goals_of_valid_calls(spec: Spec, socs: Collection[str], with_limits: bool = True) -> list[str]:
    """`spec` has been cut to the release, here and below."""
    goals = [UNALIGNED, *(f"the chip {soc}" for soc in socs)]
    carried = [variable for _, variable in spec.carriers]
    for row in (row for row in spec.dtypes if _on(row.only, socs)):
        goals += [_row_goal(row, name, dtype) for name in row.allowed if name in carried for dtype in row.allowed[name]]
    for name, declared in spec.inputs.items():
        goals += [f"with {name}", f"without {name}"] if declared.optional else []
        goals += [f"{name} as {pattern}" for case in declared.shape if _on(case.only, socs) for pattern in case.value]
    for name, attribute in spec.attrs.items():
        values = attribute.choices or ((True, False) if attribute.type == "bool" else ())
        goals += [f"{name} = {describe(value)}" for value in values]
    limits = (rule for rule in spec.rules.values() if with_limits and is_limit(rule) and _on(rule.only, socs))
    goals += [f"the limit of {rule.name}" for rule in limits]
    return list(dict.fromkeys(goals))


def reached_by_valid(judgement: Judgement, open_goals: Collection[str]) -> set[str]:
    if not open_goals:
        return set()
    reached = chain(_plain_goals(judgement), _dtype_goals(judgement.scope), _limit_goals(judgement, open_goals))
    return {goal for goal in reached if goal in open_goals}


def _plain_goals(judgement: Judgement) -> Iterator[str]:
    scope, spec, given = judgement.scope, judgement.scope.spec, judgement.call.arguments
    yield f"the chip {judgement.soc}"
    yield from (f"{'with' if name in given else 'without'} {name}" for name in spec.inputs)
    yield from (f"{name} = {describe(scope[name])}" for name in spec.attrs)
    yield from (f"{fit.name} as {fit.pattern}" for fit in judgement.fits)
    if is_unaligned(judgement.call):
        yield UNALIGNED


def is_unaligned(call: Call) -> bool:
    """Whether the last axis of the first tensor is no multiple of 16."""
    shape = next((tensor.shape for value in call.arguments.values() for tensor in members_of(value)), ())
    last = shape[-1] if isinstance(shape, tuple) and shape else None
    return isinstance(last, int) and last % 16 != 0


def _dtype_goals(scope: Scope) -> Iterator[str]:
    carried = {variable: dtype for _, variable, dtype in carried_dtypes(scope)}
    for row in scope.spec.dtypes:
        if scope.holds(row.when) is True and all(dtype in row.allowed[name] for name, dtype in carried.items()):
            yield from (_row_goal(row, name, dtype) for name, dtype in carried.items())


def _limit_goals(judgement: Judgement, open_goals: Collection[str]) -> Iterator[str]:
    """A limit is reached within 2%, since a size may have to be a multiple of something too."""
    scope = judgement.scope
    for rule in scope.spec.rules.values():
        if (goal := f"the limit of {rule.name}") in open_goals and applies(rule, judgement):
            numbers = {name: scope[name] for name in numbers_read(rule, scope)}
            steps = ({name: n + sign * (1 + abs(n) // 50)} for name, n in numbers.items() for sign in (-1, 1))
            if any(evaluate_rule(rule, scope.fork(step))[0] is False for step in steps):
                yield goal


def goals_of_invalid_calls(spec: Spec, socs: Collection[str]) -> list[str]:
    goals = [rule.name for rule in spec.rules.values() if rule.severity == "error" and _on(rule.only, socs)]
    goals += ["dtype"] if spec.dtypes else []
    for name, declared in spec.inputs.items():
        checks = {"shape": declared.shape, "dtype": declared.dtype, "missing": not declared.optional}
        goals += [f"{rule}: {name}" for rule, exists in checks.items() if exists and not declared.has_values]
    return goals + [f"choice: {name}" for name, attribute in spec.attrs.items() if attribute.choices]


def goal_of_fault(fault: Fault) -> str:
    return f"{fault.rule}: {fault.subject}" if fault.subject else fault.rule


def is_limit(rule: Rule) -> bool:
    return rule.severity == "error" and not rule.loop and rule.require.orders


def applies(rule: Rule, judgement: Judgement) -> bool:
    scope = judgement.scope
    return rule.name in scope.spec.rules and all(scope.holds(when) is True for when in rule.conditions)


def numbers_read(rule: Rule, scope: Scope) -> list[str]:
    """The sizes and attributes that a rule reads, and that are whole numbers in this call."""
    spec = scope.spec
    return [name for name in spec.reads(rule.require.names) if name not in spec.lets and type(scope.get(name)) is int]


def _on(only: Only, socs: Collection[str]) -> bool:
    return any(only.admits(Target(soc)) for soc in socs)


def _row_goal(row: DTypeRow, variable: str, dtype: str) -> str:
    cells = (f"{name} = {dtype if name == variable else listed(dtypes, 'or')}" for name, dtypes in row.allowed.items())
    return f"the dtypes {', '.join(cells)}"
