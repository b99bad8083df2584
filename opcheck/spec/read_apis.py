"""Reads a spec's `apis`, and works out which argument or output each parameter stands for."""

from __future__ import annotations

from collections.abc import Collection, Mapping, Sequence
from dataclasses import replace
from typing import Any, Final

from opcheck.model.attribute import parse_attribute
from opcheck.model.errors import InputError
from opcheck.model.torch_dtype import dtype_of_torch_code
from opcheck.model.words import counted, listed
from opcheck.spec import keys
from opcheck.spec.api import OF_GRADIENT, Api, Draws, Gradient, level_of
from opcheck.spec.contract import Spec
from opcheck.spec.expression import Expression
from opcheck.spec.naming import ARGUMENT_KEYS, output_key
from opcheck.spec.node import Node, ReadState
from opcheck.spec.parts import TENSOR, Attribute, Input, Unchecked
from opcheck.spec.read_arguments import read_output, read_words
from opcheck.spec.signature import TENSOR_TYPES, VALUE_TYPES, Parameter, Signature, SignatureError, parse_signature

_NOT_INHERITED: Final = ("aliases", "like", *keys.GUARD)
_BY_NAME: Final = ("with", "words", "choices", "outputs")


def read_apis(node: Node, spec: Spec) -> dict[str, Api]:
    entries: dict[str, dict[str, Any]] = {}
    apis: dict[str, Api] = {}
    handed_down: dict[str, set[str]] = {}  # by API, its parameters and those of all that it is like
    for name, entry in node.entries():
        own = entry.value if isinstance(entry.has_keys(keys.API).value, dict) else {}
        model = entry["like"].one_of("earlier API", entries)
        entries[name] = _inherited(entries[model], own) if model else own
        merged = Node(entries[name], entry.where, entry.state)
        apis[name] = _ApiReader(name, merged, own, spec, handed_down.get(model, set())).read()
        handed_down[name] = handed_down.get(model, set()) | apis[name].parameters.keys()
    return apis


def with_plain_function(spec: Spec, name: str) -> Spec:
    """The spec with one more function, which takes the operator's own arguments in their order."""
    node = Node({name: {"signature": "(...)"}}, ("apis",), ReadState({}))
    return replace(spec, read_apis=lambda own: {**spec.apis, **read_apis(node, own)})


def _inherited(model: Mapping[str, Any], own: Mapping[str, Any]) -> dict[str, Any]:
    merged = {key: value for key, value in model.items() if key not in _NOT_INHERITED} | dict(own)
    for key in _BY_NAME:
        if isinstance(model.get(key), dict) and isinstance(own.get(key), dict):
            merged[key] = {name: value for name, value in (model[key] | own[key]).items() if value is not None}
    return merged


class _ApiReader:
    def __init__(self, name: str, node: Node, own: Mapping[str, Any], spec: Spec, inherited: set[str]) -> None:
        self._name, self._node, self._own, self._spec = name, node, own, spec
        self._first_expression = len(node.state.expressions)
        self._signature = _read_signature(node["signature"])
        self._parameters = {parameter.name: parameter for parameter in self._signature.parameters}
        self._names = tuple(self._parameters)
        self._lost = inherited - self._parameters.keys()
        """The parameters of the APIs that this one is `like`, which this one lacks."""

    def read(self) -> Api:
        node = self._node
        passes, derives = self._arguments()
        declared = {name: self._declared(each, passes.get(name)) for name, each in self._parameters.items()}
        outputs = {name: read_output(name, entry) for name, entry in node["outputs"].entries()}
        output_names = [*self._spec.outputs, *outputs]
        returns = self._returns(output_names, passes)
        for key in ("words", "choices"):
            for _, entry in node[key].entries():
                self._parameter_named(entry.key(), key)
        return Api(
            name=self._name,
            aliases=node["aliases"].texts(),
            only=node.only(),
            signature=self._signature,
            declared=declared,
            passes=passes,
            derives=derives,
            defaults=self._defaults(declared),
            choices={name: entry.whole_numbers() for name, entry in node["choices"].entries()},
            ignores=self._parameters_under("ignores"),
            traits=tuple(filter(None, (item.one_of("let", self._spec.lets) for item in node["traits"].items()))),
            runs=node["runs"].cases(Node.text, local_names=self._names),
            unchecked=tuple(map(self._unchecked, node["unchecked"].items())),
            outputs=outputs,
            returns=returns,
            writes=self._writes(returns, passes) | self._overwritten(passes),
            on_cpu=self._parameters_under("on_cpu"),
            gradient=self._gradient(node["gradient"], output_names) if node["gradient"] else None,
            draws=self._draws(node["draws"]) if node["draws"] else None,
            expressions=tuple(expression for expression, _ in node.state.expressions[self._first_expression :]),
        )

    def _parameters_under(self, key: str) -> tuple[str, ...]:
        return tuple(name for item in self._node[key].items() if (name := self._parameter_named(item, key)))

    def _parameter_named(self, node: Node, key: str) -> str:
        """What is inherited may name parameters that this function lacks."""
        own = self._own.get(key)
        is_own = own == node.value or (isinstance(own, Collection) and node.value in own)
        return node.one_of("parameter", self._names) if is_own or node.value in self._names else ""

    def _arguments(self) -> tuple[dict[str, str], dict[str, Expression]]:
        """By parameter, the argument that it passes on; and by argument, the expression that works it out."""
        passes: dict[str, str] = {}
        derives: dict[str, Expression] = {}
        for argument, entry in self._node["with"].entries():
            if not entry.key().one_of("argument", self._spec.arguments):
                continue
            if isinstance(entry.value, str) and entry.value in self._parameters and entry.value not in passes:
                passes[entry.value] = argument
            elif argument in self._own.get("with", ()) or self._lost.isdisjoint(entry.names_read()):
                derives[argument] = entry.expression("value", self._names)
        ignored = self._node["ignores"].texts()
        for parameter in self._parameters.values():
            free = [name for name in self._spec.arguments if name not in passes.values()]
            argument = "" if parameter.name in (*passes, *ignored) else self._namesake(parameter, free)
            # A parameter that an expression turns into its namesake reaches the operator only by that way.
            if argument and not (argument in derives and parameter.name in derives[argument].names):
                passes[parameter.name] = argument
        return passes, derives

    def _namesake(self, parameter: Parameter, arguments: list[str]) -> str:
        if parameter.is_written:  # such as FlashAttention's seed, which is an attribute but here a result
            arguments = [name for name in arguments if name in self._spec.inputs]
        for key in ARGUMENT_KEYS:
            if found := next((name for name in arguments if key(name) == key(parameter.name)), ""):
                return found
        return ""

    def _declared(self, parameter: Parameter, argument: str | None) -> Input | Attribute:
        if argument:
            declared = self._spec.arguments[argument]._replace(name=parameter.name)
        else:
            kind = TENSOR if parameter.type in TENSOR_TYPES else VALUE_TYPES.get(parameter.type, "string")
            names_a_dtype = parameter.name.endswith(("_dtype", "dst_type")) and level_of(self._name) == "torch"
            declared = Attribute(parameter.name, "dtype" if kind == "int" and names_a_dtype else kind)
        if isinstance(declared, Input):
            return declared
        own_words = read_words(self._node["words"][declared.name], declared.type)
        return declared._replace(words={**declared.words, **own_words})

    def _defaults(self, declared: Mapping[str, Input | Attribute]) -> dict[str, Any]:
        defaults = {}
        for name, parameter in self._parameters.items():
            if parameter.default is not None and isinstance(each := declared[name], Attribute) and each.type != TENSOR:
                try:
                    defaults[name] = self._default(each, parameter.default)
                except InputError as error:
                    self._node["signature"].complain("wrong-type", f"the default of {name}: {error}")
        return defaults

    def _default(self, declared: Attribute, written: Any) -> Any:
        is_torch_code = declared.type == "dtype" and level_of(self._name) == "torch" and type(written) is int
        if is_torch_code and str(written) not in declared.words:
            written = dtype_of_torch_code(written) or written
        return parse_attribute(declared.type, written, declared.words)

    def _unchecked(self, node: Node) -> Unchecked:
        node.has_keys(keys.API_UNCHECKED, required=("message",))
        when = node["when"].optional_expression("condition", self._names)
        return Unchecked(when, node.only(), node["message"].template(self._names), frozenset())

    def _gradient(self, node: Node, outputs: Sequence[str]) -> Gradient:
        names = {*self._names, *outputs, *(output + OF_GRADIENT for output in outputs)}

        def source(entry: Node) -> str | Expression:
            is_name = isinstance(entry.value, str) and entry.value in names
            return entry.text() if is_name else entry.expression("value", self._names)

        def parameters(key: str) -> tuple[str, ...]:
            return tuple(item.one_of("parameter", self._names) for item in node[key].items())

        node.has_keys(keys.GRADIENT, required=("function", "with", "gives"))
        takes = {name: entry.cases(source, local_names=self._names) for name, entry in node["with"].entries()}
        return Gradient(node["function"].text(), takes, parameters("gives"), parameters("added"))

    def _draws(self, node: Node) -> Draws:
        state = {
            entry.key().one_of("attribute", self._spec.attrs): place
            for _, entry in node.has_keys(keys.DRAWS, required=("state",))["state"].entries()
            for place in entry.whole_numbers()
        }
        return Draws(node["when"].optional_expression("condition", self._names), state)

    def _written(self) -> list[Parameter]:
        return [parameter for parameter in self._parameters.values() if parameter.is_written]

    def _in_place(self, passes: Mapping[str, str]) -> dict[str, str]:
        """By written parameter, the input that it passes, where the operator itself writes to that input."""
        passed = {parameter.name: passes.get(parameter.name, "") for parameter in self._written()}
        return {name: argument for name, argument in passed.items() if argument in self._spec.results}

    def _writes(self, returns: Sequence[object], passes: Mapping[str, str]) -> dict[str, str]:
        """The other tensors that a function writes to are its other results, in order."""
        in_place = self._in_place(passes)
        others = (each if isinstance(each, str) else "" for each in returns if each not in in_place.values())
        return {parameter.name: in_place.get(parameter.name) or next(others, "") for parameter in self._written()}

    def _overwritten(self, passes: Mapping[str, str]) -> dict[str, str]:
        in_place = [name for name, argument in passes.items() if argument in self._spec.results]
        names = (item.one_of("in-place parameter", in_place) for item in self._node["overwrites"].items())
        return {name: passes[name] for name in names if name}

    def _returns(self, outputs: Sequence[str], passes: Mapping[str, str]) -> tuple[str | Expression | None, ...]:
        node, results = self._node["returns"], self._signature.results
        count = len(self._written()) if results is None else len(results)
        if node:
            returns = tuple(self._result(item, outputs) for item in node.items())
        else:
            returns = self._implied_returns(count, outputs, self._in_place(passes))
        if len(returns) != count and (count or results is not None):
            has = f"`returns` lists {len(returns)}" if node else f"the operator gives {listed(self._spec.outputs)}"
            message = f"{self._name} has {counted(count, 'result')}, but {has}; list each under `returns`"
            (node or self._node).complain("missing-key", message)
        return returns

    def _implied_returns(self, count: int, outputs: Sequence[str], in_place: Mapping[str, str]) -> tuple[str, ...]:
        """The outputs that the written parameters are named after; else the operator's own, in their order."""
        by_key = {output_key(name): name for name in outputs}
        named = tuple(in_place.get(each.name) or by_key.get(output_key(each.name), "") for each in self._written())
        if named and all(named) and len(named) == count:
            return named
        every = tuple(self._spec.outputs)
        fresh = tuple(name for name in every if name not in in_place.values())
        guesses = (every, fresh, (*in_place.values(), *fresh), ())
        return next((each for each in guesses if len(each) == count), every)

    def _result(self, node: Node, outputs: Collection[str]) -> str | Expression | None:
        is_tensor = node.text() in self._parameters and self._parameters[node.text()].type in TENSOR_TYPES
        if not node or is_tensor or node.text() in outputs:
            return node.text() or None
        return node.expression("value", self._names)


def _read_signature(node: Node) -> Signature:
    try:
        return parse_signature(node.text() or "(...)")
    except SignatureError as error:
        node.complain("bad-signature", str(error))
        return Signature((), None, True)
