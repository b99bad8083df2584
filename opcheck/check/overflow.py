"""CANN counts a tensor's elements in a signed 64-bit integer, whatever the operator."""

from __future__ import annotations

import math
from collections.abc import Mapping
from typing import Any

from opcheck.check.faults import Fault, TooLarge
from opcheck.model.call import Call
from opcheck.model.report import InferredOutput
from opcheck.model.tensor import MAX_SIZE, TensorList, TensorType


def too_large(call: Call, outputs: Mapping[str, InferredOutput]) -> Fault | None:
    """An output that is too large is blamed on the first argument."""
    for name, value in call.arguments.items():
        if (kind := type(value)) is TensorType or kind is TensorList:
            for tensor in (value,) if kind is TensorType else value:
                if tensor.is_vast:
                    return Fault("shape", name, TooLarge(name))
    for name, output in outputs.items():
        for _, shape in output if isinstance(output, list) else (output,) if output else ():
            sizes: Any = shape or ()
            if str not in map(type, sizes) and math.prod(sizes) > MAX_SIZE:
                return Fault("shape", next(iter(call.arguments), name), TooLarge(name))
    return None
