"""The sizes of a valid call, and changing one of them so that the rest of the call follows."""

from __future__ import annotations

from collections.abc import Iterable, Iterator
from dataclasses import replace
from random import Random
from typing import Any, Final, NamedTuple

from opcheck.check.judgement import Judgement
from opcheck.model.call import Call
from opcheck.model.tensor import TensorType, members_of, with_each_tensor
from opcheck.sampling.rebuild import rebuild
from opcheck.spec.patterns import Kind

_LONGEST_LIST: Final = 64
"""No input whose values are part of the call grows past this."""


class Knob(NamedTuple):
    name: str
    """A size, an attribute that stands for one, or an input with an axis that has no name."""
    at: int | None = None
    """Which of a run of sizes, or which axis of the input."""


def knobs_of(judgement: Judgement) -> dict[Knob, int]:
    """Each with its value, those of the first input first."""
    spec, knobs = judgement.scope.spec, dict[Knob, int]()
    fits = {fit.name: fit for fit in judgement.fits}
    for name in spec.inputs:
        if not (tensors := members_of(judgement.call.arguments.get(name))):
            continue
        shape: Any = tensors[0].shape
        free_axes = set(range(len(shape)))
        for term, axes, _ in fits[name].terms() if name in fits else ():
            if term.options and term.kind is not Kind.AT_LEAST:
                free_axes -= set(axes)
            for read in spec.reads(each for option in term.options for each in option.names):
                knobs |= _knobs_named(read, judgement)
        knobs |= {Knob(name, axis): shape[axis] for axis in sorted(free_axes) if shape[axis]}
    return knobs


def _knobs_named(name: str, judgement: Judgement) -> dict[Knob, int]:
    """None for an attribute that picks a mode, or that the call leaves at its default."""
    spec, value = judgement.scope.spec, judgement.scope.get(name)
    if name in spec.attrs:
        if spec.attrs[name].choices or name not in judgement.call.arguments:
            return {}
    elif name not in spec.sizes:
        return {}
    members = enumerate(value) if name in spec.sizes and isinstance(value, tuple) else [(None, value)]
    return {Knob(name, at): size for at, size in members if type(size) is int and size > 0}


def turned(base: Judgement, knob: Knob, value: int, rng: Random) -> Iterator[Call]:
    """Calls with this value for the knob, of which one may be valid."""
    old, given = knobs_of(base)[knob], base.call.arguments
    if knob.name in base.scope.spec.inputs:
        changed = with_each_tensor(given[knob.name], lambda _, tensor: _resized(tensor, knob.at, value))
        rebuilt = rebuild(base, {knob.name: changed}, rng, kept=[knob.name])
    else:
        size = value if knob.at is None else _with_item(base.scope[knob.name], knob.at, value)
        rebuilt = rebuild(base, {knob.name: size}, rng)
    yield from _with_numbers_in_step(base, rebuilt, old, value)
    # Some sizes are tied together by no pattern, but only by a rule.
    inputs = [name for name in given if members_of(given[name])]
    yield from _with_numbers_in_step(base, wherever_equal(base.call, old, value, inputs), old, value)


def _with_item(items: Any, at: int, value: int) -> tuple[int, ...]:
    return (*items[:at], value, *items[at + 1 :])


def _resized(tensor: Any, axis: int | None, new: int) -> dict[str, Any]:
    return {"shape": tuple(new if at == axis else size for at, size in enumerate(tensor.shape))}


def wherever_equal(call: Call, old: int, new: int, inputs: Iterable[str]) -> Call:
    """The call with `new` for each size of these inputs that is `old`."""

    def change(_: int, tensor: Any) -> dict[str, Any]:
        return {"shape": tuple(new if size == old else size for size in tensor.shape)}

    return call.changed({name: with_each_tensor(call.arguments[name], change) for name in inputs})


def _with_numbers_in_step(base: Judgement, call: Call, old: int, new: int) -> Iterator[Call]:
    """Lengths and counts may have to grow with a size. Those that can do, since short ones would leave it unused."""

    def scaled(value: Any) -> Any:
        if isinstance(value, tuple):
            return tuple(map(scaled, value))
        return max(value * new // old, 1) if type(value) is int and value > 0 else value

    lists = {}
    for name, before in base.call.arguments.items():
        if isinstance(before, TensorType) and isinstance(before.values, tuple):
            tensor = call.arguments[name]
            if tensor.rank != before.rank or tensor.numel > max(before.numel, _LONGEST_LIST):
                return
            lists[name] = replace(tensor, values=_resampled(before.values, tensor.numel))
    call = call.changed(lists)
    grown = {name: replace(tensor, values=scaled(tensor.values)) for name, tensor in lists.items()}
    yield call.changed(grown)
    if len(grown) > 1:
        yield from (call.changed({name: tensor}) for name, tensor in grown.items())
    if grown:
        yield call
    for name, declared in base.scope.spec.attrs.items():
        value = call.arguments.get(name)
        if value == base.call.arguments.get(name) and not declared.choices and scaled(value) != value:
            same = tuple(new if item == old else item for item in value) if isinstance(value, tuple) else scaled(value)
            yield call.changed({name: same})


def _resampled(values: tuple[Any, ...], count: int) -> tuple[Any, ...]:
    """Running totals keep their end; other values repeat."""
    if count == len(values) or not values:
        return values if values else (1,) * count
    if sorted(set(values)) == list(values):
        return tuple(values[-1] * (at + 1) // count for at in range(count))
    return tuple(values[at % len(values)] for at in range(count))
