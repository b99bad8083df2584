"""Whether a valid call can be run on data, and how much data that takes."""

from __future__ import annotations

import math

from opcheck.check.inference import all_tensors
from opcheck.check.judgement import Judgement
from opcheck.model.dtype import is_computable
from opcheck.model.tensor import members_of


def is_plainly_valid(judgement: Judgement) -> bool:
    return not judgement.faults and not judgement.assumes and is_runnable(judgement)


def is_runnable(judgement: Judgement) -> bool:
    """Whether the reference can hold every tensor, and no input is empty: upstream seldom says what that gives."""
    inputs = [tensor for value in judgement.call.arguments.values() for tensor in members_of(value)]
    dtypes = [tensor.dtype for tensor in all_tensors(judgement.call, judgement.outputs)]
    return all(tensor.numel or isinstance(tensor.values, tuple) for tensor in inputs) and all(
        is_computable(dtype) for dtype in dtypes if isinstance(dtype, str)
    )


def bytes_of(judgement: Judgement) -> int:
    """In all inputs and outputs, on all ranks."""
    scope = judgement.scope
    ranks = [size for size in map(scope.value, scope.spec.ranks.values()) if type(size) is int]
    return math.prod(ranks) * sum(tensor.nbytes or 0 for tensor in all_tensors(judgement.call, judgement.outputs))
