"""Holds the table of plain operators to its form."""

from __future__ import annotations

from collections.abc import Callable, Collection, Iterator, Mapping
from pathlib import Path
from typing import Final

from opcheck.aten.functions import PROMOTED
from opcheck.aten.names import JIT, RESULT
from opcheck.aten.overloads import GUARD_KEYS, ROUTE_SECTIONS, TEXT_KEYS, Branch, names_in, read_route
from opcheck.model.dtype import find_dtype
from opcheck.model.soc import SOCS
from opcheck.model.words import quoted
from opcheck.spec.node import Node, ReadState
from opcheck.spec.problems import Position, Problem, SpecError
from opcheck.spec.signature import TENSOR_TYPES, SignatureError, parse_signature
from opcheck.spec.yaml_file import parse_yaml

_LISTS: Final = ("unmodelled", "fallbacks", "no_kernel")
_FUNCTION_KEYS: Final = ("signature", "takes", *SOCS, "gaps", "axes", "skips_empty", "doubt", "source")
_OUTCOMES: Final = ("calls", "cpu", "refuses", "unchecked")
_BRANCH_KEYS: Final = (*GUARD_KEYS, "calls", *TEXT_KEYS)


def check_table(functions_file: Path, overloads_file: Path) -> list[Problem]:
    table = _Table()
    return [*_checked(functions_file, table.check_functions), *_checked(overloads_file, table.check_overloads)]


def _checked(path: Path, check: Callable[[Node], None]) -> Iterator[Problem]:
    try:
        file = parse_yaml(path.read_bytes(), path)
    except SpecError as error:
        yield from error.problems
        return
    state = ReadState({})
    check(Node(file.data, (), state))
    for problem in (*file.problems, *state.problems):
        if not isinstance(where := problem.where, Position):
            where = next(file.values[where[:end]] for end in range(len(where), -1, -1) if where[:end] in file.values)
        yield problem._replace(where=where)


class _Table:
    def __init__(self) -> None:
        self._sets: Collection[str] = ()
        self._parameters: dict[str, Collection[str]] = {}
        """By function."""
        self._overloads: set[str] = set()

    def check_functions(self, root: Node) -> None:
        root.has_keys(("sets", "functions"), required=("sets", "functions"))
        sets = dict(root["sets"].entries())
        root["sets"].has_keys(sets, required=("tried",))
        for members in sets.values():
            by_chip = isinstance(members.value, dict) and members.has_keys(("is", *SOCS), required=("is",))
            for words in dict(members.entries()).values() if by_chip else [members]:
                self._check_dtypes(words)
        self._sets = sets.keys()
        for name, row in root["functions"].entries():
            self._check_function(name, row.has_keys(_FUNCTION_KEYS, required=("signature", "source")))

    def _check_function(self, name: str, row: Node) -> None:
        try:
            parameters = parse_signature(row["signature"].text()).parameters
        except SignatureError as error:
            row["signature"].complain("bad-signature", str(error))
            return
        self._parameters[name] = [PROMOTED, *(each.name for each in parameters)]
        tensors = [PROMOTED, *(each.name for each in parameters if each.type in TENSOR_TYPES)]
        gaps = [gap.has_keys((*GUARD_KEYS, "lacks", "doubt"), required=("lacks",)) for gap in row["gaps"].items()]
        for gap in gaps:
            gap.only()
        for lists in (*(row[key] for key in ("takes", *SOCS)), *(gap["lacks"] for gap in gaps)):
            for words in _by_tensor(lists, tensors):
                self._check_dtypes(words)
        for most in _by_tensor(row["axes"], tensors) if isinstance(row["axes"].value, dict) else [row["axes"]]:
            most.whole_numbers()
        row["skips_empty"].flag()

    def _check_dtypes(self, words: Node) -> None:
        for word in words.text().split():
            if word not in self._sets and not find_dtype(word):
                words.complain("unknown-dtype", f"{quoted(word)} is neither a dtype nor a set")

    def check_overloads(self, root: Node) -> None:
        root.has_keys((*ROUTE_SECTIONS, *_LISTS), required=(*ROUTE_SECTIONS, *_LISTS))
        for section in ROUTE_SECTIONS:
            for key, entry in root[section].entries():
                for name in names_in(key):
                    self._claim(name, entry)
                self._check_route(key, entry)
        for item in (item for section in _LISTS for item in root[section].items()):
            self._claim(item.text(), item)

    def _claim(self, overload: str, node: Node) -> None:
        if overload in self._overloads:
            node.complain("name-clash", f"{quoted(overload)} is in the table twice")
        self._overloads.add(overload)

    def _check_route(self, key: str, entry: Node) -> None:
        try:
            route = read_route(key, entry.value)
        except (ValueError, SyntaxError, AttributeError) as error:
            entry.complain("bad-signature", f"this is not a route: {error}")
            return
        for node, branch in zip(entry.items(), route.branches, strict=False):
            if isinstance(node.value, dict):
                node.has_keys(_BRANCH_KEYS, required=("hint",) if branch.cpu or branch.refuses else ()).only()
                if sum(outcome in node for outcome in _OUTCOMES) > 1:
                    node.complain("wrong-type", f"a branch has only one of {', '.join(_OUTCOMES)}")
            self._check_branch(node, branch, route.parameters)

    def _check_branch(self, node: Node, branch: Branch, parameters: Mapping[str, object]) -> None:
        sources = [each for each in (branch.when, branch.in_nz) if each]
        for step in branch.steps:
            sources += [*step.passes.values(), *step.ranks.values()]
            if step.function not in self._parameters:
                node.complain("unknown-name", f"the table has no function {quoted(step.function)}")
            for name in step.passes.keys() - self._parameters.get(step.function, step.passes):
                node.complain("unknown-name", f"{step.function} has no parameter {quoted(name)}")
        for name in {name for source in sources for name in node.compile(str(source)).names}:
            if name not in parameters and name not in (RESULT, JIT):
                node.complain("unknown-name", f"the overload has no parameter {quoted(name)}")


def _by_tensor(node: Node, tensors: Collection[str]) -> Iterator[Node]:
    for key, value in node.entries():
        for name in key.split():
            if name not in tensors:
                value.complain("unknown-name", f"the function has no tensor {quoted(name)}")
        yield value
