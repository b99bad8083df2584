"""The items of a JSON list, each with its line, so that the items before a fault are not lost."""

from __future__ import annotations

import json
import re
from collections import Counter
from collections.abc import Callable, Iterable, Iterator
from typing import Any, Final

from opcheck.formats.entry import MALFORMED, Entry, broken
from opcheck.model.errors import InputError
from opcheck.model.words import quoted

_BETWEEN_ITEMS: Final = re.compile(r"[\s,]*")


class _Repeating(dict[str, Any]):
    """An object that gives a key twice."""

    key: str


def _object(pairs: list[tuple[str, Any]]) -> dict[str, Any]:
    if len(found := dict(pairs)) == len(pairs):
        return found
    repeating = _Repeating(found)
    repeating.key = Counter(key for key, _ in pairs).most_common(1)[0][0]
    return repeating


DECODER: Final = json.JSONDecoder(object_pairs_hook=_object)


def repeated_key(line: int, item: Any) -> Entry | None:
    """The broken entry for an item of `DECODER`'s that gives a key twice, and so has lost a value."""
    waiting = [item]
    while waiting:
        value = waiting.pop()
        if type(value) is _Repeating:
            op = item.get("op") if isinstance(item, dict) else None
            return broken(line, f"{quoted(value.key)} is given twice", str(op or ""))
        waiting += value.values() if type(value) is dict else value if type(value) is list else ()
    return None


def json_items(text: str) -> Iterator[tuple[int, Any]]:
    """Also reads objects that merely follow one another. Raises `json.JSONDecodeError` on reaching a fault."""
    is_list = text.lstrip().startswith("[")
    position, counted_to, line = text.index("[") + 1 if is_list else 0, 0, 1
    while True:
        position = _skip(text, position)
        if is_list and text.startswith("]", position):
            position = _skip(text, position + 1)
            is_list = text.startswith("[", position)
            position += is_list
            continue
        if position == len(text) and not is_list:
            return
        line += text.count("\n", counted_to, position)
        counted_to = position
        try:
            item, position = DECODER.raw_decode(text, position)
        except json.JSONDecodeError:
            raise
        except (RecursionError, ValueError):
            raise json.JSONDecodeError("too deep a value, or too long a number", text, position) from None
        yield line, item


def _skip(text: str, position: int) -> int:
    gap = _BETWEEN_ITEMS.match(text, position)
    return gap.end() if gap else position


def entries_of(items: Iterable[tuple[int, Any]], read: Callable[[int, Any], Iterable[Entry]]) -> Iterator[Entry]:
    """What `read` makes of each item, with a broken entry for an item that it can't read, or where the JSON breaks."""
    try:
        for line, item in items:
            try:
                yield from [twice] if (twice := repeated_key(line, item)) else list(read(line, item))
            except InputError:
                raise
            except MALFORMED as error:
                yield broken(line, explain_malformed(error))
    except json.JSONDecodeError as error:
        yield broken(error.lineno, f"the JSON breaks off at column {error.colno} ({error.msg}); the rest was not read")


def explain_malformed(error: Exception) -> str:
    if isinstance(error, KeyError):
        return f"the key {error} is missing"
    return str(error) if isinstance(error, ValueError) else f"a value is not of the kind that belongs there ({error})"
