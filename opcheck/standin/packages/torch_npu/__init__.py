"""opcheck's stand-in for torch_npu. Only `opcheck run` puts it on a program's path."""


def _autoload() -> None:
    """`import torch` calls this, perhaps while the lines below are importing torch."""


import enum
import importlib
import sys
from typing import Any, Final

import torch

from opcheck.model.dtype import BY_CODE
from opcheck.model.spelling import parse_format
from opcheck.model.tensor import ND
from opcheck.model.torch_dtype import torch_code
from opcheck.standin import inert
from opcheck.standin.absent import absent
from opcheck.standin.cards import usable_format
from opcheck.standin.functions import torch_npu_function
from opcheck.standin.install import install
from opcheck.standin.storage import shadow_of

from . import npu

__version__ = torch.__version__.partition("+")[0]

_INERT: Final = ("profiler", "_inductor", "dynamo", "asd")
_SUBPACKAGES: Final = ("_C", "testing", "contrib", "utils", "atb", "optim", "distributed", "op_plugin", "onnx", "jit")
_COMPILED_BY_RECIPES: Final = "custom_ops"
"""CANN's recipes build this for the chip, and import it even where they call nothing of it."""
_OTHER_NAMES: Final = ("HiFloat8Tensor", "erase_stream", "matmul_checksum", "empty_with_swapped_memory")


class Format(enum.IntEnum):
    UNDEFINED = -1
    NCHW = 0
    NHWC = 1
    ND = 2
    NC1HWC0 = 3
    FRACTAL_Z = 4
    NC1HWC0_C04 = 12
    HWCN = 16
    NDHWC = 27
    FRACTAL_NZ = 29
    NCDHW = 30
    NDC1HWC0 = 32
    FRACTAL_Z_3D = 33
    NC = 35
    NCL = 47
    FRACTAL_NZ_C0_16 = 50
    FRACTAL_NZ_C0_32 = 51
    FRACTAL_NZ_C0_2 = 52
    FRACTAL_NZ_C0_4 = 53

    def __str__(self) -> str:
        return self.name


def get_npu_format(tensor: torch.Tensor) -> Format:
    if (shadow := shadow_of(tensor)) is None:
        raise RuntimeError("Expected NPU tensor, please check whether the input tensor device is correct")
    if shadow.format == ND:
        return {4: Format.NCHW, 5: Format.NCDHW}.get(tensor.dim(), Format.ND)
    return Format.FRACTAL_NZ if shadow.format == "NZ" else Format[shadow.format]


def empty_with_format(size: Any, *, acl_format: int = Format.ND, device: Any = "npu", **options: Any) -> torch.Tensor:
    tensor = torch.empty(size, device=device, **options)
    if shadow := shadow_of(tensor):
        shadow.format = usable_format(parse_format(Format(acl_format).name), "empty_with_format", is_cast=False)
    return tensor


def __getattr__(name: str) -> Any:
    dtype = name.removesuffix("_x2").removesuffix("fnu").replace("e2m1fn", "e2m1").replace("e1m2fn", "e1m2")
    if dtype in BY_CODE.values():
        return torch_code(f"torch_npu.{dtype}")
    if name in (*_INERT, *_SUBPACKAGES):
        return importlib.import_module(f"{__name__}.{name}")
    if name in _OTHER_NAMES:
        return absent(f"{__name__}.{name}")
    try:
        return globals().setdefault(name, torch_npu_function(name))
    except AttributeError:
        if _COMPILED_BY_RECIPES in sys.modules and name.startswith("npu_"):  # it adds its functions here
            return getattr(torch.ops.custom, name)
        raise AttributeError(f"module 'torch_npu' has no attribute '{name}'") from None


def _member(name: str) -> Any:
    return inert.Inert if name.split(".")[1] in _INERT else absent(name)


def _eagerly(model: Any = None, **options: object) -> Any:
    """Stands for `torch.compile`: every graph mode runs the same calls."""
    if isinstance(model, torch.nn.Module):
        return torch.compiler.disable(model)  # the wrapper that compiling gives, with its `_orig_mod`
    return _eagerly if model is None else model


install(npu)
inert.make_up_submodules(__name__, _member)
inert.make_up_submodules(_COMPILED_BY_RECIPES, absent)
torch.compile, torch.nn.Module.compile = _eagerly, inert.nothing
