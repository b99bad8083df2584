"""Fused operators' formulas in eager PyTorch. Each module here is a family, with `def cases() -> Iterator[Case]`."""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

import torch


@dataclass(frozen=True)
class Case:
    op: str
    sizes: str
    arguments: dict[str, Any]
    formula: Callable[..., dict[str, torch.Tensor]]
    """Takes `arguments`, computes in the reference's dtype, and returns the outputs by name, rounded."""


def normal(*shape: int, dtype: torch.dtype = torch.float16, scale: float = 1.0) -> torch.Tensor:
    return (torch.randn(shape) * scale).to(dtype)
