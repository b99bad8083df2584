"""Changes sizes, attributes or dtypes of a call, and lets the spec say what its inputs must then be."""

from __future__ import annotations

from collections.abc import Collection, Mapping
from dataclasses import replace
from random import Random
from typing import Any, Final

from opcheck.check.dtypes import allowed_dtypes
from opcheck.check.faults import Fit
from opcheck.check.inference import expected_shape
from opcheck.check.judgement import Judgement
from opcheck.check.scope import Scope
from opcheck.model.call import Call
from opcheck.model.tensor import TensorList, TensorType, members_of
from opcheck.spec.logic import ABSENT
from opcheck.spec.parts import Input
from opcheck.spec.patterns import Kind, Pattern

SIZES: Final = (1, 1, 2, 2, 3, 4, 5, 7, 8, 9, 15, 16, 17, 24, 31, 32, 33, 48, 63, 64, 65, 100, 127, 128, 129, 256)
"""Small, and on both sides of the multiples of 16 at which kernels tile."""
SMALL_SIZES: Final = tuple(size for size in SIZES if size <= 17)
_TINY_SIZES: Final = tuple(size for size in SIZES if size <= 7)
_SHORT_LENGTHS: Final = tuple(size for size in SIZES if size <= 4)
_MOST_VALUES: Final = 1024


def rebuild(
    base: Judgement, changes: Mapping[str, Any], rng: Random, added: Collection[str] = (), kept: Collection[str] = ()
) -> Call:
    """`changes` may name sizes, dtype variables and arguments.

    The inputs in `added` are made from their patterns, and those in `kept` stay as `changes` has them.
    """
    spec, scope = base.scope.spec, base.scope.fork()
    scope.update({name: ABSENT if value is None else value for name, value in changes.items()})
    scope.update(dict.fromkeys(added, TensorType("bool", (1,))))  # so that present() already sees them
    arguments = {name: value for name, value in changes.items() if name in spec.attrs or value is None}
    fits = {(fit.name, fit.member): fit for fit in base.fits}
    for name, declared in spec.inputs.items():
        if name in kept:
            arguments[name] = changes[name]
        elif members := members_of(scope[name]):
            before = [None] * len(members) if name in added else members
            tensors = [
                _rebuild_tensor(scope, declared, member, tensor, fits.get((name, member)), rng)
                for member, tensor in enumerate(before)
            ]
            arguments[name] = TensorList(tensors) if declared.is_list else tensors[0]
            if tensors != list(members):
                scope = scope.fork({name: arguments[name]})
    return base.call.changed(arguments)


def _rebuild_tensor(
    scope: Scope, declared: Input, member: int, tensor: TensorType | None, fit: Fit | None, rng: Random
) -> TensorType:
    dtypes = allowed_dtypes(scope, declared.name)
    dtype = tensor.dtype if tensor else "float32"
    if isinstance(dtypes, tuple) and dtypes and not (tensor and dtype in dtypes):
        dtype = rng.choice(dtypes)
    shape = tensor.shape if tensor else (rng.choice(_SHORT_LENGTHS if declared.has_values else SIZES),)
    if isinstance(patterns := scope.select(declared.shape), tuple) and patterns:
        keeps_pattern = fit is not None and any(pattern is fit.pattern for pattern in patterns)
        pattern = fit.pattern if fit and keeps_pattern else rng.choice(patterns)
        shape = _shape_for(scope, declared, member, pattern, fit if keeps_pattern else None, rng)
    if not declared.has_values or not isinstance(shape, tuple) or not all(type(size) is int for size in shape):
        return TensorType(dtype, shape, tensor.format if tensor else declared.formats[0])
    if tensor and not isinstance(tensor.values, tuple):
        return replace(tensor, dtype=dtype, shape=shape)
    return _with_values(TensorType(dtype, shape), tensor.values if tensor else (), rng)


def _with_values(tensor: TensorType, old: Any, rng: Random) -> TensorType:
    """A short list keeps its `old` values, and draws any more from among them. A table or a long list gets none."""
    count = 0 if tensor.rank not in (0, 1) else min(tensor.numel, _MOST_VALUES)
    values = (*old, *(rng.choice(old or _TINY_SIZES) for _ in range(count - len(old))))[:count]
    return replace(tensor, values=values) if len(values) == tensor.numel else tensor


def _shape_for(scope: Scope, declared: Input, member: int, pattern: Pattern, fit: Fit | None, rng: Random) -> Any:
    spec = scope.spec
    for term in pattern.terms:
        for name in (name for option in term.options for name in option.names):
            if name in spec.sizes and name not in scope and name not in declared.each:
                scope[name] = random_shape(rng) if term.kind is Kind.RUN else rng.choice(SIZES)
    own = {
        name: sizes[member % len(sizes)]
        for name in declared.each
        if isinstance(sizes := scope.get(name), tuple) and sizes
    }
    shape = expected_shape(scope.fork(own) if own else scope, pattern, fit)
    if not isinstance(shape, tuple):
        return random_shape(rng)
    return tuple(size if type(size) is int else rng.choice(_TINY_SIZES) for size in shape)


def random_shape(rng: Random) -> tuple[int, ...]:
    return tuple(rng.choice(SMALL_SIZES) for _ in range(rng.choice((1, 1, 2, 2, 3))))
