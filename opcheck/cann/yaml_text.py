"""Pieces of YAML in the layout of the built-in specs, which no YAML library writes."""

from __future__ import annotations

import json
import math
import re
from collections.abc import Iterable, Mapping
from typing import Any, Final

_PLAIN: Final = re.compile(r"(?!(true|false|null|y|n|yes|no|on|off)$)[a-z_][\w./-]*", re.IGNORECASE | re.ASCII)


def section(key: str, lines: list[str]) -> list[str]:
    return [f"{key}:", *(f"  {line}" for line in lines)] if lines else []


def aligned(entries: Iterable[tuple[str, str]]) -> list[str]:
    """A line for each key, with the values in one column."""
    values = {(name if name.isidentifier() else json.dumps(name)) + ":": value for name, value in entries}
    width = max(map(len, values), default=0)
    return [f"{key:{width}} {value}" for key, value in values.items()]


def mapping(fields: Mapping[str, str]) -> str:
    """Without the fields that are empty."""
    return "{" + ", ".join(f"{key}: {value}" for key, value in fields.items() if value) + "}"


def sequence(items: Iterable[str]) -> str:
    return f"[{', '.join(items)}]"


def literal(value: Any) -> str:
    if isinstance(value, list):
        return sequence(map(literal, value))
    if isinstance(value, float):
        if not math.isfinite(value):
            return '"nan"' if math.isnan(value) else str(value).replace("inf", ".inf")
        return re.sub(r"^(-?\d+)e", r"\1.0e", repr(value))  # with a point, YAML 1.1 reads it as a number too
    if isinstance(value, str) and _PLAIN.fullmatch(value):
        return value
    return json.dumps(value, ensure_ascii=not str(value).isprintable())
