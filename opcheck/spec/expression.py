"""A spec's expressions, and its messages with expressions inside."""

from __future__ import annotations

from collections.abc import Callable
from typing import Any, Literal, NamedTuple, Protocol, TypeAlias

from opcheck.model.unknown import Undecided
from opcheck.spec.compiler import Compiled, compile_expression, function_of

KeyPath: TypeAlias = tuple[str | int, ...]
"""The keys and indices that lead to a value in a spec's YAML."""

Role: TypeAlias = Literal["condition", "size", "shape", "shapes", "dtype", "items", "value"]
"""What an expression's place in the spec asks it to give."""


class Names(Protocol):
    """What an expression is evaluated in."""

    exact: bool
    """Whether the call has no unknown and no named size, so that plain Python is worth trying."""

    def __getitem__(self, name: str, /) -> Any: ...

    def spend(self, items: Any) -> Any:
        """`items`, once counted against the work that one call may take."""


class Expression:
    __slots__ = ("_three_valued", "asks_for", "literals", "names", "orders", "plain", "role", "source", "where")

    names: tuple[str, ...]
    """Those that it reads, in order of first mention."""
    literals: tuple[Any, ...]
    """The numbers, strings and dtypes that it spells out."""
    asks_for: tuple[str, ...]
    """The arguments of which it asks `present(...)`."""
    orders: bool
    """Whether it has `<`, `<=`, `>` or `>=`."""

    def __init__(self, source: str, compiled: Compiled, role: Role = "value", where: KeyPath = ()) -> None:
        self.source, self.role, self.where = source, role, where
        self.names, code, self.literals, self.asks_for, self.orders = compiled
        self.plain = function_of(code)
        self._three_valued: Callable[[Names], Any] | None = None

    @property
    def numbers(self) -> list[int]:
        return [literal for literal in self.literals if type(literal) is int]

    def __repr__(self) -> str:
        return f"Expression({self.source!r})"

    def __reduce__(self) -> tuple[Any, ...]:
        compiled = self.names, self.plain.__code__, self.literals, self.asks_for, self.orders
        return Expression, (self.source, compiled, self.role, self.where)

    def __call__(self, scope: Names) -> Any:
        if scope.exact:
            try:
                return self.plain(scope)
            except Undecided:
                pass
        return self.three_valued(scope)

    def three_valued(self, scope: Names) -> Any:
        if self._three_valued is None:
            self._three_valued = function_of(compile_expression(self.source, three_valued=True)[1])
        return self._three_valued(scope)


class Template(NamedTuple):
    """Text such as "rows of {H} elements"."""

    source: str
    parts: tuple[str | Expression, ...]
