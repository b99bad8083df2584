"""A call with names in it, from which each combination of values makes a plain one."""

from __future__ import annotations

from collections.abc import Collection
from contextlib import suppress
from dataclasses import replace
from typing import Any

from opcheck.bind.places import by_name, choose_api, find_place
from opcheck.checker import Checker
from opcheck.formats.stray_keys import remarks_on
from opcheck.model.call import Call
from opcheck.model.errors import InputError
from opcheck.model.tensor import members_of
from opcheck.spec.parts import Attribute, Input
from opcheck.sweeping.blanks import Filler, as_typed, filler_for
from opcheck.sweeping.formula import NoValue, Values
from opcheck.sweeping.written import WrittenCall


class CallTemplate:
    def __init__(self, written: WrittenCall, checker: Checker, known: Collection[str]) -> None:
        """Raises `InputError` for an operator that is not known."""
        self.written = written
        self._specs = checker.catalogue.all_for(written.op) or [checker.find(written.op)]
        self.op = self._specs[0].name
        self._by_position = len(written.positional)
        self._keys = [*self._keys_by_position(), *(key for key, _ in written.keywords)]
        self._values = [*written.positional, *(value for _, value in written.keywords)]
        fillers = (
            filler_for(raw, self.declared(key), known) for key, raw in zip(self._keys, self._values, strict=True)
        )
        self._fillers = {at: filler for at, filler in enumerate(fillers) if filler}

    @property
    def names(self) -> list[str]:
        return [*dict.fromkeys(name for filler in self._fillers.values() for name in filler.names)]

    @property
    def arguments(self) -> list[str]:
        return [name for spec in self._specs for name in spec.arguments]

    def declared(self, key: str) -> Input | Attribute | None:
        """What a keyword stands for, in the first of the operators that the call may go to which has it."""
        given = dict(self.written.keywords)
        places = (find_place(spec, key, choose_api(spec, self.written.op, given)) for spec in self._specs)
        return next((place.declared for place in places if place), None)

    def places_of(self, argument: str) -> list[int]:
        """Where the call gives an argument, under any of its spellings."""
        declared = self.declared(argument)
        return [at for at, key in enumerate(self._keys) if declared and self.declared(key) is declared]

    def sweep_argument(self, argument: str) -> None:
        """Has it take the values of the name that is spelled like it, unless the call works it out from names."""
        places = self.places_of(argument)
        if any(at in self._fillers and self._fillers[at].names for at in places):
            return
        if not places:
            places = [len(self._keys)]
            self._keys.append(argument)
            self._values.append(None)
        self._fillers |= dict.fromkeys(places, Filler((argument,), lambda values: as_typed(values[argument])))

    def filled(self, values: Values) -> tuple[list[Any], dict[str, NoValue]]:
        """The value of each argument; and by argument, why a formula has none."""
        filled, failures = self._values.copy(), {}
        for at, filler in self._fillers.items():
            try:
                filled[at] = filler.fill(values)
            except NoValue as failure:
                failures[self._keys[at]] = failure
        return filled, failures

    def bind(self, filled: list[Any], checker: Checker) -> Call:
        count = self._by_position
        call = checker.bind(self.written.op, filled[:count], zip(self._keys[count:], filled[count:], strict=True))
        if self.written.other_keys:
            return replace(call, remarks=(*call.remarks, *remarks_on(self.written.other_keys, checker.spec_of(call))))
        return call

    def _keys_by_position(self) -> list[str]:
        marks = [object() for _ in self.written.positional]
        for spec in self._specs if marks else ():
            with suppress(InputError):
                return [*by_name(spec, self.written.op, marks, self.written.keywords)][: len(marks)]
        return [f"argument {at}" for at, _ in enumerate(marks, 1)]


def require_no_names(call: Call) -> None:
    """A name that is left would stand for any size, and so let a wrong call pass."""
    for argument, value in call.arguments.items():
        for tensor in members_of(value):
            if not tensor.is_concrete and isinstance(tensor.shape, tuple) and str in map(type, tensor.shape):
                raise InputError(f"{argument} is {tensor}, and the names in that are not filled in")
