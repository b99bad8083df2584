"""What a C++ file declares outside its functions: constants, functions, classes and their aliases."""

from __future__ import annotations

import re
from collections import ChainMap
from typing import Final

from tree_sitter import Node

from opcheck.cann.evaluate import CppScope, Evaluator, Function, Opaque
from opcheck.cann.records import NotUnderstood
from opcheck.cann.syntax import declared, line, part, text

_OVERLOADED: Final = Opaque("an overloaded function is not read")


class Declarations:
    """In `scope`, the members of a class or namespace NAME are under the key `NAME::`."""

    def __init__(self, tree: Node, evaluator: Evaluator) -> None:
        self.scope: CppScope = ChainMap()
        self.classes: dict[str, Node] = {}
        self.aliases: dict[str, str] = {}
        self._evaluator = evaluator
        self._collect(tree, self.scope)

    def _collect(self, container: Node, scope: CppScope) -> None:
        for node in container.named_children:
            try:
                self._add(node, scope)
            except NotUnderstood:
                continue  # Whatever it declares is reported as undefined where it is used.

    def _add(self, node: Node, scope: CppScope) -> None:
        match node.type:
            case "namespace_definition":
                self._add_namespace(node, scope)
            case "ERROR" | "declaration_list" | "linkage_specification":
                self._collect(node, scope)
            case "class_specifier" | "struct_specifier":
                name, body = text(part(node, "name")), part(node, "body")
                self.classes[name] = node
                self.scope[f"{name}::"] = {}
                self._collect(body, scope.new_child(self.scope[f"{name}::"]))
            case "alias_declaration":
                self.aliases[text(part(node, "name"))] = text(part(node, "type"))
            case "function_definition":
                declarator = declared(part(node, "declarator"))[0]
                name, scope = self._owner(text(part(declarator, "declarator")), scope)
                overloaded = isinstance(scope.maps[0].get(name), Function) or scope.maps[0].get(name) is _OVERLOADED
                scope[name] = _OVERLOADED if overloaded else Function(node, scope)
            case "declaration" | "field_declaration":
                self._add_variables(node, scope)

    def _add_namespace(self, node: Node, scope: CppScope) -> None:
        name = node.child_by_field_name("name")
        if name is None or text(name) in ("ops", "ge"):
            if name and text(name) == "ops":
                self.scope["ops::"] = scope.maps[0]
            self._collect(part(node, "body"), scope)
            return
        members = self.scope.setdefault(text(name).rpartition("::")[2] + "::", {})
        self._collect(part(node, "body"), scope.new_child(members))
        if re.search(rf"using\s+namespace\s+[\w:]*\b{re.escape(text(name))}\s*;", self._evaluator.code.text):
            scope.maps.append(members)

    def _add_variables(self, node: Node, scope: CppScope) -> None:
        found: dict[str, object] = {}
        self._evaluator.declare(node, scope.new_child(found))
        constant = any(text(child) in ("const", "constexpr") for child in node.children)
        for qualified, value in found.items():
            name, owner = self._owner(qualified, scope)
            if not constant and not isinstance(value, Opaque) and self._may_change(name):
                value = Opaque(f"{name}, declared on line {line(node)}, is not constant")
            if not isinstance(owner.maps[0].get(name), Function):
                owner[name] = value

    def _may_change(self, name: str) -> bool:
        name, code = re.escape(name), self._evaluator.code.text
        changed = re.search(
            rf"\b{name}\s*(\[|[-+*/]=|\+\+|\.(push|emplace|insert|assign|resize|clear|pop|begin))", code
        )
        return bool(changed) or len(re.findall(rf"\b{name}\s*=", code)) > 1

    def _owner(self, qualified: str, scope: CppScope) -> tuple[str, CppScope]:
        """The name and scope for a member that is defined outside its class."""
        qualifier, _, name = qualified.rpartition("::")
        return name, scope.new_child(self.scope.setdefault(f"{qualifier}::", {})) if qualifier else scope
