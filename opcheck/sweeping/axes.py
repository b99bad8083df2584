"""What a sweep varies: each name with its values."""

from __future__ import annotations

import math
import re
from collections.abc import Iterable, Mapping, Sequence
from itertools import islice
from numbers import Number
from typing import Any, Final, TypeAlias

from opcheck.model.errors import InputError
from opcheck.model.target import Target, parse_target
from opcheck.model.words import quoted
from opcheck.sweeping.brackets import split_outside_brackets

Axes: TypeAlias = dict[str, Sequence[Any]]

MAX_COMBINATIONS: Final = 1_000_000

_RANGE: Final = re.compile(r"(-?\d{1,18})\.\.(-?\d{1,18})(?:\.\.(\d{1,18}))?")
_WHOLE: Final = re.compile(r"[-+]?\d{1,100}")
_REAL: Final = re.compile(r"[-+]?(\d+\.?\d*|\.\d+)(e[-+]?\d{1,2})?", re.IGNORECASE)


def parse_axes(words: Iterable[str]) -> Axes:
    """From words such as `TP=1,2,4`, `S=128..512..128` and `soc=A2,A3`."""
    axes: dict[str, list[Sequence[Any]]] = {}
    for word in words:
        name, equals, text = (part.strip() for part in word.partition("="))
        if not equals:
            raise InputError(f"--over takes NAME=VALUE,VALUE,..., such as TP=1,2,4; not {quoted(word)}")
        if name in axes:
            raise InputError(f"--over gives {name} twice; write all its values in one")
        items = (item.strip() for item in split_outside_brackets(text, "[,，]"))
        axes[name] = [_values_of(item, name) for item in items if item]
    _require_few({name: sum(map(len, runs)) for name, runs in axes.items()})  # before a long range is spelled out
    return checked_axes({name: [value for run in runs for value in run] for name, runs in axes.items()})


def checked_axes(over: Mapping[str, Any]) -> Axes:
    """A lone value counts as a list of one, and a repeated one counts once."""
    lists = {str(name): _as_list(values) for name, values in over.items()}
    _require_few({name: len(values) for name, values in lists.items()})
    for name, values in lists.items():
        if not name.isidentifier():
            raise InputError(f"{quoted(name)} can't be swept, since it is not a name")
        if not values:
            raise InputError(f"{name} has no values to try")
        for value in values if name in Target._fields else ():
            parse_target(**dict.fromkeys(Target._fields) | {name: value})
    return {name: [*{repr(value): value for value in values}.values()] for name, values in lists.items()}


def _as_list(values: Any) -> list[Any]:
    """NumPy's numbers become Python's. One more than the limit is enough to be refused."""
    given = (
        islice(values, MAX_COMBINATIONS + 1)
        if isinstance(values, Iterable) and not isinstance(values, str)
        else [values]
    )
    return [value.item() if isinstance(value, Number) and hasattr(value, "item") else value for value in given]


def _values_of(item: str, name: str) -> Sequence[Any]:
    if name in Target._fields:  # 9.0 and 950 are names there
        return [item]
    if span := _RANGE.fullmatch(item):
        first, last, step = int(span[1]), int(span[2]), int(span[3] or 1)
        if first > last or not step:
            raise InputError(f"{name}={item} has no values; a range is FIRST..LAST or FIRST..LAST..STEP, upwards")
        return range(first, last + 1, step)
    if _WHOLE.fullmatch(item):
        return [int(item)]
    return [float(item) if _REAL.fullmatch(item) else {"true": True, "false": False}.get(item.lower(), item)]


def _require_few(counts: Mapping[str, int]) -> None:
    if (total := math.prod(counts.values())) > MAX_COMBINATIONS:
        factors = " x ".join(f"{count:,} of {name}" for name, count in counts.items() if count > 1)
        raise InputError(f"that is {total:,} combinations ({factors}); a sweep takes at most {MAX_COMBINATIONS:,}")
