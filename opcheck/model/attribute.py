"""Attribute values, from text or from Python objects, by their declared type."""

from __future__ import annotations

import ast
import re
from collections.abc import Callable, Mapping
from typing import Any, Final

from opcheck.model.dtype import BY_CODE, parse_dtype
from opcheck.model.errors import InputError
from opcheck.model.spelling import without_size_call
from opcheck.model.unknown import Unknown
from opcheck.model.words import listed, quoted

MAX_ITEMS: Final = 1_000_000
_INT64: Final = range(-(2**63), 2**63)
_NO_DTYPE_CODES: Final = (-1, 28)
_TRUTH: Final = {"true": True, "false": False, "1": True, "0": False}


class Respelled(str):
    """A string that the caller wrote as another word."""

    written: str


def as_written(value: Any) -> Any:
    return value.written if isinstance(value, Respelled) else value


def parse_attribute(kind: str, value: Any, words: Mapping[str, Any] | None = None) -> Any:
    """`value` as an int, float, bool, string, dtype name, or tuple of those; None if it stands for no value."""
    if value is None:
        return words.get("none") if words and kind == "string" else None
    if isinstance(value, Unknown):
        return value
    if isinstance(value, str):
        if words and value.lower() in words:
            return words[value.lower()]
        if kind != "string" and value.strip() in ("None", "null"):
            return None
    elif hasattr(value, "tolist") and not isinstance(value, type):  # NumPy's and PyTorch's scalars and arrays
        value = value.tolist()
    if words and (type(value) is int or kind == "dtype") and str(value) in words:
        return words[str(value)]
    try:
        return _parse(kind, value)
    except InputError:
        raise
    except (ValueError, TypeError, KeyError, SyntaxError, OverflowError, RecursionError, MemoryError):
        wanted = _DESCRIPTIONS.get(kind) or f"a {kind.replace('_', ' of ')} such as {_LIST_EXAMPLES.get(kind, '[3,5]')}"
        raise InputError(f"{quoted(value)} is not {listed([wanted, *(words or ())], 'or')}") from None


def spell_value(value: Any) -> str:
    """A value as the command line takes it."""
    if isinstance(value, tuple | list):
        return f"[{','.join(map(spell_value, value))}]"
    return str(value).lower() if isinstance(value, bool) else str(value)


def _parse(kind: str, value: Any) -> Any:
    if not kind.startswith("list_"):
        return _SCALARS[kind](value)
    items = _split_list(value) if isinstance(value, str) else value
    if not isinstance(items, list | tuple | range):
        items = [items]
    if len(items) > MAX_ITEMS:
        raise InputError(f"a list may have at most {MAX_ITEMS:,} items")
    member = kind.removeprefix("list_")
    return tuple(item if isinstance(item, Unknown) else _parse(member, item) for item in items)


def _split_list(text: str) -> Any:
    text = without_size_call(text)
    inner = text[1:-1].strip() if text[:1] + text[-1:] in ("[]", "()", "{}") else text
    if not text:
        raise ValueError
    if "[" in inner or "(" in inner:
        return ast.literal_eval(text)
    return [word.strip().strip("'\"") for word in inner.removesuffix(",").split(",")] if inner else []


def _int(value: Any) -> int:
    if isinstance(value, str):
        value = int(value) if re.fullmatch(r"\s*[+-]?\d+\s*", value) else float(value)
    if value != int(value):  # 2.0 will do, as test-case files often write it so
        raise ValueError
    if int(value) not in _INT64:
        raise InputError("the number does not fit in 64 bits")
    return int(value)


def _float(value: Any) -> float:
    if isinstance(value, bool):
        raise ValueError
    return float(value)


def _bool(value: Any) -> bool:
    return _TRUTH[str(value).strip().lower()]


def _string(value: Any) -> str:
    if not isinstance(value, str):
        raise ValueError
    return value


def _dtype(value: Any) -> str | None:
    text = value.__name__ if isinstance(value, type) else str(value)
    if not re.fullmatch(r"\s*-?\d+(\.0)?\s*", text):
        return parse_dtype(text)
    code = _int(text)
    return None if code in _NO_DTYPE_CODES else BY_CODE[code]


_SCALARS: Final[dict[str, Callable[[Any], Any]]] = {
    "int": _int,
    "float": _float,
    "bool": _bool,
    "string": _string,
    "dtype": _dtype,
}
_DESCRIPTIONS: Final = {
    "int": "a whole number",
    "float": "a number",
    "bool": "true or false",
    "string": "a string",
    "dtype": "a dtype's name or number",
}
_LIST_EXAMPLES: Final = {"list_bool": "[true,false]", "list_list_int": "[[0,1],[2,3]]", "list_dtype": "[f16,f32]"}

ATTRIBUTE_TYPES: Final = (*_SCALARS, *(f"list_{kind}" for kind in _SCALARS), "list_list_int")
