"""Runs a reference on a call's tensors. It is imported at its first use, since ml_dtypes is slow to load."""

from __future__ import annotations

import math
from collections.abc import Mapping
from typing import Any

import numpy as np
import torch

from opcheck.execution.run import compute
from opcheck.execution.supply import elements_of, rank_grid
from opcheck.model.dtype import BITS
from opcheck.model.errors import InputError
from opcheck.model.report import InferredType, InvalidCall
from opcheck.model.tensor import PerRank, members_of
from opcheck.standin import groups, session
from opcheck.standin.inferred import inferred_only
from opcheck.standin.packing import NIBBLE, Packed, meta_for, torch_dtype
from opcheck.standin.session import SpecRuling, checker
from opcheck.standin.storage import on_host
from opcheck.tensors.arrays import Array, dtype_of, numpy_dtype, pack_nibbles, to_numpy, unpack_int4, unpack_nibbles


def computed(verdict: SpecRuling, arguments: Mapping[str, Any], drawn: Mapping[str, int]) -> dict[str, Any]:
    """Notes the call. Raises `InvalidCall` for wrong contents, and `InputError` if the reference can't compute it."""
    call, scope = verdict.call, verdict.scope
    spellings, ranks = verdict.api.spellings, groups.Grid.of(scope, rank_grid(scope))

    def load(name: str) -> list[list[Array]]:
        types, given = members_of(call.arguments.get(name)), arguments.get(spellings.get(name, name))
        tensors = given if isinstance(given, list) and len(given) == len(types) else [given] * len(types)
        return [ranks.from_all_ranks(_array(source, each)) for source, each in zip(tensors, types, strict=True)]

    try:
        with session.lock:
            execution = compute(checker, call, verdict.report, scope.fork(drawn), load)
    except (InvalidCall, InputError):
        if ranks.is_real or math.prod(ranks.shape) == 1:
            raise
        session.record(verdict)  # the other ranks' tensors were made up, so the fault may not be the program's
        return inferred_only(verdict)
    # A doubt about values that the chip leaves open or draws itself is no fault of the program.
    session.record(verdict)
    own = {
        name: value[ranks.own_rank] if isinstance(value, PerRank) else value
        for name, value in execution.outputs.items()
    }
    return {name: [*map(_host_for, each)] if isinstance(each, list) else _host_for(each) for name, each in own.items()}


def _array(source: Any, judged: Any) -> Array:
    if isinstance(source, Packed):
        return _unpacked(source)
    return elements_of(on_host(source) if isinstance(source, torch.Tensor) else source, judged)


def _unpacked(packed: Packed) -> Array:
    rows = on_host(packed.tensor).transpose(packed.axis, -1).contiguous()
    if packed.dtype == "int4" and rows.dtype == torch.int32:
        values = unpack_int4(to_numpy(rows))
    else:
        values = unpack_nibbles(rows.view(torch.uint8).numpy()).view(numpy_dtype(packed.dtype))
    return values.swapaxes(packed.axis, -1)


def _host_for(array: Array) -> torch.Tensor:
    dtype = dtype_of(array)
    if not array.size:
        return torch.empty_like(meta_for(InferredType(dtype, array.shape)), device="cpu")
    shape = array.shape
    if BITS[dtype] == NIBBLE:
        shape = meta_for(InferredType(dtype, shape)).shape
        array = pack_nibbles((array.astype(np.int8) if dtype == "int4" else array).view(np.uint8))
    # A copy, since PyTorch can't resize a storage that NumPy owns.
    raw = torch.from_numpy(np.ascontiguousarray(array).reshape(-1).view(np.uint8)).clone()
    return raw.view(torch_dtype(dtype)).view(shape)
