"""The usual case of matching a shape, with no bookkeeping: one tensor, one pattern, and sizes that are new or agree.

It gives up on meeting anything else, and `shapes` starts on that input again. What has been bound by then, the general
way would have bound too.
"""

from __future__ import annotations

from typing import Any

from opcheck.check.faults import Fit
from opcheck.check.plan import Fitter
from opcheck.check.scope import Scope
from opcheck.check.solving import can_solve, solve
from opcheck.model.tensor import TensorList, TensorType
from opcheck.model.unknown import Undecided
from opcheck.spec.contract import Spec
from opcheck.spec.logic import Unbound
from opcheck.spec.parts import Cases, Input
from opcheck.spec.patterns import Kind, Pattern, Term


def fit_quickly(scope: Scope, declared: Input, cases: Cases, fits: list[Fit]) -> bool:
    """Whether the input is settled."""
    if not cases:
        return True
    tensor, (when, _, patterns) = scope[declared.name], cases[0]
    if type(tensor) is not TensorType:
        if type(tensor) is not TensorList or len(tensor) != 1:
            return False
        tensor = tensor[0]
    try:
        if when is not None:
            patterns = scope.select(cases)
            if type(patterns) is not tuple:
                return patterns is None
        if len(patterns) != 1:
            return False
        pattern, fitters = patterns[0], scope.plan.fitters
        fitter = fitters.get(id(pattern)) or fitters.setdefault(id(pattern), _compile(scope.spec, declared, pattern))
        sizes = fitter(scope, tensor.shape)
    except (Unbound, Undecided):
        return False
    if sizes is not False:
        fits.append(Fit(declared.name, 0, tensor, pattern, sizes))
    return sizes is not False


def _compile(spec: Spec, declared: Input, pattern: Pattern) -> Fitter:
    """Straight-line code, several times as fast as a loop over the terms. `[N, 2 * C]` becomes

    len(shape) == 2 and scope.setdefault('N', shape[0]) == shape[0] and agrees(scope, terms[1], shape[1])
    """
    terms = pattern.terms
    if pattern.runs > 1 or any(t.kind in (Kind.EITHER, Kind.AT_LEAST) or t.name in declared.each for t in terms):
        return lambda scope, shape: False
    run = next((at for at, term in enumerate(terms) if term.kind is Kind.RUN), len(terms))
    tests, sizes = [f"len(shape) {'>=' if pattern.runs else '=='} {len(terms) - pattern.runs}"], []
    for at, term in enumerate(terms):
        size = f"shape[{at if at < run else at - len(terms) if at > run else f'{at}:{at + 1 - len(terms) or None}'}]"
        sizes.append(f"{size}, ")
        if term.name in spec.sizes:
            tests.append(f"scope.setdefault({term.name!r}, {size}) == {size}")
        elif term.name in spec.attrs:
            tests.append(f"scope[{term.name!r}] == {size}")
        elif term.options:
            tests.append(f"agrees(scope, terms[{at}], {size})")
    # Of the spec's own text, only quoted names reach this code.
    source = f"lambda scope, shape: ({''.join(sizes)}) if {' and '.join(tests)} else False"
    fitter: Fitter = eval(source, {"terms": terms, "agrees": _agrees, "__builtins__": {"len": len}})
    return fitter


def _agrees(scope: Scope, term: Term, size: Any) -> Any:
    """A formula with one size that is not bound yet binds it."""
    formula = term.options[0]
    try:
        return scope.value(formula) == size
    except Unbound as unbound:
        if term.kind is Kind.RUN or not can_solve(scope, formula, unbound.name):
            raise
        if is_whole := type(value := solve(scope, formula, unbound.name, size)) is int:
            scope[unbound.name] = value
        return is_whole
