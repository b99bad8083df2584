"""Test inputs on both devices, and conditions on the chip and the release."""

from __future__ import annotations

import os
import unittest
from collections.abc import Callable, Sequence
from typing import Any, Final

import numpy as np
import torch

from opcheck.standin.absent import absent
from opcheck.standin.inert import module_getattr

from ..npu import get_device_name, set_device
from ..npu.utils import _is_gte_cann_version

_KEEP_FORMAT: Final = -1
_FAMILIES: Final = ("Ascend910B", "Ascend910_93", "Ascend950", "Ascend310P")


def get_npu_device() -> str:
    return f"npu:{os.environ.get('SET_NPU_DEVICE', 0)}"


def set_npu_device() -> str:
    set_device(get_npu_device())
    return get_npu_device()


def _on_both(values: Any, npu_format: int, device: Any) -> tuple[torch.Tensor, torch.Tensor]:
    host = torch.from_numpy(np.asarray(values))
    moved = host.to(device or get_npu_device())
    return host, moved if npu_format == _KEEP_FORMAT else torch.ops.npu.npu_format_cast(moved, npu_format)


def create_common_tensor(item: Sequence[Any], minValue: float, maxValue: float, device: Any = None) -> Any:
    dtype, npu_format, shape, *_ = item
    return _on_both(np.asarray(np.random.uniform(minValue, maxValue, shape)).astype(dtype), npu_format, device)


def create_dtype_tensor(
    shape: Any,
    dtype: torch.dtype,
    npu_format: int = _KEEP_FORMAT,
    min_value: int = -5,
    max_value: int = 5,
    no_zero: bool = False,
    device: Any = None,
) -> Any:
    if floats := {torch.half: np.float16, torch.float: np.float32}.get(dtype):
        values: Any = np.random.uniform(min_value, max_value, shape).astype(floats)
    elif dtype == torch.bool:
        values = np.random.randint(0, 2, shape) == 1
    else:
        values = np.random.randint(min_value, max_value + 1, shape).astype(np.int32)
    values[(values == 0) & no_zero] = 1
    return _on_both(values, npu_format if floats else _KEEP_FORMAT, device)


def SupportedDevices(supported_devices: Sequence[str]) -> Callable[[Any], Any]:
    family = next(each for each in _FAMILIES if get_device_name().startswith(each))
    return unittest.skipUnless(family in supported_devices, f"it is for {supported_devices}, and this is {family}")


def SkipIfNotGteCANNVersion(base_version: str, module: str = "CANN") -> Callable[[Any], Any]:
    return unittest.skipUnless(_is_gte_cann_version(base_version), f"it needs CANN {base_version}")


__getattr__ = module_getattr(__name__, absent)
