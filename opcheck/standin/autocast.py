"""Autocast on the npu, by torch_npu's own lists."""

from __future__ import annotations

from collections.abc import Callable
from functools import partial
from typing import Any, Final

import torch

from opcheck.aten.files import AUTOCAST_FILE, read_table
from opcheck.running.settings import PYTORCH_RULE
from opcheck.standin import private, session
from opcheck.standin.operands import tensors_in, with_tensors
from opcheck.standin.operators import Operator, aten_operator
from opcheck.standin.storage import NPU, is_on_npu


def _is_cast(tensor: torch.Tensor) -> bool:
    return is_on_npu(tensor) and tensor.dtype.is_floating_point and tensor.dtype != torch.float64


def _cast_to(dtype: torch.dtype, arguments: dict[str, Any]) -> dict[str, Any]:
    def cast(tensor: torch.Tensor) -> torch.Tensor:
        return tensor.to(dtype) if _is_cast(tensor) else tensor

    return {name: with_tensors(cast, value) for name, value in arguments.items()}


def _widest(_: Operator, arguments: dict[str, Any]) -> dict[str, Any]:
    has_float32 = any(each.dtype == torch.float32 for each in filter(_is_cast, tensors_in([*arguments.values()])))
    return _cast_to(torch.float32 if has_float32 else torch.get_autocast_dtype(NPU), arguments)


def _float32_result(_: Operator, arguments: dict[str, Any]) -> dict[str, Any]:
    is_open = arguments.get("dtype") is None and _is_cast(next(iter(arguments.values())))
    return arguments | {"dtype": torch.float32} if is_open else arguments


def _refused(operator: Operator, arguments: dict[str, Any]) -> dict[str, Any]:
    message, hint = "this function is unsafe to autocast", f"use {operator.base}_with_logits"
    session.remark("error", PYTORCH_RULE, message, hint, about=operator.label)
    return _cast_to(torch.float32, arguments)


_POLICIES: Final[dict[str, Callable[[Operator, dict[str, Any]], dict[str, Any]]]] = {
    "lower": lambda _, arguments: _cast_to(torch.get_autocast_dtype(NPU), arguments),
    "float32": lambda _, arguments: _cast_to(torch.float32, arguments),
    "float32_result": _float32_result,
    "widest": _widest,
    "refused": _refused,
}


def _kernel(name: str, policy: str, /, *args: Any, **kwargs: Any) -> Any:
    operator = aten_operator(name)
    with private.without_autocast():
        return operator.overload(**_POLICIES[policy](operator, operator.by_name(args, kwargs)))


def install() -> None:
    kernels = {
        name: partial(_kernel, name, policy)
        for policy, names in read_table(AUTOCAST_FILE).items()
        for name in names
        if private.is_defined(f"aten::{name}")
    }
    private.register_fallback(torch.library.fallthrough_kernel, private.AUTOCAST_KEY)
    private.register_many(kernels.items(), private.AUTOCAST_KEY)
