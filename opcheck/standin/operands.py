"""A kernel's arguments: as a key for the caches, and as the checker takes them."""

from __future__ import annotations

from collections.abc import Hashable, Iterable, Iterator, Mapping
from functools import cache
from typing import Any, Final

import torch

from opcheck.model.dtype import find_dtype
from opcheck.model.errors import InputError
from opcheck.model.report import Diagnostic
from opcheck.model.tensor import ND, TensorType
from opcheck.model.words import listed
from opcheck.running.settings import DEVICE_RULE
from opcheck.standin.storage import is_on_npu, shadow_of

_PLAIN: Final = frozenset([int, bool, str, type(None), torch.dtype, torch.device, torch.memory_format, torch.layout])
_SHORTCUTS: Final = (0, 1)
"""For such a probability or scale, a wrapper may skip its aclnn call and so that call's checks."""


class Operands:
    """One pass over the arguments, since every call of the program pays for it."""

    __slots__ = ("device", "floats_count", "key", "lacks_values")

    def __init__(self, values: Iterable[Any], *, floats_count: bool) -> None:
        """Without `floats_count`, calls that differ only in a float, such as a learning rate, have one key."""
        self.floats_count = floats_count
        self.device: torch.device | None = None
        """That of the first npu tensor."""
        self.lacks_values = False
        self.key = self._key_of(values)

    def _key_of(self, values: Iterable[Any]) -> tuple[Hashable, ...]:
        key: list[Any] = []
        for value in values:
            kind = type(value)
            if kind in _PLAIN:
                key += (kind, value)  # True is 1 otherwise
            elif isinstance(value, torch.Tensor):
                shadow, device = shadow_of(value), value.device
                key += (value.dtype, value.shape, shadow and value.stride(), device, shadow and shadow.format)
                if shadow is not None:
                    self.lacks_values |= shadow.bytes is None and value.numel() > 0
                if self.device is None and is_on_npu(value):
                    self.device = device
            elif isinstance(value, list | tuple):
                key.append(self._key_of(value))
            else:
                key.append(value if kind is float and (self.floats_count or value in _SHORTCUTS) else kind)
        return tuple(key)


def tensors_in(value: Any) -> Iterator[torch.Tensor]:
    if isinstance(value, torch.Tensor):
        yield value
    elif isinstance(value, list | tuple):
        for member in value:
            yield from tensors_in(member)


def with_tensors(change: Any, value: Any) -> Any:
    """An argument or a result, with each tensor in it changed."""
    if isinstance(value, torch.Tensor):
        return change(value)
    if isinstance(value, list):
        return [with_tensors(change, member) for member in value]
    return tuple(with_tensors(change, member) for member in value) if type(value) is tuple else value


@cache
def dtype_name(dtype: torch.dtype) -> str:
    """Raises `InputError` for one that CANN lacks."""
    if (name := find_dtype(str(dtype).removesuffix("_x2"))) is None:
        raise InputError(f"CANN has no dtype for {dtype}")
    return name


def type_of(tensor: torch.Tensor) -> TensorType:
    shadow, shape = shadow_of(tensor), tuple(tensor.shape)
    if str(tensor.dtype).endswith("_x2") and shape:  # each element holds two float4 values
        shape = (*shape[:-1], 2 * shape[-1])
    return TensorType(dtype_name(tensor.dtype), shape, shadow.format if shadow else ND)


def misplaced(arguments: Mapping[str, Any], may_be_on_cpu: Iterable[str] = ()) -> list[Diagnostic]:
    """An error if the tensors are not all on one card. One of no axes may stay on the CPU, as a number."""
    by_device: dict[torch.device, dict[str, None]] = {}
    for name, value in arguments.items():
        for tensor in tensors_in(value):
            if is_on_npu(tensor) or (tensor.dim() and name not in may_be_on_cpu):
                by_device.setdefault(tensor.device, {})[name] = None
    card = next((device for device in by_device if device.type != "cpu"), None)
    strays = {device: names for device, names in by_device.items() if device != card}
    if not strays:
        return []
    device, names = next(iter(strays.items()))
    if card is None:
        message = f"this function needs npu tensors, but {listed(names)} is on {device}"
    else:  # it starts with torch_npu's words, which tests match
        places = f"{card} ({listed(by_device[card])}) and {device} ({listed(names)})"
        message = f"Expected all tensors to be on the same device, but found at least two devices, {places}"
    return [Diagnostic("error", DEVICE_RULE, tuple(names), message, f"move it with .to('{card or 'npu'}')")]
