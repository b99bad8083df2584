"""Where each aten overload goes on the chip: to aclnn functions, to the CPU, or nowhere."""

from __future__ import annotations

import ast
from collections.abc import Mapping
from functools import cache
from typing import Any, Final, NamedTuple

from opcheck.aten.files import OVERLOADS_FILE, read_table
from opcheck.spec.signature import Parameter, parse_signature

ROUTE_SECTIONS: Final = ("kernels", "delegates")
GUARD_KEYS: Final = ("socs", "since", "until")
TEXT_KEYS: Final = ("when", "in_nz", "doubt", "cpu", "refuses", "unchecked", "hint")


class Step(NamedTuple):
    """One call of an aclnn function."""

    function: str
    passes: Mapping[str, str]
    """By the function's parameter: one of the overload's, or an expression for a dtype."""
    ranks: Mapping[str, str]
    """For a tensor that the wrapper makes, an expression for the number of its axes."""


class Branch(NamedTuple):
    when: str = ""
    guard: Mapping[str, Any] = {}
    steps: tuple[Step, ...] = ()
    in_nz: str = ""
    """The one tensor that may be in NZ. Any other private format sends a call to a graph operator."""
    doubt: str = ""
    """Why the steps' refusals are only warnings, if they are."""
    cpu: str = ""
    """When it runs on the CPU, as a phrase."""
    refuses: str = ""
    hint: str = ""
    unchecked: str = ""


class Route(NamedTuple):
    parameters: Mapping[str, Parameter]
    branches: tuple[Branch, ...]
    """The first that applies is taken."""

    @property
    def positional(self) -> list[str]:
        return [name for name, each in self.parameters.items() if not each.is_keyword_only]


class Overloads:
    def __init__(self, data: Mapping[str, Any]) -> None:
        self._entries = {
            name: (key, entry)
            for section in ROUTE_SECTIONS
            for key, entry in data[section].items()
            for name in names_in(key)
        }
        self._routes: dict[str, Route] = {}
        self.unmodelled = frozenset(data["unmodelled"])
        self.fallbacks = frozenset(data["fallbacks"])
        self.without_kernel = frozenset(data["no_kernel"])
        self.kernels = self.unmodelled.union(*map(names_in, data["kernels"]))

    def route(self, overload: str) -> Route | None:
        if overload not in self._routes and overload in self._entries:
            self._routes[overload] = read_route(*self._entries[overload])
        return self._routes.get(overload)

    def of_operator(self, operator: str) -> list[str]:
        """The overloads that the table has, those with a route first."""
        names = (*self._entries, *sorted(self.fallbacks), *sorted(self.without_kernel))
        return [name for name in names if name.partition(".")[0] == operator]


def names_in(key: str) -> list[str]:
    """A key is some overloads, and then the signature that they share."""
    return key.partition("(")[0].split()


def read_route(key: str, entry: Any) -> Route:
    """Raises `ValueError` or `SyntaxError` for what is not written as a route."""
    parameters = {each.name: each for each in parse_signature(key[key.index("(") :]).parameters}
    return Route(parameters, tuple(map(_read_branch, entry if isinstance(entry, list) else [entry])))


def _read_branch(entry: Any) -> Branch:
    if not isinstance(entry, dict):
        return Branch(steps=_read_steps(entry))
    words = {key: entry[key] for key in TEXT_KEYS if key in entry}
    guard = {key: entry[key] for key in GUARD_KEYS if key in entry}
    return Branch(guard=guard, steps=_read_steps(entry.get("calls")), **words)


def _read_steps(text: str | None) -> tuple[Step, ...]:
    return tuple(_read_step(each.strip()) for each in text.split(";")) if text else ()


def _read_step(text: str) -> Step:
    call = ast.parse(text, mode="eval").body
    if not isinstance(call, ast.Call) or not all(isinstance(each, ast.Name) for each in (call.func, *call.args)):
        raise ValueError(f"{text} is not a call such as aclnnGeluV2(approximate, x=self)")
    passes, ranks = {name: name for name in map(ast.unparse, call.args)}, {}
    for keyword in call.keywords:
        value = keyword.value
        if isinstance(value, ast.Tuple):
            value, rank = value.elts
            ranks[str(keyword.arg)] = ast.unparse(rank)
        passes[str(keyword.arg)] = ast.unparse(value)
    return Step(ast.unparse(call.func), passes, ranks)


@cache
def built_in_overloads() -> Overloads:
    return Overloads(read_table(OVERLOADS_FILE))


def npu_kernels() -> frozenset[str]:
    """The overloads that torch_npu registers, such as `add.Tensor` and `mm`."""
    return built_in_overloads().kernels
