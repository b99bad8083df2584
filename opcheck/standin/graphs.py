"""Captured graphs: the calls are noted as they run, and run again at each replay."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field
from typing import Any, NamedTuple

import torch

from opcheck.standin import private
from opcheck.standin.operands import tensors_in
from opcheck.standin.storage import Shadow, on_host, shadow_of, write


class _Step(NamedTuple):
    run: Callable[[dict[str, Any]], Any]
    arguments: dict[str, Any]
    result: Any


@dataclass
class TaskGroup:
    """Steps of a graph that the program may later replace, as it does to give attention new lengths."""

    steps: list[_Step | TaskGroup] = field(default_factory=list)


_capturing: list[TaskGroup] = []
"""The innermost is last."""
_overwritten: dict[Shadow, torch.UntypedStorage | None] = {}


def is_capturing() -> bool:
    return bool(_capturing)


def note(run: Callable[[dict[str, Any]], Any], arguments: dict[str, Any], result: Any) -> None:
    """During a capture: each replay is to call `run(arguments)`, and write what that gives over `result`."""
    if _capturing:
        _capturing[-1].steps.append(_Step(run, arguments, result))


def before_writing(values: Iterable[Any]) -> None:
    """The chip runs nothing while it captures, so what is written then is put back afterwards."""
    if not _capturing:
        return
    for shadow in map(shadow_of, tensors_in([*values])):
        if shadow and shadow not in _overwritten:
            _overwritten[shadow] = None if shadow.bytes is None else shadow.bytes.clone()


def begin(group: TaskGroup) -> None:
    group.steps.clear()
    _capturing.append(group)


def begin_within() -> None:
    _capturing[-1].steps.append(group := TaskGroup())
    begin(group)


def end() -> TaskGroup:
    group = _capturing.pop()
    while _overwritten and not _capturing:
        shadow, before = _overwritten.popitem()
        shadow.bytes = before
    return group


def _replay(group: TaskGroup) -> None:
    for step in group.steps:
        if isinstance(step, TaskGroup):
            _replay(step)
            continue
        fresh = step.run(step.arguments)
        for kept, new in zip(tensors_in(step.result), tensors_in(fresh), strict=True):
            if new is not kept:
                write(kept, on_host(new))


class NPUGraph:
    def __init__(self) -> None:
        self._group = TaskGroup()

    def capture_begin(self, *_: object, **__: object) -> None:
        begin(self._group)

    def capture_end(self) -> None:
        end()

    def replay(self) -> None:
        with torch.no_grad(), private.below_autograd(), private.without_dispatch_modes():
            _replay(self._group)

    def reset(self) -> None:
        self._group = TaskGroup()

    def pool(self) -> tuple[int, int]:
        return 0, 0

    def update(self, cpu_update_input: list[dict[str, Any]]) -> None:
        """Gives new values to the calls that have all those parameters: a mapping each, or one for all."""
        steps = [step for step in self._group.steps if isinstance(step, _Step)]
        named = [step for step in steps if cpu_update_input and cpu_update_input[0].keys() <= step.arguments.keys()]
        for at, step in enumerate(named):
            step.arguments.update(cpu_update_input[min(at, len(cpu_update_input) - 1)])


@contextmanager
def graph(npu_graph: NPUGraph, *_: object, **__: object) -> Iterator[None]:
    npu_graph.capture_begin()
    try:
        yield
    finally:
        npu_graph.capture_end()
