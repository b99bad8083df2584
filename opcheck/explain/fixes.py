"""Finds changes that clear a fault. Nothing is offered until the changed call has been judged again."""

from __future__ import annotations

import re
from collections.abc import Callable, Collection, Iterable, Iterator, Mapping
from dataclasses import replace
from functools import cached_property, partial
from typing import Any, Final, NamedTuple

from opcheck.check.chips import judge_on_chips
from opcheck.check.faults import Fault
from opcheck.check.forms import settle
from opcheck.check.inference import expected_input, expected_shape
from opcheck.check.judgement import Judgement, judge
from opcheck.check.rules import apply_rules, evaluate_rule
from opcheck.check.scope import Scope, describe, is_open
from opcheck.explain.candidates import nearest_passing, numbers_in
from opcheck.explain.spelling import Spelling
from opcheck.model.attribute import parse_attribute
from opcheck.model.errors import InputError
from opcheck.model.report import Fix, Severity
from opcheck.model.tensor import MAX_SIZE, Size, TensorList, TensorType, members_of, spell_shape, with_each_tensor
from opcheck.model.unknown import DYNAMIC, UNKNOWN
from opcheck.model.words import listed
from opcheck.spec.contract import SIGNATURE_RULE
from opcheck.spec.logic import ABSENT
from opcheck.spec.parts import Rule

_MAX_NAMES_TRIED: Final = 12
_MAX_VALUES_OFFERED: Final = 4


class Offer(NamedTuple):
    hint: str
    fixes: tuple[Fix, ...]
    faults_left: int
    changes_result: bool

    @property
    def rank(self) -> tuple[bool, int]:
        return self.changes_result, self.faults_left


def best_of(offers: Iterable[Offer | None]) -> Offer | None:
    """Of equal ones, the earliest. Later ones are not even worked out once one is as good as can be."""
    best = None
    for offer in filter(None, offers):
        best = offer if best is None or offer.rank < best.rank else best
        if best.rank == (False, 0):
            break
    return best


class Fixer:
    def __init__(self, judgement: Judgement, ignore: Collection[str]) -> None:
        self.scope, self._judgement, self._ignore = judgement.scope, judgement, ignore
        self._spec, self._call = judgement.scope.spec, judgement.call
        self.spelling = Spelling(self.scope)
        self._known = {fault.key for fault in judgement.faults}
        faults = (fault for fault in judgement.faults if fault.rule == "dtype")
        self._wrong_dtypes = {name for fault in faults for name in getattr(fault.detail, "changes", [fault.subject])}

    def _faults_after(self, fix: Fix) -> Mapping[tuple[str, str], Severity] | None:
        """None for a change that can't be made."""
        shapes = (tensor.shape for value in fix.values() for tensor in members_of(value))
        if not all(map(_can_be_a_size, (size for shape in shapes if isinstance(shape, tuple) for size in shape))):
            return None
        verdicts = judge_on_chips(self._spec, self._call.changed(fix), self._ignore)
        left = {fault.key: fault.severity for _, judgement in verdicts for fault in judgement.faults}
        is_beyond_the_api = any(rule == SIGNATURE_RULE and name in fix for rule, name in left.keys() - self._known)
        return None if is_beyond_the_api else left

    def faults_left(self, fix: Fix, faults: Iterable[Fault]) -> int | None:
        """How much is still wrong after the fix, an error counting double; None if any of `faults` remains."""
        left = self._faults_after(fix)
        if left is None or any(fault.key in left for fault in faults):
            return None
        return sum(2 if severity == "error" else 1 for severity in left.values())

    def cleared_by(self, fix: Fix) -> list[Fault]:
        """The errors that a fix clears on this chip; none if it brings a new error, or leaves the call unchecked."""
        after = judge(self._spec, self._call.changed(fix), self._judgement.soc, self._ignore).faults
        new = (fault for fault in after if fault.key not in self._known)
        if any(fault.severity == "error" or fault.rule == "unchecked" for fault in new):
            return []
        cleared = [error for error in self._judgement.errors if all(error.key != each.key for each in after)]
        return cleared if cleared and self.faults_left(fix, cleared) is not None else []

    def changes_result(self, fix: Fix) -> bool:
        """Whether a fix gives up something that the caller asked for: an input, all its values but one, or a mode."""
        for name, value in fix.items():
            before = self._call.arguments.get(name)
            if name in self._spec.attrs:
                is_mode = self._spec.attrs[name].choices and self._spec.attrs[name].type != "dtype"
                if is_mode and name not in self.layouts and not self.is_left_at_default(name):
                    return True
            elif value is None or any(map(_is_cut_to_one, members_of(before), members_of(value))):
                return True
        return False

    def is_left_at_default(self, name: str) -> bool:
        """An API fills in its own defaults, so there a value that equals the default counts too."""
        api = self.scope.api
        default = api.defaults.get(api.spellings.get(name, "")) if api else None
        return name not in self._call.arguments or describe(default) == describe(self.scope[name]) != "?"

    def shape_choosers(self, inputs: Iterable[str]) -> list[str]:
        """The attributes that have a say in which pattern these inputs get."""
        cases = (case for name in inputs for case in self._spec.inputs[name].shape)
        conditions = [name for case in cases if case.when for name in case.when.names]
        return [name for name in self._spec.reads(conditions) if name in self._spec.attrs]

    @cached_property
    def layouts(self) -> list[str]:
        """The attributes that choose among a few ways to read the first input's axes."""
        return [name for name in self.shape_choosers([*self._spec.inputs][:1]) if self._spec.attrs[name].choices]

    def offer(self, fix: Fix, faults: Iterable[Fault]) -> Offer | None:
        left = self.faults_left(fix, faults) if fix else None
        return None if left is None else Offer(self.spell(fix), (fix,), left, self.changes_result(fix))

    def offer_values(
        self, name: str, values: Iterable[Any], faults: list[Fault], fix_for: Callable[[Any], Fix] | None = None
    ) -> Offer | None:
        """Those of `values` for an attribute or size that leave the least wrong."""
        fixes = [(value, fix_for(value) if fix_for else {name: value}) for value in values]
        tried = [
            (left, value, fix) for value, fix in fixes if fix and (left := self.faults_left(fix, faults)) is not None
        ]
        if not tried:
            return None
        least = min(left for left, _, _ in tried)
        best = [(value, fix) for left, value, fix in tried if left == least]
        current = self.scope.get(name)
        if type(current) is int and not (name in self._spec.attrs and self._spec.attrs[name].choices):
            below, above = [pair for pair in best if pair[0] < current], [pair for pair in best if pair[0] > current]
            best = sorted(below, key=lambda pair: pair[0])[-1:] + sorted(above, key=lambda pair: pair[0])[:1]
        best = best[:_MAX_VALUES_OFFERED]
        spelled, choice = self.spelling(name), listed((self.spelling.of_value(name, to) for to, _ in best), "or")
        hint = f"set {spelled} to {choice}" if name in self._spec.settings else f"{spelled} could be {choice}"
        if best and name not in self._spec.attrs:
            hint += f", in {listed(map(self.spelling, best[0][1]))}"
        return Offer(hint, tuple(fix for _, fix in best), least, self.changes_result(best[0][1])) if best else None

    def suggested(self, rule: Rule, fault: Fault) -> Offer | None:
        scope = self.scope.fork(fault.detail)
        fix = {name: self._as_argument(name, scope.value(value)) for name, value in rule.suggest.items()}
        fix = {name: value for name, value in fix.items() if value is not None}
        attempts = [fix, *({name: value} for name, value in fix.items() if len(fix) > 1)]
        return best_of(self.offer(attempt, [fault]) for attempt in attempts)

    def search(self, rule: Rule, fault: Fault) -> Offer | None:
        """The best change of one thing that the rule reads. An attribute that it names is the likeliest slip."""
        own_names = (*rule.require.names, *(rule.loop.rows.names if rule.loop else ()))
        names = [name for name in self._spec.reads(own_names) if name not in self._spec.lets][:_MAX_NAMES_TRIED]
        # A setting goes first, since it leaves the call as it is.
        named = [name for name in self._spec.reads(own_names) if name in self._spec.settings]
        named += [name for name in own_names if name in self._spec.attrs and name not in named]
        offers: list[Offer | None] = []
        for group in (named, [name for name in names if name not in named]):
            offers.append(best := best_of(offer for name in group for offer in self._offers(name, rule, fault)))
            if best and not best.changes_result:
                return best
        optional = (name for when in rule.conditions[-1:] for name in when.names if name in self._spec.inputs)
        return best_of(offers) or best_of(self._leave_out(name, fault) for name in optional)

    def attribute_values(self, name: str, pool: set[int], passes: Callable[[Any], bool]) -> list[Any]:
        declared, current = self._spec.attrs[name], self.scope[name]
        if declared.choices or declared.type == "bool":
            return [value for value in declared.choices or (True, False) if passes(value)]
        if declared.type != "int":
            return []
        return nearest_passing(current if type(current) is int else 0, pool, passes, least=0)

    def reshaped(self, scope: Scope, names: Collection[str]) -> Fix:
        """New types for the inputs in `names`, with the shapes that their patterns ask for in `scope`."""
        fix: dict[str, Any] = {}
        for fit in self._judgement.fits:
            shape = expected_shape(scope, fit.pattern, fit) if fit.name in names else None
            if isinstance(shape, tuple) and describe(shape) != describe(fit.tensor.shape):
                fix[fit.name] = self.with_shape(fix.get(fit.name, self._call.arguments[fit.name]), fit.member, shape)
        return fix

    @staticmethod
    def with_shape(value: Any, member: int, shape: Any) -> Any:
        def change(position: int, tensor: TensorType) -> dict[str, Any]:
            return {"shape": shape, "values": TensorType(tensor.dtype, shape).values} if position == member else {}

        return with_each_tensor(value, change)

    def retyped(self, changes: dict[str, str]) -> Fix:
        given = self._call.arguments
        return {
            name: dtype
            if name in self._spec.attrs
            else with_each_tensor(given[name], lambda *_, to=dtype: {"dtype": to})
            for name, dtype in changes.items()
            if name in self._spec.attrs or members_of(given[name])
        }

    def added(self, name: str) -> Fix:
        """The input as the call would need it, if the call determines it."""
        declared, tensor = self._spec.inputs[name], expected_input(self.scope, name)
        return {name: TensorList([tensor]) if declared.is_list else tensor} if tensor.is_concrete else {}

    def _offers(self, name: str, rule: Rule, fault: Fault) -> Iterator[Offer | None]:
        spec, current = self._spec, self.scope.get(name)
        pool = numbers_in(self.scope, rule, fault.detail)

        def passes(target: str, value: Any) -> bool:
            return evaluate_rule(rule, self.scope.fork({target: value}))[0] is True

        def breaks_no_other(value: Any) -> bool:
            found: list[Fault] = []
            if is_fixed := passes(name, value):
                changed = self.scope.fork({name: value})
                apply_rules(settle(changed, self._ignore).rules, changed, found, [])
            return is_fixed and {each.key for each in found} <= {each.key for each in self._judgement.faults}

        if name in spec.attrs:
            values = self.attribute_values(name, pool, breaks_no_other)
            yield self.offer_values(name, values or self.attribute_values(name, pool, partial(passes, name)), [fault])
        elif name in spec.sizes and type(current) is int:
            users = [fit.name for fit in self._judgement.fits if name in spec.reads(fit.pattern.names)]
            values = nearest_passing(current, pool, breaks_no_other, least=1)
            values = values or nearest_passing(current, pool, partial(passes, name), least=1)
            yield self.offer_values(name, values, [fault], lambda to: self.reshaped(self.scope.fork({name: to}), users))
        elif name in spec.dtype_variables:
            holders = [holder for holder, of in spec.carriers if of == name and holder in self._call.arguments]
            dtypes = [
                to for to in dict.fromkeys(to for row in spec.dtypes for to in row.allowed[name]) if passes(name, to)
            ]
            yield from (self.offer(self.retyped(dict.fromkeys(holders, to)), [fault]) for to in dtypes)
        elif name in spec.inputs and current is ABSENT:
            yield self.offer(self.added(name), [fault])
        elif name in spec.inputs:
            if name in rule.require.names and isinstance(current, TensorType) and current.is_concrete:
                yield from self._resized(name, current, pool, partial(passes, name), fault)
            if name in rule.require.asks_for or name not in rule.require.names:
                yield self._leave_out(name, fault)

    def _resized(
        self, name: str, tensor: TensorType, pool: set[int], passes: Callable[[Any], bool], fault: Fault
    ) -> Iterator[Offer | None]:
        """Changes one axis of an input that the rule reads directly."""
        shape: Any = tensor.shape

        def resized(axis: int, size: int) -> Any:
            return self.with_shape(tensor, 0, (*shape[:axis], size, *shape[axis + 1 :]))

        for axis, size in enumerate(shape):
            sizes = nearest_passing(size, pool, lambda to, at=axis: passes(resized(at, to)), least=1)  # type: ignore[misc]
            for new_size in sorted(sizes, key=lambda to, now=size: abs(to - now))[:2]:  # type: ignore[misc]
                yield self.offer({name: resized(axis, new_size)}, [fault])

    def _leave_out(self, name: str, fault: Fault) -> Offer | None:
        can_go = self._spec.inputs[name].optional and name in self._call.arguments
        return self.offer({name: None}, [fault]) if can_go else None

    def _as_argument(self, name: str, value: Any) -> Any:
        """A suggested value as the argument would hold it: for an input, its values, its dtype or its shape."""
        if value is None or is_open(value):
            return None
        try:
            if declared := self._spec.attrs.get(name):
                return parse_attribute(declared.type, value)
        except InputError:
            return None
        current = self._call.arguments.get(name) or self.added(name).get(name) or expected_input(self.scope, name)
        if not isinstance(value, str | tuple) or not members_of(current):
            return None
        if isinstance(value, str):
            return with_each_tensor(current, lambda *_: {"dtype": value})
        if self._spec.inputs[name].has_values:
            return replace(members_of(current)[0], shape=(len(value),), values=value)
        return self.with_shape(current, 0, value)

    def spell(self, fix: Fix) -> str:
        """`pass gamma and beta as float16[32]`, and the like."""
        phrases: dict[tuple[str, str], list[str]] = {}
        for name, value in fix.items():
            if value is None:
                phrase = ("leave out", "")
            elif name in self._spec.attrs:
                phrase = ("set", f" to {self.spelling.of_value(name, value)}")
            else:
                members, before = members_of(value), members_of(self._call.arguments.get(name))
                same_shapes = [describe(t.shape) for t in members] == [describe(t.shape) for t in before]
                # Naming a dtype that another error asks to change would be at odds with that error's hint.
                by_shape = not same_shapes and name in self._wrong_dtypes and members[0].values is UNKNOWN
                is_cast = same_shapes and [repr(t.values) for t in members] == [repr(t.values) for t in before]
                shown = [spell_shape(t.shape) if by_shape else _spell_tensor(t, dtype_only=is_cast) for t in members]
                types = shown[0] if len(set(shown)) == 1 else describe(tuple(shown))
                phrase = ("give", f" the shape {types}") if by_shape else ("pass", f" as {types}")
            phrases.setdefault(phrase, []).append(self.spelling(name))
        return ", and ".join(f"{verb} {listed(names)}{rest}" for (verb, rest), names in phrases.items())


class NoFixes(Fixer):
    """For when only the message is wanted."""

    def faults_left(self, fix: Fix, faults: Iterable[Fault]) -> None:
        return None

    def search(self, rule: Rule, fault: Fault) -> None:
        return None

    def cleared_by(self, fix: Fix) -> list[Fault]:
        return []


def _spell_tensor(tensor: TensorType, *, dtype_only: bool) -> str:
    if dtype_only:
        return str(tensor.dtype)
    return describe(tensor.values) if isinstance(tensor.values, tuple) else str(tensor.as_given)


def _is_cut_to_one(before: TensorType, after: TensorType) -> bool:
    return before.is_concrete and after.is_concrete and after.numel == 1 < before.numel


def _can_be_a_size(size: Size) -> bool:
    """A formula may have come out as a fraction, and is then held as text."""
    return (
        0 <= size <= MAX_SIZE if isinstance(size, int) else not re.fullmatch(r"[-\d./e]+", str(size)) or size is DYNAMIC
    )
