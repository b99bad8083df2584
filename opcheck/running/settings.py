"""What `opcheck run` tells the processes of a program, through their environment."""

from __future__ import annotations

import json
import os
from typing import Final, NamedTuple

VARIABLE: Final = "OPCHECK_RUN"
DEFAULT_SOC: Final = "ascend910b"
STOP_STATUS: Final = 2
"""The exit status of a program that needs something which has no stand-in."""

DEVICE_RULE: Final = "device"
"""Tensors on several devices in one call, and the like."""
PYTORCH_RULE: Final = "pytorch"
"""PyTorch itself refuses the call."""
FLOAT64_RULE: Final = "float64-cast"
FORMAT_RULE: Final = "internal-format"
NO_VALUE_RULE: Final = "no-value"
INVENTED_RULE: Final = "invented"
STOP_RULE: Final = "no-stand-in"
RULES: Final = (DEVICE_RULE, PYTORCH_RULE, FLOAT64_RULE, FORMAT_RULE, NO_VALUE_RULE, INVENTED_RULE)
"""Those that `--ignore` takes beside the specs' own."""


class RunSettings(NamedTuple):
    journal: str
    """The folder in which each process writes what it meets."""
    launcher: int
    """The process id of `opcheck run`."""
    soc: str
    cann: str | None
    specs: list[str]
    ignore: list[str]
    shapes_only: bool
    keep_going: bool
    wants_calls: bool

    def as_environment(self) -> dict[str, str]:
        return {VARIABLE: json.dumps(self)}

    @classmethod
    def from_environment(cls) -> RunSettings:
        if VARIABLE not in os.environ:
            raise ImportError("opcheck's stand-in for torch_npu works only inside `opcheck run`")
        return cls(*json.loads(os.environ[VARIABLE]))
