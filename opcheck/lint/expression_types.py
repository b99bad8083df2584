"""Finds expressions that can't give what their place needs, without evaluating them.

A type is a word such as "number", or "list of " and a type. `ANY` fits everywhere, so only certain faults are reported.
"""

from __future__ import annotations

import ast
import inspect
from collections.abc import Iterable, Iterator, Mapping
from typing import Final

from opcheck.model.dtype import BITS, find_dtype
from opcheck.spec.contract import ENGINE_NAMES, LEVEL, Spec
from opcheck.spec.expression import Expression
from opcheck.spec.functions import FUNCTIONS
from opcheck.spec.patterns import Kind
from opcheck.spec.problems import Problem
from opcheck.spec.syntax import ExpressionError, parse

ANY, NUMBER, TRUTH, TEXT, DTYPE, TENSOR = "value", "number", "truth value", "string", "dtype", "tensor"
_LIST: Final = "list of "
SHAPE, TENSORS, ITEMS = _LIST + NUMBER, _LIST + TENSOR, _LIST + ANY

_ATTRIBUTES: Final = {"int": NUMBER, "float": NUMBER, "bool": TRUTH, "string": TEXT, "dtype": DTYPE}
_FIELDS: Final = {
    "shape": SHAPE,
    "rank": NUMBER,
    "numel": NUMBER,
    "dtype": DTYPE,
    "format": TEXT,
    "values": SHAPE,
    "packed": TRUTH,
}
_ROLES: Final = {
    "condition": (TRUTH,),
    "size": (NUMBER,),
    "shape": (SHAPE,),
    "shapes": (_LIST + SHAPE,),
    "dtype": (DTYPE, _LIST + DTYPE),
    "items": (ITEMS,),
}
# fmt: off
_SIGNATURES: Final = {
    # What every argument must be, and what the function gives.
    **dict.fromkeys(("abs", "factorial", "ceil_div", "align"), (NUMBER, NUMBER)),
    **dict.fromkeys(("sum", "prod"), (SHAPE, NUMBER)), **dict.fromkeys(("bits", "bytes"), (DTYPE, NUMBER)),
    **dict.fromkeys(("all", "any", "distinct"), (ITEMS, TRUTH)),
    **dict.fromkeys(("zip", "enumerate"), (ITEMS, _LIST + ITEMS)),
    **dict.fromkeys(("sorted", "reversed"), (ITEMS, ITEMS)), **dict.fromkeys(("diff", "broadcast"), (SHAPE, SHAPE)),
    "surely": (ANY, TRUTH), "promote": (DTYPE, DTYPE), "as_written": (TEXT, TEXT),
    "present": (ANY, TRUTH), "known": (ANY, TRUTH), "len": (ANY, NUMBER), "int": (ANY, NUMBER),
    "range": (NUMBER, SHAPE), "broadcastable": (SHAPE, TRUTH), "is_float": (DTYPE, TRUTH), "utf8_len": (TEXT, NUMBER),
}
# fmt: on


class _Mismatch(Exception):
    pass


def check_types(spec: Spec) -> Iterator[Problem]:
    typer = _Typer(spec)
    of_apis = [(each, dict.fromkeys(api.parameters, ANY)) for api in spec.apis.values() for each in api.expressions]
    for expression, parameters in (*((each, {}) for each in spec.expressions), *of_apis):
        try:
            found = typer.of_expression(expression, parameters)
        except _Mismatch as mismatch:
            yield Problem("expression-type", str(mismatch), expression.where)
            continue
        wanted = _ROLES.get(expression.role, (ANY,))
        if not any(_fits(found, one) for one in wanted) or (wanted == (TRUTH,) and found == NUMBER):
            yield Problem("expression-type", _complaint(expression.source, found, wanted[0]), expression.where)


def _complaint(source: str, found: str, wanted: str) -> str:
    advice = ""
    if found == TENSOR:
        ways = {TRUTH: "present({})", SHAPE: "{}.shape", DTYPE: "{}.dtype", NUMBER: "{}.shape[0], or .rank or .numel"}
        advice = f"; write {ways[wanted].format(source)}" if wanted in ways else ""
    elif wanted == TRUTH:
        advice = "; compare it with something"
    return f"{source} is {_described(found)}, where {_described(wanted)} is needed{advice}"


def _described(kind: str) -> str:
    return "a list" if kind == ITEMS else f"a {kind}s" if kind.count(_LIST) == 1 else f"a {kind}"


def _fits(found: str, wanted: str) -> bool:
    if found.startswith(_LIST) and wanted.startswith(_LIST):
        return _fits(_item(found), _item(wanted))
    return ANY in (found, wanted) or found == wanted or {found, wanted} in ({NUMBER, TRUTH}, {DTYPE, TEXT})


def _item(kind: str) -> str:
    return kind.removeprefix(_LIST) if kind.startswith(_LIST) else ANY


def _common(kinds: Iterable[str]) -> str:
    distinct = set(kinds)
    return distinct.pop() if len(distinct) == 1 else ANY


def _attribute_type(declared: str) -> str:
    member = declared.removeprefix("list_")
    return _ATTRIBUTES.get(declared, ANY) if member == declared else _LIST + _attribute_type(member)


class _Typer:
    def __init__(self, spec: Spec) -> None:
        self._spec = spec
        self._names = {} if LEVEL in spec.names else {LEVEL: TEXT}
        self._names |= dict.fromkeys(spec.sizes, NUMBER) | dict.fromkeys(spec.dtype_variables, DTYPE)
        self._names |= dict.fromkeys(BITS, DTYPE) | dict.fromkeys(ENGINE_NAMES, TEXT) | {"true": TRUTH, "false": TRUTH}
        for declared in spec.inputs.values():
            for term in (term for pattern in declared.patterns for term in pattern.terms):
                if term.kind is Kind.RUN and term.name in spec.sizes and term.name:
                    self._names[term.name] = SHAPE
        for declared in spec.inputs.values():
            # One size within the list's own pattern, and a tuple everywhere else.
            self._names |= dict.fromkeys(declared.each, ANY)
            self._names[declared.name] = TENSORS if declared.is_list else TENSOR
        self._names |= {name: _attribute_type(attr.type) for name, attr in spec.attrs.items()}

    def of_expression(self, expression: Expression, local: Mapping[str, str]) -> str:
        try:
            return self._of(parse(expression.source), local)
        except (ExpressionError, RecursionError):  # the loader has reported these
            return ANY

    def _of_name(self, name: str) -> str:
        if name not in self._names and name in self._spec.lets:
            self._names[name] = ANY  # also ends a cycle
            try:
                let = self._spec.lets[name]
                if let in self._spec.expressions:  # else it stands in for one that the loader refused
                    self._names[name] = self.of_expression(let, {})
            except _Mismatch:
                return ANY  # reported at the let itself
        return self._names.get(name, ANY)

    def _need(self, node: ast.expr, wanted: str, local: Mapping[str, str]) -> str:
        found = self._of(node, local)
        if not _fits(found, wanted):
            raise _Mismatch(_complaint(ast.unparse(node), found, wanted))
        return found

    def _test(self, node: ast.expr, local: Mapping[str, str]) -> str:
        """Any value has a truth, as in Python, but for a tensor."""
        found = self._of(node, local)
        return self._need(node, TRUTH, local) if found == TENSOR else found

    def _of(self, node: ast.expr, local: Mapping[str, str]) -> str:
        match node:
            case ast.Constant(value=value):
                return TRUTH if isinstance(value, bool) else TEXT if isinstance(value, str) else NUMBER
            case ast.Name(id=name):
                return local.get(name) or self._of_name(name)
            case ast.Tuple(elts=items) | ast.List(elts=items):
                return _LIST + _common([self._of(item, local) for item in items])
            case ast.Starred(value=items):
                return _item(self._need(items, ITEMS, local))
            case ast.Attribute(value=owner, attr=name):
                return self._of_field(owner, name, local)
            case ast.Subscript(value=owner, slice=index):
                kind = self._of(owner, local)
                if kind != TEXT and not _fits(kind, ITEMS):
                    raise _Mismatch(_complaint(ast.unparse(owner), kind, SHAPE if kind == TENSOR else ITEMS))
                if isinstance(index, ast.Slice):
                    return kind
                self._need(index, NUMBER, local)
                return _item(kind)
            case ast.UnaryOp(op=ast.Not(), operand=operand):
                self._test(operand, local)
                return TRUTH
            case ast.UnaryOp(operand=operand):
                return self._need(operand, NUMBER, local)
            case ast.BoolOp(values=operands):
                return _common([self._test(operand, local) for operand in operands])
            case ast.IfExp(test=test, body=body, orelse=otherwise):
                self._test(test, local)
                return _common([self._of(body, local), self._of(otherwise, local)])
            case ast.BinOp():
                return self._of_arithmetic(node, local)
            case ast.Compare(left=left, ops=operators, comparators=rights):
                for one, operator, other in zip([left, *rights], operators, rights, strict=False):
                    self._compare(one, operator, other, local)
                return TRUTH
            case ast.ListComp() | ast.GeneratorExp():
                return self._of_comprehension(node, dict(local))
            case ast.Call(func=ast.Name(id=name)):
                return self._of_call(name, node.args, local)
        return ANY

    def _of_field(self, owner: ast.expr, name: str, local: Mapping[str, str]) -> str:
        if (kind := self._of(owner, local)) not in (ANY, TENSOR, TENSORS):
            raise _Mismatch(f"{ast.unparse(owner)} is {_described(kind)}, and only a tensor has .{name}")
        declared = self._spec.inputs.get(ast.unparse(owner))
        if name == "values" and declared and not declared.has_values:
            raise _Mismatch(f"{declared.name}.values is never known; give {declared.name} `values: true`")
        return _FIELDS.get(name, ANY)

    def _of_arithmetic(self, node: ast.BinOp, local: Mapping[str, str]) -> str:
        left, right = self._of(node.left, local), self._of(node.right, local)
        for side, kind in ((node.left, left), (node.right, right)):
            may_be_sequence = isinstance(node.op, ast.Add | ast.Mult) and (kind == TEXT or kind.startswith(_LIST))
            if not may_be_sequence and not _fits(kind, NUMBER):
                raise _Mismatch(_complaint(ast.unparse(side), kind, NUMBER))
        if ANY in (left, right):
            return ANY
        sequences = [kind for kind in (left, right) if not _fits(kind, NUMBER)]
        if len(sequences) == (1 if isinstance(node.op, ast.Add) else 2):
            raise _Mismatch(f"{ast.unparse(node)} combines {_described(left)} with {_described(right)}")
        return _common(sequences) if sequences else NUMBER

    def _compare(self, left: ast.expr, operator: ast.cmpop, right: ast.expr, local: Mapping[str, str]) -> None:
        one, other = self._of(left, local), self._of(right, local)
        if isinstance(operator, ast.In | ast.NotIn) and other != TEXT:
            if not _fits(other, ITEMS):
                raise _Mismatch(_complaint(ast.unparse(right), other, ITEMS))
            other = _item(other)
        if not _fits(one, other):
            sides = f"{ast.unparse(left)}, {_described(one)}, is compared with {_described(other)}"
            raise _Mismatch(f"{sides}, which it can never equal or be ordered with")
        if {one, other} == {DTYPE, TEXT}:
            for node in ast.walk(left if one == TEXT else right):
                if isinstance(node, ast.Constant) and isinstance(node.value, str) and node.value not in BITS:
                    advice = f"; write {dtype}" if (dtype := find_dtype(node.value)) else ""
                    raise _Mismatch(f"no dtype ever equals {node.value!r}{advice}")

    def _of_comprehension(self, node: ast.ListComp | ast.GeneratorExp, local: dict[str, str]) -> str:
        for loop in node.generators:
            member = _item(self._need(loop.iter, ITEMS, local))
            names = [name.id for name in ast.walk(loop.target) if isinstance(name, ast.Name)]
            local |= dict.fromkeys(names, member if isinstance(loop.target, ast.Name) else ANY)
            for condition in loop.ifs:
                self._test(condition, local)
        return _LIST + self._of(node.elt, local)

    def _of_call(self, name: str, arguments: list[ast.expr], local: Mapping[str, str]) -> str:
        if not any(isinstance(argument, ast.Starred) for argument in arguments):
            try:
                inspect.signature(FUNCTIONS[name]).bind(*arguments)
            except TypeError:
                raise _Mismatch(f"{name} does not take {len(arguments)} arguments") from None
            except ValueError:  # min and max have no signature
                pass
        wanted, result = _SIGNATURES.get(name, (ANY, ANY))
        kinds = [self._need(argument, wanted, local) for argument in arguments]
        if name == "len" and kinds and kinds[0] != TEXT and not _fits(kinds[0], ITEMS):
            raise _Mismatch(_complaint(ast.unparse(arguments[0]), kinds[0], SHAPE if kinds[0] == TENSOR else ITEMS))
        if name in ("min", "max"):
            return _item(kinds[0]) if len(kinds) == 1 else _common(kinds)
        return result
