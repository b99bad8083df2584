"""What PyTorch's core does only for a device that is written in C++: allocating, pinning, the current card."""

from __future__ import annotations

from functools import wraps
from types import ModuleType
from typing import Any, Final

import torch

from opcheck.standin import private, randomness, session
from opcheck.standin.cards import card_of, current_device
from opcheck.standin.session import settings
from opcheck.standin.storage import CPU, NPU, Shadow, new_storage

_FACTORIES: Final = (
    "empty", "zeros", "ones", "full", "arange", "rand", "randn", "randint", "empty_like", "zeros_like", "tensor",
    "as_tensor", "asarray",
)  # fmt: skip
_ACCELERATOR: Final = {
    "current_device_index": "current_device",
    "current_device_idx": "current_device",
    "set_device_index": "set_device",
    "set_device_idx": "set_device",
    "device_index": "device",
    "get_memory_info": "mem_get_info",
}
"""The functions of `torch.accelerator` that `torch.npu` has under another name."""
_LARGEST_STORAGE_WITH_VALUES: Final = 2**15


def install(npu: ModuleType) -> None:
    _replace_allocator()
    for name in _FACTORIES:
        private.replace_function(name, _factory(getattr(torch, name)))
    torch.Tensor.to = _to_current_card(torch.Tensor.to)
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


def _factory(make: private.Kernel) -> private.Kernel:
    @wraps(make)
    def factory(*args: Any, **kwargs: Any) -> Any:
        is_pinned = kwargs.pop("pin_memory", False)
        if current_device() and _is_indexless(kwargs.get("device")):
            kwargs["device"] = card_of(None)
        tensor = make(*args, **kwargs)
        if is_pinned:
            tensor.untyped_storage().was_pinned = True
        return tensor

    return factory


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


def _replace_allocator() -> None:
    """The device has none, and PyTorch would crash the process as it copies, saves or loads a storage."""
    storages = torch.UntypedStorage
    make, resize = storages.__new__, storages.resize_

    def new(kind: type, *args: Any, **kwargs: Any) -> torch.UntypedStorage:
        device = kwargs.get("device")
        if device is None or torch.device(device).type != NPU:
            return make(kind, *args, **kwargs)
        nbytes = args[0] if args else kwargs.get("size", 0)
        held = make(kind, nbytes, device=CPU)
        is_dropped = settings.shapes_only and held.nbytes() > _LARGEST_STORAGE_WITH_VALUES
        return new_storage(held.nbytes(), card_of(device), Shadow(None if is_dropped else held))

    def cloned(storage: torch.UntypedStorage) -> torch.UntypedStorage:
        if storage.device.type != NPU:
            return storages(storage.nbytes(), device=storage.device).copy_(storage)
        shadow = storage.shadow
        held = None if shadow.bytes is None else shadow.bytes.clone()
        return new_storage(storage.nbytes(), storage.device, Shadow(held, shadow.format))

    def resized(storage: torch.UntypedStorage, nbytes: int) -> torch.UntypedStorage:
        if storage.device.type != NPU:
            return resize(storage, nbytes)
        if nbytes > storage.nbytes():
            session.stop("opcheck has no stand-in for making an npu storage larger")
        return storage  # sharded training frees a storage so, and later takes it back

    storages.__new__, storages.clone, storages.resize_ = new, cloned, resized
    private.redirect_file_access(_host_storage)
    storages.npu = lambda storage, device=None, non_blocking=False: storage.to(device=card_of(device))
    storages.new = lambda storage: storages(device=storage.device)


def _host_storage(storage: torch.UntypedStorage) -> torch.UntypedStorage:
    held = storage.shadow.bytes if storage.device.type == NPU else storage
    return storage.cpu() if held is None else held
