"""Importing this makes `cuda` mean `npu`."""

from __future__ import annotations

from functools import partial, wraps
from typing import Any, Final

import torch

from opcheck.standin import private
from opcheck.standin.storage import NPU

from .. import npu

_TAKE_A_DEVICE: Final = {
    torch: """
        arange as_tensor asarray bartlett_window blackman_window empty empty_like empty_strided eye full full_like
        hamming_window hann_window kaiser_window linspace logspace normal ones ones_like rand rand_like randint
        randint_like randn randn_like randperm scalar_tensor tensor tril_indices triu_indices zeros zeros_like
        load set_default_device get_autocast_dtype is_autocast_enabled
    """,
    torch.Tensor: "to new_empty new_empty_strided new_full new_ones new_tensor new_zeros",
    torch.nn.Module: "to to_empty",
    private.DeviceContext: "__init__",
    torch.autocast: "__init__",
    torch.amp.GradScaler: "__init__",
    torch.Generator: "__new__",
    torch.nn.parallel.DistributedDataParallel: "__init__",
}
_REPLACE: Final = {torch: private.replace_function, torch.Tensor: private.replace_method}


def _renamed(value: Any) -> Any:
    if isinstance(value, str | torch.device) and str(value).partition(":")[0] == "cuda":
        name = str(value).replace("cuda", NPU)
        return name if isinstance(value, str) else torch.device(name)
    return value


def _taking_cuda(function: private.Kernel) -> private.Kernel:
    @wraps(function)
    def on_npu(*args: Any, **kwargs: Any) -> Any:
        return function(*map(_renamed, args), **{name: _renamed(value) for name, value in kwargs.items()})

    return on_npu


for _owner, _names in _TAKE_A_DEVICE.items():
    _replace = _REPLACE.get(_owner, partial(setattr, _owner))
    for _name in _names.split():
        _replace(_name, _taking_cuda(getattr(_owner, _name)))
for _name in torch.cuda.__all__:
    if _name != "amp" and hasattr(npu, _name):
        _own = getattr(npu, _name)
        setattr(torch.cuda, _name, _taking_cuda(_own) if callable(_own) and _name.islower() else _own)
torch.cuda.amp.autocast, torch.cuda.amp.GradScaler = npu.amp.autocast, npu.amp.GradScaler
torch.cuda.DoubleTensor = npu.FloatTensor
torch.cuda.CUDAGraph = npu.NPUGraph
torch.Tensor.cuda, torch.Tensor.is_cuda = _taking_cuda(torch.Tensor.npu), torch.Tensor.is_npu
torch.nn.Module.cuda = _taking_cuda(torch.nn.Module.npu)
if torch.distributed.is_available():
    from opcheck.standin.distributed import HCCL, renamed_backends

    renamed_backends.update(nccl=HCCL, cuda=NPU)
    torch.distributed.is_nccl_available = torch.distributed.is_hccl_available
