"""The parts of torch_npu's compiled module that programs reach into."""

from __future__ import annotations

from typing import Any

from opcheck.standin.absent import absent
from opcheck.standin.cards import switches
from opcheck.standin.graphs import TaskGroup as _NPUTaskGroupHandle
from opcheck.standin.inert import module_getattr

from ..npu import set_option as _npu_setOption
from . import _distributed_c10d

__all__ = ["_NPUTaskGroupHandle", "_distributed_c10d", "_npu_setOption"]


def _npu_getOption(name: str) -> bytes | None:
    is_on = {"ALLOW_INTERNAL_FORMAT": switches.allow_internal_format, "jitCompile": switches.jit_compile}.get(name)
    return None if is_on is None else b"enable" if is_on else b"disable"


def _weak_ref_tensor(tensor: Any) -> Any:
    return tensor.detach()


__getattr__ = module_getattr(__name__, absent)
