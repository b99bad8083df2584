"""Compiles the way that a valid call takes through its form's rules into one function, for forms that come often.

The function knows one answer: that the next call takes the same way, and so has no fault either. On anything else it
gives up, and the rules are applied one by one. For attention it starts like this:

    let_route = ('decode' if scope['S'] == 1 and scope['Dv'] == scope['D'] else 'prefill')
    if not (scope['B'] <= 65536): return False
"""

from __future__ import annotations

from collections.abc import Container, Iterable, Iterator
from typing import Final

from opcheck.check.plan import Form, Way
from opcheck.check.rules import evaluate_rule
from opcheck.check.scope import Scope
from opcheck.model.unknown import Undecided
from opcheck.spec.compiler import compile_lines, inline_source, local_name
from opcheck.spec.expression import Expression
from opcheck.spec.logic import EVALUATION_ERRORS, Skip
from opcheck.spec.parts import Block, Rule, Unchecked

CALLS_BEFORE_COMPILING = 50
"""Compiling takes about as long as it saves on this many calls."""

_MAX_WAYS: Final = 4
_GIVING_UP: Final = (NameError, Skip, Undecided, *EVALUATION_ERRORS)
"""A `NameError` is for a `let` that the way did not read."""


def way_through(form: Form, scope: Scope, taken: Container[Way] = ()) -> Way | None:
    """The way in which an exact scope, with its sizes bound, meets the form's rules and falls in no gap.

    None if no way is known. The ways that the scope has `taken` already, under other contracts, are not tried again.
    """
    turns = scope.turns
    for way in form.ways:
        try:
            if way in taken or way(scope):
                return way
        except _GIVING_UP:
            pass
        finally:
            scope.turns = turns
    return None


def learn_from(scope: Scope) -> None:
    """For an exact scope that met its form's rules, but was not known to."""
    form = scope.form
    form.misses += 1
    if form.misses % CALLS_BEFORE_COMPILING == 0 and form.misses <= _MAX_WAYS * CALLS_BEFORE_COMPILING:
        sample = scope.in_form(form)
        tests = [*_tests_of(form.rules, sample), *(_test_of_gap(gap, sample) for gap in form.gaps)]
        # A scope gets a `let` only after those that it reads.
        read = [name for name in sample if name in sample.spec.lets and name not in form.lets]
        lets = [f"{local_name(name)} = {_source(sample, sample.spec.lets[name], is_kept=True)}" for name in read]
        form.ways.append(compile_lines((*lets, *tests, "return True")))


def _tests_of(entries: Iterable[Rule | Block], sample: Scope) -> Iterator[str]:
    """Each expression is evaluated as it is written down, so that the sample comes to hold the `let`s that it reads."""
    for entry in entries:
        applies = sample.holds(entry.when) is True
        if entry.when:
            yield f"if {'not ' * applies}{_source(sample, entry.when)}: return False"
        if not applies:
            continue
        if isinstance(entry, Block):
            yield from _tests_of(entry.members, sample)
            continue
        evaluate_rule(entry, sample)
        variables = entry.loop.variables if entry.loop else ()
        if entry.loop:
            yield f"for [{', '.join(map(local_name, variables))}] in {_source(sample, entry.loop.rows)}:"
        yield f"{' ' * bool(entry.loop)}if not {_source(sample, entry.require, variables)}: return False"


def _test_of_gap(gap: Unchecked, sample: Scope) -> str:
    sample.holds(gap.when)
    return f"if {_source(sample, gap.when) if gap.when else True}: return False"


def _source(scope: Scope, expression: Expression, variables: tuple[str, ...] = (), *, is_kept: bool = False) -> str:
    known = {name: value for name, value in scope.form.constants.items() if name not in variables}
    return inline_source(expression.source, known, {*scope.spec.lets, *variables}, is_kept=is_kept)
