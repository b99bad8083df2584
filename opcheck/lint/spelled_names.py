"""Finds text that an expression compares with `soc`, `api` or `level`, and that none of them is ever equal to."""

from __future__ import annotations

import ast
from collections.abc import Callable, Collection, Iterator

from opcheck.model.soc import SOCS, find_soc
from opcheck.model.words import did_you_mean, listed, quoted
from opcheck.spec.api import LEVELS
from opcheck.spec.contract import LEVEL, Spec
from opcheck.spec.expression import KeyPath
from opcheck.spec.problems import Problem
from opcheck.spec.syntax import parse


def check_spelled_names(spec: Spec, functions_at: Callable[[KeyPath], Collection[str]]) -> Iterator[Problem]:
    """`functions_at` gives the functions of other specs that an expression may name: those of a shared part may."""
    own = ["", *(api.function for api in spec.apis.values())]
    for expression in (*spec.expressions, *(each for api in spec.apis.values() for each in api.expressions)):
        if {"soc", "api", LEVEL}.isdisjoint(expression.names):
            continue
        where = expression.where
        for name, text, is_part in _comparisons(parse(expression.source)):
            if name == "soc" and not _matches(text, SOCS, is_part):
                advice = f"; write {quoted(soc)}" if (soc := find_soc(text)) else did_you_mean(text, SOCS)
                yield Problem("unknown-soc", f"no chip is called {quoted(text)}{advice}", where)
            elif name == LEVEL and LEVEL not in spec.names and not _matches(text, LEVELS, is_part):
                yield Problem("unknown-name", f"level is never {quoted(text)}; it is {listed(LEVELS, 'or')}", where)
            elif name == "api" and not (_matches(text, own, is_part) or _matches(text, functions_at(where), is_part)):
                message = f"no API of {spec.name} {'has a name with' if is_part else 'is called'} {quoted(text)}"
                yield Problem("unknown-name", message + did_you_mean(text, own), where)


def _matches(text: str, values: Collection[str], is_part: bool) -> bool:
    return any(text in value for value in values) if is_part else text in values


def _comparisons(tree: ast.expr) -> Iterator[tuple[str, str, bool]]:
    """Each name with a text that it is compared with, and whether the text need only be a part of it."""
    for node in (node for node in ast.walk(tree) if isinstance(node, ast.Compare)):
        for left, operator, right in zip([node.left, *node.comparators], node.ops, node.comparators, strict=False):
            is_membership = isinstance(operator, ast.In | ast.NotIn)
            if isinstance(left, ast.Name) and not (is_membership and isinstance(right, ast.Constant)):
                yield from ((left.id, text, False) for text in _texts(right))
            if isinstance(right, ast.Name):
                yield from ((right.id, text, is_membership) for text in _texts(left))


def _texts(node: ast.expr) -> list[str]:
    members = node.elts if isinstance(node, ast.Tuple | ast.List) else [node]
    return [each.value for each in members if isinstance(each, ast.Constant) and isinstance(each.value, str)]
