"""Carries a clean judgement over to a release that types the inputs alike, by applying only its rules."""

from __future__ import annotations

from collections.abc import Collection, Iterable
from functools import cache
from typing import NamedTuple

from opcheck.check.faults import Fault
from opcheck.check.forms import settle
from opcheck.check.judgement import Judgement
from opcheck.check.plan import Form, Plan
from opcheck.check.rules import apply_rules
from opcheck.check.scope import Scope
from opcheck.check.straight_line import learn_from, way_through
from opcheck.spec.expression import Expression
from opcheck.spec.logic import ABSENT
from opcheck.spec.parts import Attribute


class Contrast(NamedTuple):
    """What another contract asks of the calls of one form."""

    plan: Plan
    form: Form
    attrs: tuple[Attribute, ...]
    """Those that have other choices there."""

    def passes(self, judgement: Judgement) -> bool:
        """For an exact call, in which its own contract found no fault."""
        scope = judgement.scope
        for declared in self.attrs:
            if (value := scope[declared.name]) is not ABSENT and value not in declared.choices:
                return False
        if way := way_through(self.form, scope, judgement.ways):
            judgement.ways.append(way)
            return True
        there = scope.in_form(self.form, self.plan)
        faults, assumes = list[Fault](), list[str]()
        apply_rules(self.form.rules, there, faults, assumes)
        if not faults and not assumes and there.exact:
            learn_from(there)
        return not faults


def contrast(scope: Scope, given: Iterable[str], other: Plan, ignore: Collection[str]) -> Contrast | None:
    """For the form of a scope that has no fault. None if the other contract takes or types the arguments otherwise."""
    own, form, theirs = scope.spec, scope.form, other.contract
    if own.dtypes != theirs.dtypes or not set(given).isdisjoint(theirs.lacking):
        return None
    there = settle(scope.fork(plan=other), ignore)
    if (form.shapes, form.dtypes) != (there.shapes, there.dtypes):
        return None

    @cache
    def is_alike(name: str) -> bool:
        if name in form.lets and name in there.lets:
            return repr(form.lets[name]) == repr(there.lets[name])
        let = own.lets.get(name)
        return let is None or (let is theirs.lets[name] and all(map(is_alike, let.names)))

    if not all(map(is_alike, _read_by_types(form, (row.when for row in own.dtypes)))):
        return None
    attrs = (each for name, each in theirs.attrs.items() if each.choices != own.attrs[name].choices)
    return Contrast(other, there, tuple(attrs))


def _read_by_types(form: Form, row_conditions: Iterable[Expression | None]) -> set[str]:
    shapes, dtypes = ([case for cases in each.values() for case in cases] for each in (form.shapes, form.dtypes))
    expressions = (*row_conditions, *(case.when for case in (*shapes, *dtypes)), *(case.value for case in dtypes))
    in_patterns = {name for case in shapes for pattern in case.value for name in pattern.names}
    return in_patterns.union(*(each.names for each in expressions if each))
