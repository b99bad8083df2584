"""Options that the chip's kernels take and PyTorch's CPU kernels refuse, as calls that they do take."""

from __future__ import annotations

from functools import partial
from typing import Any, Final

import torch

from opcheck.standin.private import Kernel, Overload


def _softmax(overload: Overload, self: torch.Tensor, dim: int, half_to_float: bool, **out: torch.Tensor) -> Any:
    is_widened = half_to_float and self.is_floating_point()
    return overload(self.float() if is_widened else self, dim, False, **out)


def _softmax_backward(
    overload: Overload, grad_output: torch.Tensor, output: torch.Tensor, dim: int, input_dtype: torch.dtype
) -> torch.Tensor:
    was_half_to_float = (input_dtype, grad_output.dtype) == (torch.float16, torch.float32)
    gradient = overload(grad_output, output, dim, grad_output.dtype)
    return gradient.half() if was_half_to_float else gradient


def _log_softmax_backward(
    overload: Overload, grad_output: torch.Tensor, output: torch.Tensor, dim: int, input_dtype: torch.dtype
) -> torch.Tensor:
    """torch_npu gives this one the dtype of `grad_output`, whatever the input's was."""
    return overload(grad_output, output, dim, grad_output.dtype)


def _renorm(overload: Overload, self: torch.Tensor, p: float, dim: int, maxnorm: float, **out: torch.Tensor) -> Any:
    """aclnnRenorm refuses only a negative p. The 0-norm counts the elements that are not zero."""
    if p != 0:
        return overload(self, p, dim, maxnorm, **out)
    factors = torch.renorm((self != 0).to(self.dtype), 1, dim, maxnorm)
    return self.mul_(factors) if overload is torch.ops.aten.renorm_.default else torch.mul(self, factors, **out)


_BY_OVERLOAD: Final[dict[str, Kernel]] = {
    "aten::_softmax": _softmax,
    "aten::_softmax.out": _softmax,
    "aten::_log_softmax": _softmax,
    "aten::_log_softmax.out": _softmax,
    "aten::_softmax_backward_data": _softmax_backward,
    "aten::_log_softmax_backward_data": _log_softmax_backward,
    "aten::renorm": _renorm,
    "aten::renorm.out": _renorm,
    "aten::renorm_": _renorm,
}


def with_chips_options(name: str, overload: Overload) -> Kernel:
    return partial(_BY_OVERLOAD[name], overload) if name in _BY_OVERLOAD else overload
