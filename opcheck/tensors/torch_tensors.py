"""Arrays as PyTorch tensors."""

from __future__ import annotations

import importlib
from typing import Any, Final

from opcheck.model.errors import InputError, unknown_name
from opcheck.tensors.arrays import Array, dtype_of, is_native, widen

_MODULES: Final = {"cpu": "torch", "npu": "torch_npu"}
_HELD_AS_BITS: Final = {
    "bfloat16": "bfloat16",
    "float8_e4m3fn": "float8_e4m3fn",
    "float8_e5m2": "float8_e5m2",
    "float8_e8m0": "float8_e8m0fnu",
}


def require_device(device: str) -> None:
    if (module := _MODULES.get(device.partition(":")[0])) is None:
        raise unknown_name("device", device, _MODULES, "it can be cpu or npu")
    try:
        importlib.import_module(module)
        importlib.import_module("torch").empty(0, device=device)
    except (ImportError, OSError, RuntimeError) as error:
        raise InputError(f"the device {device} needs {module}, which does not work here: {error}") from None


def to_torch(array: Array, device: str) -> Any:
    """A dtype that PyTorch lacks comes widened, as int4 does in int8."""
    import torch

    dtype = dtype_of(array)
    if own := getattr(torch, _HELD_AS_BITS.get(dtype, ""), None):
        return torch.from_numpy(array.view(f"i{array.itemsize}")).view(own).to(device)
    return torch.from_numpy(array if is_native(dtype) else widen(array)).to(device)
