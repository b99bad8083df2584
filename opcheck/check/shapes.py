"""Matches the inputs' shapes against their patterns, and binds the named sizes.

Work that needs a size which is not bound yet is put off and tried again, so inputs may depend on one another in any
order. An unknown size binds last, so that a known one elsewhere wins.
"""

from __future__ import annotations

from collections.abc import Callable, Iterable
from itertools import islice
from typing import Any, Final, TypeAlias

from opcheck.check.faults import Fault, Fit, Placed, WrongRank, WrongSize
from opcheck.check.quick_fit import fit_quickly
from opcheck.check.scope import Scope, describe, is_open
from opcheck.check.solving import can_solve, sizes_around, solve
from opcheck.model.tensor import TensorType, members_of
from opcheck.model.unknown import BLAMED, DYNAMIC, Unknown
from opcheck.spec.logic import Unbound, equal, some, truth
from opcheck.spec.parts import Input
from opcheck.spec.patterns import Kind, Pattern

_Job: TypeAlias = tuple[Callable[..., None], tuple[Any, ...], tuple[str, ...]]
"""Work that had to be put off: a method, its arguments, and the sizes that it waits for.

It is tried again once any of them is bound. The first of them is the one whose absence stopped it.
"""

_NOTHING: Final = frozenset[str]()


class Matcher:
    def __init__(self, scope: Scope) -> None:
        self.scope = scope
        self.fits: list[Fit] = []
        self.faults: list[Fault] = []
        self.assumes: list[str] = []
        self._waiting: list[_Job] = []
        self._fallbacks: dict[str, Unknown] = {}
        """What a size becomes if nothing better binds it."""
        self._first_unknown: dict[str, Placed] = {}
        self._by_member: dict[str, dict[int, Any]] = {}
        self._abandoned: list[str] = []

    def match(self, names: Iterable[str]) -> None:
        scope = self.scope
        scope.awaited = scope.plan.size_names
        inputs, cases = scope.spec.inputs, scope.form.shapes
        for name in names:
            if name in cases and not (scope.exact and fit_quickly(scope, inputs[name], cases[name], self.fits)):
                self._try(self._match_input, inputs[name])
        if self._waiting or self._fallbacks:
            self._settle()
            for name in self._fallbacks.keys() - scope.keys():
                self._bind_unknown(name)
        scope.awaited = _NOTHING

    def _try(self, step: Callable[..., None], *arguments: Any) -> None:
        try:
            step(*arguments)
        except Unbound as unbound:
            self._waiting.append((step, arguments, (unbound.name,)))

    def _settle(self) -> None:
        while self._waiting:
            jobs, self._waiting = self._waiting, []
            is_stuck = True
            for step, arguments, awaited in jobs:
                if any(name in self.scope or name not in self.scope.awaited for name in awaited):
                    is_stuck = False
                    self._try(step, *arguments)
                else:
                    self._waiting.append((step, arguments, awaited))
            if is_stuck:
                self._stop_waiting()

    def _stop_waiting(self) -> None:
        """Breaks a standstill, by deciding that one awaited size will not be bound."""
        awaited = [names[0] for _, _, names in self._waiting]
        inputs = [arguments[0] for _, arguments, _ in self._waiting if isinstance(arguments[0], Input)]
        still_possible = {name for declared in inputs for name in declared.shape_names}
        name = min(awaited, key=lambda name: (name not in self._fallbacks, name in still_possible))
        if name in self._fallbacks:
            self._bind_unknown(name)
        else:
            self._abandoned.append(name)
            for step, arguments, names in self._waiting:
                if step == self._match_term and len(names) > 1 and name in names:  # a product that nothing splits
                    fit, at = arguments
                    self.assumes.append(f"{fit.name}.shape[{at.axes.start}] is {at.term.source} for some whole numbers")
            self.scope.awaited -= {name}

    def _bind_unknown(self, name: str) -> None:
        self.scope[name], self.scope.exact = self._fallbacks[name], False

    def _leave_open(self, patterns: Iterable[Pattern], reason: Unknown, assumption: str = "") -> None:
        for name in (name for pattern in patterns for name in pattern.names if name in self.scope.spec.sizes):
            self._fallbacks[name] = reason.absorb(self._fallbacks.get(name))
        if assumption and reason is not BLAMED:
            self.assumes.append(assumption)

    def _match_input(self, declared: Input) -> None:
        value = self.scope[declared.name]
        patterns = self.scope.select(self.scope.form.shapes[declared.name])
        if isinstance(value, Unknown):
            self._leave_open(patterns if isinstance(patterns, tuple) else declared.patterns, value)
        elif isinstance(patterns, Unknown):
            self._leave_open(declared.patterns, patterns, f"{declared.name} has the right shape")
        elif patterns is not None:
            for member, tensor in enumerate(members_of(value)):
                self._try(self._match_tensor, declared, member, tensor, patterns)

    def _match_tensor(self, declared: Input, member: int, tensor: TensorType, patterns: tuple[Pattern, ...]) -> None:
        shape = tensor.shape
        if isinstance(shape, Unknown):
            return self._leave_open(patterns, shape, f"{declared.name} has the shape {' or '.join(map(str, patterns))}")
        candidates = [pattern for pattern in patterns if pattern.admits_rank(len(shape))]
        if len(candidates) > 1:
            candidates = self._best_of(candidates, declared, member, tensor)
        if len(candidates) > 1:
            return self._leave_open(candidates, DYNAMIC, f"{declared.name} has the right shape")
        sizes = self._deal(candidates[0], shape) if candidates else None
        if sizes is None:
            self.faults.append(Fault("shape", declared.name, WrongRank(member, tensor, patterns)))
            return self._leave_open(patterns, BLAMED)
        fit = Fit(declared.name, member, tensor, candidates[0], sizes)
        self.fits.append(fit)
        for at in fit.terms():
            self._try(self._match_member_size if at.term.name in declared.each else self._match_term, fit, at)
        return None

    def _best_of(self, patterns: list[Pattern], declared: Input, member: int, tensor: TensorType) -> list[Pattern]:
        """The first pattern that fits, else the nearest; or several, if unknown sizes leave the choice open."""
        trials = []
        for pattern in patterns:
            trial = Matcher(self.scope.fork())
            trial._fallbacks = dict(self._fallbacks)
            trial._by_member = {name: dict(sizes) for name, sizes in self._by_member.items()}
            trial._match_tensor(declared, member, tensor, (pattern,))
            trial._settle()
            if trial._abandoned:
                raise Unbound(trial._abandoned[0])
            trials.append((len(trial.faults), pattern))
            if not trial.faults and not trial.assumes:
                break
        fitting = [pattern for faults, pattern in trials if not faults]
        return fitting or [min(trials, key=lambda trial: trial[0])[1]]

    def _deal(self, pattern: Pattern, shape: tuple[Any, ...]) -> tuple[Any, ...] | None:
        """What each term stands for; None if the number of axes doesn't allow it."""
        if not pattern.runs:
            return shape
        # Of several runs, all but one must have a length that is known from elsewhere.
        lengths: dict[int, int | None] = {}
        waits_for = None
        for position, term in enumerate(pattern.terms):
            if term.kind is Kind.RUN:
                try:
                    value = next(map(self.scope.value, term.options), None) if pattern.runs > 1 else None
                except Unbound as unbound:
                    value, waits_for = None, unbound  # the last is the likeliest to be bound by another input
                lengths[position] = len(value) if isinstance(value, tuple) else None
        free = [position for position, length in lengths.items() if length is None] or [min(lengths)]
        if len(free) > 1:
            if waits_for:
                raise waits_for
            self._leave_open([pattern], DYNAMIC)
            return ()
        spare = len(shape) - sum(lengths.get(at, 1) or 0 for at in range(len(pattern.terms)) if at != free[0])
        lengths[free[0]], axes = spare, iter(shape)
        positions = range(len(pattern.terms))
        return (
            None
            if spare < 0
            else tuple(tuple(islice(axes, lengths[at])) if at in lengths else next(axes) for at in positions)
        )

    def _match_term(self, fit: Fit, at: Placed) -> None:
        scope, term, size = self.scope, at.term, at.size
        if not term.options:
            return None
        if term.name in scope.awaited and term.name not in scope:
            return self._bind(term.name, size, at)
        expected: list[Any] = []
        unsolved: tuple[Any, str] | None = None
        for option in term.options:
            try:
                value = scope.value(option)
            except Unbound as unbound:
                if term.kind in (Kind.AT_LEAST, Kind.RUN) or not can_solve(scope, option, unbound.name):
                    raise
                if unsolved:  # in `B | C`, the size could be either's
                    return self._waiting.append((self._match_term, (fit, at), (unbound.name, unsolved[1])))
                unsolved = option, unbound.name
            else:
                expected += [] if value is None else [value]
        if unsolved:  # in `N | 1`, a size of 1 says nothing about N
            is_explained = any(equal(size, value) is not False for value in expected)
            return None if is_explained else self._solve(fit, at, *unsolved)
        if not expected:
            return None
        if term.kind is Kind.AT_LEAST:
            verdict = truth(size >= expected[0])
        else:
            verdict = equal(size, expected[0]) if len(expected) == 1 else some(equal(size, each) for each in expected)
        if verdict is not True and self._first_unknown.get(term.name or "") is not at:
            self._conclude(fit, at, verdict, expected)
            if term.name and term.name in scope.spec.sizes and verdict is not False:
                scope[term.name] = _better_known(expected[0], size)
        elif isinstance(size, Unknown) and not isinstance(expected[0], Unknown):
            self._conclude(fit, at, verdict, expected)
        return None

    def _bind(self, name: str, size: Any, at: Placed) -> None:
        if not isinstance(size, Unknown):
            self.scope[name] = size
            return
        self._fallbacks[name] = size.absorb(self._fallbacks.get(name))
        self._first_unknown.setdefault(name, at)
        raise Unbound(name)

    def _solve(self, fit: Fit, at: Placed, option: Any, name: str) -> None:
        try:
            value = solve(self.scope, option, name, at.size)
        except Unbound as other:  # in `N * D`, whichever is bound first gives the other
            self._waiting.append((self._match_term, (fit, at), (other.name, name)))
            return
        if value is None:
            self.faults.append(
                Fault("shape", fit.name, WrongSize(fit, at, sizes_around(self.scope, option, name, at.size), name))
            )
            self._fallbacks[name] = BLAMED
            return
        self._bind(name, value, at)
        if is_open(value) and "/" in str(value):
            self.assumes.append(f"{name} = {value} is a whole number")

    def _match_member_size(self, fit: Fit, at: Placed) -> None:
        name = str(at.term.name)
        sizes = self._by_member.setdefault(name, {})
        if fit.member in sizes:
            self._conclude(fit, at, equal(at.size, sizes[fit.member]), [sizes[fit.member]])
            return
        sizes[fit.member] = at.size
        if len(sizes) == len(members_of(self.scope[fit.name])):
            self.scope.setdefault(name, tuple(size for _, size in sorted(sizes.items())))

    def _conclude(self, fit: Fit, at: Placed, verdict: bool | Unknown, expected: list[Any]) -> None:
        if verdict is False:
            self.faults.append(Fault("shape", fit.name, WrongSize(fit, at, tuple(expected))))
        elif verdict is not True and verdict is not BLAMED:
            axes = f"{at.axes.start}:{at.axes.stop}" if at.term.kind is Kind.RUN else at.axes.start
            subject = (
                f"{fit.name}.shape[{axes}]" if "-1" in describe(at.size) or not is_open(at.size) else describe(at.size)
            )
            if any(isinstance(value, Unknown) for value in expected) or at.term.kind is Kind.RUN:
                wanted = at.term.options[0].source if len(expected) == 1 else at.term.source
            else:
                wanted = " or ".join(map(describe, expected))
            self.assumes.append(f"{subject} {'>=' if at.term.kind is Kind.AT_LEAST else '=='} {wanted}")


def _better_known(first: Any, second: Any) -> Any:
    """Of two sizes that are assumed equal, a number before a name, and a name before -1."""
    if isinstance(first, tuple) and isinstance(second, tuple):
        return tuple(map(_better_known, first, second))
    is_better = isinstance(second, int) or (isinstance(first, Unknown) and not isinstance(second, Unknown))
    return second if is_better and not isinstance(first, int) else first
