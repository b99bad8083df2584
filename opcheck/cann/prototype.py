"""Reads `REG_OP` prototypes. A chain of these macros is not C++ until expanded, so it is cut into links first."""

from __future__ import annotations

import re
from collections.abc import Iterator
from dataclasses import replace
from itertools import pairwise
from typing import Any, Final, NamedTuple

from opcheck.cann.declarations import Declarations
from opcheck.cann.evaluate import Evaluator
from opcheck.cann.preprocess import STRING, Code, line_at, without_strings
from opcheck.cann.records import NotUnderstood, RegisteredAttribute, RegisteredTensor, Registration, nameless
from opcheck.cann.syntax import parse, parse_expression
from opcheck.cann.values import ATTRIBUTE_TYPES, DTYPES, attribute_value, bare
from opcheck.model.words import did_you_mean, quoted

_SIGNED: Final = ("int8", "int16", "int32", "int64")
_UNSIGNED: Final = ("uint8", "uint16", "uint32", "uint64")
_FLOAT: Final = ("float16", "bfloat16", "float32")
_COMPLEX: Final = ("complex32", "complex64", "complex128")
_QUANTISED: Final = ("qint8", "qint16", "qint32", "quint8", "quint16")
_REAL: Final = (*_FLOAT, "float64", *_SIGNED, *_UNSIGNED)
_MEMBERS: Final = {spelling: (dtype,) for spelling, dtype in DTYPES.items()} | {
    "IndexNumberType": ("int32", "int64"),
    "SignedDataType": _SIGNED,
    "UnsignedDataType": _UNSIGNED,
    "IntegerDataType": _SIGNED + _UNSIGNED,
    "FLOAT": _FLOAT,
    "FloatingDataType": ("float16", "float32", "float64"),
    "ComplexDataType": _COMPLEX,
    "QuantifiedType": _QUANTISED,
    "UnaryDataType": (*_FLOAT, "float64", *_COMPLEX),
    "RealNumberType": _REAL,
    "NumberType": (*_REAL, *_COMPLEX, "qint8", "qint32", "quint8"),
    "OrdinaryType": (*_REAL, *_COMPLEX, "bool"),
    "BasicType": _REAL + _COMPLEX + _QUANTISED,
    "ALL": (*_REAL, *_COMPLEX, *_QUANTISED, "bool", "string", "resource"),
}
_TENSOR_MACROS: Final = ("INPUT", "OPTIONAL_INPUT", "DYNAMIC_INPUT", "OUTPUT", "DYNAMIC_OUTPUT")
_END: Final = "OP_END_FACTORY_REG"
_REG_OP: Final = re.compile(r"\bREG_OP\s*\(\s*(\w*)\s*(\)?)")
_LINK: Final = re.compile(r"\s*\.\s*(\w+)\s*\(")
_PUNCTUATION: Final = re.compile(rf"{STRING}|[(){{}},]")


class _Link(NamedTuple):
    macro: str
    arguments: list[str]
    line: int


def read_prototypes(code: Code) -> Iterator[Registration]:
    starts = list(_REG_OP.finditer(without_strings(code.text)))
    constants = _Constants(replace(code, text=code.text[: starts[0].start()] if starts else ""))
    for index, found in enumerate(starts):
        at = line_at(code.text, found.start())
        if not (found[1] and found[2]):
            yield nameless("proto", at, "REG_OP names no operator")
            continue
        op = Registration("proto", found[1], at)
        end = starts[index + 1].start() if index + 1 < len(starts) else len(code.text)
        links = list(_links(code.text[found.end() : end], at + found[0].count("\n")))
        last = links[-1] if links else _Link("", [], at)
        if last.macro != _END:
            op.skip(last.line, f"the chain breaks off after this line, before {_END}")
        if doubt := code.doubt(at, last.line):
            op.skip(*doubt)
        _read_links(op, links, constants)
        yield op


class _Constants:
    """Evaluates defaults, which may name constants that are declared above the prototypes."""

    def __init__(self, code: Code) -> None:
        self._code = code

    def evaluate(self, expression: str) -> Any:
        evaluator = Evaluator(self._code, Registration("proto", None, 0))
        names_something = re.search(r"\b(?!true|false|DT_)[A-Za-z_]", without_strings(expression))
        scope = Declarations(parse(self._code.text if names_something else ""), evaluator).scope
        value = evaluator.evaluate(parse_expression(expression), scope)
        if evaluator.op.unread:
            raise NotUnderstood(evaluator.op.unread[0].reason)
        return value


def _links(chain: str, line: int) -> Iterator[_Link]:
    position = 0
    while link := _LINK.match(chain, position):
        depth, cuts = 1, [link.end() - 1]
        for mark in _PUNCTUATION.finditer(chain, link.end()):
            # As for the preprocessor, only round brackets decide where a macro ends.
            depth += {"(": 1, ")": -1}.get(mark[0], 0)
            if depth == 0 or (depth == 1 and mark[0] == ","):
                cuts.append(mark.start())
            if depth == 0:
                break
        else:
            return
        arguments = [chain[start + 1 : end].strip() for start, end in pairwise(cuts)]
        yield _Link(link[1], arguments, line + chain.count("\n", position, link.start(1)))
        if link[1] == _END:
            return
        line += chain.count("\n", position, cuts[-1])
        position = cuts[-1] + 1


def _read_links(op: Registration, links: list[_Link], constants: _Constants) -> None:
    symbols: dict[str, RegisteredTensor] = {}
    for link in links:
        name, *rest = link.arguments
        try:
            if not re.fullmatch(r"\w+", name):
                raise NotUnderstood("this is not a name")
            if link.macro in _TENSOR_MACROS:
                presence, _, side = link.macro.lower().rpartition("_")
                tensor = RegisteredTensor(name, link.line, presence or "required")
                _add_once(op.base.inputs if side == "input" else op.base.outputs, tensor)
                _read_type(tensor, ",".join(rest))
            elif link.macro == "DATATYPE":
                _read_type(symbols.setdefault(name, RegisteredTensor(name, link.line)), ",".join(rest))
            elif link.macro in ("ATTR", "REQUIRED_ATTR"):
                attr = RegisteredAttribute(name, link.line, required=link.macro != "ATTR")
                _add_once(op.attrs, attr)
                _read_attribute(attr, rest, constants)
            elif link.macro != _END:
                raise NotUnderstood("this macro is not read")
        except NotUnderstood as reason:
            op.skip(link.line, f"{link.macro} {quoted(name)}: {reason}")
        except (RecursionError, OverflowError):
            op.skip(link.line, f"{link.macro} {quoted(name)}: too deeply nested to read")
    for tensor in op.base.tensors:
        if shared := symbols.get(tensor.symbol or ""):
            tensor.dtypes, tensor.promote = shared.dtypes, shared.promote


def _add_once(declared: dict[str, Any], item: RegisteredTensor | RegisteredAttribute) -> None:
    if declared.setdefault(item.name, item) is not item:
        raise NotUnderstood("it is declared twice")


def _read_type(tensor: RegisteredTensor, spelling: str) -> None:
    if symbol := re.fullmatch(r'"(\w+)"', spelling):
        tensor.symbol = symbol[1]
    elif re.fullmatch(r'Promote\(\{("\w+",?)+\}\)', bare(spelling)):
        tensor.promote = tuple(re.findall(r'"(\w+)"', spelling))
    else:
        words = re.findall(r"\w+|[^\s\w(){},:]", spelling) or [spelling]
        words = [word for word in words if word not in ("ge", "DataType", "TensorType", "ListTensorType")]
        if unknown := [word for word in words if word not in _MEMBERS]:
            raise NotUnderstood(f"unknown dtype {quoted(unknown[0])}{did_you_mean(unknown[0], _MEMBERS)}")
        tensor.dtypes = tuple(dtype for word in words for dtype in _MEMBERS[word])


def _read_attribute(attr: RegisteredAttribute, rest: list[str], constants: _Constants) -> None:
    spelling, *default = rest or [""]
    if spelling not in ATTRIBUTE_TYPES:
        raise NotUnderstood(f"the type {quoted(spelling)} is not read")
    attr.type = ATTRIBUTE_TYPES[spelling]
    if not attr.required and attr.type != "tensor" and any(default):
        attr.value = attribute_value(constants.evaluate(",".join(default)), attr.type)
