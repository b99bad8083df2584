"""The constants that registrations are written with, and C++'s conversions between them."""

from __future__ import annotations

import math
import re
from dataclasses import dataclass
from fractions import Fraction
from functools import lru_cache
from operator import add, mul, sub
from typing import Any, Final

from opcheck.cann.records import NotUnderstood
from opcheck.model.dtype import BY_CODE
from opcheck.model.words import quoted


@dataclass(frozen=True)
class Enumerator:
    kind: str
    name: str


_CODES: Final = {name: code for code, name in BY_CODE.items()} | {"undefined": 28, "max": 43}
DTYPES: Final = {f"DT_{name.upper()}": name for name in _CODES if name != "float64"} | {
    "DT_FLOAT": "float32",
    "DT_DOUBLE": "float64",
    "DT_BF16": "bfloat16",
    # CANN has no such names, but its prototypes use them.
    "DT_FP8_E5M2": "float8_e5m2",
    "DT_FP8_E4M3FN": "float8_e4m3fn",
}

_FORMAT: Final = re.compile(
    r"FORMAT_(ND|MD|NZ|NCL|NLC|CN|NC|END|MAX|ALL|NULL|RESERVED|ND_RNN_BIAS|(?:FRACTAL|FILTER|HASHTABLE)_[A-Z0-9_]+"
    r"|(?:[NCDHWK][01o]?){4,8}(?:_C04|_PAD)?)"
)
_FLOAT_MAX: Final = 3.4028234663852886e38
_FLOAT_MIN: Final = 1.1754943508222875e-38
# fmt: off
_INTEGER_TYPES: Final = {
    "int": (32, True), "unsigned": (32, False), "unsignedint": (32, False), "short": (16, True), "long": (64, True),
    "longlong": (64, True), "size_t": (64, False),
    **{f"{sign}int{bits}_t": (bits, not sign) for sign in ("", "u") for bits in (8, 16, 32, 64)},
}
_NAMED: Final[dict[str, Any]] = {
    **{spelling: Enumerator("dtype", name) for spelling, name in DTYPES.items()},
    **{name.upper(): Enumerator("presence", name) for name in ("required", "optional", "dynamic", "virtual")},
    **{f"FollowType::{name.upper()}": Enumerator("follow type", name) for name in ("all", "dtype", "format", "shape")},
    "INT_MAX": 2**31 - 1, "INT_MIN": -(2**31), "INT32_MAX": 2**31 - 1, "INT32_MIN": -(2**31), "UINT32_MAX": 2**32 - 1,
    "INT64_MAX": 2**63 - 1, "INT64_MIN": -(2**63), "FLT_MAX": _FLOAT_MAX, "FLT_MIN": _FLOAT_MIN,
    "FLT_EPSILON": 2.0**-23, "INFINITY": math.inf, "NAN": math.nan,
}
_FLOAT_LIMITS: Final = {
    "max": _FLOAT_MAX, "lowest": -_FLOAT_MAX, "min": _FLOAT_MIN, "epsilon": 2.0**-23, "infinity": math.inf,
    "quiet_NaN": math.nan,
}
ATTRIBUTE_TYPES: Final = {
    "Int": "int", "Float": "float", "Bool": "bool", "String": "string", "Type": "type", "Tensor": "tensor",
    "ListInt": "list_int", "ListFloat": "list_float", "ListBool": "list_bool", "ListListInt": "list_list_int",
    "ListString": "list_string", "ListType": "list_type",
}
# fmt: on
_AS_IN_PYTHON: Final = {"+": add, "-": sub, "*": mul}
_INTEGER: Final = re.compile(r"([-+]?)(0x[\da-f]{1,16}|0b[01]{1,64}|0[0-7]{0,22}|[1-9]\d{0,19})(u?l{0,2}u?)")
_REAL: Final = re.compile(r"([-+]?(?:\d+\.\d*|\.\d+|\d+(?=e))(?:e[-+]?\d+)?)[fl]?")


@lru_cache(maxsize=1024)
def bare(type_or_name: str) -> str:
    """Without spaces, `const`, and the namespaces of CANN and of the standard library."""
    return re.sub(r"\bconst\b|\s|(?:::)?\b(?:std|ge|ops)\s*::", "", type_or_name)


@lru_cache(maxsize=1024)
def predefined(name: str) -> Any:
    """The value of a name from CANN's or C's headers, or None."""
    name = re.sub(r"^(DataType|Format|Option)::", "", bare(name))
    if found := _FORMAT.fullmatch(name):
        return Enumerator("format", found[1])
    return _NAMED.get(name)


def numeric_limit(function: str) -> int | float | None:
    """The result of `std::numeric_limits<T>::max` and its like."""
    if not (found := re.fullmatch(r"numeric_limits<(\w+)>::(\w+)", bare(function))):
        return None
    if found[1] in _INTEGER_TYPES:
        bits, signed = _INTEGER_TYPES[found[1]]
        lowest = -(1 << bits - 1) if signed else 0
        return {"max": lowest + (1 << bits) - 1, "min": lowest, "lowest": lowest}.get(found[2])
    return _FLOAT_LIMITS.get(found[2]) if found[1] == "float" else None


def number(literal: str) -> int | float:
    text = literal.replace("'", "").lower()
    if real := _REAL.fullmatch(text):
        return float(real[1])
    integer = _INTEGER.fullmatch(text)
    if not integer or (integer[1] == "-" and "u" in integer[3]):
        raise NotUnderstood(f"the number {quoted(literal)} is not read")
    return int(integer[1] + integer[2], 8 if re.match(r"0\d", integer[2]) else 0)


def arithmetic(operator: str, left: Any, right: Any) -> Any:
    if not all(isinstance(operand, int | float) for operand in (left, right)):
        raise NotUnderstood(f"{operator} is read only between numbers")
    whole = isinstance(left, int) and isinstance(right, int)
    if operator in _AS_IN_PYTHON:
        result = _AS_IN_PYTHON[operator](left, right)
    elif operator == "/" and right:
        result = math.trunc(Fraction(left, right)) if whole else left / right  # C++ rounds towards zero
    elif operator == "<<" and whole and 0 <= right < 63:
        result = left << right
    else:
        raise NotUnderstood(f"{left} {operator} {right} is not read")
    # Widths are not tracked, so a result that may have overflowed is not trusted.
    bits = 31 if max(abs(left), abs(right)) < 2**31 else 63
    if whole and not -(2**bits) <= result < 2**bits:
        raise NotUnderstood(f"{left} {operator} {right} may overflow")
    return result


def is_value_type(cpp_type: str) -> bool:
    others = r"float|double|bool|char|string|string_view|AscendString|DataType|Format|Option"
    return cpp_type in _INTEGER_TYPES or bool(re.fullmatch(rf"{others}|(vector|initializer_list)<.*>", cpp_type))


def convert(value: Any, cpp_type: str) -> Any:
    """`value` as a variable of this type would hold it. `cpp_type` is `bare`."""
    if not is_value_type(cpp_type):
        raise NotUnderstood(f"the type {quoted(cpp_type)} is not read")
    if cpp_type.endswith(">"):
        element = cpp_type.partition("<")[2][:-1]
        return tuple(convert(item, element) for item in _items(value, nested=element.endswith(">")))
    if isinstance(value, tuple) and len(value) == 1:
        value = value[0]
    if kind := {"DataType": "dtype", "Format": "format", "Option": "presence"}.get(cpp_type):
        return Enumerator(kind, enumerator(value, kind))
    if cpp_type in ("char", "string", "string_view", "AscendString"):
        return text_of(value)
    if isinstance(value, Enumerator) and value.kind == "dtype":
        value = _CODES[value.name]
    if not isinstance(value, int | float) or (cpp_type in _INTEGER_TYPES and not math.isfinite(value)):
        raise NotUnderstood(f"expected a value of type {cpp_type}")
    if cpp_type not in _INTEGER_TYPES:
        return bool(value) if cpp_type == "bool" else float(value)
    bits, signed = _INTEGER_TYPES[cpp_type]
    offset = 1 << bits - 1 if signed else 0
    return (int(value) + offset) % (1 << bits) - offset


def attribute_value(value: Any, attribute_type: str) -> Any:
    if element := attribute_type.partition("list_")[2]:
        return [attribute_value(item, element) for item in _items(value, nested=element.startswith("list_"))]
    if attribute_type == "type":
        return enumerator(value, "dtype")
    return convert(value, "int64_t" if attribute_type == "int" else attribute_type)


def text_of(value: Any) -> str:
    if not isinstance(value, str):
        raise NotUnderstood("expected a string")
    return value


def enumerator(value: Any, kind: str) -> str:
    if not isinstance(value, Enumerator) or value.kind != kind:
        raise NotUnderstood(f"expected a {kind}")
    return value.name


def enumerators(value: Any, kind: str) -> tuple[str, ...]:
    return tuple(enumerator(item, kind) for item in _items(value, nested=False))


def _items(value: Any, *, nested: bool) -> tuple[Any, ...]:
    if not isinstance(value, tuple):
        raise NotUnderstood("expected a list")
    # Braces around a list are that list.
    return value[0] if not nested and len(value) == 1 and isinstance(value[0], tuple) else value
