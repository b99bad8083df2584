"""Which overload a recorded call of a Python function, such as `torch.max`, went to."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from typing import Any

from opcheck.aten.names import UNJUDGED_PARAMETERS
from opcheck.aten.overloads import Route, built_in_overloads
from opcheck.model.tensor import members_of
from opcheck.spec.signature import TENSOR_TYPES


def overload_for(
    operator: str, positional: Sequence[Any], keywords: Mapping[str, Any]
) -> tuple[str, dict[str, Any]] | None:
    """The overload that a recorded call of `torch.OPERATOR` fits, and its arguments by name."""
    overloads = built_in_overloads()
    routes = {name: overloads.route(name) for name in overloads.of_operator(operator)}
    for name, route in routes.items():
        if route and (given := _fitted(route, positional, keywords)) is not None:
            return name, given
    return (min(routes), {}) if routes and overloads.fallbacks.issuperset(routes) else None


def _fitted(route: Route, positional: Sequence[Any], keywords: Mapping[str, Any]) -> dict[str, Any] | None:
    """None unless tensors stand where the overload has tensors, and nowhere else."""
    given = dict(zip(route.positional, positional, strict=False))
    for key, value in keywords.items():  # PyTorch's docs call `self` `input`
        given["self" if key == "input" and key not in route.parameters else key] = value
    if len(positional) > len(route.positional) or not given.keys() <= {*route.parameters, *UNJUDGED_PARAMETERS}:
        return None
    for name, each in route.parameters.items():
        has_tensor, takes_tensor = bool(members_of(given.get(name))), each.type in TENSOR_TYPES
        needs_tensor = takes_tensor and each.is_required and not each.is_written
        if (has_tensor and not takes_tensor) or (needs_tensor and not has_tensor):
            return None
    return given if any(map(members_of, given.values())) else None
