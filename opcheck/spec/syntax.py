"""Which Python a spec's expression may be."""

from __future__ import annotations

import ast
import warnings
from typing import Final

from opcheck.model.words import did_you_mean, quoted
from opcheck.spec.functions import FUNCTIONS, MAX_BITS

MAX_LENGTH: Final = 2000
MAX_DEPTH: Final = 40
FIELDS: Final = ("shape", "rank", "numel", "dtype", "format", "values", "packed")

_ALLOWED: Final = (
    *(ast.Constant, ast.Name, ast.Tuple, ast.List, ast.Starred, ast.Load, ast.Store),
    *(ast.BinOp, ast.Add, ast.Sub, ast.Mult, ast.Div, ast.FloorDiv, ast.Mod, ast.Pow),
    *(ast.UnaryOp, ast.USub, ast.Not, ast.BoolOp, ast.And, ast.Or, ast.IfExp),
    *(ast.Compare, ast.Eq, ast.NotEq, ast.Lt, ast.LtE, ast.Gt, ast.GtE, ast.In, ast.NotIn),
    *(ast.Attribute, ast.Subscript, ast.Slice, ast.Call, ast.ListComp, ast.GeneratorExp, ast.comprehension),
)


class ExpressionError(ValueError):
    """Text that is not an expression of the spec language."""


def parse(source: str) -> ast.expr:
    if len(source) > MAX_LENGTH:
        raise ExpressionError(f"the expression is longer than {MAX_LENGTH:,} characters")
    try:
        with warnings.catch_warnings():
            warnings.simplefilter("ignore")
            tree = ast.parse(" ".join(source.strip().splitlines()), mode="eval").body
    except (RecursionError, MemoryError):
        raise ExpressionError(f"the expression is nested more than {MAX_DEPTH} deep") from None
    except (SyntaxError, ValueError) as error:
        cut_at_comma = source.count("(") != source.count(")")
        reason = "inside [...] or {...}, a comma or bracket needs quotes" if cut_at_comma else error.args[0]
        raise ExpressionError(f"{quoted(source)} is not an expression: {reason}") from None
    _check(tree, 0)
    return tree


def _check(node: ast.AST, depth: int) -> None:
    if depth > MAX_DEPTH:
        raise ExpressionError(f"the expression is nested more than {MAX_DEPTH} deep")
    if not isinstance(node, _ALLOWED):
        advice = "; use present(x)" if isinstance(node, ast.Is | ast.IsNot) else ""
        raise ExpressionError(f"{type(node).__name__} is not part of the spec language{advice}")
    if complaint := _complaint(node):
        raise ExpressionError(complaint)
    for child in ast.iter_child_nodes(node):
        _check(child, depth + 1)


def _complaint(node: ast.AST) -> str:
    match node:
        case ast.Call(func=ast.Name(id=name)) if name not in FUNCTIONS:
            return f"unknown function {quoted(name)}{did_you_mean(name, FUNCTIONS)}"
        case ast.Call(func=function) if not isinstance(function, ast.Name):
            return "only the language's own functions can be called"
        case ast.Attribute(attr=name) if name not in FIELDS:
            return f"a tensor has no {quoted(name)}{did_you_mean(name, FIELDS)}"
        case ast.Attribute(ctx=ast.Store()) | ast.Subscript(ctx=ast.Store()) | ast.comprehension(is_async=1):
            return "a comprehension can only bind plain names"
        case ast.Constant(value=value) if not isinstance(value, int | float | str):
            return f"{value!r} is not a value of the spec language" + ("; use present(x)" if value is None else "")
        case ast.Constant(value=int(value)) if value.bit_length() > MAX_BITS:
            return f"an integer may have at most {MAX_BITS:,} bits"
        case ast.BinOp(op=ast.Pow(), right=exponent) if any(isinstance(n, ast.Pow) for n in ast.walk(exponent)):
            return "an exponent can't itself be a power"
    return ""
