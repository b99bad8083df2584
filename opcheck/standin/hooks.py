"""What PyTorch's core does only for a device that is written in C++: pinning, and the current card."""

from __future__ import annotations

from functools import wraps
from types import ModuleType
from typing import Any, Final

import torch

from opcheck.standin import private, randomness, session
from opcheck.standin.cards import card_of, current_device
from opcheck.standin.storage import NPU, is_on_npu

_FACTORIES: Final = (
    "empty", "zeros", "ones", "full", "arange", "rand", "randn", "randint", "empty_like", "zeros_like", "tensor",
)  # fmt: skip
"""Those that take `pin_memory` here."""
_FROM_DATA: Final = ("tensor", "as_tensor", "asarray")
"""These pick the card before they reach a kernel."""
_ACCELERATOR: Final = {
    "current_device_index": "current_device",
    "current_device_idx": "current_device",
    "set_device_index": "set_device",
    "set_device_idx": "set_device",
    "device_index": "device",
    "get_memory_info": "mem_get_info",
}
"""The functions of `torch.accelerator` that `torch.npu` has under another name."""


def install(npu: ModuleType) -> None:
    for name in _FACTORIES:
        private.replace_function(name, _taking_pin_memory(getattr(torch, name)))
    for name in _FROM_DATA:
        private.replace_function(name, _on_current_card(getattr(torch, name)))
    private.replace_method("to", _to_current_card(torch.Tensor.to))
    private.replace_method("new_tensor", _on_own_card(torch.Tensor.new_tensor))
    torch.Tensor.npu = _to_npu
    torch.Tensor.pin_memory, torch.Tensor.is_pinned = _pinned, _is_pinned
    torch.Tensor.record_stream = lambda tensor, stream: None
    # It casts to float64 on the way, which is harmless, and nothing that a program could change.
    torch.amp.GradScaler.unscale_ = session.muted()(torch.amp.GradScaler.unscale_)
    torch.Generator = randomness.Generator
    for name in torch.accelerator.__all__:
        if own := vars(npu).get(_ACCELERATOR.get(name, name)):
            setattr(torch.accelerator, name, own)


def _is_indexless(device: Any) -> bool:
    """PyTorch's core takes such a device for card 0."""
    return isinstance(device, str | torch.device) and str(device) == NPU


def _taking_pin_memory(make: private.Kernel) -> private.Kernel:
    @wraps(make)
    def factory(*args: Any, **kwargs: Any) -> Any:
        is_pinned = kwargs.pop("pin_memory", False)
        tensor = make(*args, **kwargs)
        if is_pinned:
            tensor.untyped_storage().was_pinned = True
        return tensor

    return factory


def _on_current_card(make: private.Kernel) -> private.Kernel:
    @wraps(make)
    def factory(*args: Any, device: Any = None, **kwargs: Any) -> Any:
        if current_device() and _is_indexless(private.default_device() if device is None else device):
            device = card_of(None)
        return make(*args, device=device, **kwargs)

    return factory


def _on_own_card(make: private.Kernel) -> private.Kernel:
    @wraps(make)
    def new_tensor(tensor: torch.Tensor, *args: Any, device: Any = None, **kwargs: Any) -> Any:
        if device is None and is_on_npu(tensor):
            device = tensor.device
        return make(tensor, *args, device=card_of(None) if _is_indexless(device) else device, **kwargs)

    return new_tensor


def _to_current_card(to: private.Kernel) -> private.Kernel:
    @wraps(to)
    def moved(tensor: torch.Tensor, *args: Any, **kwargs: Any) -> Any:
        if current_device():
            args = tuple(card_of(None) if _is_indexless(each) else each for each in args)
            kwargs |= {"device": card_of(None)} if _is_indexless(kwargs.get("device")) else {}
        return to(tensor, *args, **kwargs)

    return moved


def _to_npu(tensor: torch.Tensor, device: Any = None, non_blocking: bool = False, **options: Any) -> torch.Tensor:
    return tensor.to(card_of(device), **options)


def _pinned(tensor: torch.Tensor, device: Any = None) -> torch.Tensor:
    if not tensor.is_cpu:
        raise RuntimeError(f"cannot pin '{tensor.type()}' only dense CPU tensors can be pinned")
    if not _is_pinned(tensor):
        tensor = tensor.clone()
        tensor.untyped_storage().was_pinned = True
    return tensor


def _is_pinned(tensor: torch.Tensor, device: Any = None) -> bool:
    return hasattr(tensor.untyped_storage(), "was_pinned")
