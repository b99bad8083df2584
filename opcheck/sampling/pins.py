"""What a user fixes about the calls of a sample."""

from __future__ import annotations

from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field, replace
from random import Random
from typing import Any

from opcheck.bind.values import read_named
from opcheck.check.judgement import Judgement, judge
from opcheck.model.attribute import parse_attribute
from opcheck.model.call import Call
from opcheck.model.dtype import find_dtype, parse_dtype
from opcheck.model.errors import InputError, unknown_name
from opcheck.model.tensor import TensorList, TensorType, members_of
from opcheck.model.unknown import DYNAMIC, UNKNOWN, Unknown
from opcheck.model.words import listed
from opcheck.sampling.rebuild import rebuild
from opcheck.spec.contract import Spec


@dataclass(frozen=True)
class Pins:
    arguments: Mapping[str, Any] = field(default_factory=dict)
    """By def-file name. None stands for absent, or the default. A tensor may leave its dtype or some sizes open."""
    names: Mapping[str, Any] = field(default_factory=dict)
    """The spec's sizes and dtype variables."""
    for_a_kernel: bool = False
    """Whether to leave out what only tests the contract: the calls of APIs, and those at the edge of each rule."""

    def __bool__(self) -> bool:
        return bool(self.arguments or self.names)

    def admit(self, judgement: Judgement) -> bool:
        scope, given = judgement.scope, judgement.call.arguments
        return all(_filled(scope.get(name), ()) == value for name, value in self.names.items()) and all(
            _matches(pin, given.get(name)) if name in scope.spec.inputs else _is_at(scope.spec, name, pin, given)
            for name, pin in self.arguments.items()
        )

    def imposed_on(self, spec: Spec, base: Judgement, rng: Random) -> Call:
        """A call like `base` that has what is pinned, and whose other inputs follow. It may not be valid."""
        tensors = {name: pin for name, pin in self.arguments.items() if members_of(pin)}
        changes = {**self.names, **{name: pin for name, pin in self.arguments.items() if name not in tensors}}
        changes |= {name: spec.attrs[name].default for name in changes if name in spec.attrs and changes[name] is None}
        open_types = {name: _open(value) for name, value in base.call.arguments.items() if name in spec.inputs}
        pinned = judge(spec, replace(base.call.changed(open_types | dict(self.arguments)), partial=True), base.soc)
        for name in (name for name in (*spec.sizes, *spec.dtype_variables) if name not in changes):
            if (value := _filled(pinned.scope.get(name), base.scope.get(name))) is not None:
                changes[name] = value
        added = [name for name in tensors if name not in base.call.arguments]
        drawn = rebuild(base, changes, rng, added).arguments
        changes |= {name: _laid_over(pin, drawn[name]) for name, pin in tensors.items()}
        call = rebuild(base, changes, rng, kept=tensors)
        return call.changed({name: None for name, pin in self.arguments.items() if pin is None})


def read_pins(spec: Spec, arguments: Iterable[tuple[str, Any]], name: str = "") -> Pins:
    """From values as `infer` takes them. A tensor may also be a dtype alone. Raises `InputError`."""
    pinned: dict[str, Any] = {}
    names: dict[str, Any] = {}
    for key, raw in arguments:
        if key in spec.sizes or (key in spec.dtype_variables and key not in spec.attrs):
            names[key] = parse_attribute("int", raw) if key in spec.sizes else parse_dtype(str(raw))
        elif (own := spec.find_argument(key, spec.find_api(name))) is None:
            known = [*spec.arguments, *spec.sizes, *spec.dtype_variables]
            raise unknown_name("argument", key, known, f"{spec.name} takes {listed(spec.arguments)}")
        elif own in pinned:
            raise InputError(f"{own} is given twice")
        else:
            is_dtype = own in spec.inputs and isinstance(raw, str) and find_dtype(raw)
            value = read_named(key, spec.arguments[own], f"{raw}[-2]" if is_dtype else raw)
            pinned |= {} if isinstance(value, Unknown) else {own: value}
    return Pins(pinned, names)


def _is_at(spec: Spec, attribute: str, pin: Any, given: Mapping[str, Any]) -> bool:
    default = spec.attrs[attribute].default
    return bool(given.get(attribute, default) == (default if pin is None else pin))


def _matches(pin: Any, value: Any) -> bool:
    pins, tensors = members_of(pin), members_of(value)
    if not pins or not tensors or (len(pins) != len(tensors) and isinstance(pins[0].shape, tuple)):
        return not pins and not tensors
    return members_of(_laid_over(pin, value)) == tensors


def _laid_over(pin: Any, value: Any) -> Any:
    """The pinned tensors, with what they leave open taken from those of `value`."""
    pins, tensors = members_of(pin), members_of(value)
    laid = []
    for at in range(len(pins) if isinstance(pins[0].shape, tuple) else len(tensors)):
        own, tensor = pins[at % len(pins)], tensors[at % len(tensors)]
        shape = _filled(own.shape, tensor.shape) if isinstance(own.shape, tuple) else tensor.shape
        values = own.values if isinstance(own.values, tuple) or shape != tensor.shape else tensor.values
        format = tensor.format if isinstance(own.shape, Unknown) else own.format
        laid.append(TensorType(own.dtype if isinstance(own.dtype, str) else tensor.dtype, shape, format, values))
    return TensorList(laid) if isinstance(value, TensorList) else laid[0]


def _filled(value: Any, otherwise: Any) -> Any:
    """A size, a run of sizes or a dtype, if it is known. An open size in a run is the other run's, from the right."""
    if not isinstance(value, tuple):
        return value if type(value) is int or (type(value) is str and find_dtype(value)) else None
    others = ((2,) * len(value) + (otherwise if isinstance(otherwise, tuple) else ()))[-len(value) :]
    return tuple(size if type(size) is int else other for size, other in zip(value, others, strict=False))


def _open(value: Any) -> Any:
    """An input that is there, and says no more than its rank, on which a pattern may depend."""
    members = [TensorType(UNKNOWN, (DYNAMIC,) * len(tensor.shape), tensor.format) for tensor in members_of(value)]
    return TensorList(members) if isinstance(value, TensorList) else members[0]
