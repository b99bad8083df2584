"""The device's random numbers. They are the CPU's kind, from a generator of their own."""

from __future__ import annotations

import threading
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any, Final

import torch

from opcheck.standin import private
from opcheck.standin.cards import card_of
from opcheck.standin.storage import CPU, NPU

_CpuGenerator: Final = torch.Generator
_ON_DEVICE: Final[set[int]] = set()
_lock: Final = threading.RLock()


class _AnyGenerator(type(_CpuGenerator)):  # type: ignore[misc]
    def __instancecheck__(cls, instance: object) -> bool:
        return isinstance(instance, _CpuGenerator)


class Generator(_CpuGenerator, metaclass=_AnyGenerator):  # type: ignore[misc, valid-type]
    """Takes the place of `torch.Generator`, which can't be made for a device that is written in Python."""

    _card: torch.device

    def __new__(cls, device: Any = CPU) -> Any:
        if torch.device(device).type != NPU:
            generator = _CpuGenerator(device)
            _ON_DEVICE.discard(private.generator_identity(generator))  # one that was freed may have had this place
            return generator
        generator = super().__new__(cls)
        generator._card = card_of(device)
        _ON_DEVICE.add(private.generator_identity(generator))
        return generator

    def __init__(self, device: Any = CPU) -> None:
        pass

    @property
    def device(self) -> torch.device:
        return self._card


def is_on_device(generator: torch.Generator) -> bool:
    return private.generator_identity(generator) in _ON_DEVICE


default_generator: Final = _CpuGenerator()
_ON_DEVICE.add(private.generator_identity(default_generator))


@contextmanager
def drawing_on_device() -> Iterator[None]:
    """Not every kernel takes a generator, so the CPU's is lent the device's state."""
    with _lock:
        own = torch.default_generator.get_state()
        torch.default_generator.set_state(default_generator.get_state())
        try:
            yield
        finally:
            default_generator.set_state(torch.default_generator.get_state())
            torch.default_generator.set_state(own)


def draw_state() -> tuple[int, int]:
    """A seed and an offset. As on the chip, the first after `manual_seed(seed)` is that seed and 0."""
    with _lock:
        seed = default_generator.initial_seed()
        is_first = torch.equal(default_generator.get_state(), _CpuGenerator().manual_seed(seed).get_state())
        offset = 4 * int(torch.randint(1, 2**31, (), generator=default_generator, device=CPU))
    return seed % 2**62, 0 if is_first else offset
