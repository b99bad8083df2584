"""Process groups as the fused functions see them: by the names that `get_hccl_comm_name` gives."""

from __future__ import annotations

import math
from collections.abc import Iterator, Mapping
from typing import Any, NamedTuple, Protocol, TypeVar

from opcheck.check.scope import Scope
from opcheck.model.report import Diagnostic
from opcheck.running.settings import DEVICE_RULE

T = TypeVar("T")


class Communicator(Protocol):
    is_real: bool
    """Whether its other ranks are processes. If not, each is taken to hold what this one holds."""
    environment: Mapping[str, Any]
    """The variables that its options stand in for."""

    def rank(self) -> int: ...
    def size(self) -> int: ...
    def from_all_ranks(self, value: T) -> list[T]: ...


by_name: dict[str, Communicator] = {}


class _Use(NamedTuple):
    attribute: str
    axis: str
    group: Communicator | None
    """None if the attribute holds a name that no group has."""


def _uses(scope: Scope) -> Iterator[_Use]:
    """Each attribute that names a group in this call."""
    if not scope.spec.ranks:
        return
    for attribute, declared in scope.spec.attrs.items():
        if declared.group_of and isinstance(name := scope.get(attribute), str) and name:
            yield _Use(attribute, declared.group_of, by_name.get(name))


def settings_for(scope: Scope) -> dict[str, Any]:
    """The settings that the call's groups decide: their sizes, and what their options say."""
    found: dict[str, Any] = {}
    for _, axis, group in _uses(scope):
        if group is None:
            continue
        for name, declared in scope.spec.settings.items():
            if scope.spec.ranks[axis].source == name:
                found[name] = group.size()
            elif declared.environment in group.environment:
                found.setdefault(name, group.environment[declared.environment])
    return found


def mismatches(scope: Scope) -> Iterator[Diagnostic]:
    hint = "pass what get_hccl_comm_name gives for the right group"
    for attribute, axis, group in _uses(scope):
        stated = scope.spec.ranks[axis]
        size = scope.value(stated)
        if not isinstance(size, int) or size == 1:  # a size that is already in error can't be compared
            continue
        if group is None:
            message = f"{attribute} is the name of no process group"
            yield Diagnostic("warning", DEVICE_RULE, (attribute,), message, hint)
        elif size != group.size():
            message = f"{attribute} names a group of {group.size()} ranks, but {stated.source} is {size}"
            yield Diagnostic("error", DEVICE_RULE, (attribute,), message, hint)


def on_any_rank(scope: Scope, holds: bool) -> bool:
    """So that all ranks of a call take the same way, and none waits for another."""
    for use in _uses(scope):
        holds = any(use.group.from_all_ranks(holds)) if use.group else holds
    return holds


class Grid(NamedTuple):
    """The ranks of a call, with an axis for each of its groups."""

    shape: tuple[int, ...]
    groups: tuple[Communicator | None, ...]
    """For each axis."""

    @classmethod
    def of(cls, scope: Scope, shape: tuple[int, ...]) -> Grid:
        by_axis = {axis: group for _, axis, group in _uses(scope)}
        sizes = zip(scope.spec.ranks, shape, strict=True)
        return cls(shape, tuple(by_axis.get(axis) if size > 1 else None for axis, size in sizes))

    @property
    def is_real(self) -> bool:
        return any(group.is_real for group in self.groups if group)

    @property
    def own_rank(self) -> int:
        ranks = (group.rank() if group else 0 for group in self.groups)
        return sum(rank * math.prod(self.shape[axis + 1 :]) for axis, rank in enumerate(ranks))

    def from_all_ranks(self, value: T) -> list[T]:
        """In the order of the ranks."""
        values = [value]
        for size, group in zip(self.shape[::-1], self.groups[::-1], strict=True):
            values = [each for part in group.from_all_ranks(values) for each in part] if group else values * size
        return values
