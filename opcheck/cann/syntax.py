"""tree-sitter's C++ trees, and the few questions that the readers ask of them."""

from __future__ import annotations

from functools import cache

import tree_sitter_cpp
from tree_sitter import Language, Node, Parser

from opcheck.cann.records import NotUnderstood


@cache
def _parser() -> Parser:
    return Parser(Language(tree_sitter_cpp.language()))


def parse(code: str) -> Node:
    return _parser().parse(code.encode(errors="replace")).root_node


def parse_expression(code: str) -> Node:
    tree = parse(f"auto value = {code};")
    if tree.has_error or tree.named_child_count != 1:
        raise NotUnderstood("this is not a C++ expression")
    return part(part(tree.named_children[0], "declarator"), "value")


def text(node: Node) -> str:
    return (node.text or b"").decode(errors="replace")


def lines(node: Node) -> tuple[int, int]:
    return node.start_point[0] + 1, node.end_point[0] + 1


def line(node: Node) -> int:
    return lines(node)[0]


def part(node: Node, field: str) -> Node:
    child = node.child_by_field_name(field)
    if child is None:
        raise NotUnderstood(f"this {node.type.replace('_', ' ')} has no {field}")
    return child


def declared(declarator: Node) -> tuple[Node, bool]:
    """What a declarator declares, under its `&`, `*` and `[]`, and whether that is a reference or pointer."""
    is_reference = False
    while declarator.type in ("reference_declarator", "pointer_declarator", "array_declarator"):
        is_reference |= declarator.type != "array_declarator"
        declarator = declarator.child_by_field_name("declarator") or declarator.named_children[-1]
    return declarator, is_reference
