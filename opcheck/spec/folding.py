"""Simplifies expressions, given what some of their names can be."""

from __future__ import annotations

import ast
import operator
from collections.abc import Callable, Collection, Mapping
from typing import Any, Final

from opcheck.spec.compiler import CONSTANTS
from opcheck.spec.syntax import ExpressionError, parse

_COMPARISONS: Final[dict[type[ast.cmpop], Callable[[Any, Any], Any]]] = {
    ast.Eq: operator.eq,
    ast.NotEq: operator.ne,
    ast.Lt: operator.lt,
    ast.LtE: operator.le,
    ast.Gt: operator.gt,
    ast.GtE: operator.ge,
    ast.In: lambda item, items: item in items,
    ast.NotIn: lambda item, items: item not in items,
}


class Folder(ast.NodeTransformer):
    """`possible` lists every value of some names. `absent` inputs are never given, and `single` ones are no lists."""

    def __init__(self, possible: Mapping[str, list[Any]], absent: Collection[str], single: Collection[str]) -> None:
        self.possible, self._absent, self._single = dict(possible), absent, single

    def fold(self, source: Any) -> Any:
        """The simpler source; a bool if it is decided. What is no expression, or can't be simplified, is unchanged."""
        tree = _tree(source)
        if tree is None:
            return source
        before, folded = ast.dump(tree), self.visit(tree)
        if ast.dump(folded) == before:
            return source
        return truth if (truth := _truth(folded)) is not None else ast.unparse(folded)

    def learn(self, name: str, source: Any) -> None:
        """Notes the values of a name that stands for an expression, if they can be listed."""
        if (tree := _tree(str(source))) and (values := self._values(tree)):
            self.possible[name] = values

    def reads_absent(self, source: Any) -> bool:
        tree = _tree(source)
        return bool(tree and any(isinstance(node, ast.Name) and node.id in self._absent for node in ast.walk(tree)))

    def _values(self, node: ast.expr) -> list[Any]:
        """Empty if they are not known."""
        match node:
            case ast.Constant(value=value):
                return [value]
            case ast.Name(id=name):
                return [CONSTANTS[name]] if name in CONSTANTS else self.possible.get(name, [])
            case ast.IfExp(body=body, orelse=otherwise) if self._values(body) and self._values(otherwise):
                return list(dict.fromkeys(self._values(body) + self._values(otherwise)))
            case ast.List(elts=items) if all(len(self._values(item)) == 1 for item in items):
                return [tuple(self._values(item)[0] for item in items)]
        return []

    def visit_Name(self, node: ast.Name) -> ast.expr:
        values = self.possible.get(node.id, [])
        return ast.Constant(values[0]) if len(values) == 1 and isinstance(values[0], int | float | str) else node

    def visit_Call(self, node: ast.Call) -> ast.AST:
        match node:
            case ast.Call(func=ast.Name(id="present"), args=[ast.Name(id=name)]) if name in self._absent:
                return ast.Constant(False)
            case ast.Call(func=ast.Name(id="len"), args=[ast.Name(id=name)]) if name in self._single:
                return ast.Constant(1)
        return self.generic_visit(node)

    def visit_UnaryOp(self, node: ast.UnaryOp) -> ast.expr:
        self.generic_visit(node)
        truth = _truth(node.operand)
        return ast.Constant(not truth) if isinstance(node.op, ast.Not) and truth is not None else node

    def visit_BinOp(self, node: ast.BinOp) -> ast.expr:
        self.generic_visit(node)
        return node.right if isinstance(node.op, ast.Add) and self._values(node.left) == [0] else node

    def visit_BoolOp(self, node: ast.BoolOp) -> ast.expr:
        self.generic_visit(node)
        deciding = isinstance(node.op, ast.Or)
        if any(_truth(value) is deciding for value in node.values):
            return ast.Constant(deciding)
        node.values = [value for value in node.values if _truth(value) is None]
        return node if len(node.values) > 1 else node.values[0] if node.values else ast.Constant(not deciding)

    def visit_IfExp(self, node: ast.IfExp) -> ast.expr:
        self.generic_visit(node)
        truth = _truth(node.test)
        return node if truth is None else node.body if truth else node.orelse

    def visit_Compare(self, node: ast.Compare) -> ast.expr:
        self.generic_visit(node)
        operands = [self._values(operand) for operand in (node.left, *node.comparators)]
        try:
            links = [
                {bool(_COMPARISONS[type(kind)](left, right)) for left in lefts for right in rights}
                for kind, lefts, rights in zip(node.ops, operands, operands[1:], strict=False)
            ]
        except TypeError:  # lint reports it, with its place
            return node
        if {False} in links:
            return ast.Constant(False)
        return ast.Constant(True) if all(link == {True} for link in links) else node


def _tree(source: Any) -> ast.expr | None:
    try:
        return parse(source) if isinstance(source, str) else None
    except ExpressionError:
        return None


def _truth(node: ast.expr) -> bool | None:
    return node.value if isinstance(node, ast.Constant) and isinstance(node.value, bool) else None
