"""Reads straight-line C++: constants, and chains of calls on an `OpDef`. Loops, branches and lambdas are reported."""

from __future__ import annotations

import re
from collections import ChainMap
from dataclasses import dataclass
from typing import Any, Final, TypeAlias

from tree_sitter import Node

from opcheck.cann import values
from opcheck.cann.builders import MethodCall, call_method
from opcheck.cann.preprocess import Code
from opcheck.cann.records import DeclaredTensors, NotUnderstood, Registration
from opcheck.cann.syntax import declared, line, lines, part, text
from opcheck.model.words import quoted

CppScope: TypeAlias = ChainMap[str, Any]

_MOST_STEPS: Final = 300_000
_LONGEST_LIST: Final = 10_000
_CONFIG: Final = "OpAICoreConfig"
_NAMES: Final = ("identifier", "qualified_identifier", "type_identifier", "field_identifier")
_CONSTRUCTS: Final = {
    **dict.fromkeys(("for_statement", "for_range_loop", "while_statement", "do_statement"), "a loop"),
    **dict.fromkeys(("if_statement", "switch_statement", "conditional_expression"), "a branch"),
    "lambda_expression": "a lambda",
}


@dataclass
class Opaque:
    """A name whose value is not known. That matters only if it is used."""

    reason: str


@dataclass
class Function:
    definition: Node
    scope: CppScope

    @property
    def parameters(self) -> list[Node]:
        declarator = declared(part(self.definition, "declarator"))[0]
        return [each for each in part(declarator, "parameters").named_children if text(each) != "void"]


class Evaluator:
    """Follows statements in order, and records in `op` what they declare and what they leave unread."""

    def __init__(self, code: Code, op: Registration) -> None:
        self.code, self.op = code, op
        self._steps = 0

    def run(self, function: Function, arguments: dict[str, Any]) -> Any:
        if doubt := self.code.doubt(*lines(function.definition)):
            self.op.skip(*doubt)
        return self._block(part(function.definition, "body"), function.scope.new_child(arguments))

    def declare(self, declaration: Node, scope: CppScope) -> list[str]:
        """Binds the names that a declaration introduces, and gives the reasons for those it could not read."""
        reasons = []
        for declarator in declaration.children_by_field_name("declarator"):
            initial = declaration.child_by_field_name("default_value")
            if declarator.type == "init_declarator":
                declarator, initial = part(declarator, "declarator"), part(declarator, "value")
            name, is_reference = declared(declarator)
            if name.type == "function_declarator":  # how `vector<T> v(n, x)` parses
                name, initial = part(name, "declarator"), part(name, "parameters")
            try:
                if declaration.has_error:
                    raise NotUnderstood("this is not valid C++")
                if doubt := self.code.doubt(*lines(declaration)):
                    raise NotUnderstood(doubt[1])
                cpp_type = values.bare(text(part(declaration, "type")))
                scope[text(name)] = self._initialise(cpp_type, initial, scope, is_reference)
            except NotUnderstood as reason:
                scope[text(name)] = Opaque(f"{text(name)}, declared on line {line(declaration)}: {reason}"[:300])
                reasons.append(str(reason))
        return reasons

    def evaluate(self, node: Node, scope: CppScope) -> Any:
        self._steps += 1
        if self._steps > _MOST_STEPS:
            raise OverflowError
        match node.type:
            case kind if kind in _NAMES:
                return _look_up(text(node), scope)
            case "initializer_list":
                return tuple(self.evaluate(item, scope) for item in node.named_children)
            case "call_expression":
                return self._call(node, scope)
            case "this":
                return self.op
            case "number_literal":
                return values.number(text(node))
            case "true" | "false":
                return node.type == "true"
            case "string_literal" if not re.search(r'\\[^"\\]', text(node)):
                return re.sub(r"\\(.)", r"\1", text(node).partition('"')[2][:-1])
            case "concatenated_string":
                return "".join(values.text_of(self.evaluate(piece, scope)) for piece in node.named_children)
            case "parenthesized_expression" | "parameter_declaration" if node.named_child_count == 1:
                return self.evaluate(node.named_children[0], scope)
            case "pointer_expression" if text(node) == "*this":
                return self.op
            case "unary_expression" if text(node)[0] in "+-":
                return values.arithmetic(text(node)[0], 0, self.evaluate(part(node, "argument"), scope))
            case "binary_expression":
                left, right = (self.evaluate(part(node, side), scope) for side in ("left", "right"))
                return values.arithmetic(text(part(node, "operator")), left, right)
            case "cast_expression" | "compound_literal_expression":
                return self._initialise(values.bare(text(part(node, "type"))), part(node, "value"), scope)
        raise _not_read(node)

    def _block(self, block: Node, scope: CppScope) -> Any:
        for statement in block.named_children:
            try:
                if statement.has_error:
                    raise NotUnderstood("this is not valid C++")
                if statement.type == "return_statement":
                    if statement.parent != block or (block.parent and block.parent.type != "function_definition"):
                        raise NotUnderstood("an early return is not read")
                    return self.evaluate(statement.named_children[0], scope) if statement.named_children else None
                self._statement(statement, scope)
            except NotUnderstood as reason:
                self.op.skip(line(statement), reason)
                _forget_lists(statement, scope)
        if block.has_error and not self.op.unread:
            self.op.skip(lines(block)[1], "this is not valid C++")
        return None

    def _statement(self, statement: Node, scope: CppScope) -> None:
        if statement.type == "declaration":
            reasons = self.declare(statement, scope)
            # A value that is never used does no harm, unless working it out calls something.
            if reasons and reasons[0] != "a lambda is not read" and re.search(r"\(|\bthis\b", text(statement)):
                raise NotUnderstood(reasons[0])
        elif statement.type == "expression_statement":
            for expression in statement.named_children:
                if not re.fullmatch(r"\(void\)\s*\w+", text(expression)):
                    self.evaluate(expression, scope)
        elif statement.type == "compound_statement":
            self._block(statement, scope.new_child())
        elif statement.type not in ("using_declaration", "static_assert_declaration"):
            raise _not_read(statement)

    def _initialise(self, cpp_type: str, initial: Node | None, scope: CppScope, is_reference: bool = False) -> Any:
        """The value of `T x = initial`, `T x(initial...)` or `T x`."""
        if initial is None or initial.type in ("argument_list", "parameter_list"):
            constructed, nodes = True, initial.named_children if initial else []
        else:
            constructed, nodes = False, [initial]
        given = [self.evaluate(node, scope) for node in nodes]
        if cpp_type == _CONFIG:
            given = list(given[0]) if given and isinstance(given[0], tuple) else given
            if not given or isinstance(given[0], str):
                return DeclaredTensors()
        if cpp_type.startswith("vector<") and constructed and not (given and isinstance(given[0], tuple)):
            return values.convert(_filled_vector(given), cpp_type)
        if len(given) != 1:
            raise NotUnderstood(f"this {quoted(cpp_type)} is not given one value")
        if cpp_type in ("auto", _CONFIG) or (is_reference and cpp_type.startswith("Op")):
            if isinstance(given[0], DeclaredTensors):
                return given[0] if is_reference else given[0].copy()
            if is_reference or isinstance(given[0], tuple | str | int | float | values.Enumerator):
                return given[0]
        return values.convert(given[0], cpp_type)

    def _call(self, node: Node, scope: CppScope) -> Any:
        callee, argument_list = part(node, "function"), part(node, "arguments")
        arguments = argument_list.named_children
        if callee.type == "field_expression":
            receiver, callee = self.evaluate(part(callee, "argument"), scope), part(callee, "field")
            name = text(callee)
            if isinstance(receiver, tuple) and name == "size":
                return len(receiver)
            if isinstance(receiver, str) and name in ("c_str", "data"):
                return receiver
        else:
            receiver, name = self.op, values.bare(text(callee)).removeprefix("OpDef::")
            cast = re.fullmatch(r"static_cast<(.*)>", name)
            if cast or name == _CONFIG or (values.is_value_type(name) and name not in scope):
                return self._initialise(cast[1] if cast else name, argument_list, scope)
            if (limit := values.numeric_limit(name)) is not None:
                return limit
        if receiver is self.op and name in scope:
            return self._call_function(_look_up(name, scope), arguments, scope)

        def argument(index: int) -> Any:
            if index >= len(arguments):
                raise NotUnderstood("an argument is missing")
            return self.evaluate(arguments[index], scope)

        return call_method(self.op, receiver, MethodCall(name[:80], line(callee), len(arguments), argument))

    def _call_function(self, function: Any, arguments: list[Node], scope: CppScope) -> Any:
        if not isinstance(function, Function) or len(function.parameters) != len(arguments):
            raise NotUnderstood("this call is not read")
        bound = {}
        for parameter, argument in zip(function.parameters, arguments, strict=True):
            name, is_reference = declared(part(parameter, "declarator"))
            bound[text(name)] = self._initialise(
                values.bare(text(part(parameter, "type"))), argument, scope, is_reference
            )
        result = self.run(function, bound)
        returned = values.bare(text(part(function.definition, "type")))
        if returned == _CONFIG and isinstance(result, DeclaredTensors):
            return result if declared(part(function.definition, "declarator"))[1] else result.copy()
        return values.convert(result, returned) if values.is_value_type(returned) else result


def _filled_vector(arguments: list[Any]) -> tuple[Any, ...]:
    """What `vector<T>()` or `vector<T>(count, value)` holds."""
    match arguments:
        case []:
            return ()
        case [count, value] if type(count) is int and 0 <= count <= _LONGEST_LIST:
            return (value,) * count
    raise NotUnderstood("this way of filling a vector is not read")


def _look_up(name: str, scope: CppScope) -> Any:
    if name.startswith("ge::") and (value := values.predefined(name)) is not None:
        return value
    qualifier, _, last = "".join(name.split()).rpartition("::")
    owner = scope.get(qualifier.rpartition("::")[2] + "::", {}) if qualifier else scope
    value = owner[last] if last in owner else values.predefined(name)
    if value is None:
        raise NotUnderstood(f"{quoted(name)} is not defined in this file")
    if isinstance(value, Opaque):
        raise NotUnderstood(value.reason)
    return value


def _forget_lists(statement: Node, scope: CppScope) -> None:
    """A statement that was not read may have changed any local list that it names."""
    for name in set(re.findall(r"\w+", text(statement))):
        if isinstance(scope.maps[0].get(name), tuple):
            scope[name] = Opaque(f"{name} may have been changed on line {line(statement)}")


def _not_read(node: Node) -> NotUnderstood:
    return NotUnderstood(f"{_CONSTRUCTS.get(node.type) or quoted(' '.join(text(node).split()))} is not read")
