"""Process groups as the fused functions see them: by the names that `get_hccl_comm_name` gives."""

from __future__ import annotations

import math
from collections.abc import Iterator, Mapping
from typing import Any, NamedTuple, Protocol, TypeVar

from opcheck.check.scope import Scope
from opcheck.model.report import Diagnostic
from opcheck.running.settings import DEVICE_RULE
from opcheck.standin.session import Ruling

T = TypeVar("T")


class Communicator(Protocol):
    is_real: bool
    """Whether its other ranks are processes. If not, each is taken to hold what this one holds."""
    environment: Mapping[str, Any]
    """The variables that its options stand in for."""

    def rank(self) -> int: ...
    def size(self) -> int: ...
    def everyones(self, value: T) -> list[T]: ...


by_name: dict[str, Communicator] = {}


def _named(scope: Scope | None) -> Iterator[tuple[str, str, Communicator | None]]:
    """Each attribute that names a group in this call, with its axis and the group."""
    for name, declared in scope.spec.attrs.items() if scope is not None and scope.spec.ranks else ():
        if declared.group_of and scope is not None and isinstance(given := scope.get(name), str) and given:
            yield name, declared.group_of, by_name.get(given)


def settings_for(verdict: Ruling) -> dict[str, Any]:
    """The settings that the call's groups decide: their sizes, and what their options say."""
    found: dict[str, Any] = {}
    for _, axis, group in _named(verdict.scope):
        for name, declared in verdict.scope.spec.settings.items() if group and verdict.scope else ():
            assert group
            assert verdict.scope
            if verdict.scope.spec.ranks[axis].source == name:
                found[name] = group.size()
            elif declared.environment in group.environment:
                found.setdefault(name, group.environment[declared.environment])
    return found


def mismatches(verdict: Ruling) -> Iterator[Diagnostic]:
    for name, axis, group in _named(verdict.scope):
        assert verdict.scope
        stated, hint = verdict.scope.spec.ranks[axis], "pass what get_hccl_comm_name gives for the right group"
        if (size := verdict.scope.value(stated)) == 1 or not isinstance(size, int):
            continue
        if group is None:
            yield Diagnostic("warning", DEVICE_RULE, (name,), f"{name} is the name of no process group", hint)
        elif size != group.size():
            message = f"{name} names a group of {group.size()} ranks, but {stated.source} is {size}"
            yield Diagnostic("error", DEVICE_RULE, (name,), message, hint)


def any_rank(scope: Scope, holds: bool) -> bool:
    """So that all ranks of a call take the same way, and none waits for another."""
    for _, _, group in _named(scope):
        holds = any(group.everyones(holds)) if group else holds
    return holds


class Grid(NamedTuple):
    shape: tuple[int, ...]
    groups: tuple[Communicator | None, ...]
    """For each axis."""

    @classmethod
    def of(cls, scope: Scope, shape: tuple[int, ...]) -> Grid:
        by_axis = {axis: group for _, axis, group in _named(scope)}
        sizes = zip(scope.spec.ranks, shape, strict=True)
        return cls(shape, tuple(by_axis.get(axis) if size > 1 else None for axis, size in sizes))

    @property
    def is_real(self) -> bool:
        return any(group.is_real for group in self.groups if group)

    @property
    def own(self) -> int:
        ranks = (group.rank() if group else 0 for group in self.groups)
        return sum(rank * math.prod(self.shape[axis + 1 :]) for axis, rank in enumerate(ranks))

    def everyones(self, value: T) -> list[T]:
        """In the order of the ranks."""
        values = [value]
        for size, group in zip(self.shape[::-1], self.groups[::-1], strict=True):
            values = [each for part in group.everyones(values) for each in part] if group else values * size
        return values
