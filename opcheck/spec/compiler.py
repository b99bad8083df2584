"""Turns a checked syntax tree into a function of the scope.

There are two forms. The plain one is ordinary Python, and raises `Undecided` if it has to branch on an unknown value.
The three-valued one routes every branch through `logic`, and is compiled only for calls that need it.
"""

from __future__ import annotations

import ast
from collections.abc import Callable, Collection, Mapping
from contextlib import suppress
from functools import lru_cache
from types import CodeType, FunctionType
from typing import Any, Final, TypeAlias, cast

from opcheck.model.dtype import BITS
from opcheck.spec import functions, logic
from opcheck.spec.syntax import ExpressionError, parse

Compiled: TypeAlias = tuple[tuple[str, ...], CodeType, tuple[Any, ...], tuple[str, ...], bool]
"""An expression's names, code, literals, tests for presence, and whether it orders. `Expression` explains each."""

CONSTANTS: Final[dict[str, Any]] = {name: name for name in BITS} | {"true": True, "false": False}

_SCOPE: Final = "scope"
_ARITHMETIC: Final = {
    ast.Mult: functions.multiply,
    ast.Div: functions.divide,
    ast.Mod: functions.remainder,
    ast.Pow: functions.power,
}
_HELPERS: Final[tuple[Callable[..., Any], ...]] = (
    *_ARITHMETIC.values(),
    *(tuple, logic.guarded, logic.negation, logic.conjunction, logic.disjunction, logic.choice),
    *(logic.truth, logic.compared, logic.comparison),
)
_GLOBALS: Final[dict[str, Any]] = (
    {"__builtins__": {}} | functions.FUNCTIONS | {helper.__name__: helper for helper in _HELPERS}
)


def compile_expression(source: str, *, three_valued: bool = False) -> Compiled:
    rewriter = _ThreeValued() if three_valued else _Plain()
    tree = ast.Expression(_lambda(rewriter.visit(parse(source)), _SCOPE))
    try:
        module = compile(ast.fix_missing_locations(tree), "<spec>", "eval")
    except SyntaxError as error:
        raise ExpressionError(error.msg) from None
    code = next(each for each in module.co_consts if isinstance(each, CodeType))
    return tuple(rewriter.names), code, tuple(rewriter.literals), tuple(rewriter.asks_for), rewriter.orders


def function_of(code: CodeType, divide: Callable[[Any, Any], Any] | None = None) -> Callable[[Any], Any]:
    """`divide` gives `/` another meaning."""
    return FunctionType(code, _GLOBALS | {functions.divide.__name__: divide} if divide else _GLOBALS)


def local_name(name: str) -> str:
    """In lines of code, for a name that is not looked up in the scope. It hides no function."""
    return f"let_{name}"


def inline_source(source: str, known: Mapping[str, Any], local_names: Collection[str], *, is_kept: bool) -> str:
    """The plain form as text, with `known` values filled in and without the branches that they rule out.

    A value that `is_kept` for other expressions to build on is bounded, as a scope bounds a `let`.
    """
    tree = _Inlined(known, local_names).visit(parse(source))
    return f"{'bounded' * (is_kept and _may_grow(tree))}({ast.unparse(tree)})"


def _may_grow(node: ast.expr) -> bool:
    """Whether the value may be larger than any that went into it."""
    match node:
        case ast.BoolOp(values=values):
            return any(map(_may_grow, values))
        case ast.IfExp(body=body, orelse=otherwise):
            return _may_grow(body) or _may_grow(otherwise)
    return not isinstance(node, ast.Compare | ast.Constant | ast.Name | ast.Subscript | ast.Attribute | ast.UnaryOp)


@lru_cache(maxsize=4096)
def compile_lines(lines: tuple[str, ...]) -> Callable[[Any], Any]:
    """A function of the scope. Of a spec's text, the lines may hold only what `inline_source` has checked."""
    names = {**_GLOBALS, "bounded": functions.bounded}
    exec("\n ".join([f"def run({_SCOPE}):", *lines]), names)
    return cast(Callable[[Any], Any], names["run"])


def _lambda(body: ast.expr, *parameters: str) -> ast.expr:
    arguments = [ast.arg(name) for name in parameters]
    return ast.Lambda(ast.arguments(posonlyargs=[], args=arguments, kwonlyargs=[], kw_defaults=[], defaults=[]), body)


def _call(helper: Callable[..., Any], *arguments: ast.expr) -> ast.expr:
    return ast.Call(ast.Name(helper.__name__, ast.Load()), list(arguments), [])


class _Plain(ast.NodeTransformer):
    def __init__(self) -> None:
        self.names: dict[str, None] = {}
        self.literals: list[Any] = []
        self.asks_for: list[str] = []
        self.orders = False
        self._loop_variables: frozenset[str] = frozenset()

    def visit_Constant(self, node: ast.Constant) -> ast.expr:
        self.literals.append(node.value)
        return node

    def visit_Compare(self, node: ast.Compare) -> ast.AST:
        self.orders |= any(isinstance(operator, ast.Lt | ast.LtE | ast.Gt | ast.GtE) for operator in node.ops)
        return self.generic_visit(node)

    def visit_Name(self, node: ast.Name) -> ast.expr:
        if node.id in self._loop_variables:
            return ast.Name(f"each_{node.id}", node.ctx)  # so that it can't hide a function or the scope
        if node.id in CONSTANTS:
            return self.visit_Constant(ast.Constant(CONSTANTS[node.id]))
        self.names[node.id] = None
        return ast.Subscript(ast.Name(_SCOPE, ast.Load()), ast.Constant(node.id), ast.Load())

    def visit_Call(self, node: ast.Call) -> ast.expr:
        match node:
            case ast.Call(func=ast.Name(id="present"), args=[ast.Name(id=name)]):
                self.asks_for.append(name)
        return ast.Call(node.func, [self.visit(argument) for argument in node.args], [])

    def visit_List(self, node: ast.List) -> Any:
        return self.visit(ast.Tuple(node.elts, node.ctx))

    def visit_BinOp(self, node: ast.BinOp) -> ast.expr:
        left, right = self.visit(node.left), self.visit(node.right)
        helper = _ARITHMETIC.get(type(node.op))
        return _call(helper, left, right) if helper else ast.BinOp(left, node.op, right)

    def visit_ListComp(self, node: ast.ListComp | ast.GeneratorExp) -> ast.expr:
        outer = self._loop_variables
        loops = []
        for loop in node.generators:
            spend = ast.Attribute(ast.Name(_SCOPE, ast.Load()), "spend", ast.Load())
            items = ast.Call(spend, [self.visit(loop.iter)], [])
            self._loop_variables |= {name.id for name in ast.walk(loop.target) if isinstance(name, ast.Name)}
            loops.append(ast.comprehension(self.visit(loop.target), items, list(map(self.visit, loop.ifs)), 0))
        result = _call(tuple, ast.ListComp(self.visit(node.elt), loops))
        self._loop_variables = outer
        return result

    visit_GeneratorExp = visit_ListComp


class _Inlined(_Plain):
    def __init__(self, known: Mapping[str, Any], local_names: Collection[str]) -> None:
        super().__init__()
        self._known, self._local_names = known, local_names

    def visit(self, node: ast.AST) -> Any:
        match rewritten := super().visit(node):
            case ast.Compare(left=first, comparators=others):
                operands = [first, *others]
            case ast.UnaryOp(operand=operand):
                operands = [operand]
            case ast.Call(args=operands) | ast.Tuple(elts=operands, ctx=ast.Load()):
                pass
            case _:
                return rewritten
        if all(isinstance(operand, ast.Constant) for operand in operands):
            with suppress(*logic.EVALUATION_ERRORS):
                return ast.Constant(eval(ast.unparse(rewritten), _GLOBALS))
        return rewritten

    def visit_Name(self, node: ast.Name) -> ast.expr:
        if node.id in self._loop_variables or node.id in CONSTANTS:
            return super().visit_Name(node)
        if node.id in self._known:
            return ast.Constant(self._known[node.id])
        return ast.Name(local_name(node.id), ast.Load()) if node.id in self._local_names else super().visit_Name(node)

    def visit_BoolOp(self, node: ast.BoolOp) -> ast.expr:
        kept = []
        for operand in map(self.visit, node.values):
            kept.append(operand)
            if isinstance(operand, ast.Constant) and bool(operand.value) is isinstance(node.op, ast.Or):
                break
        # The last operand may be the result, but an earlier constant only passes on to the next.
        kept = [operand for operand in kept[:-1] if not isinstance(operand, ast.Constant)] + kept[-1:]
        return ast.BoolOp(node.op, kept) if len(kept) > 1 else kept[0]

    def visit_IfExp(self, node: ast.IfExp) -> Any:
        if isinstance(test := self.visit(node.test), ast.Constant):
            return self.visit(node.body if test.value else node.orelse)
        return ast.IfExp(test, self.visit(node.body), self.visit(node.orelse))


class _ThreeValued(_Plain):
    def visit(self, node: ast.AST) -> Any:
        rewritten = super().visit(node)
        may_branch = isinstance(node, ast.Call | ast.Subscript | ast.ListComp | ast.GeneratorExp | ast.BinOp) or (
            isinstance(node, ast.Tuple) and isinstance(node.ctx, ast.Load) and any(map(_is_starred, node.elts))
        )
        return _call(logic.guarded, _lambda(rewritten)) if may_branch else rewritten

    def _lazy(self, *nodes: ast.expr) -> list[ast.expr]:
        return [_lambda(self.visit(node)) for node in nodes]

    def visit_BoolOp(self, node: ast.BoolOp) -> ast.expr:
        return _call(
            logic.conjunction if isinstance(node.op, ast.And) else logic.disjunction, *self._lazy(*node.values)
        )

    def visit_UnaryOp(self, node: ast.UnaryOp) -> ast.AST:
        if isinstance(node.op, ast.Not):
            return _call(logic.negation, self.visit(node.operand))
        return self.generic_visit(node)

    def visit_IfExp(self, node: ast.IfExp) -> ast.expr:
        return _call(logic.choice, self.visit(node.test), *self._lazy(node.body, node.orelse))

    def visit_Compare(self, node: ast.Compare) -> ast.expr:
        if len(node.ops) == 1:  # both sides are always read, so neither need be put off
            name, sides = ast.Constant(type(node.ops[0]).__name__), map(self.visit, (node.left, *node.comparators))
            return _call(logic.truth, _call(logic.compared, name, *sides))
        operators = ast.Tuple([ast.Constant(type(operator).__name__) for operator in node.ops], ast.Load())
        return _call(logic.comparison, operators, *self._lazy(node.left, *node.comparators))


def _is_starred(node: ast.expr) -> bool:
    return isinstance(node, ast.Starred)
