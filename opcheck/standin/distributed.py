"""The backend `hccl`. One process plays one rank, unless the program has started a process for each."""

from __future__ import annotations

import inspect
import multiprocessing
import os
import sys
import tempfile
import uuid
import warnings
from collections.abc import Iterator
from contextvars import ContextVar
from functools import wraps
from typing import Any, Final

import torch.distributed as dist

from opcheck.standin import private
from opcheck.standin.collectives import ProcessGroupHCCL
from opcheck.standin.session import settings
from opcheck.standin.storage import NPU

HCCL: Final = "hccl"
_takes_cpu_tensors: Final = ContextVar("takes_cpu_tensors", default=False)

renamed_backends: Final[dict[str, str]] = {}
"""`transfer_to_npu` has nccl mean hccl."""


def has_real_ranks() -> bool:
    # On Windows, a virtual environment's Python is itself a child of a launcher.
    is_started_by_program = sys.platform != "win32" and os.getppid() != settings.launcher
    return is_started_by_program or "TORCHELASTIC_RUN_ID" in os.environ or bool(multiprocessing.parent_process())


def _make_group(common: Any, options: Any) -> ProcessGroupHCCL:
    rank, size = common.group_rank, common.group_size
    gloo = dist.ProcessGroupGloo(common.store, rank, size, common.timeout) if has_real_ranks() and size > 1 else None
    return ProcessGroupHCCL(rank, size, common.group_id, options, gloo, _takes_cpu_tensors.get())


def _through_hccl(make: private.Kernel) -> private.Kernel:
    """Every group that would take npu tensors, or wait for ranks that are only played, is one of ours."""

    @wraps(make)
    def make_group(*args: Any, **kwargs: Any) -> Any:
        bound = inspect.signature(make).bind(*args, **kwargs)
        asked = str(bound.arguments["backend"]).lower()
        for old, new in renamed_backends.items():
            asked = asked.replace(old, new)
        if HCCL in asked or asked == dist.Backend.UNDEFINED or ("gloo" in asked and not has_real_ranks()):
            bound.arguments["backend"] = dist.Backend(HCCL)
            _takes_cpu_tensors.set(asked not in (HCCL, f"{NPU}:{HCCL}"))
        return make(*bound.args, **bound.kwargs)

    return make_group


def _alone(meet: private.Kernel) -> private.Kernel:
    @wraps(meet)
    def rendezvous(url: str, rank: int = -1, world_size: int = -1, **options: Any) -> Iterator[tuple[Any, int, int]]:
        if has_real_ranks():
            yield from meet(url, rank, world_size, **options)
            return
        rank = int(os.environ.get("RANK", 0)) if rank < 0 else rank
        yield _own_store(), rank, int(os.environ.get("WORLD_SIZE", 1)) if world_size < 0 else world_size

    return rendezvous


def _own_store() -> Any:
    """PyTorch for Windows has no store in memory."""
    if hasattr(dist, "HashStore"):
        return dist.HashStore()
    return dist.FileStore(os.path.join(tempfile.gettempdir(), f"opcheck-{uuid.uuid4()}"), 1)


def install() -> None:
    dist.Backend.register_backend(HCCL, _make_group, extended_api=True, devices=[NPU])
    dist.Backend.default_device_backend_map[NPU] = HCCL
    warnings.filterwarnings("ignore", r"barrier\(\): using the device")  # torch_npu's barrier has no such doubt
    dist.is_hccl_available = lambda: True
    private.wrap_group_making(_through_hccl, _alone)
