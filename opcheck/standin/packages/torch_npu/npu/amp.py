"""PyTorch's mixed precision, with the device named."""

from __future__ import annotations

from functools import partial
from typing import Any

import torch

from opcheck.standin.storage import NPU

custom_fwd = partial(torch.amp.custom_fwd, device_type=NPU)
custom_bwd = partial(torch.amp.custom_bwd, device_type=NPU)


class autocast(torch.autocast):
    def __init__(self, enabled: bool = True, dtype: torch.dtype = torch.float16, cache_enabled: bool = True) -> None:
        super().__init__(NPU, dtype, enabled, cache_enabled)


class GradScaler(torch.amp.GradScaler):
    def __init__(self, *args: Any, dynamic: bool = True, **kwargs: Any) -> None:
        super().__init__(NPU, *args, **kwargs)
