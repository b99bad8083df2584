"""Reads a spec's examples, its rules, and what it leaves unchecked."""

from __future__ import annotations

import re
from collections.abc import Collection, Mapping
from typing import NamedTuple

from opcheck.model.report import Severity
from opcheck.model.target import RELEASES, nearest_known
from opcheck.model.words import quoted
from opcheck.spec import keys
from opcheck.spec.contract import ENGINE_RULES
from opcheck.spec.expression import Expression, Template
from opcheck.spec.guard import EVERYWHERE, Only
from opcheck.spec.node import Node
from opcheck.spec.parts import Block, Example, Loop, Rule, Unchecked


def read_examples(node: Node) -> dict[str, Example]:
    examples: dict[str, Example] = {}
    for name, entry in node.entries():
        entry.has_keys(keys.EXAMPLE, required=() if entry["like"] else ("call",))
        base = examples.get(entry["like"].one_of("earlier example", examples))
        gives = {output: value.value for output, value in entry["gives"].entries()}
        examples[name] = _variant(name, base, entry["call"], entry)._replace(gives=gives, doc=entry["doc"].text())
    return examples


def _variant(name: str, base: Example | None, changes: Node, node: Node | None) -> Example:
    """`base` with some arguments changed. `node`, if any, may name another chip, release or API."""
    arguments = {**(base.arguments if base else {}), **{key: value.value for key, value in changes.entries()}}
    soc = node["soc"].soc() if node and node["soc"] else base and base.soc
    api = node["api"].text() if node and node["api"] else base and base.api
    given = {key: value for key, value in arguments.items() if value is not None}
    cann = node["cann"].release() if node and node["cann"] else base and base.cann
    return Example(name, given, soc or None, api or "", {}, "", (node or changes).where, cann or None)


class _Inherited(NamedTuple):
    """What the blocks around a rule decide for it."""

    example: Example | None
    only: Only = EVERYWHERE
    severity: Severity = "error"
    caveat: str = ""
    after: tuple[str, ...] = ()
    blocks: tuple[str, ...] = ()
    conditions: tuple[Expression, ...] = ()


class RuleReader:
    def __init__(self, root: Node, examples: Mapping[str, Example], arguments: Collection[str]) -> None:
        self._root, self._examples, self._arguments = root, examples, arguments
        self._caveats = {name: text.text() for name, text in root["caveats"].entries()}
        self._names: set[str] = set()
        self._mentions: list[Node] = []
        """The names of rules in `after` and `waives`, which can be checked only when all rules are read."""

    def read(self) -> tuple[tuple[Rule | Block, ...], tuple[Unchecked, ...]]:
        rules = self._members(self._root["rules"], _Inherited(next(iter(self._examples.values()), None)))
        unchecked = tuple(map(self._unchecked, self._root["unchecked"].items()))
        for mention in self._mentions:
            mention.one_of("rule", self._names.union(ENGINE_RULES))
        return rules, unchecked

    def _members(self, node: Node, inherited: _Inherited) -> tuple[Rule | Block, ...]:
        return tuple(self._entry(name, entry, inherited) for name, entry in node.entries())

    def _entry(self, name: str, node: Node, outer: _Inherited) -> Rule | Block:
        if name in self._names or name in (*ENGINE_RULES, "all"):
            node.complain("name-clash", f"the rule name {quoted(name)} is already taken")
        self._names.add(name)
        when, own = node["when"].optional_expression("condition"), node.only()
        caveat = self._caveats.get(node["caveat"].one_of("caveat", self._caveats), outer.caveat)
        severity = node["severity"].one_of("severity", ("error", "warning")) or outer.severity
        self._mentions += node["after"].items()
        inherited = _Inherited(
            example=self._examples.get(node["example"].one_of("example", self._examples), outer.example),
            only=outer.only if own is EVERYWHERE else own.within(outer.only),
            severity="warning" if caveat or severity == "warning" else "error",
            caveat=caveat,
            after=outer.after + node["after"].texts(),
            blocks=outer.blocks,
            conditions=(*outer.conditions, when) if when else outer.conditions,
        )
        if "rules" not in node:
            return self._rule(name, node.has_keys(keys.RULE, required=("require",)), when, inherited)
        members = self._members(node.has_keys(keys.BLOCK)["rules"], inherited._replace(blocks=(*outer.blocks, name)))
        return Block(name, when, inherited.only, members, node["doc"].text(), node.where)

    def _rule(self, name: str, node: Node, when: Expression | None, inherited: _Inherited) -> Rule:
        loop = _loop(node["for"]) if node["for"] else None
        variables = loop.variables if loop else ()
        require = node["require"].expression("condition", variables) if node["require"] else node.compile("True")
        return Rule(
            name=name,
            when=when,
            only=inherited.only,
            require=require,
            loop=loop,
            message=node["message"].template(variables) if node["message"] else Template("", ()),
            hint=node["hint"].template(variables) if node["hint"] else None,
            suggest={
                key: value.expression("value", variables)
                for key, value in node["suggest"].entries()
                if value.key().one_of("argument", self._arguments)
            },
            severity=inherited.severity,
            caveat=inherited.caveat,
            after=inherited.after,
            blocks=inherited.blocks,
            conditions=inherited.conditions,
            fails=self._fails(name, node["fails"], inherited) if node["fails"] else None,
            doc=node["doc"].text(),
            says=node["says"].texts(),
            where=node.where,
        )

    def _fails(self, name: str, node: Node, inherited: _Inherited) -> Example:
        if "with" in node or "example" in node:
            chosen = node.has_keys(keys.FAILS)["example"].one_of("example", self._examples)
            example = _variant(name, self._examples.get(chosen, inherited.example), node["with"], node)
        else:  # the short form holds only the changes
            example = _variant(name, inherited.example, node, None)
        return _on_release_of(inherited.only, example)

    def _unchecked(self, node: Node) -> Unchecked:
        node.has_keys(keys.UNCHECKED, required=("message",))
        self._mentions += [item for item in node["waives"].items() if item.value != "all"]
        return Unchecked(
            node["when"].optional_expression("condition"),
            node.only(),
            node["message"].template(),
            frozenset(node["waives"].texts()),
        )


def _on_release_of(only: Only, example: Example) -> Example:
    """The example on the newest release on which its rule applies, unless it names one of those."""
    if nearest_known(example.cann) in only.releases:
        return example
    return example._replace(cann=max(only.releases, key=RELEASES.index, default=None))


def _loop(node: Node) -> Loop:
    source = node.text()
    targets, found, _ = source.partition(" in ")
    if not found:
        node.complain("bad-expression", "`for` reads like `n in lengths.values` or `i, n in enumerate(...)`")
        return Loop(source, (), node.compile("[]", "items"))
    variables = tuple(re.findall(r"\w+", targets))
    return Loop(source, variables, node.compile(f"[({', '.join(variables)},) for {source}]", "items"))
