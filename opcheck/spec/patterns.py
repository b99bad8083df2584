"""Shape patterns, such as `[...batch, 1 | N, groups * R, at_least(S)]`."""

from __future__ import annotations

import ast
import re
from collections.abc import Callable
from enum import Enum, auto
from functools import cache
from typing import NamedTuple

from opcheck.spec.expression import Expression, Role
from opcheck.spec.syntax import parse


class Kind(Enum):
    EXACT = auto()
    EITHER = auto()
    AT_LEAST = auto()
    ANY = auto()
    RUN = auto()
    """Any number of axes."""


class Term(NamedTuple):
    source: str
    kind: Kind
    options: tuple[Expression, ...]
    """One expression; several for `EITHER`; none for `_` and a bare `...`."""
    name: str | None
    """The name, if the term is nothing more (`H`, `...batch`)."""


class Pattern(NamedTuple):
    terms: tuple[Term, ...]
    runs: int
    """How many of the terms stand for any number of axes."""

    def __str__(self) -> str:
        return f"[{', '.join(term.source for term in self.terms)}]"

    @property
    def names(self) -> list[str]:
        return [name for term in self.terms for option in term.options for name in option.names]

    def admits_rank(self, rank: int) -> bool:
        return rank >= len(self.terms) - self.runs if self.runs else rank == len(self.terms)


def parse_term(source: str, expression: Callable[[str, Role], Expression]) -> Term:
    source = source.strip()
    if source in ("_", "..."):
        return Term(source, Kind.ANY if source == "_" else Kind.RUN, (), None)
    if source.startswith("..."):
        kind, texts = Kind.RUN, [source[3:]]
    elif bound := re.fullmatch(r"at_least\((.*)\)", source):
        kind, texts = Kind.AT_LEAST, [bound[1]]
    else:
        texts = source.split("|")
        kind = Kind.EITHER if len(texts) > 1 else Kind.EXACT
    options = tuple(expression(text.strip(), "shape" if kind is Kind.RUN else "size") for text in texts)
    is_name = kind in (Kind.EXACT, Kind.RUN) and options[0].names == (options[0].source,)
    return Term(source, kind, options, options[0].source if is_name else None)


@cache
def degree(source: str, name: str) -> int | None:
    """The degree of an expression as a polynomial in `name` that never falls, or None if it is not one."""

    def of(node: ast.AST) -> int | None:
        if not any(isinstance(inner, ast.Name) and inner.id == name for inner in ast.walk(node)):
            return 0
        if isinstance(node, ast.Name):
            return 1
        if not isinstance(node, ast.BinOp) or (left := of(node.left)) is None or (right := of(node.right)) is None:
            return None
        if isinstance(node.op, ast.Mult):
            return left + right
        if isinstance(node.op, ast.Div):
            return left if left == 1 and not right else None
        if isinstance(node.op, ast.Sub):
            return None if right else left
        return max(left, right) if isinstance(node.op, ast.Add) else None

    return of(parse(source))
