"""Random changes to a call. Nothing here knows whether the result is valid: the checker decides that."""

from __future__ import annotations

from collections.abc import Callable, Collection, Iterator, Sequence
from dataclasses import replace
from random import Random
from typing import Any, Final

from opcheck.check.judgement import Judgement
from opcheck.check.rules import evaluate_rule
from opcheck.check.scope import describe
from opcheck.explain.candidates import edge
from opcheck.model.call import Call
from opcheck.model.tensor import TensorList, TensorType, members_of, with_each_tensor
from opcheck.sampling.goals import applies, is_limit, numbers_read
from opcheck.sampling.knobs import wherever_equal
from opcheck.sampling.rebuild import SIZES, SMALL_SIZES, random_shape, rebuild
from opcheck.spec.contract import Spec
from opcheck.spec.patterns import Kind

_DTYPES: Final = ("float16", "bfloat16", "float32", "float64", "int8", "uint8", "int32", "int64", "bool")
_FARTHEST_LIMIT: Final = 2**20
_LARGEST_ATTRIBUTE: Final = 100_000


class Moves:
    """Each move takes a judged call and gives another, or None if it does not apply."""

    def __init__(self, spec: Spec, known: Sequence[Call], socs: Sequence[str], rng: Random) -> None:
        """`known` are the calls that the spec spells out. Their values are those that its author found meaningful."""
        self._spec, self._known, self._socs, self._rng = spec, known, socs, rng
        self._limits = [rule for rule in spec.rules.values() if is_limit(rule)]
        self._attribute_values = {name: self._values_for(name) for name in spec.attrs}

    def varied(self, base: Judgement) -> Call | None:
        moves: list[Callable[[Judgement], Call | None]] = [
            *[self._resize] * 3,
            *[self._set_attribute] * 2,
            self._retype,
            self._toggle_input,
            self._go_to_limit,
            self._borrow,
            self._change_chip,
            self._reshape_freely,
            self._change_pattern,
            self._change_values,
            self._resize_lists,
        ]
        return self._rng.choice(moves)(base)

    def one_step_from(self, base: Judgement, open_goals: Collection[str]) -> Iterator[Call | None]:
        """The call with each optional input, mode and form of a shape that no call has had yet."""
        spec, rng, given = self._spec, self._rng, base.call.arguments
        for name in (name for name in spec.inputs if f"with {name}" in open_goals):
            yield from (rebuild(base, {}, rng, group) for group in self._groups_with(name, spec.inputs.keys() - given))
        unseen = [
            (name, case)
            for name in spec.inputs
            for case in spec.inputs[name].shape
            for pattern in case.value
            if name in given and f"{name} as {pattern}" in open_goals
        ]
        yield from (self._redraw(base, name) for name, case in unseen if base.scope.holds(case.when) is True)
        deciding = spec.reads(name for _, case in unseen if case.when for name in case.when.names)
        for name, values in self._attribute_values.items():
            peers = [other for other in deciding if other in spec.attrs and spec.attrs[other].type == "int"]
            for value in values:
                if f"{name} = {describe(value)}" in open_goals or (name in deciding and value in range(8)):
                    groups = self._groups_with(name, peers if name in peers else ())
                    yield from (rebuild(base, dict.fromkeys(group, value), rng) for group in groups)

    def _groups_with(self, name: str, others: Collection[str]) -> list[tuple[str, ...]]:
        """`name` alone, and with each of `others` that a rule ties it to."""
        rules = (rule.require.names for rule in self._spec.rules.values())
        partners = (other for names in rules if name in names and len(names) <= 4 for other in names)
        return [(name,), *((name, other) for other in dict.fromkeys(partners) if other != name and other in others)]

    def damaged(self, base: Judgement) -> Call | None:
        """A slip in one argument, with nothing else adjusted to it."""
        rng, given = self._rng, base.call.arguments
        if not given:
            return None
        name = rng.choice(list(given))
        if rng.random() < 0.1:
            return base.call.changed({name: None})
        if name in self._spec.attrs:
            wrong = {int: rng.choice((-1, 0, 3, 99)), str: f"{given[name]}_"}.get(type(given[name]), given[name])
            return base.call.changed({name: given[name] if self._spec.attrs[name].type == "dtype" else wrong})
        first = members_of(given[name])[0]
        shape: Any = first.shape
        axis = rng.randrange(len(shape) or 1)
        slips: list[dict[str, Any]] = [{"dtype": rng.choice(_DTYPES)}, {"shape": (*shape, 2)}, {"shape": shape[1:]}]
        slips += [{"shape": (*shape[:axis], size + 1, *shape[axis + 1 :])} for size in shape[axis : axis + 1]] * 2
        slip = rng.choice(slips)
        if _has_values(given[name]):
            return None
        return base.call.changed({name: with_each_tensor(given[name], lambda *_: slip)})

    def _pick(self, options: Sequence[Any]) -> Any:
        return self._rng.choice(options) if options else None

    def _resize(self, base: Judgement) -> Call | None:
        name = self._pick([name for name in self._spec.sizes if name in base.scope])
        if name is None:
            return self._reshape_freely(base)
        current, rng = base.scope[name], self._rng
        if not isinstance(current, tuple):
            value: Any = rng.choice((*SIZES, *[current * 2, max(current // 2, 1)] * 4))
        elif any(name in declared.each for declared in self._spec.inputs.values()):
            value = tuple(rng.choice(SIZES) if type(size) is int else size for size in current)
        else:
            value = rng.choice((random_shape(rng), tuple(rng.choice(SMALL_SIZES) for _ in current), ()))
        return rebuild(base, {name: value}, rng)

    def _reshape_freely(self, base: Judgement) -> Call | None:
        """Changes a size that no name stands for: wherever it occurs, or in one place only."""
        fits = {fit.name: fit for fit in base.fits}
        free = [
            name
            for name, value in base.call.arguments.items()
            if members_of(value) and not _has_values(value)
            if name not in fits or any(not t.name and t.kind is not Kind.EXACT for t in fits[name].pattern.terms)
        ]
        sizes = [size for name in free for size in base.call.arguments[name].shape]
        old, new = self._pick(sizes), self._rng.choice(SIZES)
        names = free if self._rng.random() < 0.7 else [self._pick(free)]
        return wherever_equal(base.call, old, new, names) if sizes else None

    def _set_attribute(self, base: Judgement) -> Call | None:
        name = self._pick([name for name, values in self._attribute_values.items() if values])
        return None if name is None else rebuild(base, {name: self._pick(self._attribute_values[name])}, self._rng)

    def _values_for(self, name: str) -> list[Any]:
        declared = self._spec.attrs[name]
        if declared.choices or declared.type == "bool":
            return list(declared.choices or (True, False))
        values = [call.arguments[name] for call in self._known if name in call.arguments]
        values += [] if declared.default is None else [declared.default]
        if declared.type == "int":
            spelled = (n for each in self._spec.expressions if name in each.names for n in each.numbers)
            values += [0, 1, 2, 3, 4, 8, -1, *(number for number in spelled if number < _LARGEST_ATTRIBUTE)]
        values += [dtype for row in self._spec.dtypes for dtype in row.allowed.get(name, ())]
        return list(dict.fromkeys(values))

    def _retype(self, base: Judgement) -> Call | None:
        row = self._pick(base.scope.spec.dtypes)
        if row and self._rng.random() < 0.8:
            carried = dict.fromkeys(variable for _, variable in self._spec.carriers)
            return rebuild(base, {name: self._pick(row.allowed[name]) for name in carried}, self._rng)
        inputs = self._spec.inputs
        name = self._pick([name for name in base.call.arguments if name in inputs and inputs[name].dtype])
        value = base.call.arguments.get(name)
        if value is None or _has_values(value):
            return None
        dtype = self._pick(_DTYPES)  # if it is not allowed, rebuilding draws one that is
        return rebuild(base, {name: with_each_tensor(value, lambda *_: {"dtype": dtype})}, self._rng)

    def _toggle_input(self, base: Judgement) -> Call | None:
        optional = [name for name, declared in self._spec.inputs.items() if declared.optional]
        names = self._rng.sample(optional, min(len(optional), self._rng.choice((1, 1, 2))))
        given = base.call.arguments
        removed = dict.fromkeys(name for name in names if name in given)
        return rebuild(base, removed, self._rng, [name for name in names if name not in given]) if names else None

    def _change_pattern(self, base: Judgement) -> Call | None:
        name = self._pick([fit.name for fit in base.fits if len(self._spec.inputs[fit.name].patterns) > 1])
        return name and self._redraw(base, name)

    def _redraw(self, base: Judgement, name: str) -> Call:
        """Forgets which of its patterns an input had, so that another may be drawn."""
        return rebuild(replace(base, fits=[fit for fit in base.fits if fit.name != name]), {}, self._rng)

    def _go_to_limit(self, base: Judgement) -> Call | None:
        rule = self._pick([rule for rule in self._limits if applies(rule, base)])
        name = self._pick(numbers_read(rule, base.scope) if rule else ())
        if name is None:
            return None

        def passes(value: int) -> bool:
            return evaluate_rule(rule, base.scope.fork({name: value}))[0] is True

        current = base.scope[name]
        beyond = self._pick([value for value in (0, _FARTHEST_LIMIT) if not passes(value)])
        if beyond is None:
            return None
        # The other sizes shrink, to keep the call small; and now and then the limit is overstepped.
        shrinking = [other for other in self._spec.sizes if other != name and self._rng.random() < 0.4]
        sizes = {other: base.scope.get(other) for other in shrinking}
        changes = {other: (1,) * len(size) if isinstance(size, tuple) else 1 for other, size in sizes.items() if size}
        step = (1 if beyond else -1) * (self._rng.random() < 0.2)
        return rebuild(base, changes | {name: edge(current, beyond, passes) + step}, self._rng)

    def _borrow(self, base: Judgement) -> Call | None:
        """Takes on attributes and optional inputs of another call, as one feature often needs several at once."""
        other, given = self._pick(self._known), base.call.arguments
        if other is None:
            return None
        attrs = {name: value for name, value in other.arguments.items() if name in self._spec.attrs}
        inputs = {name: value for name, value in other.arguments.items() if name not in attrs and name not in given}
        changes = {name: value for name, value in attrs.items() if name not in given or self._rng.random() < 0.5}
        return rebuild(base, changes | inputs, self._rng)

    def _change_chip(self, base: Judgement) -> Call | None:
        return replace(base.call, soc=self._pick(self._socs))

    def _change_values(self, base: Judgement) -> Call | None:
        """Shuffles, or changes one of, the numbers of a list: an attribute's or an input's."""
        lists = {name: getattr(value, "values", value) for name, value in base.call.arguments.items()}
        of_ints = [name for name, items in lists.items() if type(items) is tuple and items and type(items[0]) is int]
        name = self._pick(of_ints)
        if name is None:
            return None
        items, rng = list(lists[name]), self._rng
        if rng.random() < 0.3:
            rng.shuffle(items)
        else:
            at = rng.randrange(len(items))
            items[at] = rng.choice((items[at] + 1, items[at] - 1, items[at] // 2, rng.choice(SIZES)))
        value = base.call.arguments[name]
        changed = replace(value, values=tuple(items)) if isinstance(value, TensorType) else tuple(items)
        return base.call.changed({name: changed})

    def _resize_lists(self, base: Judgement) -> Call | None:
        """Gives every tensor list, and every number that equals their length, one member more or less."""
        lists = {name: value for name, value in base.call.arguments.items() if isinstance(value, TensorList)}
        if not lists:
            return None
        old = len(next(iter(lists.values())))
        new = max(old + self._rng.choice((-1, 1)), 1)
        counts = [
            name
            for name in (*self._spec.sizes, *self._spec.attrs)
            if type(base.scope.get(name)) is int and base.scope[name] == old
        ]
        changes: dict[str, Any] = {name: new for name in counts if self._rng.random() < 0.5}
        changes |= {name: TensorList((*value, value[-1])[:new]) for name, value in lists.items() if len(value) == old}
        return rebuild(base, changes, self._rng)


def _has_values(argument: Any) -> bool:
    """Whether an input's elements are part of the call, so that its type can't change alone."""
    return isinstance(members_of(argument)[0].values, tuple)
