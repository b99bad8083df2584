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
from opcheck.standin.packing import meta_for
from opcheck.standin.session import SpecRuling
from opcheck.standin.storage import CPU, is_small
from opcheck.standin.valueless import note_invention


def is_inferred(verdict: SpecRuling) -> bool:
    """Whether the dtypes and shapes of all results are known."""
    if len(verdict.report.returns) != len(verdict.api.signature.results or ()):
        return False
    outputs = (each if isinstance(each, list) else [each] for each in verdict.report.outputs.values())
    return all(member.nbytes is not None for members in outputs for member in members if member is not None)


class _Inferred(NamedTuple):
    hosts: Mapping[str, Any]
    invented: str
    """The outputs whose values are made up, in words."""
    are_small: bool


def are_small(verdict: SpecRuling) -> bool:
    return _inferred(verdict).are_small


def inferred_only(verdict: SpecRuling) -> dict[str, Any]:
    hosts, invented, _ = _inferred(verdict)
    if invented:
        note_invention(verdict.function, invented)
    return {name: each.clone() if getattr(each, "is_cpu", False) else each for name, each in hosts.items()}


@lru_cache(maxsize=1024)
def _inferred(verdict: SpecRuling) -> _Inferred:
    scope, hosts = verdict.scope, _metas(verdict)
    unwritten = unwritten_outputs(scope)
    small = [name for name, meta in hosts.items() if isinstance(meta, torch.Tensor) and is_small(meta)]
    invented = {name: _invented(scope, name, hosts[name]) for name in small if name not in unwritten}
    invented = {name: host for name, host in invented.items() if not host.is_meta}
    zeros = {name: torch.zeros_like(hosts[name], device=CPU) for name in small if name in unwritten}
    return _Inferred(hosts | invented | zeros, listed(invented), all(map(is_small, tensors_in([*hosts.values()]))))


def _metas(verdict: SpecRuling) -> dict[str, Any]:
    """By name: the outputs, and the inputs that the operator writes to."""
    spec = verdict.scope.spec
    metas: dict[str, Any] = {}
    for name, output in verdict.report.outputs.items():
        if output is not None:
            metas[name] = [*map(meta_for, output)] if isinstance(output, list) else meta_for(output)
    for name in spec.results.keys() - spec.outputs.keys():
        given = cast(Any, members_of(verdict.scope.get(name)))
        if inputs := [meta_for(InferredType(each.dtype, each.shape)) for each in given]:
            metas[name] = inputs if spec.inputs[name].is_list else inputs[0]
    return metas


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
