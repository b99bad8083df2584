"""What a reference returned, as the call's results: rounded, held to the inferred types, and marked for comparing."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from dataclasses import replace
from typing import Any

import numpy as np

from opcheck.check.scope import Scope
from opcheck.execution.nesting import nested
from opcheck.model.errors import InputError
from opcheck.model.report import InferredType
from opcheck.model.tensor import spell_shape
from opcheck.model.words import did_you_mean
from opcheck.spec.expression import Expression
from opcheck.tensors.arrays import Array, numpy_dtype, round_to, to_numpy
from opcheck.tensors.marks import ARRAY_MARKS, Marks, attach


class Returned:
    def __init__(self, scope: Scope, returned: object, grid: tuple[int, ...], inputs: Sequence[Array]) -> None:
        self._scope, self._grid, self._inputs = scope, grid, inputs
        self._who = f"the reference of {scope.spec.name}"
        if not isinstance(returned, Mapping):
            raise InputError(f"{self._who} must return a dict of arrays by output name")
        self._returned = returned
        for key in returned:
            name, dot, mark = str(key).partition(".")
            if dot and name in scope.spec.results and mark not in ARRAY_MARKS:
                raise InputError(f"{self._who} gave {key}, which is no mark{did_you_mean(mark, ARRAY_MARKS)}")

    def result(self, name: str, inferred: Any) -> Any:
        """An array, a list of arrays, or a `PerRank` of either."""
        value, is_list = self._returned.get(name), self._scope.spec.results[name].is_list
        values = list(value) if is_list and isinstance(value, list | tuple) else [value]
        wanted = inferred if isinstance(inferred, list) else [inferred] * len(values)
        if len(values) != len(wanted):
            raise InputError(f"{self._who} gave {len(values)} tensors for {name}, not {len(wanted)}")
        members = [self._by_rank(name, at, *each) for at, each in enumerate(zip(values, wanted, strict=True))]
        ranks = range(len(members[0]) if members else 1)
        by_rank = ([member[rank] for member in members] for rank in ranks)
        return nested(by_rank, is_list=is_list, has_ranks=bool(self._grid))

    def _by_rank(self, name: str, member: int, value: Any, wanted: InferredType) -> list[Array]:
        whole, marks = self._rounded(name, value, wanted), self._marks(name, member)
        if misfit := marks.misfit(whole.shape):
            raise InputError(f"{self._who} gave a {name}.{misfit} that does not fit {spell_shape(whole.shape)}")
        if not self._grid:
            return [attach(whole, marks)]

        def on_rank(index: tuple[int, ...]) -> Array:
            own: dict[str, Any] = {}
            for key, mark in marks.arrays.items():
                mark = mark[(None,) * (whole.ndim - mark.ndim)]
                own[key] = np.asarray(np.broadcast_to(mark, self._grid + mark.shape[len(index) :])[index])
            return attach(np.asarray(whole[index]), replace(marks, **own))

        return list(map(on_rank, np.ndindex(self._grid)))

    def _rounded(self, name: str, value: Any, wanted: InferredType) -> Array:
        array = None if value is None else self._array(name, value)
        shape = None if wanted.shape is None else (*self._grid, *wanted.shape)
        if array is None or (shape is not None and not _fits(array.shape, shape)):
            gave = "nothing" if array is None else f"the shape {spell_shape(array.shape)}"
            raise InputError(f"{self._who} gave {gave} for {name}, but the spec infers {wanted}")
        rounded = round_to(array, wanted.dtype) if wanted.dtype else array
        is_own = rounded.flags.writeable and not any(np.may_share_memory(rounded, each) for each in self._inputs)
        return rounded.view() if is_own else rounded.copy()  # a view, since one array may be two results

    def _array(self, name: str, value: Any) -> Array:
        try:
            return to_numpy(value)
        except ValueError as error:
            raise InputError(f"{self._who} gave no tensor for {name}: {error}") from None

    def _marks(self, name: str, member: int) -> Marks:
        arrays: dict[str, Any] = {}
        for mark in ARRAY_MARKS:
            value = self._returned.get(key := f"{name}.{mark}")
            value = value[member] if isinstance(value, list) and self._scope.spec.results[name].is_list else value
            if value is not None:
                arrays[mark] = self._array(key, value).astype(bool if mark == "unwritten" else np.float32, copy=False)
        if "unwritten" in arrays and not arrays["unwritten"].any():
            del arrays["unwritten"]
        if (output := self._scope.spec.outputs.get(name)) is None:
            return Marks(**arrays)
        chosen = map(self._scope.select, (output.standard, output.rounded_to, output.holds))
        words = (self._scope.value(each) if isinstance(each, Expression) else each for each in chosen)
        standard, rounded_to, holds = (word if isinstance(word, str) else None for word in words)
        return Marks(standard, rounded_to, holds, **arrays)


def left_unwritten(inferred: Any) -> Array:
    """A tensor that an API returns with nothing written to it."""
    zeros = np.zeros([max(size, 0) for size in inferred.shape or ()], numpy_dtype(inferred.dtype or "float32"))
    return attach(zeros, Marks(unwritten=np.ones((), bool)))


def _fits(shape: tuple[int, ...], inferred: tuple[int | str, ...]) -> bool:
    """An inferred size of -1 is one that depends on the data."""
    if len(shape) != len(inferred):
        return False
    return all(wanted in (size, -1) for size, wanted in zip(shape, inferred, strict=True))
