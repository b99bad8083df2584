"""The results of a function where its reference is not run: meta tensors, and what its spec invents."""

from __future__ import annotations

from collections.abc import Mapping
from functools import lru_cache
from typing import Any, NamedTuple, cast

import numpy as np
import torch

from opcheck.check.inference import unwritten_outputs
from opcheck.check.scope import Scope
from opcheck.model.report import InferredType
from opcheck.model.tensor import members_of
from opcheck.model.words import listed
from opcheck.spec.expression import Expression
from opcheck.standin import session
from opcheck.standin.operands import tensors_in
from opcheck.standin.packing import is_known, meta_for
from opcheck.standin.session import Ruling
from opcheck.standin.storage import CPU, is_small
from opcheck.standin.valueless import note_invention


def _members(output: Any) -> list[Any]:
    return output if isinstance(output, list) else [] if output is None else [output]


def is_inferred(verdict: Ruling) -> bool:
    """Whether the dtypes and shapes of all results are known."""
    outputs, scope = verdict.report.outputs, verdict.scope
    if scope is None or not scope.api or len(verdict.report.returns) != len(scope.api.signature.results or ()):
        return False
    return all(is_known(each) for output in outputs.values() for each in _members(output))


class _Inferred(NamedTuple):
    hosts: Mapping[str, Any]
    invented: str
    are_small: bool


def are_small(verdict: Ruling) -> bool:
    return _inferred(verdict).are_small


def inferred_only(verdict: Ruling) -> dict[str, Any]:
    hosts, invented, _ = _inferred(verdict)
    if invented:
        note_invention(verdict.function, invented)
    return {name: each.clone() if getattr(each, "is_cpu", False) else each for name, each in hosts.items()}


@lru_cache(maxsize=1024)
def _inferred(verdict: Ruling) -> _Inferred:
    scope = verdict.scope
    assert scope is not None
    hosts: dict[str, Any] = {}
    for name, output in verdict.report.outputs.items():
        if output is not None:
            hosts[name] = [*map(meta_for, output)] if isinstance(output, list) else meta_for(output)
    for name in scope.spec.results.keys() - scope.spec.outputs.keys():
        given = cast(Any, members_of(scope.get(name)))
        if inputs := [meta_for(InferredType(each.dtype, each.shape)) for each in given]:
            hosts[name] = inputs if scope.spec.inputs[name].is_list else inputs[0]
    unwritten = unwritten_outputs(scope)
    small = [name for name, meta in hosts.items() if isinstance(meta, torch.Tensor) and is_small(meta)]
    invented = {name: _invented(scope, name, hosts[name]) for name in small if name not in unwritten}
    invented = {name: host for name, host in invented.items() if not host.is_meta}
    zeros = {name: torch.zeros_like(hosts[name], device=CPU) for name in small if name in unwritten}
    return _Inferred(hosts | invented | zeros, listed(invented), all(map(is_small, tensors_in([*hosts.values()]))))


def _invented(scope: Scope, name: str, meta: torch.Tensor) -> torch.Tensor:
    if name not in scope.spec.outputs:
        return meta
    with session.lock:
        scope = scope.fork()  # which starts the count of loop turns afresh
        expression = scope.select(scope.spec.outputs[name].invented)
        values = scope.value(expression) if isinstance(expression, Expression) else None
    if not isinstance(values, tuple) or not values:
        return meta
    return torch.tensor(np.resize(np.array(values), meta.shape), dtype=meta.dtype, device=CPU)
