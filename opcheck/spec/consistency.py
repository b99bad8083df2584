"""Checks that a spec's names hang together: each is defined once, and none depends on itself."""

from __future__ import annotations

from collections.abc import Iterable
from graphlib import CycleError, TopologicalSorter
from keyword import iskeyword
from typing import Final

from opcheck.model.dtype import BITS
from opcheck.model.words import did_you_mean, quoted
from opcheck.spec.compiler import CONSTANTS
from opcheck.spec.contract import ENGINE_NAMES, LEVEL, Spec
from opcheck.spec.node import Node, ReadState
from opcheck.spec.problems import Problem

MAX_LET_DEPTH: Final = 30


def check_consistency(spec: Spec, root: Node) -> None:
    """`root` is the data that `spec` was read from. The problems join those of its reading."""
    _check_api_names_are_distinct(spec, root["apis"])
    _check_names_are_distinct(spec, root)
    _check_names_are_defined(spec, root.state)
    _check_lets_are_acyclic(spec, root["let"])
    _check_dtype_rows_read_no_size(spec, root.state)


def _check_api_names_are_distinct(spec: Spec, node: Node) -> None:
    for api in spec.apis.values():
        if (found := spec.find_api(api.name)) and found is not api:
            node[api.name].complain("name-clash", f"{quoted(api.name)} is another spelling of {found.name}")


def _check_names_are_distinct(spec: Spec, root: Node) -> None:
    # A dtype attribute is a column of the table under its own name.
    columns = (name for name in spec.dtype_variables if name not in spec.attrs or spec.attrs[name].type != "dtype")
    owners = dict.fromkeys(columns, "a dtype variable")
    for section, kind, names in (
        ("inputs", "an input", spec.inputs),
        ("attrs", "an attribute", spec.attrs),
        ("let", "a let", spec.lets),
    ):
        for name in names:
            if name in owners:
                root[section][name].complain("name-clash", f"{quoted(name)} is already {owners[name]}")
            elif name in ENGINE_NAMES or (section == "let" and (name in CONSTANTS or iskeyword(name))):
                root[section][name].complain("name-clash", f"{quoted(name)} is a word of the spec language")
            owners[name] = kind


def _check_names_are_defined(spec: Spec, state: ReadState) -> None:
    defined = {*spec.names, *ENGINE_NAMES}
    parameters = [name for api in spec.apis.values() for name in api.own_defaults]
    for expression, own_names in state.expressions:
        local_names = (*own_names, *(parameters if expression.where[0] in ("rules", "let", "unchecked") else ()))
        for name in expression.names:
            if name not in defined and name not in (*local_names, LEVEL):
                state.problems.append(_undefined(name, expression.role, expression.where, [*defined, *local_names]))
    for rule in spec.rules.values():
        for name in defined.intersection(rule.loop.variables if rule.loop else ()):
            state.problems.append(Problem("name-clash", f"{quoted(name)} is already taken", (*rule.where, "for")))


def _undefined(name: str, role: str, where: tuple[str | int, ...], defined: Iterable[str]) -> Problem:
    if role == "dtype":
        message = f"unknown dtype or variable {quoted(name)}{did_you_mean(name, [*BITS, *defined])}"
        return Problem("unknown-dtype", message, where)
    advice = did_you_mean(name, defined) or "; no argument or let has that name, and no input's shape binds it"
    return Problem("unknown-name", f"unknown name {quoted(name)}{advice}", where)


def _check_lets_are_acyclic(spec: Spec, node: Node) -> None:
    needs = {name: [other for other in spec.read_by_let(name) if other in spec.lets] for name in spec.lets}
    depths: dict[str, int] = {}
    try:
        for name in TopologicalSorter(needs).static_order():
            depths[name] = 1 + max((depths[other] for other in needs[name]), default=0)
            if depths[name] == MAX_LET_DEPTH + 1:
                node[name].complain("too-large", f"lets may build on one another at most {MAX_LET_DEPTH} deep")
    except CycleError as error:
        cycle = error.args[1]
        node[cycle[0]].complain("cycle", f"these depend on one another: {' -> '.join(reversed(cycle))}")


def _check_dtype_rows_read_no_size(spec: Spec, state: ReadState) -> None:
    for when in (row.when for row in spec.dtypes if row.when):
        for name in spec.reads(when.names):
            if name in spec.sizes or (name in spec.dtype_variables and name not in spec.attrs):
                message = f"the dtype table is read first, so a row's condition can't depend on {name}"
                state.problems.append(Problem("cycle", message, when.where))
