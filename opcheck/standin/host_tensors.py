"""Where only shapes are followed, large CPU tensors have no values either, since models are built there."""

from __future__ import annotations

import os
import zipfile
from collections.abc import Sequence
from functools import wraps
from typing import Any, Final

import numpy as np
import torch

from opcheck.standin import private, valueless
from opcheck.standin.indexing import check_indexing
from opcheck.standin.operands import tensors_in, with_tensors
from opcheck.standin.operators import Operator, operator_of
from opcheck.standin.storage import CPU, Shadow, gain_values, lose_values

_MOST_BYTES: Final = 2**20
"""A larger result is taken for a weight, unless it is int64, as token ids and a sampler's order are."""


def without_values(meta: torch.Tensor) -> torch.Tensor:
    """A CPU tensor of zeros that is marked as having no values. Its pages cost nothing until they are written."""
    nbytes = meta.untyped_storage().nbytes()
    if not nbytes:
        return torch.empty(meta.shape, dtype=meta.dtype, device=CPU)
    storage = torch.from_numpy(np.zeros(nbytes, np.uint8)).untyped_storage()
    storage.shadow = Shadow(None)
    return torch.empty(0, dtype=meta.dtype, device=CPU).set_(storage, 0, meta.shape, meta.stride())


def _is_large(tensor: torch.Tensor) -> bool:
    return bool(tensor.numel() * tensor.itemsize > _MOST_BYTES and tensor.dtype != torch.int64)


class _SkipLargeResults(private.TorchDispatchMode):
    supports_higher_order_operators = True

    @classmethod
    def _should_skip_dynamo(cls) -> bool:
        return False  # or else PyTorch imports its compiler, which takes seconds

    def __torch_dispatch__(self, overload: Any, types: object, args: Sequence[Any] = (), kwargs: Any = None) -> Any:
        kwargs = kwargs or {}
        is_elsewhere = kwargs.get("device", CPU) not in (CPU, None) or (
            args and isinstance(args[0], torch.Tensor) and not args[0].is_cpu
        )
        if is_elsewhere or types or overload.namespace != "aten" or overload.is_view:
            return overload(*args, **kwargs)
        operator = operator_of(overload)
        result = _skipped(operator, operator.by_name(args, kwargs))
        return overload(*args, **kwargs) if result is NotImplemented else result


def _skipped(operator: Operator, arguments: dict[str, Any]) -> Any:
    """`NotImplemented` for a call that is to run as it is."""
    tensors = [*tensors_in([*arguments.values()])]
    is_dense = all(each.is_cpu and each.layout is torch.strided for each in tensors)
    if not is_dense or torch.Tag.inplace_view in operator.overload.tags:
        return NotImplemented
    written = operator.written_tensors(arguments)
    unknown = valueless.unknown_inputs(operator, arguments)
    if not unknown and tensors and not any(map(_is_large, tensors)):
        for tensor in written:
            gain_values(tensor, only_if_small=False)
        return NotImplemented
    is_in_place = not operator.outs and operator.returned == ["self"]
    shapes = valueless.predict(operator, arguments) if is_in_place or not written else None
    if shapes is None:
        if unknown:
            valueless.note_read()
        return NotImplemented
    if unknown or is_in_place:
        check_indexing(operator, arguments)
    if is_in_place:
        lose_values(arguments["self"])
        return arguments["self"]
    if not unknown and not any(map(_is_large, tensors_in(shapes.result))):
        return NotImplemented
    return with_tensors(without_values, shapes.result)


def install() -> None:
    _SkipLargeResults().__enter__()
    torch.distributions.Distribution.set_default_validate_args(False)  # it would judge values that are not there
    load = torch.load

    @wraps(load)
    def load_by_header(f: Any, *args: Any, **kwargs: Any) -> Any:
        """A mapped file's tensors are read only where they are used, and large ones are not."""
        if isinstance(f, str | os.PathLike) and zipfile.is_zipfile(f):
            kwargs["mmap"] = True
        return load(f, *args, **kwargs)

    torch.load = load_by_header
