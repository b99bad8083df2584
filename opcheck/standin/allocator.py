"""The device has no allocator, without which PyTorch would crash as it copies, saves or loads a storage."""

from __future__ import annotations

from typing import Any, Final

import torch
from torch import UntypedStorage

from opcheck.standin import private, session
from opcheck.standin.cards import card_of
from opcheck.standin.session import settings
from opcheck.standin.storage import CPU, NPU, Shadow, new_storage

_MOST_BYTES_WITH_VALUES: Final = 2**15
"""Where only shapes are followed."""
_pytorchs_new: Final = UntypedStorage.__new__
_pytorchs_resize: Final = UntypedStorage.resize_


def install() -> None:
    UntypedStorage.__new__, UntypedStorage.clone, UntypedStorage.resize_ = _new, _clone, _resize
    UntypedStorage.npu = lambda storage, device=None, non_blocking=False: storage.to(device=card_of(device))
    UntypedStorage.new = lambda storage: UntypedStorage(device=storage.device)
    private.redirect_file_access(_host_storage)


def _new(kind: type, *args: Any, **kwargs: Any) -> UntypedStorage:
    device = kwargs.get("device")
    if device is None or torch.device(device).type != NPU:
        return _pytorchs_new(kind, *args, **kwargs)
    held = _pytorchs_new(kind, args[0] if args else kwargs.get("size", 0), device=CPU)
    is_dropped = settings.shapes_only and held.nbytes() > _MOST_BYTES_WITH_VALUES
    return new_storage(held.nbytes(), card_of(device), Shadow(None if is_dropped else held))


def _clone(storage: UntypedStorage) -> UntypedStorage:
    if storage.device.type != NPU:
        return UntypedStorage(storage.nbytes(), device=storage.device).copy_(storage)
    shadow = storage.shadow
    held = None if shadow.bytes is None else shadow.bytes.clone()
    return new_storage(storage.nbytes(), storage.device, Shadow(held, shadow.format))


def _resize(storage: UntypedStorage, nbytes: int) -> UntypedStorage:
    if storage.device.type != NPU:
        return _pytorchs_resize(storage, nbytes)
    if nbytes > storage.nbytes():
        session.stop("opcheck has no stand-in for making an npu storage larger")
    return storage  # sharded training frees a storage so, and later takes it back


def _host_storage(storage: UntypedStorage) -> UntypedStorage:
    held = storage.shadow.bytes if storage.device.type == NPU else storage
    return storage.cpu() if held is None else held
