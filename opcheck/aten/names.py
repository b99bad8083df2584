"""The names of the table's rules and overloads. This is all of the package that an ordinary call imports."""

from __future__ import annotations

from typing import Final

DTYPE_RULE: Final = "api-dtype"
RANK_RULE: Final = "api-rank"
DOUBTFUL_DTYPE_RULE: Final = "doubtful-dtype"
DOUBTFUL_RANK_RULE: Final = "doubtful-rank"
WRAPPER_RULE: Final = "wrapper-check"
FALLBACK_RULE: Final = "cpu-fallback"
NO_KERNEL_RULE: Final = "no-kernel"
TABLE_RULES: Final = (
    *(DTYPE_RULE, RANK_RULE, DOUBTFUL_DTYPE_RULE, DOUBTFUL_RANK_RULE),
    *(WRAPPER_RULE, FALLBACK_RULE, NO_KERNEL_RULE),
)

RESULT: Final = "result"
"""The keyword for the dtype of PyTorch's first result."""
JIT: Final = "jit_compile"
UNJUDGED_PARAMETERS: Final = ("device", "layout", "pin_memory", "generator")
"""The table's signatures leave these out, and a call may still pass them."""

_PREFIXES: Final = ("torch.ops.aten.", "aten::", "aten.")


def overload_in(name: str) -> str | None:
    """`add.Tensor` or `gelu`, for `torch.ops.aten.add.Tensor` or `aten::gelu`. None for a name outside aten."""
    if not name.startswith(_PREFIXES):
        return None
    prefix = next(each for each in _PREFIXES if name.startswith(each))
    return name.removeprefix(prefix).removesuffix(".default")


def qualified(overload: str) -> str:
    return f"{_PREFIXES[0]}{overload}{'' if '.' in overload else '.default'}"
