"""Reads a spec's dtype table, inputs, attributes and outputs."""

from __future__ import annotations

from collections.abc import Collection, Mapping
from typing import Any, Final

from opcheck.model.attribute import ATTRIBUTE_TYPES, parse_attribute
from opcheck.model.dtype import find_dtype
from opcheck.model.errors import InputError
from opcheck.model.spelling import parse_format
from opcheck.model.tensor import ND
from opcheck.spec import keys
from opcheck.spec.expression import Expression
from opcheck.spec.node import Node
from opcheck.spec.parts import Attribute, Case, Cases, Contents, DTypeRow, Input, Output
from opcheck.spec.patterns import Kind, Pattern, parse_term

STANDARDS: Final = ("scaled", "mixed", "mere-mare", "close", "cosine", "exact", "quant")


def read_dtype_table(node: Node) -> tuple[DTypeRow, ...]:
    rows = []
    for row in node.items():
        allowed = {
            name: tuple(filter(None, (item.dtype() for item in cell.items())))
            for name, cell in row.entries()
            if name not in keys.ROW
        }
        rows.append(DTypeRow(allowed, row["when"].optional_expression("condition"), row.only(), row.where))
    variables = {name: None for row in rows for name in row.allowed}
    for item in node.items():
        for name in variables:
            if item[name].value in (None, []):
                item.complain("missing-key", f"this row has no dtype for {name}")
    return tuple(rows)


def read_input(name: str, node: Node, variables: Collection[str]) -> Input:
    node.has_keys(keys.INPUT)
    dtype = node["dtype"].value
    variable = dtype if isinstance(dtype, str) and dtype in variables else None
    if node["each"] and not node["list"].flag():
        node["each"].complain("unknown-key", "`each` is for an input with `list: true`")
    return Input(
        name=name,
        variable=variable,
        dtype=() if variable else node["dtype"].cases(_dtype_expression),
        shape=node["shape"].cases(lambda one: (_pattern(one),), lambda many: tuple(map(_pattern, many.items()))),
        optional=node["optional"].flag(),
        is_list=node["list"].flag(),
        each=node["each"].texts(),
        has_values=node["values"].flag(),
        in_place=node["in_place"].flag(),
        unpack=node["unpack"].flag(),
        formats=tuple(map(_format, node["formats"].items())) or (ND,),
        contents=_contents(node["contents"], keys.CONTENTS),
        typical=_contents(node["typical"], keys.TYPICAL),
        doc=node["doc"].text(),
        says=node["says"].texts(),
        aliases=node["aliases"].texts(),
        only=node.only(),
    )


def read_attribute(name: str, node: Node) -> Attribute:
    kind = node.has_keys(keys.ATTRIBUTE, required=("type",))["type"].one_of("type", ATTRIBUTE_TYPES)
    words, choices = read_words(node["words"], kind), [item.guarded() for item in node["choices"].items()]
    environment = node["environment"].text()
    return Attribute(
        name=name,
        type=kind,
        required="default" not in node,
        default=_attribute_value(node["default"], kind, words),
        choices=tuple(_attribute_value(choice, kind, words) for choice, _ in choices),
        choice_guards=tuple(only for _, only in choices),
        words=words,
        doc=node["doc"].text(),
        says=node["says"].texts(),
        aliases=(*node["aliases"].texts(), *([environment] if environment else ())),
        only=node.only(),
        environment=environment,
        group_of=node["group_of"].text(),
    )


def read_output(name: str, node: Node) -> Output:
    is_list = node.has_keys(keys.OUTPUT)["list"].flag()

    def shape(value: Node) -> Pattern | Expression:
        if not isinstance(value.value, list):
            return value.expression("shapes" if is_list else "shape")
        pattern = _pattern(value)
        if is_list or any(term.kind not in (Kind.EXACT, Kind.RUN) or not term.options for term in pattern.terms):
            wanted = "an expression that gives a list of shapes" if is_list else "sizes and named runs only"
            value.complain("bad-expression", f"the shape of {name} must be {wanted}")
        return pattern

    return Output(
        name=name,
        dtype=node["dtype"].cases(_dtype_expression),
        shape=node["shape"].cases(shape),
        when=node["when"].optional_expression("condition"),
        is_list=is_list,
        standard=node["standard"].cases(lambda standard: standard.one_of("standard", STANDARDS)),
        rounded_to=node["rounded_to"].cases(_dtype_expression),
        format=node["format"].optional_expression(),
        holds=node["holds"].cases(_dtype_expression),
        invented=node["invented"].cases(Node.expression),
        doc=node["doc"].text(),
        aliases=node["aliases"].texts(),
    )


def read_words(node: Node, kind: str) -> dict[str, Any]:
    return {word.lower(): _attribute_value(value, kind, {}) for word, value in node.entries()}


def _attribute_value(node: Node, kind: str, words: Mapping[str, Any]) -> Any:
    try:
        return parse_attribute(kind, node.value, words) if kind in ATTRIBUTE_TYPES else None
    except InputError as error:
        node.complain("wrong-type", str(error))
        return None


def _format(node: Node) -> str:
    try:
        return parse_format(node.text())
    except InputError as error:
        node.complain("unknown-name", str(error))
        return ND


def _dtype_expression(node: Node) -> Expression:
    sources = [find_dtype(source) or source for source in (item.source() for item in node.items())]
    return node.compile(f"[{', '.join(sources)}]" if isinstance(node.value, list) else sources[0], "dtype")


def _pattern(node: Node) -> Pattern:
    if not isinstance(node.value, list):
        node.complain("wrong-type", "a shape pattern is a list, such as [B, H]; for a whole shape, write [...x.shape]")
        return Pattern((), 0)
    terms = tuple(parse_term(item.source(), item.compile) for item in node.items())
    return Pattern(terms, sum(term.kind is Kind.RUN for term in terms))


def _contents(node: Node, known: keys.Section) -> Cases:
    return tuple(
        Case(entry.has_keys(known)["when"].optional_expression("condition"), entry.only(), _one_contents(entry))
        for entry in node.items()
    )


def _one_contents(node: Node) -> Contents:
    bounds = [bound.expression() for bound in node["range"].items()]
    if node["range"] and len(bounds) != 2:
        node["range"].complain("wrong-type", "range must be a list of the least and the greatest value")
    low, high = bounds if len(bounds) == 2 else (None, None)
    return Contents(
        low=low,
        high=high,
        unused=node["unused"].optional_expression(),
        distinct=node["distinct"].flag(),
        ascending=node["ascending"].flag(),
        total=node["total"].optional_expression("size"),
        per_row=node["per_row"].optional_expression("size"),
        in_use=node["in_use"].optional_expression(),
        first=node["first"].optional_expression("size"),
        spread=node["spread"].optional_expression(),
        along=node["along"].optional_expression(),
        view=node["view"].optional_expression("shape"),
        shift=node["shift"].optional_expression(),
        relative_shift=node["relative_shift"].optional_expression(),
        origin=node["from"].text(),
        origin_arguments=tuple((name, value.expression()) for name, value in node["with"].entries()),
        make=node["make"].text(),
    )
