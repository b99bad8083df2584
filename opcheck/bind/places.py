"""Works out which function a call is of, and which argument each of its values is meant for."""

from __future__ import annotations

from collections.abc import Iterable, Mapping, Sequence
from functools import lru_cache
from typing import TYPE_CHECKING, Any, Final, NamedTuple

from opcheck.bind.values import is_literal, is_something
from opcheck.model.errors import InputError, unknown_name
from opcheck.model.words import counted, fold, listed, quoted
from opcheck.spec.contract import Spec
from opcheck.spec.naming import ARGUMENT_KEYS, parse_name
from opcheck.spec.parts import Attribute, Input

if TYPE_CHECKING:
    from opcheck.spec.api import Api

ALL_WRITTEN: Final = "out"
"""PyTorch takes all the tensors that an overload writes to under this one name, as a list."""


class Place(NamedTuple):
    declared: Input | Attribute
    argument: str
    """The operator's argument. Empty if the value goes to a parameter that is none."""
    parameter: str = ""
    """The parameter of `owner` that takes it. Empty if there is none."""
    owner: Api | None = None
    """The call's own API, or the other one whose parameter was named."""
    is_misspelt: bool = False
    """Whether it was named as another API names it, which this one would not take."""


@lru_cache(maxsize=16384)
def find_place(spec: Spec, name: str, api: Api | None) -> Place | None:
    """The API's own names go first, since it may use a def-file name for another argument. Then the nearest wins."""
    if api is None and name in spec.arguments:
        return Place(spec.arguments[name], name)
    if api and (own := api.find_parameter(name, exactly=name in spec.arguments)):
        return _parameter_of(api, own)
    for key in ARGUMENT_KEYS:
        wanted = key(name)
        if argument := next((each for each in spec.arguments if key(each) == wanted), None):
            return _place_of(spec, argument, api, is_misspelt=api is not None and _is_a_siblings(spec, name, api))
        for argument, declared in spec.arguments.items():
            if wanted in map(key, declared.aliases):
                return _place_of(spec, argument, api, is_misspelt=True)
        for other in spec.apis.values():
            for parameter in (each for each in other.parameters if key(each) == wanted):
                if parameter in other.passes:
                    return _place_of(spec, other.passes[parameter], api, is_misspelt=True)
                if parameter in other.read or parameter not in other.writes:
                    return _parameter_of(other, parameter)
    return None


def place_of(spec: Spec, name: str, api: Api | None) -> Place:
    """Raises `InputError` for a name that means nothing."""
    if place := find_place(spec, str(name), api):
        return place
    if output := spec.find_output(str(name), api):
        raise InputError(f"{output} is an output of {spec.name}; a call gives only inputs and attributes")
    is_closed = api is not None and not api.signature.is_open
    owner, known = (api.name, list(api.parameters)) if api and is_closed else (spec.name, list(spec.arguments))
    raise unknown_name("argument", str(name), known, f"{owner} takes {listed(known)}")


def _parameter_of(api: Api, parameter: str) -> Place:
    return Place(api.declared[parameter], api.passes.get(parameter, ""), parameter, api)


def _place_of(spec: Spec, argument: str, api: Api | None, *, is_misspelt: bool) -> Place:
    if api is None or argument not in api.spellings:
        return Place(spec.arguments[argument], argument)
    return _parameter_of(api, api.spellings[argument])._replace(is_misspelt=is_misspelt and not api.signature.is_open)


def _is_a_siblings(spec: Spec, name: str, api: Api) -> bool:
    """A def-file name works under any API. But if a sister function has that keyword, the two may be mixed up."""
    siblings = (other for other in spec.apis.values() if other.level == api.level == "torch")
    return any(name in other.parameters for other in siblings)


def choose_api(spec: Spec, name: str, arguments: Mapping[str, Any]) -> Api | None:
    """As PyTorch does, this takes the first overload that the arguments fit."""
    overloads = _overloads(spec, name)
    if len(overloads) < 2:
        return overloads[0] if overloads else None
    given = {key: value for key, value in arguments.items() if is_something(value)}
    return min(overloads, key=lambda api: _misfits(spec, api, given))


@lru_cache(maxsize=1024)
def _overloads(spec: Spec, name: str) -> Sequence[Api]:
    overloads = spec.overloads(name)
    parsed = parse_name(name)
    if name == spec.name or not (parsed.overload or parsed.says_default):
        return overloads
    if api := spec.find_api(name):
        return [api]
    if parsed.says_default:
        return overloads
    forms = f"; it has {listed(api.name for api in overloads)}" if overloads else ""
    raise InputError(f"{parsed.base} has no overload {quoted(parsed.overload)}{forms}")


def _misfits(spec: Spec, api: Api, arguments: Mapping[str, Any]) -> tuple[int, int, int]:
    """Counts the arguments that have no place, those that are a list for a tensor or the reverse, and those lacking."""
    homeless = wrong_kind = 0
    lacking = set(_required(api))
    for key, value in spread_out(api, arguments).items():
        place = find_place(spec, str(key), api)
        lacking.discard(place.parameter if place else "")
        if place is None or not (place.owner is api or _is_derived_from_inputs(api, place.argument)):
            homeless += 1
        elif place.owner and isinstance(place.declared, Input) and place.declared.has_values:
            wrong_kind += is_literal(value) == (api.parameters[place.parameter].type == "Tensor")
    return homeless, wrong_kind, len(lacking)


@lru_cache(maxsize=1024)
def _required(api: Api) -> frozenset[str]:
    """The parameters that pass an input which the operator can't do without."""
    inputs = ((name, api.declared[name]) for name in api.passes)
    return frozenset(name for name, declared in inputs if isinstance(declared, Input) and not declared.optional)


def _is_derived_from_inputs(api: Api, argument: str) -> bool:
    """What an overload reads off its `out` is no reason to pick it for a call that has none."""
    return argument in api.derives and api.writes.keys().isdisjoint(api.derives[argument].names)


def spread_out(api: Api | None, arguments: Mapping[str, Any]) -> Mapping[str, Any]:
    """The arguments with `out=[a, b]` as the parameters that it stands for."""
    if api is None or api.level != "torch" or ALL_WRITTEN not in arguments:
        return arguments
    if is_something(arguments[ALL_WRITTEN]) and not _takes_all_written(api):
        return arguments
    given = arguments[ALL_WRITTEN]
    tensors = given if isinstance(given, list | tuple) else [given] if is_something(given) else []
    if tensors and len(tensors) != len(api.writes):
        raise InputError(f"out has {counted(len(tensors), 'tensor')}, but {api.name} writes to {listed(api.writes)}")
    if tensors and (twice := arguments.keys() & api.writes.keys()):
        raise InputError(f"{min(twice)} is given twice, by its name and in out")
    others = {key: value for key, value in arguments.items() if key != ALL_WRITTEN}
    return others | dict(zip(api.writes, tensors, strict=False))


def _takes_all_written(api: Api) -> bool:
    return api.level == "torch" and bool(api.writes) and ALL_WRITTEN not in api.parameters


def by_name(spec: Spec, name: str, positional: Sequence[Any], keywords: Iterable[tuple[str, Any]]) -> dict[str, Any]:
    """A call's arguments as one mapping. A name that is repeated makes a tensor list."""
    overloads = _overloads(spec, name)
    keywords = list(keywords)
    if positional and len(overloads) > 1:
        overloads = sorted(overloads, key=lambda api: _lacks_input(api, len(positional), dict(keywords)))
    arguments = _positional_by_name(spec, overloads, positional) if positional else {}
    repeated: dict[str, list[Any]] = {}
    for key, value in keywords:
        if key not in arguments:
            arguments[key] = value
        elif _takes_list(spec, key, None) or any(_takes_list(spec, key, api) for api in overloads):
            repeated.setdefault(key, [arguments[key]]).append(value)
        else:
            raise InputError(f"{key} is given twice, and is not a tensor list")
    return arguments | repeated


def _lacks_input(api: Api, positional: int, keywords: Mapping[str, Any]) -> bool:
    return not _required(api) <= {*[*api.parameters][:positional], *keywords}


def _takes_list(spec: Spec, key: str, api: Api | None) -> bool:
    if api and fold(key) == ALL_WRITTEN and _takes_all_written(api):
        return True
    if (place := find_place(spec, key, api)) is None:
        return False
    if isinstance(place.declared, Input):
        return place.declared.is_list
    return place.owner is not None and place.owner.parameters[place.parameter].type == "Tensor[]"


def _positional_by_name(spec: Spec, overloads: Sequence[Api], values: Sequence[Any]) -> dict[str, Any]:
    orders = [[each.name for each in api.signature.parameters if not each.is_keyword_only] for api in overloads]
    for order in orders or [list(spec.inputs)]:
        if len(values) <= len(order):
            return dict(zip(order, values, strict=False))
    called, order = (overloads[0].name, orders[0]) if overloads else (spec.name, list(spec.inputs))
    takes = f"only {listed(order)}" if order else "no argument"
    raise InputError(f"{called} takes {takes} by position, and the rest by name, but is given {len(values)}")
