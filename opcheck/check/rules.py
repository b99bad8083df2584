"""Applies a spec's rules to a scope."""

from __future__ import annotations

from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from typing import Any, Final

from opcheck.check.faults import Fault
from opcheck.check.scope import Scope
from opcheck.model.unknown import BLAMED, Undecided, Unknown
from opcheck.spec.logic import EVALUATION_ERRORS, Skip, truth
from opcheck.spec.parts import Block, Rule

_NOT_PLAIN: Final = (Skip, Undecided, *EVALUATION_ERRORS)


def apply_rules(
    entries: Iterable[Any],
    scope: Scope,
    faults: list[Fault],
    assumes: list[str],
    *,
    surely_applies: bool = True,
) -> None:
    for entry in entries:
        try:  # the usual cases cost one call each; anything else is looked at again, with care
            applies = entry.when is None or (scope.exact and entry.when.plain(scope))
        except _NOT_PLAIN:
            applies = None
        if applies is not True and (applies is not False or not scope.exact):
            applies = scope.holds(entry.when)
        if applies is False or applies is BLAMED:
            continue
        is_sure = surely_applies and applies is True
        if type(entry) is Block:
            apply_rules(entry.members, scope, faults, assumes, surely_applies=is_sure)
            continue
        try:
            if scope.exact and entry.loop is None and entry.require.plain(scope) is True:
                continue
        except _NOT_PLAIN:
            pass
        failures_before = len(scope.failures)
        verdict, loop_values = evaluate_rule(entry, scope)
        if not is_sure:
            del scope.failures[failures_before:]  # it may not apply at all
        if verdict is False and is_sure:
            faults.append(Fault(entry.name, "", loop_values, entry.severity))
        elif verdict is not True and verdict is not BLAMED:
            assumes.append(f"{entry.name}: {entry.require.source}{'' if is_sure else ', if the rule applies'}")


def evaluate_rule(rule: Rule, scope: Scope) -> tuple[bool | Unknown, dict[str, Any]]:
    """Whether the requirement holds, and for a loop that fails, its variables at the first failure."""
    if rule.loop is None:
        return _requirement(rule, scope), {}
    rows = scope.value(rule.loop.rows)
    if rows is None or isinstance(rows, Unknown):
        return True if rows is None else rows, {}
    with _restored(scope, rule.loop.variables):
        outcome: bool | Unknown = True
        for row in rows:
            scope.update(values := dict(zip(rule.loop.variables, row, strict=True)))
            verdict = _requirement(rule, scope)
            if verdict is False:
                return False, values
            if isinstance(verdict, Unknown):
                outcome = verdict.absorb(outcome)
        return outcome, {}


@contextmanager
def _restored(scope: Scope, names: tuple[str, ...]) -> Iterator[None]:
    """A loop's variables mean nothing to the next rule."""
    hidden = {name: scope[name] for name in names if name in scope}
    try:
        yield
    finally:
        for name in names:
            scope.pop(name, None)
        scope.update(hidden)


def _requirement(rule: Rule, scope: Scope) -> bool | Unknown:
    value = scope.value(rule.require)
    return True if value is True or value is None else truth(value)
