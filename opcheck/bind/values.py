"""Reads an argument's value from text, JSON or a tensor, by what its spec declares it to be."""

from __future__ import annotations

import re
from collections.abc import Callable, Iterable, Mapping
from contextlib import suppress
from itertools import chain
from typing import Any, Final

from opcheck.check.scope import describe
from opcheck.model.attribute import MAX_ITEMS, Respelled, as_written, parse_attribute
from opcheck.model.dtype import BITS, parse_dtype
from opcheck.model.errors import InputError, RanksDiffer
from opcheck.model.report import InferredType
from opcheck.model.spelling import parse_format, parse_numeric, parse_shape, parse_tensor
from opcheck.model.tensor import ND, PerRank, TensorList, TensorType, has_elements
from opcheck.model.unknown import UNKNOWN, Unknown
from opcheck.model.words import quoted
from opcheck.spec.parts import TENSOR, Attribute, Input

_INTEGERS: Final = re.compile(r"\s*[\[(]?[-+\d,\s]*[\])]?\s*")
_NOTHING: Final = ("None", "null")
_NOT_RECORDED: Final = "?"
_ANY_TENSOR: Final = Input("", None, (), (), True, False, (), False, False, (), (), (), "", (), ())
_ANY_TENSORS: Final = _ANY_TENSOR._replace(is_list=True)


def tensor_type_of(value: Any) -> TensorType:
    """The type of a spelling, of a shape, or of anything with `.shape` and `.dtype`."""
    if isinstance(value, str):
        return parse_tensor(value)
    if isinstance(value, TensorType):
        return value
    format = value.format if isinstance(value, InferredType) else ND
    if isinstance(value, Mapping) and "shape" in value:  # as a JSON report gives an output
        dtype, shape, format = value.get("dtype"), value["shape"], parse_format(str(value.get("format") or ND))
    elif hasattr(value, "shape") and hasattr(value, "dtype"):
        dtype, shape = value.dtype, value.shape
    elif isinstance(value, list | tuple) and all(isinstance(size, int) for size in value):
        dtype, shape = None, value
    else:
        raise InputError(f"{quoted(value)} is not a tensor; write one as f16[2,32]")
    if str(dtype).endswith("_x2") and shape:  # PyTorch holds two float4 values in each element
        dtype, shape = str(dtype).removesuffix("_x2"), (*shape[:-1], 2 * shape[-1])
    if shape is not None and (isinstance(shape, str) or not isinstance(shape, Iterable)):
        raise InputError(f"{quoted(shape)} is not a list of sizes")
    return TensorType(
        UNKNOWN if dtype is None else parse_dtype(str(getattr(dtype, "name", dtype))),
        UNKNOWN if shape is None else parse_shape(f"[{','.join(map(str, shape))}]"),
        format,
    )


def read_named(name: str, declared: Input | Attribute, raw: Any) -> Any:
    """As `read_value`, with the name that the caller used in any error."""
    try:
        return read_value(declared, raw)
    except RanksDiffer:
        raise
    except InputError as error:
        raise InputError(f"{name}: {error}") from None


def read_value(declared: Input | Attribute, raw: Any) -> Any:
    """The argument's value in a `Call`, or None if it is absent."""
    if isinstance(declared, Input):
        if type(raw) is str and (tensor := quick_reader(declared)(raw)):
            return TensorList([tensor]) if declared.is_list else tensor
        return _read_input(declared, raw)
    if declared.type == TENSOR:
        return _read_input(_ANY_TENSORS if _is_tensor_list(raw) else _ANY_TENSOR, raw)
    if isinstance(raw, str) and raw == _NOT_RECORDED:
        return UNKNOWN
    value = parse_attribute(declared.type, raw, declared.words)
    if declared.words and declared.type == "string" and isinstance(value, str) and value != as_written(raw):
        value = Respelled(value)
        value.written = str(as_written(raw))
    return value


def quick_reader(declared: Input) -> Callable[[str], TensorType | None]:
    """For the usual spelling, `float16[2,32]`. It gives None where the general reader is needed."""
    return _unless_packed if declared.unpack else parse_numeric


def _unless_packed(spelling: str) -> TensorType | None:
    tensor = parse_numeric(spelling)
    return tensor if tensor and tensor.dtype != "int32" else None


def number_as_tensor(raw: Any) -> TensorType | None:
    """A plain number as a tensor of no axes, in the dtype that Python holds it in. None for anything else."""
    if isinstance(raw, PerRank) and len(raw) == 1:
        raw = raw[0]
    if not isinstance(raw, str | int | float):
        return None
    whole = [("int", "int64")] if _INTEGERS.fullmatch(str(raw)) else []  # an attribute may spell 2 as 2.0
    for kind, dtype in (*whole, ("float", "float64"), ("bool", "bool")):
        with suppress(InputError):
            if isinstance(value := parse_attribute(kind, str(raw)), int | float):
                return TensorType(dtype, (), values=(value,))
    return None


def is_something(raw: Any) -> bool:
    return raw not in (*_NOTHING, _NOT_RECORDED) if isinstance(raw, str) else not isinstance(raw, Unknown | None)


def _absent_or_unknown(raw: Any) -> Unknown | None:
    return UNKNOWN if isinstance(raw, Unknown) or raw == _NOT_RECORDED else None


def _read_input(declared: Input, raw: Any) -> Any:
    if isinstance(raw, PerRank):
        return _same_on_every_rank(declared.name, [_read_input(declared, value) for value in raw])
    is_sequence = isinstance(raw, TensorList) or (isinstance(raw, list | tuple) and not hasattr(raw, "shape"))
    if not is_sequence or (declared.has_values and not declared.is_list) or (raw and isinstance(raw[0], int)):
        tensor = _read_tensor(declared, raw)
        return TensorList([tensor]) if declared.is_list and isinstance(tensor, TensorType) else tensor
    members = [_read_tensor(declared, member) for member in raw]
    if not declared.is_list and len(members) > 1:
        raise InputError(f"it takes one tensor, not a list of {len(members)}")
    if not members:
        return None if declared.is_list else TensorType(UNKNOWN, ())
    if all(isinstance(member, TensorType) for member in members):
        return TensorList(members) if declared.is_list else members[0]
    if len(members) > 1:
        raise InputError("every member of a list must be a tensor")
    return members[0]


def _read_tensor(declared: Input, raw: Any) -> Any:
    if not is_something(raw):
        return _absent_or_unknown(raw)
    if declared.has_values and _is_table(raw):
        rows = parse_attribute("list_list_int", raw)
        if len(set(map(len, rows))) > 1:
            raise InputError("its rows differ in length")
        return TensorType(literal_dtype(declared), (len(rows), len(rows[0])), values=tuple(chain(*rows)))
    if declared.has_values and is_literal(raw):
        values = parse_attribute("list_int", raw)
        is_scalar = isinstance(raw, int) or (isinstance(raw, str) and raw.strip().lstrip("+-").isdigit())
        return TensorType(literal_dtype(declared), () if is_scalar else (len(values),), values=values)
    tensor = tensor_type_of(raw)
    if declared.has_values and hasattr(raw, "tolist") and has_elements(raw):
        if tensor.numel > MAX_ITEMS:
            raise InputError(f"its values decide the verdict, so it may have at most {MAX_ITEMS:,}")
        tensor = TensorType(tensor.dtype, tensor.shape, values=tuple(raw.reshape(-1).tolist()))
    return _unpacked(tensor) if declared.unpack and tensor.dtype is not UNKNOWN and tensor.dtype == "int32" else tensor


def is_literal(raw: Any) -> bool:
    """Whether an input is given as plain numbers, as in `[3,5]`, and not as a tensor."""
    if isinstance(raw, PerRank):
        return all(map(is_literal, raw))
    if isinstance(raw, str):
        return bool(_INTEGERS.fullmatch(raw))
    return isinstance(raw, int | list | tuple | range) and not hasattr(raw, "shape")


def _is_tensor_list(raw: Any) -> bool:
    return isinstance(raw, list | tuple) and not hasattr(raw, "shape") and not (raw and isinstance(raw[0], int))


def _is_table(raw: Any) -> bool:
    """Whether values are given in rows, as in `[[0,5],[2,7]]`."""
    if isinstance(raw, str):
        return bool(re.match(r"\s*\[\s*\[", raw))
    return type(raw) in (list, tuple) and bool(raw) and type(raw[0]) in (list, tuple)


def literal_dtype(declared: Input) -> str:
    """A plain list has no dtype of its own, so it takes the one that the spec asks for."""
    allowed = [each for case in declared.dtype[:1] for each in case.value.literals if each in BITS]
    return allowed[0] if allowed and "int64" not in allowed else "int64"


def _unpacked(tensor: TensorType) -> TensorType:
    if isinstance(tensor.shape, Unknown) or not tensor.shape:
        return TensorType("int4", tensor.shape, tensor.format, in_words=True)
    *leading, last = tensor.shape
    return TensorType(
        "int4", (*leading, f"8*({last})" if isinstance(last, str) else last * 8), tensor.format, in_words=True
    )


def _same_on_every_rank(name: str, types: list[Any]) -> Any:
    if not types:
        raise InputError("there is nothing for rank 0")
    for rank, other in enumerate(types):
        if str(other) != str(types[0]):
            theirs, first = ("nothing" if each is None else describe(each) for each in (other, types[0]))
            raise RanksDiffer(f"{name}: rank {rank} has {theirs}, but rank 0 has {first}", name)
    return types[0]
