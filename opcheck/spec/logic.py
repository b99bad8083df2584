"""Three-valued logic, and absence: what expressions fall back on when plain Python can't decide."""

from __future__ import annotations

import operator
from collections.abc import Callable, Iterable
from typing import Any, Final, NoReturn, TypeAlias

from opcheck.model.unknown import Undecided, Unknown

Lazy: TypeAlias = Callable[[], Any]

EVALUATION_ERRORS: Final = (ArithmeticError, LookupError, TypeError, ValueError, AttributeError, RecursionError)
"""What an expression raises on values that its author did not foresee, such as a division by zero."""


class Skip(Exception):
    """An expression came to read something that the call does not have."""


class Unbound(Skip):
    """An expression read a size that no input has bound yet."""

    def __init__(self, name: str) -> None:
        self.name = name


class _Absent:
    """An optional argument that was not given: false, equal to nothing else, and not to be read."""

    def __repr__(self) -> str:
        return "None"

    def __bool__(self) -> bool:
        return False

    def _skip(self, *_: object) -> NoReturn:
        raise Skip

    __add__ = __radd__ = __sub__ = __rsub__ = __mul__ = __rmul__ = __neg__ = __abs__ = __index__ = _skip
    __floordiv__ = __rfloordiv__ = __truediv__ = __rtruediv__ = __mod__ = __rmod__ = _skip
    __lt__ = __le__ = __gt__ = __ge__ = __getitem__ = __iter__ = __len__ = __contains__ = _skip
    shape = dtype = rank = numel = format = values = packed = property(_skip)


ABSENT: Final = _Absent()


def truth(value: Any) -> bool | Unknown:
    try:
        return bool(value)
    except Undecided as undecided:
        return undecided.value


def guarded(compute: Lazy) -> Any:
    """The result, or the unknown that `compute` tried to branch on."""
    try:
        return compute()
    except Undecided as undecided:
        return undecided.value


def negation(value: Any) -> bool | Unknown:
    verdict = truth(value)
    return verdict if isinstance(verdict, Unknown) else not verdict


def conjunction(*operands: Lazy) -> Any:
    return _short_circuit(operands, decisive=False)


def disjunction(*operands: Lazy) -> Any:
    return _short_circuit(operands, decisive=True)


def _short_circuit(operands: Iterable[Lazy], decisive: bool) -> Any:
    value: Any = not decisive
    doubt: Unknown | None = None
    for operand in operands:
        value = operand() if doubt is None else _speculate(operand, doubt)
        verdict = truth(value)
        if isinstance(verdict, Unknown):
            doubt = verdict.absorb(doubt)
        elif verdict is decisive:
            # `unknown or 8` is surely true, but which number it gives is still open.
            return value if doubt is None or isinstance(value, bool) or not decisive else doubt
    return value if doubt is None else doubt


def _speculate(operand: Lazy, doubt: Unknown) -> Any:
    """Evaluates what an unknown condition may or may not guard, so that its failing means nothing."""
    try:
        return operand()
    except Unbound:
        raise
    except (Skip, *EVALUATION_ERRORS):
        return doubt


def choice(condition: Any, if_true: Lazy, if_false: Lazy) -> Any:
    verdict = truth(condition)
    if not isinstance(verdict, Unknown):
        return if_true() if verdict else if_false()
    first, second = _speculate(if_true, verdict), _speculate(if_false, verdict)
    return first if equal(first, second) is True else verdict.absorb(first).absorb(second)


def every(values: Iterable[Any]) -> bool | Unknown:
    doubt: Unknown | None = None
    for value in values:
        if value is True:
            continue
        if (verdict := truth(value)) is False:
            return False
        if isinstance(verdict, Unknown):
            doubt = verdict.absorb(doubt)
    return True if doubt is None else doubt


def some(values: Iterable[Any]) -> bool | Unknown:
    return negation(every(map(negation, values)))


def equal(left: Any, right: Any) -> bool | Unknown:
    # Python would call two tuples equal for holding the same unknown object.
    if isinstance(left, tuple) and isinstance(right, tuple):
        return len(left) == len(right) and every(map(equal, left, right))
    return truth(left == right)


def _among(item: Any, items: Any) -> bool | Unknown:
    if isinstance(items, Unknown):
        return items.absorb(item)
    if isinstance(items, str):
        return item if isinstance(item, Unknown) else item in items
    return some(equal(item, other) for other in items)


_COMPARISONS: Final[dict[str, Callable[[Any, Any], Any]]] = {
    "Eq": equal,
    "NotEq": lambda left, right: negation(equal(left, right)),
    "In": _among,
    "NotIn": lambda item, items: negation(_among(item, items)),
    "Lt": operator.lt,
    "LtE": operator.le,
    "Gt": operator.gt,
    "GtE": operator.ge,
}


def compared(operator: str, left: Any, right: Any) -> Any:
    try:
        return _COMPARISONS[operator](left, right)
    except Undecided as undecided:
        return undecided.value


def comparison(operators: tuple[str, ...], *operands: Lazy) -> Any:
    """A chain such as `0 <= a < b`, which stops at the first link that is false."""
    verdicts = []
    left = operands[0]()
    for name, operand in zip(operators, operands[1:], strict=True):
        right = operand()
        verdict = compared(name, left, right)
        if verdict is False:
            return False
        verdicts.append(verdict)
        left = right
    return every(verdicts)
