"""The sizes of a valid call, and changing one of them so that the rest of the call follows."""

from __future__ import annotations

from collections.abc import Iterator, Mapping
from dataclasses import replace
from random import Random
from typing import Any, NamedTuple

from opcheck.check.judgement import Judgement
from opcheck.model.call import Call
from opcheck.model.tensor import TensorType, members_of, with_each_tensor
from opcheck.sampling.rebuild import rebuild
from opcheck.spec.patterns import Kind


class Knob(NamedTuple):
    name: str
    """A size, an attribute that stands for one, or an input with an axis that has no name."""
    at: int | None = None
    """Which of a run of sizes, or which axis of the input."""


def knobs_of(judgement: Judgement) -> dict[Knob, int]:
    """Each with its value, those of the first input first."""
    scope, spec, knobs = judgement.scope, judgement.scope.spec, dict[Knob, int]()
    fits = {fit.name: fit for fit in judgement.fits}
    for name in spec.inputs:
        if not (tensors := members_of(judgement.call.arguments.get(name))):
            continue
        shape: Any = tensors[0].shape
        free = set(range(len(shape)))
        for term, axes, _ in fits[name].terms() if name in fits else ():
            free -= set(axes) if term.options and term.kind is not Kind.AT_LEAST else set()
            for size in spec.reads(each for option in term.options for each in option.names):
                value = scope.get(size) if size in spec.sizes or size in spec.attrs else None
                members = enumerate(value) if size in spec.sizes and isinstance(value, tuple) else [(None, value)]
                is_mode = size in spec.attrs and (spec.attrs[size].choices or size not in judgement.call.arguments)
                knobs |= {
                    Knob(size, at): each for at, each in members if type(each) is int and each > 0 and not is_mode
                }
        knobs |= {Knob(name, axis): shape[axis] for axis in sorted(free) if shape[axis]}
    return knobs


def turned(base: Judgement, knob: Knob, value: int, rng: Random) -> Iterator[Call]:
    """Calls with this value for the knob, of which one may be valid."""
    old = knobs_of(base)[knob]
    if knob.name in base.scope.spec.inputs:
        changed = with_each_tensor(base.call.arguments[knob.name], lambda _, tensor: _resized(tensor, {knob.at: value}))
        shaped = [rebuild(base, {knob.name: changed}, rng, kept=[knob.name]), _wherever_equal(base.call, old, value)]
    else:
        size = value if knob.at is None else _with_item(base.scope[knob.name], knob.at, value)
        shaped = [rebuild(base, {knob.name: size}, rng), _wherever_equal(base.call, old, value)]
    for call in shaped:
        yield from _with_numbers_in_step(base, call, old, value)


def _with_item(items: Any, at: int, value: int) -> tuple[int, ...]:
    return (*items[:at], value, *items[at + 1 :])


def _resized(tensor: Any, sizes: Mapping[int | None, int]) -> dict[str, Any]:
    return {"shape": tuple(sizes.get(axis, size) for axis, size in enumerate(tensor.shape))}


def _wherever_equal(call: Call, old: int, new: int) -> Call:
    """For sizes that only a rule ties together."""

    def change(_: int, tensor: Any) -> dict[str, Any]:
        return _resized(tensor, {axis: new for axis, size in enumerate(tensor.shape) if size == old})

    tensors = {name: value for name, value in call.arguments.items() if members_of(value)}
    return call.changed({name: with_each_tensor(value, change) for name, value in tensors.items()})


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
            if tensor.rank == before.rank and tensor.numel <= max(before.numel, 64):
                lists[name] = replace(tensor, values=_resampled(before.values, tensor.numel))
            else:
                return
    call = call.changed(lists)
    grown = {name: replace(tensor, values=scaled(tensor.values)) for name, tensor in lists.items()}
    yield call.changed(grown)
    yield from (call.changed({name: grown[name]}) for name in grown if len(grown) > 1)
    yield from [call] if grown else []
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
