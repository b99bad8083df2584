"""`torch.npu`. Every call runs at once here, so streams and events have nothing to do."""

from __future__ import annotations

import importlib
import sys
from collections.abc import Iterator
from contextlib import contextmanager
from functools import partial
from types import SimpleNamespace
from typing import Any, Final

import torch

from opcheck.standin import cards, graphs, inert
from opcheck.standin.absent import absent
from opcheck.standin.cards import MODEL, card_of, current_device, device_count, set_device
from opcheck.standin.graphs import NPUGraph, graph
from opcheck.standin.randomness import default_generator
from opcheck.standin.storage import NPU, is_on_npu

from . import streams, utils
from .streams import Event, ExternalEvent, Stream, current_stream, default_stream, set_stream, stream
from .tensor_types import TENSOR_TYPES
from .utils import get_soc_version

__all__ = [
    "Event", "ExternalEvent", "NPUGraph", "Stream", "current_device", "current_stream", "default_stream",
    "device_count", "get_soc_version", "graph", "set_device", "set_stream", "stream", "streams", "utils",
]  # fmt: skip

_DO_NOTHING: Final = (
    "init", "_lazy_init", "synchronize", "empty_cache", "host_empty_cache", "ipc_collect",
    "set_per_process_memory_fraction", "reset_peak_memory_stats", "reset_accumulated_memory_stats",
    "reset_max_memory_allocated", "reset_max_memory_cached", "set_sync_debug_mode", "set_aoe", "set_mm_bmm_format_nd",
    "clear_npu_overflow_flag", "set_device_limit", "set_stream_limit", "reset_stream_limit", "set_op_timeout_ms",
    "set_deterministic_level", "use_compatible_impl", "super_kernel_scope_begin", "super_kernel_scope_end", "init_dump",
    "set_dump", "finalize_dump", "_subscribe_report", "_unsubscribe_report",
)  # fmt: skip
_COUNT_NOTHING: Final = (
    "memory_allocated", "max_memory_allocated", "memory_reserved", "max_memory_reserved", "memory_cached",
    "max_memory_cached", "utilization", "get_sync_debug_mode",
)  # fmt: skip
_ALWAYS_TRUE: Final = ("is_available", "is_initialized", "can_device_access_peer")
_ALWAYS_FALSE: Final = ("_is_in_bad_fork", "get_npu_overflow_flag", "are_compatible_impl_enabled")
_INERT: Final = ("matmul", "conv", "aclnn", "mstx", "CubeMathType", "MemPool", "use_mem_pool", "npugraph_ex")
_ABSENT: Final = (
    "make_graphed_callables", "NPUPluggableAllocator", "change_current_allocator", "caching_allocator_alloc",
    "memory_snapshot", "ExternalStream", "stress_detect", "stop_device", "restart_device", "get_device_limit",
    "get_stream_limit", "current_blas_handle", "obfuscation_initialize", "obfuscation_calculate",
    "obfuscation_finalize", "_launch_host_func",
)  # fmt: skip

globals().update(TENSOR_TYPES)
globals().update(dict.fromkeys(_DO_NOTHING, inert.nothing))
globals().update(dict.fromkeys(_COUNT_NOTHING, lambda *_, **__: 0))
globals().update({name: inert.Inert() for name in _INERT})
globals().update(dict.fromkeys(_ALWAYS_TRUE, lambda *_: True))
globals().update(dict.fromkeys(_ALWAYS_FALSE, lambda: False))

_initialized = True  # or else checkpointing would not restore the generator
config = cards.switches
default_generators = (default_generator,) * device_count()
is_current_stream_capturing = graphs.is_capturing
StreamContext = stream
memory = random = sys.modules[f"{__name__}.memory"] = sys.modules[f"{__name__}.random"] = sys.modules[__name__]


def __getattr__(name: str) -> Any:
    if name == "amp":
        return importlib.import_module(f"{__name__}.amp")
    if name in _ABSENT:
        return absent(f"torch.npu.{name}")
    raise AttributeError(f"module 'torch_npu.npu' has no attribute '{name}'")


@contextmanager
def device(card: Any) -> Iterator[None]:
    before = current_device()
    set_device(card)
    try:
        yield
    finally:
        set_device(before)


def device_of(tensor: torch.Tensor) -> Any:
    return device(tensor.device if is_on_npu(tensor) else None)


def get_device_name(device: Any = None) -> str:
    return MODEL.name


def get_device_properties(device: Any = None) -> SimpleNamespace:
    return SimpleNamespace(**vars(MODEL), multi_processor_count=MODEL.vector_core_num, uuid=str(card_of(device)))


def get_device_capability(device: Any = None) -> None:
    """torch_npu has none to give."""


def mem_get_info(device: Any = None) -> tuple[int, int]:
    return MODEL.total_memory, MODEL.total_memory


class _NoCounts(dict[str, int]):
    def __missing__(self, name: str) -> int:
        return 0


def memory_stats(device: Any = None) -> dict[str, int]:
    return _NoCounts()


def memory_summary(device: Any = None, abbreviated: bool = False) -> str:
    return "opcheck does not count the device's memory"


def set_compile_mode(jit_compile: bool = False) -> None:
    config.jit_compile = jit_compile


def is_jit_compile_false() -> bool:
    return not config.jit_compile


def set_option(options: dict[str, str]) -> None:
    if "ALLOW_INTERNAL_FORMAT" in options:
        config.allow_internal_format = options["ALLOW_INTERNAL_FORMAT"] == "enable"


def is_bf16_supported(including_emulation: bool = False) -> bool:
    return "310P" not in MODEL.name


def get_amp_supported_dtype() -> list[torch.dtype]:
    return [torch.float16, torch.float32, *([torch.bfloat16] if is_bf16_supported() else [])]


is_autocast_enabled = partial(torch.is_autocast_enabled, NPU)
set_autocast_enabled = partial(torch.set_autocast_enabled, NPU)
get_autocast_dtype = partial(torch.get_autocast_dtype, NPU)
set_autocast_dtype = partial(torch.set_autocast_dtype, NPU)


def manual_seed(seed: int) -> None:
    default_generator.manual_seed(int(seed))


manual_seed_all = manual_seed
seed = seed_all = default_generator.seed
initial_seed = default_generator.initial_seed


def get_rng_state(device: Any = None) -> torch.Tensor:
    return default_generator.get_state()


def set_rng_state(new_state: torch.Tensor, device: Any = None) -> None:
    default_generator.set_state(new_state)


def get_rng_state_all() -> list[torch.Tensor]:
    return [get_rng_state()] * device_count()


def set_rng_state_all(new_states: list[torch.Tensor]) -> None:
    set_rng_state(new_states[0])


def graph_pool_handle() -> tuple[int, int]:
    return 0, 0


def graph_task_group_begin(stream: Stream) -> None:
    graphs.begin_within()


def graph_task_group_end(stream: Stream) -> graphs.TaskGroup:
    return graphs.end()


def graph_task_update_begin(stream: Stream, handle: graphs.TaskGroup) -> None:
    graphs.begin(handle)


def graph_task_update_end(stream: Stream) -> None:
    graphs.end()
