"""The chip has some dtypes, and some mixes of them, that PyTorch's CPU kernels lack. Those calls run in wide ones."""

from __future__ import annotations

import re
from collections.abc import Sequence
from functools import reduce
from typing import Final, NamedTuple

import torch

_NO_KERNEL_FOR_DTYPE: Final = re.compile(r"not implemented for '|Low precision dtypes|Unsupported datatype")
_MIXED: Final = re.compile(r"same dtype|expected scalar type (Float|Half|BFloat16)|mixed dtype")
_WANTS_INT64: Final = re.compile(r"\b[Ll]ong(Tensor)?\b|int64")


class Widening(NamedTuple):
    narrow: frozenset[torch.dtype]
    wide: torch.dtype
    result: torch.dtype
    """What a result in the wide dtype is cast to."""

    def of_input(self, tensor: torch.Tensor) -> torch.Tensor:
        return tensor.to(self.wide) if tensor.dtype in self.narrow else tensor

    def of_result(self, tensor: torch.Tensor) -> torch.Tensor:
        return tensor.to(self.result) if tensor.dtype == self.wide else tensor


def cpu_lacks_dtype(error: Exception) -> bool:
    return bool(_NO_KERNEL_FOR_DTYPE.search(str(error)))


def is_about_a_mix(error: Exception) -> bool:
    return bool(_MIXED.search(str(error)))


def widenings(error: Exception, tensors: Sequence[torch.Tensor]) -> list[Widening]:
    """Those worth a try after this error."""
    dtypes = frozenset(tensor.dtype for tensor in tensors)
    floats = frozenset(dtype for dtype in dtypes if dtype.is_floating_point)
    if len(floats) > 1 and is_about_a_mix(error):
        return [Widening(floats, torch.float32, reduce(torch.promote_types, floats))]
    if cpu_lacks_dtype(error) and tensors:
        own = next(iter(floats)) if len(floats) == 1 else tensors[0].dtype
        wide = [torch.float32] if own.is_floating_point else [torch.int64, torch.float64]
        return [Widening(frozenset([own]), each, own) for each in wide]
    if torch.int32 in dtypes and _WANTS_INT64.search(str(error)):
        result = torch.int32 if tensors[0].dtype == torch.int32 else torch.int64
        return [Widening(frozenset([torch.int32]), torch.int64, result)]
    return []
