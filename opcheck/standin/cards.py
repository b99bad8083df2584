"""The machine's cards, and the switches of `torch.npu` that change what a call does."""

from __future__ import annotations

import os
import threading
from dataclasses import dataclass
from functools import cache
from typing import Any, Final

import torch

from opcheck.model.target import nearest_known
from opcheck.model.tensor import ND
from opcheck.running.settings import FORMAT_RULE
from opcheck.standin.session import remark, settings
from opcheck.standin.storage import NPU

_GIB: Final = 2**30


@dataclass(frozen=True)
class CardModel:
    """A card that stands for its chip. Programs pick code paths by its name and number."""

    name: str
    soc_version: int
    cards: int
    total_memory: int
    cube_core_num: int
    vector_core_num: int
    L2_cache_size: int = 192 * 2**20


MODEL: Final = {
    "ascend910b": CardModel("Ascend910B3", 223, 8, 64 * _GIB, 20, 40),
    "ascend910_93": CardModel("Ascend910_9392", 251, 16, 64 * _GIB, 24, 48),
    "ascend950": CardModel("Ascend950PR_9599", 260, 8, 128 * _GIB, 32, 64),
    "ascend310p": CardModel("Ascend310P3", 202, 8, 22 * _GIB, 8, 8),
}[settings.soc]


@dataclass
class Switches:
    jit_compile: bool = settings.soc == "ascend310p"
    allow_internal_format: bool = settings.soc == "ascend310p"


class _Current(threading.local):
    card = 0
    """As in torch_npu, a thread that has chosen no card gets the one that was chosen last, which the class holds."""


switches: Final = Switches()
_current: Final = _Current()


def device_count() -> int:
    visible = os.environ.get("ASCEND_RT_VISIBLE_DEVICES")
    return len(visible.split(",")) if visible else max(MODEL.cards, int(os.environ.get("LOCAL_WORLD_SIZE", 0)))


def current_device() -> int:
    return _current.card


def set_device(device: Any) -> None:
    _current.card = _Current.card = card_of(device).index


def card_of(device: Any) -> torch.device:
    """The npu device, with its index, that a number, a name or a device stands for."""
    if not isinstance(device, int | None):
        device = torch.device(device)
        if device.type != NPU:
            raise ValueError(f"Expected a npu device, but got: {device}")
        device = device.index
    return _card(current_device() if device is None or device < 0 else device)


@cache
def _card(index: int) -> torch.device:
    if index >= device_count():
        raise RuntimeError(f"invalid device ordinal {index}: the machine has {device_count()} cards")
    return torch.device(NPU, index)


def usable_format(format: str, function: str, *, is_cast: bool = True) -> str:
    """The format in which torch_npu makes a tensor. From CANN 9.1, a cast goes through aclnn, which never asks."""
    goes_by_aclnn = is_cast and (settings.soc == "ascend950" or nearest_known(settings.cann) not in ("8.5", "9.0"))
    if format == ND or switches.allow_internal_format or goes_by_aclnn:
        return format
    message = f"the tensor is made as ND, and not as {format}, since allow_internal_format is false"
    remark("warning", FORMAT_RULE, message, "set torch.npu.config.allow_internal_format = True first", about=function)
    return ND
