"""An npu tensor is a plain tensor whose storage is never read. Its bytes lie in a *shadow* on that storage.

Views, `.data = ...` and tied weights share a storage, and so its shadow. PyTorch keeps strides and autograd right.
"""

from __future__ import annotations

import threading
from dataclasses import dataclass
from typing import Final

import torch

from opcheck.model.tensor import ND
from opcheck.standin import private, session

NPU: Final = "npu"
CPU: Final = torch.device("cpu")
META: Final = torch.device("meta")
ONLY_DENSE: Final = "opcheck has no stand-in for sparse, nested or quantised tensors on the npu"
_ALIGNMENT: Final = 512
_MOST_INTEGERS: Final = 131_072
_MOST_FLOATS: Final = 8_192


@dataclass(slots=True, eq=False)
class Shadow:
    bytes: torch.UntypedStorage | None
    """None if the tensor has no values."""
    format: str = ND


class _Addresses:
    """Made up, but distinct and aligned, since programs compare and align `data_ptr()`."""

    def __init__(self) -> None:
        self._next, self._lock = 1 << 56, threading.Lock()

    def take(self, nbytes: int) -> int:
        with self._lock:
            address, self._next = self._next, self._next + (nbytes // _ALIGNMENT + 1) * _ALIGNMENT
        return address


_addresses: Final = _Addresses()


def shadow_of(tensor: torch.Tensor) -> Shadow | None:
    """A CPU tensor has one only if it has no values."""
    return getattr(tensor.untyped_storage(), "shadow", None) if tensor.layout is torch.strided else None


def is_on_npu(tensor: torch.Tensor) -> bool:
    return bool(tensor.is_npu)


def has_values(tensor: torch.Tensor) -> bool:
    shadow = shadow_of(tensor)
    return not tensor.is_meta and (shadow is None or shadow.bytes is not None or not tensor.numel())


def is_small(tensor: torch.Tensor) -> bool:
    """Whether it keeps its values where only shapes are followed. Lengths, positions and block tables do."""
    is_float = tensor.dtype.is_floating_point or tensor.dtype.is_complex
    return bool(tensor.untyped_storage().nbytes() <= (_MOST_FLOATS if is_float else _MOST_INTEGERS) * tensor.itemsize)


def new_storage(nbytes: int, device: torch.device, shadow: Shadow) -> torch.UntypedStorage:
    storage = private.storage_at(_addresses.take(nbytes), device, nbytes)
    storage.shadow = shadow
    return storage


def on_device(host: torch.Tensor, device: torch.device, format: str = ND) -> torch.Tensor:
    """The npu tensor that holds a CPU tensor's very bytes; for a meta tensor, none."""
    if device is META:
        return as_meta(host)
    if host.is_nested or host.layout is not torch.strided or host.is_quantized:
        session.stop(ONLY_DENSE)
    held = host.untyped_storage()
    storage = new_storage(held.nbytes(), device, Shadow(None if host.is_meta else held, format))
    tensor = private.point_at(private.blank_tensor(host.dtype, device), storage, host)
    return private.with_lazy_signs(tensor, host) if host.dtype.is_complex else tensor


def on_host(tensor: torch.Tensor) -> torch.Tensor:
    """A CPU tensor over the same bytes; a meta tensor if there are none."""
    shadow = shadow_of(tensor)
    if shadow is None:
        if is_on_npu(tensor):
            session.stop("opcheck has no stand-in for an npu tensor that is sparse, or made from a raw address")
        return tensor
    if shadow.bytes is None:
        return as_meta(tensor) if tensor.numel() else torch.empty(tensor.shape, dtype=tensor.dtype, device=CPU)
    alias = torch.empty(0, dtype=tensor.dtype, device=CPU)
    alias.set_(shadow.bytes, tensor.storage_offset(), tensor.shape, tensor.stride())
    return private.with_lazy_signs(alias, tensor) if tensor.is_conj() or tensor.is_neg() else alias


def as_meta(tensor: torch.Tensor) -> torch.Tensor:
    return torch.empty_strided(tensor.shape, tensor.stride(), dtype=tensor.dtype, device=META)


def as_zeros(tensor: torch.Tensor) -> torch.Tensor:
    """What a tensor with no values reads as. It takes no memory."""
    return torch.zeros((), dtype=tensor.dtype, device=CPU).expand(tensor.shape)


def take_layout(tensor: torch.Tensor, host: torch.Tensor) -> None:
    """After `resize_` or `out=` has resized the host tensor, does the same to the npu tensor."""
    storage, needed = tensor.untyped_storage(), host.untyped_storage().nbytes()
    if needed > storage.nbytes():
        shadow = shadow_of(tensor) or Shadow(None)
        shadow.bytes = None if host.is_meta else host.untyped_storage()
        storage = new_storage(needed, tensor.device, shadow)
    private.point_at(tensor, storage, host)


def lose_values(tensor: torch.Tensor) -> None:
    """For a tensor to which something unknown is written."""
    if tensor.numel():
        storage = tensor.untyped_storage()
        storage.shadow = shadow_of(tensor) or Shadow(None)
        storage.shadow.bytes = None


def gain_values(tensor: torch.Tensor, *, only_if_small: bool) -> None:
    """For a tensor that is about to be overwritten: if that leaves nothing of its storage, it has values again."""
    shadow, nbytes = shadow_of(tensor), tensor.untyped_storage().nbytes()
    is_whole = tensor.numel() * tensor.itemsize == nbytes
    if shadow and shadow.bytes is None and is_whole and (is_small(tensor) or not only_if_small):
        if is_on_npu(tensor):
            shadow.bytes = torch.UntypedStorage(nbytes, device=CPU)
        else:
            del tensor.untyped_storage().shadow


def write(destination: torch.Tensor, host: torch.Tensor) -> None:
    """Copies a CPU or meta tensor over a tensor of either device."""
    if host.is_meta:
        lose_values(destination)
        return
    gain_values(destination, only_if_small=session.settings.shapes_only)
    if has_values(destination):
        on_host(destination).copy_(host)
