"""Typed reading of a spec's plain data. A wrong value is recorded and replaced, so that one run finds every problem."""

from __future__ import annotations

import re
from collections.abc import Callable, Collection, Iterator
from typing import Any, Final

from opcheck.model.dtype import BITS, find_dtype
from opcheck.model.soc import SOCS, find_soc
from opcheck.model.target import RELEASES
from opcheck.model.words import did_you_mean, listed, quoted
from opcheck.spec import keys
from opcheck.spec.compiler import Compiled, compile_expression
from opcheck.spec.expression import Expression, KeyPath, Role, Template
from opcheck.spec.guard import EVERYWHERE, Only, releases_between
from opcheck.spec.parts import Case, Cases
from opcheck.spec.problems import Problem
from opcheck.spec.syntax import ExpressionError

_PLACEHOLDER: Final = re.compile(r"(\{\{|\}\})|\{([^{}]*)\}")
_COLLECTIONS: Final[dict[type, str]] = {dict: "a mapping", list: "a list"}


class ReadState:
    """What accumulates while one spec is read."""

    def __init__(self, compiled: dict[str, Compiled]) -> None:
        self.compiled = compiled
        """Code by source text, which several specs may share."""
        self.problems: list[Problem] = []
        self.expressions: list[tuple[Expression, tuple[str, ...]]] = []
        """Each expression, with the names that only it may read."""
        self.guards: set[Only] = set()


class Node:
    """A value and its key path. One that is missing is false, and reads as empty."""

    __slots__ = ("state", "value", "where")

    def __init__(self, value: Any, where: KeyPath, state: ReadState) -> None:
        self.value, self.where, self.state = value, where, state

    def __bool__(self) -> bool:
        return self.value is not None

    def __contains__(self, key: str) -> bool:
        return isinstance(self.value, dict) and key in self.value

    def __getitem__(self, key: str) -> Node:
        return Node(self.value.get(key) if isinstance(self.value, dict) else None, (*self.where, key), self.state)

    def complain(self, rule: str, message: str) -> None:
        self.state.problems.append(Problem(rule, message, self.where))

    def _must_be(self, wanted: str, *types: type) -> bool:
        """Whether the value is there and of one of `types`. One of another type is a problem."""
        if self.value is None or type(self.value) in types:
            return self.value is not None
        label = next((key for key in reversed(self.where) if isinstance(key, str)), "the spec")
        collection = _COLLECTIONS.get(type(self.value))
        advice = "; text that starts with { or [ needs quotes" if collection and str in types else ""
        self.complain("wrong-type", f"{label} must be {wanted}, not {collection or quoted(self.value)}{advice}")
        return False

    def has_keys(self, known: Collection[str], required: tuple[str, ...] = ()) -> Node:
        given = self.value if self._must_be("a mapping", dict) else {}
        for key in given:
            if key not in known:
                cut_at_comma = given[key] is None and not key.isidentifier()
                advice = "; inside {...}, text with a comma needs quotes" if cut_at_comma else did_you_mean(key, known)
                advice = advice or f"; the keys are {listed(known)}"
                self[key].complain("unknown-key", f"unknown key {quoted(key)}{advice}")
        for key in required:
            if given.get(key) is None and (given or self.value in (None, {})):
                self.complain("missing-key", f"{quoted(key)} is missing")
        return self

    def entries(self) -> Iterator[tuple[str, Node]]:
        if self._must_be("a mapping", dict):
            for key, value in self.value.items():
                yield key, Node(value, (*self.where, key), self.state)

    def key(self) -> Node:
        """The key under which this value stands, for where the key is a name to be checked."""
        return Node(self.where[-1], self.where, self.state)

    def items(self) -> list[Node]:
        """A list's members. A single value counts as a list of one."""
        if not isinstance(self.value, list):
            return [self] if self else []
        return [Node(value, (*self.where, index), self.state) for index, value in enumerate(self.value)]

    def text(self) -> str:
        return str(self.value).strip() if self._must_be("text", str, int, float) else ""

    def texts(self) -> tuple[str, ...]:
        return tuple(item.text() for item in self.items())

    def whole_numbers(self) -> tuple[int, ...]:
        return tuple(item.value for item in self.items() if item._must_be("a whole number", int))

    def flag(self, default: bool = False) -> bool:
        return bool(self.value) if self._must_be("true or false", bool) else default

    def one_of(self, kind: str, known: Collection[str], rule: str = "unknown-name") -> str:
        """The text if it is among `known`; otherwise nothing."""
        word = self.text()
        if not word or word in known:
            return word
        advice = did_you_mean(word, known) or (f"; it can be {listed(known, 'or')}" if 0 < len(known) < 12 else "")
        self.complain(rule, f"unknown {kind} {quoted(word)}{advice}")
        return ""

    def dtype(self) -> str:
        return find_dtype(self.text()) or self.one_of("dtype", BITS, "unknown-dtype")

    def soc(self) -> str:
        return find_soc(self.text()) or self.one_of("chip", SOCS, "unknown-soc")

    def socs(self) -> frozenset[str] | None:
        return frozenset(filter(None, (item.soc() for item in self.items()))) if self else None

    def only(self) -> Only:
        """The guard of an entry that may have `socs`, `since` and `until`."""
        if not isinstance(self.value, dict) or self.value.keys().isdisjoint(keys.GUARD):
            return EVERYWHERE
        since, until = (self[key].release() for key in ("since", "until"))
        guard = Only(self["socs"].socs(), releases_between(since, until))
        self.state.guards.add(guard)
        return guard

    def guarded(self) -> tuple[Node, Only]:
        """A value, which may be written as `{is: VALUE, since: ...}`, and its guard."""
        if not isinstance(self.value, dict):
            return self, EVERYWHERE
        return self.has_keys(keys.GUARDED, required=("is",))["is"], self.only()

    def release(self) -> str:
        return self.one_of("release", RELEASES)

    def compile(self, source: str, role: Role = "value", local_names: tuple[str, ...] = ()) -> Expression:
        compiled = self.state.compiled
        if source not in compiled:
            try:
                compiled[source] = compile_expression(source)
            except ExpressionError as error:
                self.complain("bad-expression", str(error))
                return Expression("0", compile_expression("0"), role, self.where)
        expression = Expression(source, compiled[source], role, self.where)
        self.state.expressions.append((expression, local_names))
        return expression

    def source(self) -> str:
        """The value as an expression's text. A YAML list is a tuple of expressions."""
        if isinstance(self.value, list):
            return f"[{', '.join(item.source() for item in self.items())}]"
        if self.value is None:
            self.complain("missing-key", "an expression is missing")
        if not self._must_be("an expression", str, int, float, bool):
            return "0"
        return " ".join(str(self.value).splitlines()).strip()

    def expression(self, role: Role = "value", local_names: tuple[str, ...] = ()) -> Expression:
        return self.compile(self.source(), role, local_names)

    def optional_expression(self, role: Role = "value", local_names: tuple[str, ...] = ()) -> Expression | None:
        return self.expression(role, local_names) if self else None

    def names_read(self) -> tuple[str, ...]:
        """Those of the value as an expression, which is not taken into the spec."""
        return Node(self.value, self.where, ReadState(self.state.compiled)).expression().names

    def template(self, local_names: tuple[str, ...] = ()) -> Template:
        source, parts, end = self.text(), list[str | Expression](), 0
        for found in _PLACEHOLDER.finditer(source):
            parts.append(source[end : found.start()])
            parts.append(found[1][0] if found[1] else self.compile(found[2].strip(), "value", local_names))
            end = found.end()
        if "{" in _PLACEHOLDER.sub("", source):
            self.complain("bad-expression", "a { in this text is never closed; write {{ for the character itself")
        return Template(source, (*parts, source[end:]))

    def cases(
        self,
        read: Callable[[Node], Any],
        read_any: Callable[[Node], Any] | None = None,
        local_names: tuple[str, ...] = (),
    ) -> Cases:
        """A case table, or a plain value as a table of one entry."""
        is_table = isinstance(self.value, dict) or any(isinstance(item.value, dict) for item in self.items())
        if not is_table:
            return (Case(None, EVERYWHERE, read(self)),) if self else ()
        table = []
        for entry in self.items():
            entry.has_keys(keys.SHAPE_CASE if read_any else keys.CASE)
            if bool(entry["is"]) == bool(read_any and entry["any"]):
                entry.complain("missing-key", f"a case needs {'either `is` or `any`' if read_any else '`is`'}")
                continue
            value = read_any(entry["any"]) if read_any and entry["any"] else read(entry["is"])
            table.append(Case(entry["when"].optional_expression("condition", local_names), entry.only(), value))
        return tuple(table)
