"""Holds a tensor that is meant to be an output to what the spec infers for it."""

from __future__ import annotations

from collections.abc import Iterator
from typing import Any, NamedTuple

from opcheck.check.scope import Scope
from opcheck.model.report import InferredOutput, InferredType
from opcheck.model.tensor import TensorType, members_of
from opcheck.spec.expression import Expression


class Difference(NamedTuple):
    kind: str
    """`count`, `shape` or `dtype`."""
    given: Any
    """A `TensorType`; for `count`, the length of a list. Likewise `inferred`."""
    inferred: Any


def differences(name: str, value: Any, inferred: InferredOutput, scope: Scope) -> Iterator[Difference]:
    """Between a tensor and the output `name`; for a list, those of the first member that differs."""
    given = members_of(value)
    members = inferred if isinstance(inferred, list) else [inferred] * len(given)
    if len(members) != len(given):
        yield Difference("count", len(given), len(members))
        return
    for tensor, expected in zip(given, members, strict=True):
        if expected is None:
            continue
        fits = {"shape": _same_shape(tensor, expected), "dtype": _dtype_fits(name, tensor, expected, scope)}
        if not all(fits.values()):
            yield from (Difference(kind, tensor, expected) for kind, is_fit in fits.items() if not is_fit)
            return


def _same_shape(tensor: TensorType, expected: InferredType) -> bool:
    if expected.shape is None or not isinstance(tensor.shape, tuple):
        return True
    if {tensor.shape, expected.shape} <= {(), (1,)}:  # test tools write a scalar either way
        return True
    if 0 in expected.shape:  # a profile drops zeros, and an output that holds nothing is given any stand-in
        return True
    return len(tensor.shape) == len(expected.shape) and all(
        given == size
        for given, size in zip(tensor.shape, expected.shape, strict=True)
        if isinstance(given, int) and isinstance(size, int) and size >= 0
    )


def _listed_dtypes(name: str, scope: Scope) -> tuple[str, ...]:
    """Those from which the spec lets the caller choose an output's dtype."""
    case = scope.select(scope.spec.outputs[name].dtype) if name in scope.spec.outputs else None
    dtypes = scope.value(case) if isinstance(case, Expression) else None
    return dtypes if isinstance(dtypes, tuple) and all(isinstance(each, str) for each in dtypes) else ()


def _holds(tensor: TensorType, dtype: str, scope: Scope) -> bool:
    if not isinstance(tensor.dtype, str) or tensor.dtype == dtype:
        return True
    if (dtype, tensor.dtype) == ("hifloat8", "uint8"):
        return scope.api is not None and scope.api.level == "torch"  # PyTorch has no such dtype
    return (dtype, tensor.dtype) == ("int4", "int32")  # packed


def _dtype_fits(name: str, tensor: TensorType, expected: InferredType, scope: Scope) -> bool:
    if (
        expected.dtype is None
        or _holds(tensor, expected.dtype, scope)
        or str(tensor.dtype) in _listed_dtypes(name, scope)
    ):
        return True
    # Where the table leaves an output's dtype to the caller, the inferred one is only the first of several.
    spec = scope.spec
    variable = getattr(scope.select(spec.outputs[name].dtype), "source", None) if name in spec.outputs else None
    carried = {carried: scope.get(carried) for argument, carried in spec.carriers if members_of(scope[argument])}
    if variable in carried or variable in spec.attrs:
        return False
    return any(
        tensor.dtype in row.allowed.get(str(variable), ())
        and all(dtype in row.allowed[other] for other, dtype in carried.items() if isinstance(dtype, str))
        for row in spec.dtypes
    )
