"""Holds an input's elements to what its spec says that it may contain."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import dataclass, fields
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
        counts = np.full(rows, self.in_use) if np.ndim(self.in_use) == 0 else np.zeros(rows, int)
        if np.ndim(self.in_use):
            counts[: len(self.in_use)] = self.in_use[:rows]
        return (np.arange(shape[-1]) < counts[:, None]).reshape(shape)


def check_contents(name: str, label: str, array: Array, limits: Limits) -> Iterator[BadContents]:
    """`label` is how to name the array: the input's name, perhaps with its member or rank."""
    if limits == Limits() or not array.size:
        return
    counted = limits.read_entries(array.shape)
    if limits.unused is not None:
        counted &= array != limits.unused

    def at(position: Any) -> str:
        index = np.unravel_index(position, array.shape)
        return f"{label}[{', '.join(map(str, index))}]"

    has_range = limits.low is not None and limits.high is not None
    if has_range and not limits.low <= array.min() <= array.max() <= limits.high:  # the usual case takes no more
        outside = counted & ~((array >= limits.low) & (array <= limits.high))
        if count := int(outside.sum()):
            first = outside.argmax()
            allowed = f"from {limits.low} to {limits.high}" + ("" if limits.unused is None else f", or {limits.unused}")
            more = f" ({count - 1:,} more are out of range too)" if count > 1 else ""
            yield BadContents(
                name, f"{at(first)} is {array.flat[first]}, but must be {allowed}{more}", f"keep {name} {allowed}"
            )
            return
    if limits.first is not None and array.flat[0] != limits.first:
        message = f"{at(0)} is {array.flat[0]}, but must be {limits.first}"
        yield BadContents(name, message, f"start {name} at {limits.first}")
    positions = (
        np.flatnonzero(counted) if limits.distinct or limits.ascending or limits.total is not None else np.empty(0, int)
    )
    values = array.reshape(-1)[positions]
    if limits.distinct:
        order = np.argsort(values, kind="stable")
        if (repeats := np.flatnonzero(np.diff(values[order]) == 0)).size:
            first, second = positions[order[repeats[0] : repeats[0] + 2]]
            message = f"{at(first)} and {at(second)} are both {array.flat[first]}"
            yield BadContents(name, message, f"use each value at most once in {name}")
    if limits.ascending and (falls := np.flatnonzero(values[1:] < values[:-1])).size:
        message = f"{at(positions[falls[0] + 1])} is {values[falls[0] + 1]}, less than the {values[falls[0]]} before it"
        yield BadContents(name, message, f"the values of {name} must never fall")
    if (
        limits.total is not None
        and values.size
        and (total := values[-1] if limits.ascending else values.sum()) > limits.total
    ):
        yield BadContents(
            name, f"{label} comes to {total}, more than {limits.total}", f"keep the total of {name} to {limits.total}"
        )
    if limits.per_row is not None:
        per_row = np.count_nonzero(array, axis=-1).reshape(-1)
        if per_row.max() > limits.per_row:
            row = int((per_row > limits.per_row).argmax())
            message = f"row {row} of {label} has {per_row[row]} entries set, but has room for {limits.per_row}"
            yield BadContents(name, message, f"set at most {limits.per_row} in each row of {name}")
