"""The functions that expressions may call, and arithmetic that can't be made to exhaust the machine."""

from __future__ import annotations

import math
from collections.abc import Callable, Iterable
from itertools import accumulate, pairwise, zip_longest
from typing import Any, Final

from opcheck.model.attribute import as_written
from opcheck.model.dtype import BITS, is_float, promote
from opcheck.model.unknown import DYNAMIC, Unknown
from opcheck.spec.logic import ABSENT, equal, every, negation, some, truth

MAX_ITEMS: Final = 1_000_000
MAX_BITS: Final = 1024
_MAX_INTEGER: Final = 2**MAX_BITS
_MAX_FACTORIAL: Final = 170


def bounded(value: Any) -> Any:
    if type(value) is int:
        if not -_MAX_INTEGER < value < _MAX_INTEGER:
            raise OverflowError(f"an integer of more than {MAX_BITS:,} bits")
    elif isinstance(value, tuple | str | range):
        _check_length(len(value))
    return value


def _check_length(length: int) -> None:
    if length > MAX_ITEMS:
        raise OverflowError(f"a sequence of more than {MAX_ITEMS:,} items")


def multiply(left: Any, right: Any) -> Any:
    if type(left) is int and type(right) is int:
        product = left * right
        return product if -_MAX_INTEGER < product < _MAX_INTEGER else bounded(product)
    for items, count in ((left, right), (right, left)):
        if isinstance(items, tuple | str) and isinstance(count, int):
            _check_length(len(items) * count)
    return left * right


def divide(left: Any, right: Any) -> Any:
    """An exact quotient of integers stays an integer, so that it can be a size."""
    return left // right if type(left) is int and type(right) is int and left % right == 0 else left / right


def remainder(left: Any, right: Any) -> Any:
    if type(left) is str:
        raise TypeError("% does not format text")
    return left % right


def power(base: Any, exponent: Any) -> Any:
    if isinstance(exponent, int) and abs(exponent) > MAX_BITS:
        raise OverflowError(f"an exponent above {MAX_BITS:,}")
    return base.absorb(exponent) if isinstance(base, Unknown) else bounded(base ** _decided(exponent))


def _decided(value: Any) -> Any:
    """`value`, unless it is unknown or a name: the whole expression is then unknown."""
    return value if isinstance(value, int | float | str) or not hasattr(value, "__index__") else value.__index__()


def _present(argument: Any) -> bool | Unknown:
    return argument if isinstance(argument, Unknown) else argument is not ABSENT


def _known(size: Any) -> bool | Unknown:
    if isinstance(size, Unknown):
        return False if size is DYNAMIC else size
    return True


def _product(sizes: Iterable[Any]) -> Any:
    product = 1
    for size in sizes:
        product = multiply(product, size)
    return product


def _factorial(n: Any) -> int:
    if _decided(n) > _MAX_FACTORIAL:
        raise OverflowError(f"the factorial of more than {_MAX_FACTORIAL}")
    return math.factorial(n)


def _ceil_div(a: Any, b: Any) -> Any:
    return (a + b - 1) // b


def _distinct(values: Any) -> bool:
    return len(set(map(_decided, values))) == len(values)


def _axes_from_the_right(shapes: tuple[Any, ...]) -> Iterable[tuple[Any, ...]]:
    return zip_longest(*(reversed(tuple(shape)) for shape in shapes), fillvalue=1)


def _broadcastable(*shapes: Any) -> bool | Unknown:
    return every(
        some((equal(a, b), equal(a, 1), equal(b, 1)))
        for sizes in _axes_from_the_right(shapes)
        for position, a in enumerate(sizes)
        for b in sizes[:position]
    )


def _broadcast(*shapes: Any) -> tuple[Any, ...]:
    if _broadcastable(*shapes) is False:
        raise ValueError("the shapes do not broadcast")
    return tuple(map(_broadcast_size, _axes_from_the_right(shapes)))[::-1]


def _broadcast_size(sizes: tuple[Any, ...]) -> Any:
    wide = [size for size in sizes if negation(equal(size, 1)) is not False]
    if number := [size for size in wide if isinstance(size, int)]:
        return number[0]
    if not wide:
        return 1
    # Of two different names, either might be the 1.
    agreed = every(equal(wide[0], size) for size in wide[1:])
    return agreed if isinstance(agreed, Unknown) else wide[0]


def _sum(values: Iterable[Any]) -> Any:
    return sum(values)  # with no start value, so that it can't join sequences


FUNCTIONS: Final[dict[str, Callable[..., Any]]] = {
    "present": _present,
    "known": _known,
    "surely": lambda condition: truth(condition) is True,
    "len": len,
    "min": min,
    "max": max,
    "sum": _sum,
    "abs": abs,
    "all": every,
    "any": some,
    "int": lambda value: int(_decided(value)),
    "range": lambda *bounds: tuple(bounded(range(*bounds))),
    "zip": lambda *lists: tuple(zip(*lists, strict=False)),
    "enumerate": lambda items: tuple(enumerate(items)),
    "sorted": lambda items: tuple(sorted(items)),
    "reversed": lambda items: tuple(items)[::-1],
    "prod": _product,
    "factorial": _factorial,
    "ceil_div": _ceil_div,
    "align": lambda a, b: multiply(_ceil_div(a, b), b),
    "diff": lambda totals: tuple(b - a for a, b in pairwise((0, *totals))),
    "running_totals": lambda counts: tuple(accumulate(counts)),
    "even_split": lambda total, parts: tuple(total // parts + (at < total % parts) for at in bounded(range(parts))),
    "distinct": _distinct,
    "broadcastable": _broadcastable,
    "broadcast": _broadcast,
    "bits": lambda dtype: BITS[_decided(dtype)],
    "bytes": lambda dtype: _ceil_div(BITS[_decided(dtype)], 8),
    "promote": lambda *dtypes: promote(*map(_decided, dtypes)),
    "is_float": lambda dtype: is_float(_decided(dtype)),
    "as_written": as_written,
    "utf8_len": lambda text: len(_decided(text).encode(errors="surrogateescape")),
}
