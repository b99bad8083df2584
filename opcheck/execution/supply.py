"""A call whose inputs are files or arrays: their types for the checker first, their elements only when asked."""

from __future__ import annotations

import math
import os
from collections.abc import Iterator, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any, Final

import numpy as np

from opcheck.bind.arguments import make_call
from opcheck.bind.places import choose_api, find_place
from opcheck.check.scope import Scope
from opcheck.checker import Checker, named_arguments
from opcheck.execution.nesting import nested
from opcheck.execution.stored_inputs import read_stored_call, with_arguments_from, with_stored_attrs
from opcheck.model.attribute import MAX_ITEMS
from opcheck.model.call import Call
from opcheck.model.errors import InputError, RanksDiffer
from opcheck.model.report import Diagnostic, InferredType, Report
from opcheck.model.target import Target
from opcheck.model.tensor import PerRank, TensorType, has_elements, members_of
from opcheck.model.words import counted
from opcheck.spec.contract import UNUSED_RULE, Spec
from opcheck.spec.parts import Input
from opcheck.tensors.arrays import Array, dtype_of, numpy_dtype, to_numpy, unpack_int4
from opcheck.tensors.file import TensorFile
from opcheck.tensors.naming import RANK, has_tensor_suffix, names_a_file
from opcheck.tensors.read import open_tensor

MAX_RANKS: Final = 2**16


@dataclass(frozen=True)
class Labelled:
    """An array that stands for a tensor in a storage format other than ND. Its shape is the logical one."""

    array: Array
    format: str

    @property
    def type(self) -> TensorType:
        return TensorType(dtype_of(self.array), self.array.shape, self.format)


class Supply:
    """Made with rank 0's tensors. The other ranks' are opened once the checker has told how many there are."""

    def __init__(
        self,
        spec: Spec,
        arguments: Mapping[str, Any],
        name: str,
        target: Target,
        *,
        partial: bool = False,
        remarks: Sequence[Diagnostic] = (),
    ) -> None:
        self.spec, self._remarks, self._call_files = spec, list(remarks), list[Path]()
        self._name, self._target, self._partial = name, target, partial
        api = choose_api(spec, name, arguments)
        places = {key: find_place(spec, key, api) for key in arguments}
        self._keys = {place.argument: key for key, place in places.items() if place and place.argument in spec.inputs}
        # A function's own tensors, such as those that it writes to, are needed only for their types.
        self._arguments = {
            key: value if key in self._keys.values() else _header(value) for key, value in arguments.items()
        }
        self._ranks = [self._open_rank(0)]
        self._remarks += [
            Diagnostic("warning", UNUSED_RULE, (name,), source.remark, "correct the record, or write the file again")
            for name, sources in self._ranks[0].items()
            for source in sources
            if isinstance(source, TensorFile) and source.remark
        ]
        self.call = self._call()

    @classmethod
    def open(
        cls,
        checker: Checker,
        name: str,
        positional: Sequence[Any],
        keywords: Sequence[tuple[str, Any]],
        *,
        inputs: Path | None = None,
        partial: bool = False,
    ) -> Supply:
        """`inputs` is a folder or archive with the tensors that the call does not give.

        If it is that of a generated case, the case's own call gives the attributes and the target that this lacks.
        """
        stored, target = read_stored_call(inputs) if inputs else None, checker.target
        is_same = bool(stored and set(checker.catalogue.all_for(stored.name)) & set(checker.catalogue.all_for(name)))
        if stored and is_same:
            target = Target(target.soc or stored.target.soc, target.cann or stored.target.cann)
            # The function may work out attributes that the file does not hold.
            name = stored.name if not positional and checker.catalogue.find(name).find_api(name) is None else name

        def attempt(spec: Spec) -> Supply:
            own = named_arguments(spec, name, positional, keywords)
            given, remarks = with_arguments_from(inputs, spec, own, name) if inputs else (own, [])
            given = with_stored_attrs(stored, spec, given, name) if stored and is_same else given
            supply = cls(spec, given, name, target, partial=partial, remarks=remarks)
            if stored:
                supply._remarks += stored.remarks(spec, supply.call, own) if is_same else [stored.of_another_operator()]
                supply._call_files, supply.call = [stored.path], supply._call()
            return supply

        return checker.follow(name, attempt)

    def examine(self, checker: Checker) -> tuple[Report, Scope]:
        """Judges rank 0's call, and holds the other ranks to it."""
        report, judgement = checker.examine(self.call)
        if report.ok and not report.expected:
            count = math.prod(rank_grid(judgement.scope))
            report = report.with_diagnostics(list(self._miscounted(count)) or self._open_other_ranks(count))
        elif self.spec.ranks and not report.ok:
            with suppress(InputError):  # a wrong call may well have no grid, or the wrong one
                count = math.prod(rank_grid(judgement.scope))
                if not any(self._miscounted(count)) and (uneven := self._open_other_ranks(count)):
                    report = replace(report, diagnostics=tuple(uneven))  # rank 0 may be the odd one, and explain all
        return report, judgement.scope

    def _open_other_ranks(self, count: int) -> list[Diagnostic]:
        """Their tensors must all be there. Gives an error if an input differs between them."""
        self._ranks += [self._open_rank(rank) for rank in range(len(self._ranks), count)]
        try:
            self.call = self._call()
        except RanksDiffer as differ:
            hint = "pass the same shape and dtype on every rank"
            return [Diagnostic("error", "shape", (differ.argument,), str(differ), hint)]
        return []

    def _miscounted(self, count: int) -> Iterator[Diagnostic]:
        """An error for each input that lacks a rank, or has one too many."""
        for own, key in self._keys.items():
            for given in {len(values) for values in _per_rank_values(self._arguments[key])} - {count}:
                rule, has = ("missing", f"nothing for rank {given}") if given < count else ("shape", f"a rank {count}")
                message = f"{own} has {has}, but the call runs on {counted(count, 'rank')}, numbered from 0"
                yield Diagnostic("error", rule, (own,), message, f"pass {own} once for each rank, or once for all")

    @property
    def paths(self) -> list[Path]:
        """Every file that the call reads."""
        sources = (source for opened in self._ranks for sources in opened.values() for source in sources)
        return [*(source.path for source in sources if isinstance(source, TensorFile)), *self._call_files]

    def require_elements(self) -> None:
        """Refuses an input that was given only as a type."""
        for name, sources in self._ranks[0].items():
            for source, tensor in zip(sources, members_of(self.call.arguments.get(name)), strict=False):
                is_type = isinstance(source, str | TensorType | InferredType) or not tensor.is_concrete
                if is_type and not isinstance(tensor.values, tuple):
                    raise InputError(
                        f"{name}={source} is not a tensor file, such as {name}.npy; "
                        "`infer` judges a call from shapes, and `gen` makes inputs for it"
                    )

    def arrays(self) -> dict[str, Any]:
        """The inputs that were given with their elements, each as `execute` takes it."""
        found = {}
        for name, sources in self._ranks[0].items():
            if name in self.call.arguments and all(map(_has_elements, sources)):
                count = math.prod(rank_grid(self._scope())) if self.spec.ranks else 1
                self._open_other_ranks(count)
                by_rank = zip(*self.load(name), strict=True)
                found[name] = nested(by_rank, is_list=self.spec.inputs[name].is_list, has_ranks=bool(self.spec.ranks))
        return found

    def _scope(self) -> Scope:
        return Scope.of(self.spec, self.call, self.call.soc or self.spec.socs[0])

    def load(self, name: str) -> list[list[Array]]:
        """An input's arrays, for each member and then each rank. Ranks that were given one tensor share an array."""
        loaded: dict[int, Array] = {}

        def load_one(source: Any, tensor: TensorType) -> Array:
            if id(source) not in loaded:
                loaded[id(source)] = elements_of(source, tensor)
            return loaded[id(source)]

        return [
            [load_one(opened[name][member] if name in opened else None, tensor) for opened in self._ranks]
            for member, tensor in enumerate(members_of(self.call.arguments.get(name)))
        ]

    def _open_rank(self, rank: int) -> dict[str, list[Any]]:
        opened = {}
        for own, key in self._keys.items():
            given = self._arguments[key]
            given = given[rank] if isinstance(given, PerRank) and given else given
            is_list = _lists_tensors(self.spec.inputs[own], given)
            try:
                members = given if is_list and not isinstance(given, PerRank) else [given]
                is_shared = rank and not isinstance(self._arguments[key], PerRank) and not any(map(_varies, members))
                opened[own] = self._ranks[0][own] if is_shared else [_open(member, rank) for member in members]
            except InputError as error:
                raise InputError(f"{own}{f', rank {rank}' if self.spec.ranks else ''}: {error}") from None
        return opened

    def _call(self) -> Call:
        arguments = dict(self._arguments)
        for own, key in self._keys.items():
            declared = self.spec.inputs[own]
            by_rank = ([_for_checker(declared, source) for source in opened[own]] for opened in self._ranks)
            arguments[key] = PerRank(members[0] if len(members) == 1 else members for members in by_rank)
        call = make_call(self.spec, arguments, name=self._name, target=self._target, partial=self._partial)
        return replace(call, remarks=(*call.remarks, *self._remarks))


def rank_grid(scope: Scope) -> tuple[int, ...]:
    grid = tuple(map(scope.value, scope.spec.ranks.values()))
    if not all(type(size) is int and size > 0 for size in grid) or math.prod(grid) > MAX_RANKS:
        raise InputError(
            f"can't run on a grid of {' x '.join(map(str, grid))} ranks; the limit is {MAX_RANKS:,} in all"
        )
    return grid


def _has_elements(source: Any) -> bool:
    is_array = hasattr(source, "shape") and not isinstance(source, TensorType | InferredType) and has_elements(source)
    return is_array or isinstance(source, TensorFile | Labelled)


def _header(value: Any) -> Any:
    if isinstance(value, list | tuple) and names_a_file(value):
        return [*map(_header, value)]
    is_file = isinstance(value, os.PathLike) or (isinstance(value, str) and has_tensor_suffix(value))
    return open_tensor(str(value).replace(RANK, "0")).type if is_file else value


def _per_rank_values(given: Any) -> Iterator[PerRank[Any]]:
    candidates = given if isinstance(given, list | tuple) and not isinstance(given, PerRank) else [given]
    return (candidate for candidate in candidates if isinstance(candidate, PerRank))


def _lists_tensors(declared: Input, given: Any) -> bool:
    """As for the checker, a list of one tensor stands for that tensor: APIs often take one so."""
    if not isinstance(given, list | tuple):
        return False
    return declared.is_list or (len(given) == 1 and not declared.has_values and not isinstance(given[0], int))


def _varies(given: Any) -> bool:
    return isinstance(given, PerRank) or (isinstance(given, str | os.PathLike) and RANK in str(given))


def _open(given: Any, rank: int) -> Any:
    if isinstance(given, PerRank) and given:
        given = given[rank]
    if isinstance(given, str | os.PathLike) and names_a_file(str(given).replace(RANK, str(rank))):
        return open_tensor(str(given).replace(RANK, str(rank)))
    return open_tensor(Path(given)) if isinstance(given, os.PathLike) else given


def _for_checker(declared: Input, source: Any) -> Any:
    if not isinstance(source, TensorFile):
        return source.type if isinstance(source, Labelled) else source
    return source.load() if declared.has_values and source.type.numel <= MAX_ITEMS else source.type


def elements_of(source: Any, tensor: TensorType) -> Array:
    """An input's array, as the checker took it: `tensor` is its type in the call."""
    if isinstance(tensor.values, tuple):
        shape: Any = tensor.shape
        return np.array(tensor.values, numpy_dtype(str(tensor.dtype))).reshape(shape)
    source = source.array if isinstance(source, Labelled) else source
    array = source.load() if isinstance(source, TensorFile) else to_numpy(source)
    if tensor.dtype == "int4" and dtype_of(array) == "int32":
        return unpack_int4(array)
    # They differ where the call's API reads the tensor's bytes as another dtype.
    return array if dtype_of(array) == tensor.dtype else array.view(numpy_dtype(str(tensor.dtype)))
