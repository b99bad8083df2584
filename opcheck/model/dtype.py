"""Element types. A dtype is its canonical name, such as "bfloat16"."""

from __future__ import annotations

from typing import Final

from opcheck.model.errors import unknown_name

# fmt: off
BITS: Final = {
    "float16": 16, "bfloat16": 16, "float32": 32, "float64": 64, "bool": 8,
    "int2": 2, "int4": 4, "int8": 8, "int16": 16, "int32": 32, "int64": 64,
    "uint1": 1, "uint2": 2, "uint8": 8, "uint16": 16, "uint32": 32, "uint64": 64,
    "complex32": 32, "complex64": 64, "complex128": 128,
    "hifloat8": 8, "float8_e4m3fn": 8, "float8_e5m2": 8, "float8_e8m0": 8,
    "float6_e3m2": 6, "float6_e2m3": 6, "float4_e2m1": 4, "float4_e1m2": 4, "hifloat4": 4,
    "qint8": 8, "qint16": 16, "qint32": 32, "quint8": 8, "quint16": 16,
    # Graph-only types, which registrations name and which have no fixed width.
    "string": 0, "string_ref": 0, "resource": 0, "variant": 0, "dual": 0, "dual_sub_int8": 0, "dual_sub_uint8": 0,
}

BY_CODE: Final = {
    0: "float32", 1: "float16", 2: "int8", 3: "int32", 4: "uint8", 6: "int16", 7: "uint16", 8: "uint32", 9: "int64",
    10: "uint64", 11: "float64", 12: "bool", 13: "string", 14: "dual_sub_int8", 15: "dual_sub_uint8",
    16: "complex64", 17: "complex128", 18: "qint8", 19: "qint16", 20: "qint32", 21: "quint8", 22: "quint16",
    23: "resource", 24: "string_ref", 25: "dual", 26: "variant", 27: "bfloat16", 29: "int4", 30: "uint1", 31: "int2",
    32: "uint2", 33: "complex32", 34: "hifloat8", 35: "float8_e5m2", 36: "float8_e4m3fn", 37: "float8_e8m0",
    38: "float6_e3m2", 39: "float6_e2m3", 40: "float4_e2m1", 41: "float4_e1m2", 42: "hifloat4",
}
"""The numbers of CANN's `ge::DataType`, which attributes such as `dst_type` hold."""

_SPELLINGS: Final = {name: name for name in BITS} | {
    "f16": "float16", "fp16": "float16", "half": "float16", "bf16": "bfloat16",
    "f32": "float32", "fp32": "float32", "float": "float32", "f64": "float64", "fp64": "float64", "double": "float64",
    "i4": "int4", "i8": "int8", "i16": "int16", "i32": "int32", "i64": "int64", "quint4x2": "int4",
    "short": "int16", "int": "int32", "long": "int64", "i1": "bool",
    "u8": "uint8", "u16": "uint16", "u32": "uint32", "u64": "uint64",
    "ui8": "uint8", "ui16": "uint16", "ui32": "uint32", "ui64": "uint64",
    "c32": "complex32", "c64": "complex64", "c128": "complex128", "hif8": "hifloat8",
    "f8e4m3fn": "float8_e4m3fn", "f8_e4m3": "float8_e4m3fn", "fp8_e4m3fn": "float8_e4m3fn",
    "f8e5m2": "float8_e5m2", "f8_e5m2": "float8_e5m2", "fp8_e5m2": "float8_e5m2",
    "float8_e8m0fnu": "float8_e8m0", "float4_e2m1fn": "float4_e2m1",
    "float6_e3m2fn": "float6_e3m2", "float6_e2m3fn": "float6_e2m3",
}
_SHAPE_ONLY: Final = ("hifloat8", "hifloat4", "float4_e1m2", "complex32", "uint1")
# fmt: on


def find_dtype(spelling: str) -> str | None:
    """The canonical name for `f16`, `torch.float16`, `DT_FLOAT16`, `ge::DT_FLOAT16`, `Float16` and the like."""
    if dtype := _SPELLINGS.get(spelling):
        return dtype
    word = spelling.strip().lower().rpartition(".")[2].rpartition("::")[2]
    return _SPELLINGS.get(word.removeprefix("dt_").removeprefix("acl_").rstrip("_"))


def parse_dtype(spelling: str) -> str:
    if dtype := find_dtype(spelling):
        return dtype
    raise unknown_name("dtype", spelling, _SPELLINGS, "dtypes are written f16, bf16, f32, int8, bool, ...")


def is_float(dtype: str) -> bool:
    return "float" in dtype


def is_computable(dtype: str) -> bool:
    """Whether NumPy, with ml_dtypes, can hold its values. The others are checked by shape, and never computed."""
    return bool(BITS[dtype]) and dtype not in _SHAPE_ONLY and not dtype.startswith("q")


def promote(*dtypes: str) -> str:
    """The dtype to which PyTorch and the aclnn functions cast operands of these dtypes."""
    if len(set(dtypes)) == 1:
        return dtypes[0]
    floats = {dtype for dtype in dtypes if is_float(dtype)}
    if complexes := [BITS[dtype] for dtype in dtypes if "complex" in dtype]:
        return f"complex{max(*complexes, 64 if 'bfloat16' in floats else 0, *(2 * BITS[dtype] for dtype in floats))}"
    if floats:
        widest = {dtype for dtype in floats if BITS[dtype] == max(map(BITS.__getitem__, floats))}
        return widest.pop() if len(widest) == 1 else "float32"
    integers = set(dtypes) - {"bool"}
    if len({dtype.startswith("u") for dtype in integers}) == 1:
        return max(integers, key=BITS.__getitem__)
    return f"int{min(max(BITS[dtype] * (2 if dtype.startswith('u') else 1) for dtype in integers), 64)}"
