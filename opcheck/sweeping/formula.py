"""Arithmetic on a sweep's names. It is the spec language's, except that a division must come out even."""

from __future__ import annotations

import ast
from collections.abc import Mapping
from typing import Any, Final

from opcheck.model.errors import InputError
from opcheck.model.tensor import MAX_SIZE
from opcheck.spec.compiler import compile_expression, function_of
from opcheck.spec.functions import MAX_ITEMS
from opcheck.spec.logic import EVALUATION_ERRORS
from opcheck.spec.syntax import parse

FORMULA_RULE: Final = "formula"
"""The rule for a formula that gives no size, as 32/3 does not."""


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


class SweptFormula:
    def __init__(self, source: str) -> None:
        """Raises `ExpressionError`."""
        self.source = source.strip()
        self.names, code, *_ = compile_expression(self.source)
        self._compute = function_of(code)
        self._divisions: list[tuple[SweptFormula, SweptFormula]] | None = None

    def value(self, values: Values) -> Any:
        """Raises `NoValue`; or `InputError`, where it is the formula that is wrong and not the numbers."""
        values.turns = 0
        try:
            return self._compute(values)
        except ArithmeticError as error:
            reason = "divides by 0" if isinstance(error, ZeroDivisionError) else "is too large"
            raise NoValue(
                f"{self.source} {reason}", f"choose values for which {self.source} can be worked out"
            ) from None
        except EVALUATION_ERRORS as error:
            self._require_even_divisions(values)  # as in `[1] * (E/EP)`
            raise InputError(f"{self._with_values(values)} can't be worked out ({error})") from None

    def whole(self, values: Values) -> Any:
        """The value, for a place that takes no fraction."""
        value = self.value(values)
        return value if type(value) is int else self._without_fractions(value, values)

    def size(self, values: Values) -> int:
        size = self.whole(values)
        if type(size) is not int:
            raise InputError(f"{self._with_values(values)} is {size!r}, which is not a size")
        if not 0 <= size <= MAX_SIZE:
            raise NoValue(f"{self.source} is {size}, which no size can be", f"{self.source} must be from 0 to 2^63 - 1")
        return size

    def _without_fractions(self, value: Any, values: Values) -> Any:
        if isinstance(value, tuple):
            return tuple(self._without_fractions(item, values) for item in value)
        if type(value) is not float:
            return value
        # Half a head of 128 channels is not 64 channels, so a whole result does not excuse a division.
        self._require_even_divisions(values)
        if not value.is_integer():
            raise NoValue(f"{self.source} is {value:g}", f"{self.source} must be a whole number")
        return int(value)

    def _require_even_divisions(self, values: Values) -> None:
        if self._divisions is None:
            self._divisions = _divisions_in(parse(self.source))
        uneven = []
        for top, bottom in self._divisions:
            try:
                whole, parts = top._compute(values), bottom._compute(values)
            except EVALUATION_ERRORS:  # it lies in a branch that is not taken, or reads a loop's variable
                continue
            if type(whole) is int and type(parts) is int and parts and whole % parts:
                uneven.append((whole < parts, top.source, bottom.source, whole, parts))
        if uneven:  # one that gives less than 1 may be inside a max(..., 1), so any other goes first
            _, top_source, bottom_source, whole, parts = min(uneven, key=lambda each: each[0])
            message = f"{_named(top_source, whole)} does not split into {parts} equal parts"
            raise NoValue(message, f"{bottom_source} must divide {top_source}")

    def _with_values(self, values: Mapping[str, Any]) -> str:
        return f"{self.source}, with {', '.join(f'{name}={values[name]}' for name in self.names)},"


def _divisions_in(tree: ast.expr) -> list[tuple[SweptFormula, SweptFormula]]:
    divisions = (node for node in ast.walk(tree) if isinstance(node, ast.BinOp) and isinstance(node.op, ast.Div))
    return [(SweptFormula(ast.unparse(node.left)), SweptFormula(ast.unparse(node.right))) for node in divisions]


def _named(source: str, value: int) -> str:
    return source if source == str(value) else f"{source} ({value})"
