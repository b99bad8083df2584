"""`torch.npu.FloatTensor` and its kin, which make a tensor, and name a dtype on the npu."""

from __future__ import annotations

from typing import Any, Final

import torch

from opcheck.standin.cards import card_of
from opcheck.standin.storage import CPU, is_on_npu

_DTYPES: Final = {
    "Bool": torch.bool, "Byte": torch.uint8, "Char": torch.int8, "Short": torch.int16, "Int": torch.int32,
    "Long": torch.int64, "Half": torch.half, "BFloat16": torch.bfloat16, "Float": torch.float, "Double": torch.double,
}  # fmt: skip


class _TensorType(type):
    dtype: torch.dtype

    def __call__(cls, *args: Any, device: Any = None) -> torch.Tensor:
        return torch.empty(0, dtype=cls.dtype, device=CPU).new(*args).to(card_of(device))

    def __instancecheck__(cls, instance: Any) -> bool:
        return isinstance(instance, torch.Tensor) and is_on_npu(instance) and instance.dtype == cls.dtype


TENSOR_TYPES: Final = {
    f"{name}Tensor": _TensorType(f"torch.npu.{name}Tensor", (), {"dtype": dtype}) for name, dtype in _DTYPES.items()
}
"""Each class has its full name, since that is what `Tensor.type` reads."""
