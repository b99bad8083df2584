"""Makes random inputs for a call that are valid in their values too, and the outputs that they should give."""

from __future__ import annotations

import math
import zlib
from collections.abc import Mapping
from dataclasses import dataclass, replace
from typing import Any

import numpy as np

from opcheck.bind.arguments import make_call
from opcheck.bind.unbind import unbind
from opcheck.check.scope import is_open
from opcheck.checker import Checker
from opcheck.execution.contents import Limits
from opcheck.execution.deciding_values import with_deciding_values
from opcheck.execution.functions import call_function
from opcheck.execution.left_out import Undetermined, filled_in
from opcheck.execution.nesting import map_arrays, nested
from opcheck.execution.random_values import draw, plant
from opcheck.execution.recipe import Recipe
from opcheck.execution.run import Execution, passed, require_room, run_reference
from opcheck.execution.supply import Labelled, Supply, rank_grid
from opcheck.model.call import Call
from opcheck.model.dtype import is_float
from opcheck.model.errors import InputError
from opcheck.model.report import InvalidCall
from opcheck.model.tensor import ND, TensorType, members_of
from opcheck.reference.base import Array
from opcheck.spec.contract import Spec
from opcheck.spec.parts import Contents
from opcheck.tensors.arrays import numpy_dtype, pack_int4, round_to


@dataclass(frozen=True)
class Generated:
    call: Call
    """The call, with what it left out filled in."""
    inputs: dict[str, Any]
    """An array, a list of arrays, or a `PerRank` of either, for each input that the call has."""
    execution: Execution
    recipe: Recipe

    def attributes(self, spec: Spec) -> dict[str, Any]:
        return {name: self.call.arguments.get(name, declared.default) for name, declared in spec.attrs.items()}


def generate(
    checker: Checker, call: Call, recipe: Recipe | None = None, ready: Mapping[str, Any] | None = None
) -> Generated:
    """`ready` holds the user's own inputs.

    Raises `InvalidCall` for a wrong call, and `InputError` if the reference does not give what the spec infers.
    """
    return _Generator(checker, call, recipe or Recipe(), ready or {}, ()).run()


class _Generator:
    def __init__(
        self, checker: Checker, call: Call, recipe: Recipe, ready: Mapping[str, Any], callers: tuple[str, ...]
    ) -> None:
        """`ready` holds inputs that are already made. `callers` are the operators that wait for this one's outputs."""
        self._checker, self._recipe = checker, recipe
        spec = self._spec = checker.spec_of(call)
        call = filled_in(checker, call, recipe.seed)
        report, self._scope = passed(checker, call)
        self._call = with_deciding_values(checker, call, [*recipe.ranges, *recipe.plants, *ready])
        if self._call is not call:
            report, self._scope = passed(checker, self._call)
        self._declared = self._scope.spec.inputs
        self._ranks = math.prod(rank_grid(self._scope))
        require_room(spec, self._call, report, self._ranks)
        self._made, self._callers = dict(ready), (*callers, spec.name)
        self._under_way: set[str] = set()
        self._origins: dict[object, Mapping[str, Any]] = {}

    def run(self) -> Generated:
        given = self._call.arguments
        inputs = {name: _as_given(self.input(name), given[name]) for name in self._spec.inputs if name in given}
        spellings = self._scope.api.spellings if self._scope.api else {}
        arrays = {spellings.get(name, name): _labelled(value, given[name].format) for name, value in inputs.items()}
        call = self._call
        supply = Supply(self._spec, unbind(self._spec, call) | arrays, call.api, call.target, remarks=call.remarks)
        return Generated(supply.call, inputs, run_reference(self._checker, supply), self._recipe)

    def input(self, name: str) -> Any:
        if name not in self._made:
            self._under_way.add(name)
            tensors = members_of(self._call.arguments[name])
            by_rank = [
                [self._array(name, tensor, (at, rank)) for at, tensor in enumerate(tensors)]
                for rank in range(self._ranks)
            ]
            self._made[name] = nested(
                by_rank, is_list=self._spec.inputs[name].is_list, has_ranks=bool(self._spec.ranks)
            )
            self._under_way.remove(name)
        return self._made[name]

    def _array(self, name: str, tensor: TensorType, place: tuple[int, int]) -> Array:
        dtype, declared = str(tensor.dtype), self._declared[name]
        shape: Any = tensor.shape
        if isinstance(tensor.values, tuple):
            return np.array(tensor.values, numpy_dtype(dtype)).reshape(shape)
        # A stream for each tensor, so that adding an optional input leaves the others as they were.
        rng = np.random.default_rng([self._recipe.seed, zlib.crc32(f"{self._spec.name}.{name}".encode()), *place])
        limits = Limits.of(self._scope, declared.contents, declared.typical)
        typical, array = self._scope.select(declared.typical), None
        if name in self._recipe.ranges:
            low, high = self._recipe.ranges[name]
            _require_representable(name, dtype, low, high)
            limits = replace(limits, low=low, high=high, per_row=None if low == high else limits.per_row)
        elif isinstance(typical, Contents) and typical.make:
            values = _Arrays(self, shape=shape, rng=rng, rank=place[1])
            array = np.broadcast_to(call_function(typical.make, self._scope, values), shape)
        elif isinstance(typical, Contents) and typical.origin:
            array = self._from_origin(typical)
            array = array.reshape(shape) if isinstance(array, np.ndarray) and array.size == tensor.numel else None
        array = draw(name, dtype, shape, limits, rng, self._recipe.seed) if array is None else round_to(array, dtype)
        return plant(name, array, dtype, self._recipe.plants[name], rng) if name in self._recipe.plants else array

    def available(self) -> list[str]:
        """The inputs that can be made now, without waiting for themselves."""
        return [name for name in self._spec.inputs if name in self._call.arguments and name not in self._under_way]

    def _from_origin(self, typical: Contents) -> Any:
        """Another operator's output for this call's inputs; None if this call does not make a valid one of that."""
        operator, _, output = typical.origin.rpartition(".")
        other = self._checker.catalogue.find(operator)
        key = (other.name, *((name, expression.source) for name, expression in typical.origin_arguments))
        if key not in self._origins and other.name not in self._callers:
            self._origins[key] = {}
            arguments = self._arguments_for(other, typical)
            ready = {name: value for name, value in arguments.items() if isinstance(value, np.ndarray | list)}
            try:
                call = make_call(other, arguments, target=self._call.target)
                checker, recipe = Checker(self._checker.catalogue), Recipe(self._recipe.seed)
                inner = _Generator(checker, call, recipe, ready, self._callers)
                self._origins[key] = inner.run().execution.outputs
            except (InvalidCall, Undetermined):
                pass
        return self._origins.get(key, {}).get(output)

    def _arguments_for(self, other: Spec, typical: Contents) -> dict[str, Any]:
        def is_independent(name: str) -> bool:
            own = self._scope.select(self._declared[name].typical)
            return not (isinstance(own, Contents) and own.origin.startswith(f"{other.name}."))

        stated = dict(typical.origin_arguments)
        given_attributes = self._call.arguments.keys() - self._spec.inputs.keys()
        arguments = {name: self._scope[name] for name in other.attrs if name in given_attributes}
        shared = [name for name in self.available() if name in other.inputs and name not in stated]
        arguments |= {name: self.input(name) for name in shared if is_independent(name)}
        for name, expression in stated.items():
            if expression.source in self._spec.inputs:
                arguments[name] = self.input(expression.source) if expression.source in self.available() else None
            else:
                value = self._scope.value(expression)
                arguments[name] = None if is_open(value) else value
        return arguments


class _Arrays(dict[str, Any]):
    """The values for a `make` function, in which an input is made only if the function asks for it."""

    def __init__(self, generator: _Generator, **extras: Any) -> None:
        super().__init__(dict.fromkeys(generator.available()), **extras)
        self._generator, self._extras = generator, extras

    def __getitem__(self, name: str) -> Any:
        return self._extras[name] if name in self._extras else self._generator.input(name)


def _as_given(value: Any, tensor: TensorType) -> Any:
    """int4 that the call has in int32 goes back into it, since a spec may tell the two apart."""
    return map_arrays(pack_int4, value) if tensor.in_words else value


def _labelled(value: Any, format: str) -> Any:
    """An array has no storage format, so one that the call names must travel with it."""
    return value if format == ND else map_arrays(lambda array: Labelled(array, format), value)


def _require_representable(name: str, dtype: str, low: float, high: float) -> None:
    held = round_to(np.array([low, high], np.float64), dtype).astype(np.float64)
    if not np.isfinite(held).all() or (not is_float(dtype) and (np.abs(held - [low, high]) >= 1).any()):
        raise InputError(f"{name} is {dtype}, which can't hold the range {low:g} to {high:g}")
