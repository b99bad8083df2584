"""The ways in which PyTorch and MindSpore spell one function, and what they do to its operands before it runs."""

from __future__ import annotations

import re
from collections.abc import Sequence
from dataclasses import replace
from typing import Any, Final, NamedTuple

from opcheck.model.dtype import is_float
from opcheck.model.tensor import TensorType, members_of, with_each_tensor
from opcheck.model.unknown import UNKNOWN

_PYTHON_OPERATOR: Final = re.compile(r"__([ir]?)(add|sub|mul|matmul|truediv|div)__")
_AUTOCAST_DTYPES: Final = frozenset({"float16", "bfloat16", "float32"})
NUMPY_KEYWORDS: Final = {"axis": "dim", "keepdims": "keepdim"}
"""Both frameworks take these for their own."""


class Callee(NamedTuple):
    name: str
    is_reflected: bool = False
    """Whether its two operands come in the other order, as in `1 - x`."""


def function_of(name: str) -> Callee:
    """The function behind a method such as `Tensor.__iadd__`. Any other name stands for itself."""
    namespace, dot, base = name.rpartition(".")
    if not (found := _PYTHON_OPERATOR.fullmatch(base)):
        return Callee(name)
    mode, operation = found.groups()
    function = operation.removeprefix("true") + ("_" if mode == "i" else "")
    return Callee(f"{namespace}{dot}{function}", is_reflected=mode == "r")


def number_beside(number: float, operands: Sequence[Any]) -> TensorType:
    """A Python number takes the dtype of the tensor beside it, unless it is of a higher kind."""
    dtype = next((each.dtype for each in operands if isinstance(each, TensorType)), UNKNOWN)
    is_whole = isinstance(dtype, str) and not is_float(dtype) and "complex" not in dtype
    if is_whole and isinstance(number, float):
        dtype = "float32"
    elif dtype == "bool" and not isinstance(number, bool):
        dtype = "int64"
    return TensorType(dtype, ())


def autocast(arguments: dict[str, Any], dtype: Any) -> dict[str, Any] | None:
    """The arguments as autocast would pass them on for a result of `dtype`. None if it would change nothing."""
    given = {tensor.dtype for value in arguments.values() for tensor in members_of(value)} & _AUTOCAST_DTYPES
    if dtype not in _AUTOCAST_DTYPES or given <= {dtype}:
        return None

    def cast(_: int, tensor: TensorType) -> dict[str, Any]:
        return {"dtype": dtype} if tensor.dtype in _AUTOCAST_DTYPES else {}

    return {name: with_each_tensor(value, cast) if members_of(value) else value for name, value in arguments.items()}


def without_dtypes(values: dict[str, Any]) -> dict[str, Any]:
    return {
        name: replace(each, dtype=UNKNOWN) if isinstance(each, TensorType) else each for name, each in values.items()
    }
