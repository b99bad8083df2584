"""Reads the `OpDef` classes that a file registers with `OP_ADD`."""

from __future__ import annotations

import re
from collections.abc import Iterator
from typing import Final

from tree_sitter import Node

from opcheck.cann.declarations import Declarations
from opcheck.cann.evaluate import Evaluator, Function
from opcheck.cann.preprocess import Code, line_at, without_strings
from opcheck.cann.records import NotUnderstood, Registration, nameless
from opcheck.cann.syntax import line, parse, text
from opcheck.cann.values import bare

_OP_ADD: Final = re.compile(r"\bOP_ADD\s*\(\s*(\w*)")
_UNREGISTERED: Final = re.compile(r"\bpublic\s+(ops::)?OpDef\b|\b\w*_OPDEF\w*\s*\(")


def read_opdefs(code: Code, *, is_header: bool) -> Iterator[Registration]:
    searchable = without_strings(code.text)
    registered = list(_OP_ADD.finditer(searchable))
    if not registered:
        if not is_header and (found := _UNREGISTERED.search(searchable)):
            yield nameless("def", line_at(searchable, found.start()), "no OP_ADD registers this, or a macro hides it")
        return
    tree = parse(code.text)
    for found in registered:
        at = line_at(searchable, found.start())
        if not found[1]:
            yield nameless("def", at, "OP_ADD names no class")
            continue
        op = Registration("def", found[1], at)
        if doubt := code.doubt(at, at):
            op.skip(*doubt)
        try:
            _read_class(found[1], tree, Evaluator(code, op))
        except NotUnderstood as reason:
            op.skip(op.line, reason)
        except (RecursionError, OverflowError):
            op.skip(op.line, "the class is too long or too deeply nested to read")
        yield op


def _read_class(name: str, tree: Node, evaluator: Evaluator) -> None:
    op, declarations = evaluator.op, Declarations(tree, evaluator)
    name = declarations.aliases.get(name, name).rpartition("::")[2]
    if name not in declarations.classes:
        raise NotUnderstood(f"no class {name} could be read in this file")
    definition = declarations.classes[name]
    op.line = line(definition)
    bases = [base for clause in definition.children if clause.type == "base_class_clause" for base in clause.children]
    if [bare(text(base)) for base in bases if base.is_named and base.type != "access_specifier"] != ["OpDef"]:
        op.skip(op.line, "a base class other than OpDef is not read")
    constructor = declarations.scope[f"{name}::"].get(name)
    if not isinstance(constructor, Function):
        raise NotUnderstood(f"{name} needs exactly one constructor that this file defines")
    for child in constructor.definition.children:
        if child.type == "field_initializer_list" and child.named_child_count > 1:
            op.skip(line(child), "member initialisers are not read")
    evaluator.run(constructor, {})
    if definition.has_error and not op.unread:
        op.skip(op.line, "the class is not valid C++")
    for attr in op.attrs.values():
        if not attr.type:
            op.skip(attr.line, f"the attribute {attr.name} is given no type")
