"""Arrays in their true dtype: NumPy's own, or ml_dtypes' for bfloat16, float8 and int4."""

from __future__ import annotations

import sys
from functools import cache
from typing import Any, Final, TypeAlias

import ml_dtypes
import numpy as np
from numpy.typing import NDArray

from opcheck.model.dtype import BITS, find_dtype, is_float
from opcheck.model.errors import InputError
from opcheck.model.tensor import has_elements
from opcheck.tensors import float16

Array: TypeAlias = NDArray[Any]

_EXTENDED: Final[dict[str, Any]] = {
    "bfloat16": ml_dtypes.bfloat16,
    "float8_e4m3fn": ml_dtypes.float8_e4m3fn,
    "float8_e5m2": ml_dtypes.float8_e5m2,
    "float8_e8m0": ml_dtypes.float8_e8m0fnu,
    "float6_e3m2": ml_dtypes.float6_e3m2fn,
    "float6_e2m3": ml_dtypes.float6_e2m3fn,
    "float4_e2m1": ml_dtypes.float4_e2m1fn,
    "int4": ml_dtypes.int4,
    "int2": ml_dtypes.int2,
    "uint2": ml_dtypes.uint2,
}
_NATIVE: Final = (
    *("bool", "int8", "int16", "int32", "int64", "uint8", "uint16", "uint32", "uint64"),
    *("float16", "float32", "float64", "complex64", "complex128"),
)
_DTYPES: Final = {name: np.dtype(kind) for name, kind in (_EXTENDED | {name: name for name in _NATIVE}).items()}
_NAMES: Final = {dtype: name for name, dtype in _DTYPES.items()}


def numpy_dtype(dtype: str) -> np.dtype[Any]:
    if dtype not in _DTYPES:
        raise InputError(f"opcheck checks {dtype} tensors by shape, but can't hold their values")
    return _DTYPES[dtype]


def dtype_name(dtype: np.dtype[Any]) -> str | None:
    """The canonical name of a NumPy dtype of either byte order, if a tensor can have it."""
    return _NAMES.get(dtype if dtype.isnative else dtype.newbyteorder("="))


def dtype_of(array: Array) -> str:
    if name := dtype_name(array.dtype):
        return name
    raise InputError(f"an array of {array.dtype} is not a tensor of numbers")


def is_native(dtype: str) -> bool:
    """Whether NumPy knows `dtype` without ml_dtypes."""
    return dtype in _NATIVE


def is_integer(dtype: str) -> bool:
    return "int" in dtype


def to_numpy(value: Any) -> Array:
    """A NumPy, PyTorch or MindSpore tensor, or nested lists, as an array in native byte order."""
    torch = sys.modules.get("torch")
    if torch is not None and isinstance(value, torch.Tensor):
        return _from_torch(torch, value)
    if hasattr(value, "asnumpy"):
        if find_dtype(str(value.dtype)) == "bfloat16":
            return round_to(value.float().asnumpy(), "bfloat16")
        value = value.asnumpy()
    array = np.asarray(value)  # the very same object if it is fit, so that it keeps its marks
    return array.astype(numpy_dtype(dtype_of(array)), copy=False)


def _from_torch(torch: Any, tensor: Any) -> Array:
    dtype = find_dtype(str(tensor.dtype))
    if not has_elements(tensor):
        raise InputError("a meta or fake tensor has no elements; `opcheck.infer` needs none")
    if dtype not in _DTYPES or tensor.is_quantized or tensor.layout != torch.strided:
        raise InputError(f"opcheck can't read this PyTorch tensor ({tensor.dtype}, {tensor.layout}, {tensor.device})")
    tensor = tensor.detach().cpu().resolve_conj().resolve_neg()
    if not is_native(dtype):  # PyTorch hands these over only as bits.
        tensor = tensor.view(torch.int16 if BITS[dtype] == 16 else torch.uint8)
    return np.asarray(tensor.numpy()).view(_DTYPES[dtype])


def round_to(array: Any, dtype: str) -> Array:
    """`array` in `dtype`, rounded once, to nearest even. Floats saturate an integer dtype, where NaN gives 0."""
    values, target = np.asarray(array), numpy_dtype(dtype)
    if values.dtype == target:
        return values
    source = dtype_of(values)
    if not is_native(source):  # ml_dtypes has no casts between some of its own types.
        values = widen(values)
    with np.errstate(all="ignore"):
        if is_integer(dtype) and is_float(source):
            return _saturate(values, target)
        if is_float(dtype) and not is_native(dtype) and values.dtype != np.float32 and values.itemsize > 2:
            values = _float32_off_ties(values.astype(np.float64, copy=False))
        if values.dtype == np.float32 and dtype == "float16" and float16.is_worth_it(values):
            return float16.from_float32(values)
        if values.dtype == np.float32 and is_float(dtype) and BITS[dtype] <= 8 and values.size > 2**17:
            return _by_top_bits(values, target)
        return values.astype(target)


def _by_top_bits(values: Array, target: np.dtype[Any]) -> Array:
    """A quicker cast of many float32 values to a tiny float. Of the low 16 bits, it matters only whether any is set."""
    table = _codes_by_top_bits(target)
    bits, codes = values.reshape(-1).view(np.uint32), np.empty(values.size, np.uint8)
    for start in range(0, values.size, 2**16):  # in pieces that stay in the cache
        piece = bits[start : start + 2**16]
        table.take(((piece & 0xFFFF) + 0xFFFF | piece) >> 16, out=codes[start : start + 2**16], mode="wrap")
    return codes.view(target).reshape(values.shape)


@cache
def _codes_by_top_bits(target: np.dtype[Any]) -> Array:
    return (np.arange(2**16, dtype=np.uint32) << 16).view(np.float32).astype(target).view(np.uint8)


def _float32_off_ties(values: Array) -> Array:
    """float32 values that round to a narrower type as `values` do; ml_dtypes itself would round twice."""
    narrow = values.astype(np.float32, order="C")
    flat = narrow.reshape(-1)
    # Every tie of a type with 8 significant bits or fewer ends in 15 zero bits.
    suspects = (flat.view(np.uint32) & 0x7FFF) == 0
    exact = values.reshape(-1)
    suspects &= flat != exact
    ties = np.flatnonzero(suspects)
    flat[ties] = np.nextafter(flat[ties], np.where(exact[ties] > flat[ties], np.inf, -np.inf).astype(np.float32))
    return narrow


def _saturate(values: Array, target: np.dtype[Any]) -> Array:
    limits = ml_dtypes.iinfo(target)  # type: ignore[no-untyped-call]
    work = np.float64 if target.itemsize > 2 or values.itemsize > 4 else np.float32
    whole: Array = np.rint(values, dtype=work, out=np.empty(values.shape, work))
    np.clip(whole, limits.min, limits.max, out=whole)
    np.copyto(whole, 0, where=np.isnan(whole))
    result = whole.astype(target)
    if target.itemsize == 8:  # float64 can't hold these types' maximum, so the clip went one past it.
        result[whole >= float(limits.max)] = limits.max
    return result


def widen(array: Array) -> Array:
    """One step wider: 8- and 16-bit floats to float32, float32 to float64, int4 to int8. Others are unchanged."""
    dtype = dtype_of(array)
    if dtype == "float16" and array.dtype.isnative and float16.is_worth_it(array):
        return float16.to_float32(array)
    if dtype == "float16" and array.dtype.isnative and float16.is_cut_from_rows(array):
        return float16.to_float32(np.ascontiguousarray(array))
    if is_float(dtype):
        return array.astype(np.float32 if BITS[dtype] < 32 else np.float64, copy=False)
    return array if is_native(dtype) else array.astype(np.int8)


def unpack_nibbles(packed: Array) -> Array:
    """Each byte as two along the last axis, the low nibble first."""
    pairs = np.stack([packed & 0xF, packed >> 4], axis=-1)
    return pairs.reshape(*packed.shape[:-1], 2 * packed.shape[-1])


def pack_nibbles(codes: Array) -> Array:
    """The inverse of `unpack_nibbles`, for a last axis of even size."""
    packed: Array = (codes[..., 0::2] & 0xF) | (codes[..., 1::2] << 4)
    return np.ascontiguousarray(packed)


def unpack_int4(array: Array) -> Array:
    """int32 words of eight int4 values each, as torch_npu carries them, to int8 with a last axis 8 times as long."""
    codes = unpack_nibbles(np.ascontiguousarray(array, "<i4").view(np.uint8))
    return (codes.view(np.int8) ^ 8) - np.int8(8)


def pack_int4(array: Array) -> Array:
    """The inverse of `unpack_int4`."""
    if array.ndim == 0 or array.shape[-1] % 8:
        raise InputError(f"int4 packs eight to an int32 along the last axis, which shape {list(array.shape)} can't")
    return pack_nibbles(array.astype(np.int8).view(np.uint8)).view("<i4").astype(np.int32, copy=False)
