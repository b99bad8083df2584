"""Gives PyTorch the `npu` device."""

from __future__ import annotations

from types import ModuleType

import torch

from opcheck.standin import allocator, autocast, endings, functions, hooks, host_tensors, kernels, private, session
from opcheck.standin.storage import NPU


def install(npu: ModuleType) -> None:
    """`npu` becomes `torch.npu`."""
    endings.install()
    private.set_up_device(NPU, npu)
    kernels.install()
    autocast.install()
    functions.install()
    allocator.install()
    hooks.install(npu)
    if torch.distributed.is_available():
        from opcheck.standin import distributed

        distributed.install()
    if session.settings.shapes_only:
        host_tensors.install()
