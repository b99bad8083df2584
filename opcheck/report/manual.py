"""A page of an operator's manual, as plain data. `show` prints it as JSON or as text."""

from __future__ import annotations

from collections import Counter
from collections.abc import Collection, Iterable
from itertools import takewhile
from typing import Any, Final

from opcheck.bind.arguments import example_call
from opcheck.bind.unbind import command_line
from opcheck.check.chips import judge_on_chips
from opcheck.explain.diagnostics import messages_of
from opcheck.explain.targets import missing_target, spell_guard
from opcheck.model.call import Call, to_plain
from opcheck.model.errors import InputError, unknown_name
from opcheck.model.target import RELEASES, Target, nearest_known
from opcheck.model.words import fold
from opcheck.spec.contract import Spec
from opcheck.spec.expression import Expression
from opcheck.spec.guard import EVERYWHERE, Only
from opcheck.spec.naming import is_same_name, parse_name
from opcheck.spec.parts import Attribute, Block, Cases, Input, Output, Rule
from opcheck.spec.patterns import Pattern

Page = dict[str, Any]

_RULES_IN_A_SUMMARY: Final = 24
_NAMES_IN_A_SIMPLE_LET: Final = 3
_WHOLE_SECTIONS: Final = ("rules", "examples", "apis", "dtypes")


def manual_page(spec: Spec, topic: str, target: Target) -> Page:
    """What applies only to other chips or releases than the target's is left out."""
    lacking = missing_target(spec, Call(spec.name, {}, target.soc, cann=target.cann))
    # With no release named, a chip that only older ones had is still worth a page.
    if lacking and (target.cann or target.soc not in (None, *spec.socs)):
        raise InputError(f"{lacking.message}; {lacking.hint}")
    manual = _Manual(spec.at(target._replace(cann=target.cann and nearest_known(target.cann))), target.soc)
    return {"name": spec.name, **(manual.about(topic) if topic else manual.summary())}


class _Manual:
    def __init__(self, spec: Spec, soc: str | None) -> None:
        self._spec, self._soc = spec, soc
        self._rules = list(spec.rules.values())
        self._is_long = len(self._rules) > _RULES_IN_A_SUMMARY

    def summary(self) -> Page:
        spec = self._spec
        rules = [rule for rule in self._rules if not (self._is_long and rule.blocks)]
        return {
            "summary": spec.summary,
            "doc": spec.doc,
            "socs": spec.socs,
            "soc_guards": {soc: spell_guard(only) for soc, only in spec.soc_guards.items()},
            "releases": spec.releases,
            "aliases": self._aliases(),
            "upstream": spec.upstream,
            "coverage": "signature" if spec.signature_only else "full",
            "is_summary": True,
            **self._arguments([*spec.arguments], spec.outputs),
            "dtypes": self._dtypes(),
            "features": self._features() if self._is_long else [],
            "rules": list(map(_rule, rules)),
            "unchecked": [
                {"when": _source(entry.when), **_guard(entry.only), "message": entry.message.source}
                for entry in spec.unchecked
            ],
            "examples": self._examples()[:1],
        }

    def about(self, topic: str) -> Page:
        spec = self._spec.whole or self._spec  # a rule of another chip can still be looked up by its name
        by_key = {fold(name).replace("-", ""): name for name in (*spec.blocks, *spec.rules)}
        argument, output = spec.find_argument(topic), spec.find_output(topic)
        named = None if topic in spec.arguments else by_key.get(fold(topic).replace("-", ""))
        if named in spec.rules:
            return {**self._with_terms([spec.rules[named]]), "failing": self._failing(spec.rules[named])}
        if named:
            rules = [rule for rule in self._rules if named in rule.blocks]
            return {"topic": named, "doc": spec.blocks[named].doc, **self._with_terms(rules)}
        if argument in spec.arguments or output:
            names = [name for name in spec.arguments if name == argument]
            rules = [rule for rule in self._rules if any(self._bears_on(rule, name) for name in names)]
            return {**self._arguments(names, [output] if output else []), **self._with_terms(rules, names)}
        if topic in _WHOLE_SECTIONS:
            sections = {"examples": self._examples, "apis": self._apis, "dtypes": self._dtypes}
            return self._with_terms(self._rules) if topic == "rules" else {topic: sections[topic]()}
        topics = [*spec.arguments, *spec.outputs, *spec.blocks, *spec.rules, *_WHOLE_SECTIONS]
        raise unknown_name("topic", topic, topics, f"`opcheck show {spec.name}` lists the arguments and features")

    def _features(self) -> list[Page]:
        """The outermost blocks, which stand in for their rules in a long summary."""
        blocks = (entry for entry in self._spec.rule_tree if isinstance(entry, Block))
        counts = Counter(name for rule in self._rules for name in rule.blocks)
        return [
            {"name": each.name, "doc": each.doc, "rules": counts[each.name]} for each in blocks if counts[each.name]
        ]

    def _aliases(self) -> list[str]:
        spec = self._spec
        from_apis = (name for api in spec.apis.values() for name in api.names if not parse_name(name).overload)
        return list(dict.fromkeys((*spec.aliases, *from_apis)))

    def _bears_on(self, rule: Rule, argument: str) -> bool:
        """Whether a rule names the argument or one of its sizes, at first hand or through a simple let."""
        expressions = [rule.require, *rule.conditions, *([rule.loop.rows] if rule.loop else [])]
        names = {name for expression in expressions for name in expression.names}
        if argument in names or not self._own_sizes(argument).isdisjoint(rule.require.names):
            return True
        lets = (self._spec.lets[name] for name in names & self._spec.lets.keys())
        return any(argument in let.names and len(let.names) <= _NAMES_IN_A_SIMPLE_LET for let in lets)

    def _own_sizes(self, argument: str) -> set[str]:
        """Among many rules, a size belongs to the first input that has it, or those on the batch would be on all."""
        inputs = self._spec.inputs
        if argument not in inputs:
            return set()
        sizes = self._spec.sizes.keys() & inputs[argument].shape_names
        if self._is_long:
            for earlier in takewhile(lambda name: name != argument, inputs):
                sizes.difference_update(inputs[earlier].shape_names)
        return sizes

    def _arguments(self, names: Collection[str], outputs: Iterable[str]) -> Page:
        spec = self._spec
        return {
            "inputs": [_input(declared) for name, declared in spec.inputs.items() if name in names],
            "attrs": [_attribute(declared) for name, declared in spec.attrs.items() if name in names],
            "outputs": [_output(spec.outputs[name]) for name in outputs],
        }

    def _dtypes(self) -> list[Page]:
        rows = self._spec.dtypes
        return [{"allowed": dict(row.allowed), "when": _source(row.when), **_guard(row.only)} for row in rows]

    def _with_terms(self, rules: list[Rule], arguments: Collection[str] = ()) -> Page:
        """Rules, with the meaning of the names that they and the arguments' patterns use."""
        spec = self._spec
        used = [name for rule in rules for each in (rule.require, *rule.conditions) for name in each.names]
        for declared in (declared for name, declared in spec.inputs.items() if name in arguments):
            used += sorted(set(declared.shape_names))
            used += (name for case in declared.shape if case.when for name in case.when.names)
        terms = {name: self._let(name) if name in spec.lets else spec.sizes.get(name) for name in used}
        return {
            "rules": list(map(_rule, rules)),
            "terms": {name: meaning for name, meaning in terms.items() if meaning},
        }

    def _let(self, name: str) -> str:
        forms = [(case.value, spell_guard(case.only)) for case in self._spec.let_tables.get(name, ())]
        spelled = (f"{where or 'otherwise'}: {value.source}" for value, where in forms)
        return "; ".join(spelled) if len(forms) > 1 else self._spec.lets[name].source

    def _failing(self, rule: Rule) -> Page | None:
        if rule.fails is None:
            return None
        call = example_call(self._spec, rule.fails)
        found = (each for _, judged in judge_on_chips(self._spec, call) for each in messages_of(judged))
        messages = [each.message for each in found if each.rule == rule.name]
        return {"command": command_line(self._spec, call), "message": next(iter(messages), ""), "says": rule.says}

    def _examples(self) -> list[Page]:
        examples = (
            example
            for example in self._spec.examples.values()
            if not (self._soc and example.soc) or example.soc == self._soc
        )
        return [
            {"name": each.name, "doc": each.doc, "command": command_line(self._spec, example_call(self._spec, each))}
            for each in examples
        ]

    def _apis(self) -> list[Page]:
        return [
            {
                "names": [api.name, *api.aliases],
                **_guard(api.only),
                "signature": str(api.signature),
                "order": [each.name for each in api.signature.parameters if not each.is_keyword_only],
                "rename": {name: own for name, own in api.passes.items() if not is_same_name(name, own)},
                "defaults": {api.passes.get(name, name): to_plain(value) for name, value in api.defaults.items()},
                "derives": {name: value.source for name, value in api.derives.items()},
                "returns": [each.source if isinstance(each, Expression) else each for each in api.returns],
                "runs": [{"when": _source(case.when), **_guard(case.only), "is": case.value} for case in api.runs],
            }
            for api in self._spec.apis.values()
        ]


def _rule(rule: Rule) -> Page:
    return {
        "name": rule.name,
        "severity": rule.severity,
        "require": rule.require.source,
        "for": rule.loop and rule.loop.source,
        "when": [when.source for when in rule.conditions],
        **_guard(rule.only),
        "message": rule.message.source,
        "doc": rule.doc,
        "caveat": rule.caveat,
    }


def _input(declared: Input) -> Page:
    variable = [{"when": None, **_guard(EVERYWHERE), "is": [declared.variable]}]
    types = {"dtype": variable if declared.variable else _cases(declared.dtype), "shape": _cases(declared.shape)}
    flags = {"optional": declared.optional, "list": declared.is_list, "values": declared.has_values}
    return {"name": declared.name, **types, **flags, **_guard(declared.only), "doc": declared.doc}


def _output(output: Output) -> Page:
    types = {"dtype": _cases(output.dtype), "shape": _cases(output.shape)}
    return {"name": output.name, **types, "list": output.is_list, "when": _source(output.when), "doc": output.doc}


def _cases(cases: Cases) -> list[Page]:
    return [{"when": _source(case.when), **_guard(case.only), "is": _forms(case.value)} for case in cases]


def _forms(value: Expression | Pattern | tuple[Pattern, ...]) -> list[str]:
    if isinstance(value, Expression):
        return [value.source]
    return [str(value)] if isinstance(value, Pattern) else list(map(str, value))


def _attribute(declared: Attribute) -> Page:
    values = {
        "default": to_plain(declared.default),
        "choices": to_plain(declared.choices),
        "words": dict(declared.words),
        "environment": declared.environment or None,
        **_guard(declared.only),
    }
    return {"name": declared.name, "type": declared.type, "required": declared.required, **values, "doc": declared.doc}


def _source(expression: Expression | None) -> str | None:
    return expression.source if expression else None


def _guard(only: Only) -> Page:
    """null stands for all."""
    releases = [release for release in RELEASES if release in only.releases]
    return {"socs": only.socs and sorted(only.socs), "releases": releases if len(releases) < len(RELEASES) else None}
