"""Holds an input's elements to what its spec says that it may contain."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import dataclass, fields
from functools import cached_property
from typing import Any

import numpy as np

from opcheck.check.scope import Scope, is_open
from opcheck.reference.base import Array, BadContents
from opcheck.spec.expression import Expression
from opcheck.spec.parts import Cases, Contents


@dataclass(frozen=True)
class Limits:
    """A spec's `contents`, with the call's numbers in it."""

    low: Any = None
    high: Any = None
    unused: Any = None
    distinct: bool = False
    ascending: bool = False
    total: Any = None
    per_row: Any = None
    in_use: Any = None
    first: Any = None
    spread: Any = None
    along: Any = None
    view: Any = None
    shift: Any = None
    relative_shift: Any = None

    @classmethod
    def of(cls, scope: Scope, *tables: Cases) -> Limits:
        """The entry of each table that applies, a later one adding to an earlier."""
        values: dict[str, Any] = {}
        for chosen in map(scope.select, tables):
            for field in fields(cls) if isinstance(chosen, Contents) else ():
                value = getattr(chosen, field.name)
                value = scope.value(value) if isinstance(value, Expression) else value or None
                if not is_open(value):  # nor None, nor absent
                    values[field.name] = value
        return cls(**values)

    def read_entries(self, shape: tuple[int, ...]) -> Array:
        """Which entries the operator reads."""
        if self.in_use is None or not shape:
            return np.ones(shape, bool)
        rows = int(np.prod(shape[:-1]))
        if np.ndim(self.in_use):
            counts = np.zeros(rows, int)
            counts[: len(self.in_use)] = self.in_use[:rows]
        else:
            counts = np.full(rows, self.in_use)
        return (np.arange(shape[-1]) < counts[:, None]).reshape(shape)


def check_contents(name: str, label: str, array: Array, limits: Limits) -> Iterator[BadContents]:
    """`label` is how to name the array: the input's name, perhaps with its member or rank."""
    if limits == Limits() or not array.size:
        return
    elements = _Elements(name, label, array, limits)
    if outside := elements.out_of_range():  # which would explain any other fault
        yield outside
        return
    checks = (elements.wrong_start, elements.repeat, elements.fall, elements.excess_total, elements.crowded_row)
    yield from (fault for check in checks if (fault := check()))


@dataclass(frozen=True)
class _Elements:
    """Each check gives the first fault of its kind, or None."""

    name: str
    label: str
    array: Array
    limits: Limits

    def out_of_range(self) -> BadContents | None:
        array, low, high, unused = self.array, self.limits.low, self.limits.high, self.limits.unused
        if low is None or high is None or low <= array.min() <= array.max() <= high:
            return None
        outside = self._positions[~((self._values >= low) & (self._values <= high))]
        if not outside.size:
            return None
        allowed = f"from {low} to {high}" + ("" if unused is None else f", or {unused}")
        more = f" ({outside.size - 1:,} more are out of range too)" if outside.size > 1 else ""
        message = f"{self._at(outside[0])} is {array.flat[outside[0]]}, but must be {allowed}{more}"
        return BadContents(self.name, message, f"keep {self.name} {allowed}")

    def wrong_start(self) -> BadContents | None:
        first = self.limits.first
        if first is None or self.array.flat[0] == first:
            return None
        message = f"{self._at(0)} is {self.array.flat[0]}, but must be {first}"
        return BadContents(self.name, message, f"start {self.name} at {first}")

    def repeat(self) -> BadContents | None:
        if not self.limits.distinct:
            return None
        order = np.argsort(self._values, kind="stable")
        if not (repeats := np.flatnonzero(np.diff(self._values[order]) == 0)).size:
            return None
        first, second = self._positions[order[repeats[0] : repeats[0] + 2]]
        message = f"{self._at(first)} and {self._at(second)} are both {self.array.flat[first]}"
        return BadContents(self.name, message, f"use each value at most once in {self.name}")

    def fall(self) -> BadContents | None:
        if not self.limits.ascending or not (falls := np.flatnonzero(self._values[1:] < self._values[:-1])).size:
            return None
        before, after = self._values[falls[0] : falls[0] + 2]
        message = f"{self._at(self._positions[falls[0] + 1])} is {after}, less than the {before} before it"
        return BadContents(self.name, message, f"the values of {self.name} must never fall")

    def excess_total(self) -> BadContents | None:
        most = self.limits.total
        if most is None or not self._values.size:
            return None
        total = self._values[-1] if self.limits.ascending else self._values.sum()
        if not total > most:
            return None
        message = f"{self.label} comes to {total}, more than {most}"
        return BadContents(self.name, message, f"keep the total of {self.name} to {most}")

    def crowded_row(self) -> BadContents | None:
        if (room := self.limits.per_row) is None:
            return None
        counts = np.count_nonzero(self.array, axis=-1).reshape(-1)
        if not (crowded := np.flatnonzero(counts > room)).size:
            return None
        message = f"row {crowded[0]} of {self.label} has {counts[crowded[0]]} entries set, but has room for {room}"
        return BadContents(self.name, message, f"set at most {room} in each row of {self.name}")

    @cached_property
    def _positions(self) -> Array:
        """The flat positions of the entries that the operator reads, and that are in use."""
        counted = self.limits.read_entries(self.array.shape)
        if self.limits.unused is not None:
            counted &= self.array != self.limits.unused
        return np.flatnonzero(counted)

    @cached_property
    def _values(self) -> Array:
        values: Array = self.array.reshape(-1)[self._positions]
        return values

    def _at(self, position: Any) -> str:
        return f"{self.label}[{', '.join(map(str, np.unravel_index(position, self.array.shape)))}]"
