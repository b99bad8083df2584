"""Cells that hold Python literals. They are parsed, and never run."""

from __future__ import annotations

import ast
from collections import Counter
from collections.abc import Mapping
from typing import Any, Final

from opcheck.model.errors import InputError
from opcheck.model.words import quoted

_WORDS: Final = {"inf": float("inf"), "nan": float("nan"), "none": None, "true": True, "false": False}


class _BareWords(ast.NodeTransformer):
    """Turns `inf`, `nan`, `ELEWISE`, `torch.float16` and `float('inf')` into constants."""

    def visit_Name(self, node: ast.Name) -> ast.AST:
        return ast.Constant(_WORDS.get(node.id.lower(), node.id))

    def visit_Attribute(self, node: ast.Attribute) -> ast.AST:
        return ast.Constant(_WORDS.get(node.attr, ast.unparse(node)))

    def visit_Call(self, node: ast.Call) -> ast.AST:
        is_float = ast.unparse(node.func) == "float" and len(node.args) == 1
        return ast.Constant(float(ast.literal_eval(node.args[0]))) if is_float else node

    def visit_UnaryOp(self, node: ast.UnaryOp) -> ast.AST:
        is_word = isinstance(node.operand, ast.Name) and node.operand.id.lower() not in _WORDS
        return ast.Constant(ast.unparse(node)) if is_word else self.generic_visit(node)


def read_literal(cells: Mapping[str, str], column: str) -> Any:
    if column not in cells:
        return None
    try:
        return ast.literal_eval(_BareWords().visit(ast.parse(cells[column], mode="eval")))
    except (SyntaxError, ValueError, TypeError, RecursionError, MemoryError):
        raise InputError(f"{column} is not a Python literal: {quoted(cells[column])}") from None


def repeated_keys(cells: Mapping[str, str], column: str) -> list[str]:
    """Of a cell that has been read. Python keeps only the last value of each."""
    node = ast.parse(cells.get(column, "{}"), mode="eval").body
    keys = Counter(key.value for key in getattr(node, "keys", ()) if isinstance(key, ast.Constant))
    return [str(key) for key, count in keys.items() if count > 1]
