"""Arithmetic on a sweep's names. It is the spec language's, except that a division must come out even."""

from __future__ import annotations

import ast
import math
from collections.abc import Callable
from functools import cached_property
from typing import Any, Final

from opcheck.model.attribute import spell_value
from opcheck.model.errors import InputError
from opcheck.model.tensor import MAX_SIZE
from opcheck.model.words import quoted
from opcheck.spec.compiler import compile_expression, function_of
from opcheck.spec.functions import MAX_ITEMS, divide
from opcheck.spec.logic import EVALUATION_ERRORS
from opcheck.spec.syntax import parse

FORMULA_RULE: Final = "formula"
"""The rule for a formula that gives no size, as 32/3 does not."""

_ROUNDING_ERROR: Final = 1e-12
"""90 * 0.7 is not quite 63 in floating point."""


class Values(dict[str, Any]):
    """What formulas are evaluated in."""

    turns = 0

    def spend(self, items: Any) -> Any:
        self.turns += len(items)
        if self.turns > MAX_ITEMS:
            raise OverflowError(f"more than {MAX_ITEMS:,} turns of a loop")
        return items


class NoValue(Exception):
    """A formula has no usable value in this combination. The hint holds no value, so it is the same in the next."""

    def __init__(self, message: str, hint: str) -> None:
        self.message, self.hint = message, hint


class _Uneven(Exception):
    pass


def _divide_evenly(whole: Any, parts: Any) -> Any:
    """A half or a quarter may yet be rounded up to one copy by `max`. No other fraction has a meaning."""
    if type(whole) is int and type(parts) is int and whole % parts and parts % whole:
        raise _Uneven
    return divide(whole, parts)


class SweptFormula:
    """Its methods raise `NoValue`; or `InputError`, where it is the formula that is wrong and not the numbers."""

    def __init__(self, source: str) -> None:
        """Raises `ExpressionError`."""
        self.source = source.strip()
        self.names, code, *_ = compile_expression(self.source)
        self._real, self._even = function_of(code), function_of(code, _divide_evenly)

    def value(self, values: Values) -> Any:
        return self._computed(self._real, values)

    def whole(self, values: Values) -> Any:
        """The value, for a place that takes no fraction."""
        value = self._computed(self._even, values)
        return value if type(value) is int else self._without_fractions(value, values)

    def size(self, values: Values) -> int:
        size = self.whole(values)
        if type(size) is not int:
            raise InputError(f"{self.source} is {quoted(spell_value(size))}, which is not a size")
        if not 0 <= size <= MAX_SIZE:
            raise NoValue(f"{self.source} is {size}, which no size can be", f"{self.source} must be 0 to 2^63 - 1")
        return size

    def _computed(self, compute: Callable[[Values], Any], values: Values) -> Any:
        values.turns = 0
        try:
            return compute(values)
        except _Uneven:
            self._blame_a_division(values)
            raise NoValue(
                f"{self.source} does not divide evenly", f"each / in {self.source} must leave no rest"
            ) from None
        except ArithmeticError as error:
            reason = "divides by 0" if isinstance(error, ZeroDivisionError) else "is too large"
            raise NoValue(f"{self.source} {reason}", f"choose values for which {self.source} has one") from None
        except EVALUATION_ERRORS as error:
            self._blame_a_division(values)  # as in `[1] * (E/EP)`
            given = ", ".join(f"{name}={values[name]!r}" for name in self.names)
            raise InputError(f"{self.source} can't be worked out from {given} ({error})") from None

    def _without_fractions(self, value: Any, values: Values) -> Any:
        if isinstance(value, tuple):
            return tuple(self._without_fractions(item, values) for item in value)
        if type(value) is not float:
            return value
        # Half a head of 128 channels is not 64 channels, so a whole result does not excuse a division.
        self._blame_a_division(values)
        if not (math.isfinite(value) and math.isclose(value, round(value), rel_tol=_ROUNDING_ERROR)):
            raise NoValue(f"{self.source} is {value:.10g}", f"{self.source} must be a whole number")
        return round(value)

    def _blame_a_division(self, values: Values) -> None:
        """Raises `NoValue` if one is uneven."""
        for top, bottom, may_copy in self._divisions:
            try:
                whole, parts = top._real(values), bottom._real(values)
            except EVALUATION_ERRORS:  # it lies in a branch that is not taken, or reads a loop's variable
                continue
            if (
                type(whole) is int
                and type(parts) is int
                and parts
                and whole % parts
                and (parts % whole or not may_copy)
            ):
                named = top.source if top.source == str(whole) else f"{top.source} ({whole})"
                hint = f"{bottom.source} must divide {top.source}" + (", or be a multiple of it" if may_copy else "")
                raise NoValue(f"{named} does not split into {parts} equal parts", hint)

    @cached_property
    def _divisions(self) -> list[tuple[SweptFormula, SweptFormula, bool]]:
        """The two sides of each, and whether it stands directly in a `max`."""
        nodes = [*ast.walk(parse(self.source))]
        calls = (node for node in nodes if isinstance(node, ast.Call) and ast.unparse(node.func) == "max")
        in_max = [argument for call in calls for argument in call.args]
        return [
            (SweptFormula(ast.unparse(node.left)), SweptFormula(ast.unparse(node.right)), node in in_max)
            for node in nodes
            if isinstance(node, ast.BinOp) and isinstance(node.op, ast.Div)
        ]
