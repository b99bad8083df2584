"""Autograd for the functions whose spec gives a `gradient`. The backward call is judged like any other."""

from __future__ import annotations

from collections.abc import Iterator, Mapping
from typing import Any

import torch

from opcheck.spec.api import OF_GRADIENT, Gradient
from opcheck.spec.expression import Expression
from opcheck.standin import private
from opcheck.standin.fused import FusedResults, call_function
from opcheck.standin.fused_verdicts import FusedFunction
from opcheck.standin.operands import tensors_in
from opcheck.standin.operators import operator_of
from opcheck.standin.packing import torch_dtype
from opcheck.standin.session import lock


def with_gradient(function: FusedFunction, arguments: dict[str, Any]) -> Any:
    if not (torch.is_grad_enabled() and any(each.requires_grad for each in tensors_in([*arguments.values()]))):
        with private.below_autograd():
            return function.operator.overload(**arguments)
    results = _Differentiable.apply(function, [*arguments], *arguments.values())
    return results if len(results) > 1 else results[0]


class _Differentiable(torch.autograd.Function):
    @staticmethod
    def forward(ctx: Any, function: FusedFunction, names: list[str], *values: Any) -> tuple[Any, ...]:
        arguments = dict(zip(names, values, strict=True))
        outcome = call_function(function, arguments)
        api = outcome.verdict.api
        assert api.gradient
        ctx.names, ctx.gradient = names, api.gradient
        ctx.backward = getattr(getattr(torch.ops, function.operator.namespace), api.gradient.function).default
        taken = dict(_backward_arguments(ctx.backward, api.gradient, function.operator.defaults | arguments, outcome))
        ctx.result_places = {
            name: api.returns.index(source.removesuffix(OF_GRADIENT))
            for name, source in taken.items()
            if isinstance(source, _GradientOf)
        }
        ctx.tensors = [name for name, value in taken.items() if isinstance(value, torch.Tensor)]
        ctx.others = {name: value for name, value in taken.items() if name not in ctx.tensors}
        ctx.save_for_backward(*(taken[name] for name in ctx.tensors))
        unused = (result for place, result in enumerate(outcome.returned) if place not in ctx.result_places.values())
        ctx.mark_non_differentiable(*tensors_in([*unused]))
        return outcome.returned

    @staticmethod
    def backward(ctx: Any, *grads: torch.Tensor | None) -> tuple[torch.Tensor | None, ...]:
        saved = dict(zip(ctx.tensors, ctx.saved_tensors, strict=True))
        given = ctx.backward(**ctx.others | saved | {name: grads[place] for name, place in ctx.result_places.items()})
        by_name = dict(zip(ctx.gradient.gives, given if isinstance(given, tuple) else [given], strict=True))
        by_name |= dict.fromkeys(ctx.gradient.added, grads[0])
        needed = zip(ctx.names, ctx.needs_input_grad[2:], strict=True)
        return None, None, *(by_name.get(name) if is_needed else None for name, is_needed in needed)


class _GradientOf(str):
    """Stands for a result's gradient until the backward pass brings it."""


def _backward_arguments(
    backward: private.Overload, gradient: Gradient, arguments: Mapping[str, Any], outcome: FusedResults
) -> Iterator[tuple[str, Any]]:
    """A parameter for which the spec names no source takes its namesake of the forward call."""
    known = {**arguments, **outcome.named}
    scope, api = outcome.verdict.scope, outcome.verdict.api
    scope = scope.fork({name: scope.get(own) for name, own in api.passes.items() if name not in scope.spec.names})
    operator = None if isinstance(backward, type) else operator_of(backward)  # a type, if it has no spec
    for name in operator.parameters if operator else gradient.takes:
        with lock:
            source = scope.select(gradient.takes[name]) if name in gradient.takes else name
            value = scope.value(source) if isinstance(source, Expression) else known.get(source)
        if isinstance(source, str) and source.endswith(OF_GRADIENT):
            value = _GradientOf(source)
        elif operator and name in operator.dtypes and isinstance(value, str):
            value = torch_dtype(value)
        if value is not None or not operator or name not in operator.defaults:
            yield name, value
