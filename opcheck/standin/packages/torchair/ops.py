"""What graph mode calls in place of `torch.ops.npu`: the same functions, and some that order streams."""

from __future__ import annotations

from typing import Any

import torch

from opcheck.standin.inert import Inert, nothing

npu_tagged_event_record = npu_tagged_event_wait = npu_record_tagged_stream = npu_print = nothing
record = wait = npu_create_tagged_event = Inert()


def __getattr__(name: str) -> Any:
    return getattr(torch.ops.npu, name)
