"""The numbers that JSON lacks."""

from __future__ import annotations

import math
from typing import Any


def json_safe(data: Any) -> Any:
    """`data` with NaN, the infinities and complex numbers as strings."""
    if isinstance(data, dict):
        return {key: json_safe(value) for key, value in data.items()}
    if isinstance(data, list | tuple):
        return [json_safe(item) for item in data]
    is_lacking = isinstance(data, complex) or (isinstance(data, float) and not math.isfinite(data))
    return str(data) if is_lacking else data
