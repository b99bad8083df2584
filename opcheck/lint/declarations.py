"""Declarations that are legal, and yet can't be what the author meant."""

from __future__ import annotations

from collections import Counter
from collections.abc import Callable, Collection, Iterator

from opcheck.model.attribute import spell_value
from opcheck.model.words import did_you_mean, listed, quoted
from opcheck.spec.api import Api
from opcheck.spec.contract import ENGINE_RULES, Spec
from opcheck.spec.expression import Expression, KeyPath
from opcheck.spec.parts import DTypeRow
from opcheck.spec.patterns import Kind, Term, degree
from opcheck.spec.problems import Problem
from opcheck.spec.signature import TENSOR_TYPES


def check_declarations(spec: Spec) -> Iterator[Problem]:
    yield from _unbound_sizes(spec)
    yield from _repeated_rows(spec)
    yield from _defaults(spec)
    yield from _aliases(spec)
    for api in spec.apis.values():
        yield from (Problem("bad-signature", each, ("apis", api.name, "signature")) for each in _misfits(spec, api))


def unknown_names(spec: Spec, is_in_a_part: Callable[[KeyPath], bool]) -> Iterator[Problem]:
    """Under the keys in which a name that stands for nothing would simply have no effect."""
    probed = [*spec.sizes, *spec.arguments]
    for name in spec.probes:
        # A shared part may probe a size that this spec has been cut down to do without.
        if name not in probed and not is_in_a_part(("probes", name)):
            message = f"unknown size or attribute {quoted(name)}{did_you_mean(name, probed)}"
            yield Problem("unknown-name", message, ("probes", name))
    rules = [*spec.rules, *spec.blocks, *ENGINE_RULES]
    for index, name in enumerate(spec.kernel.waives):
        if name not in rules:
            message = f"unknown rule {quoted(name)}{did_you_mean(name, rules)}"
            yield Problem("unknown-name", message, ("kernel", "waives", index))


def unused_names(spec: Spec, used_by_python: Collection[str]) -> Iterator[Problem]:
    of_apis = (expression for api in spec.apis.values() for expression in api.expressions)
    mentions = Counter(name for expression in (*spec.expressions, *of_apis) for name in expression.names)
    mentions.update(declared.variable for declared in spec.inputs.values() if declared.variable)
    kept = {*used_by_python, *spec.attrs, *(name for declared in spec.inputs.values() for name in declared.each)}
    for term in _terms(spec):
        # A size that `sizes` describes is there for the reader.
        if (name := term.name) and spec.sizes.get(name) == "" and mentions[name] == 1 and name not in kept:
            advice = did_you_mean(name, [size for size in spec.sizes if size != name]) if len(name) > 1 else ""
            yield Problem("unused-size", f"nothing else uses the size {name}{advice}", term.options[0].where)
    places: dict[str, KeyPath] = {name: ("let", name) for name in spec.lets}
    places |= {name: (*row.where, name) for row in reversed(spec.dtypes) for name in row.allowed}
    for name, where in places.items():
        if not mentions[name] and name not in kept:
            yield Problem("unused-name", f"nothing uses {name}", where)


def _terms(spec: Spec) -> list[Term]:
    return [term for declared in spec.inputs.values() for pattern in declared.patterns for term in pattern.terms]


def _unbound_sizes(spec: Spec) -> Iterator[Problem]:
    """Binds sizes as the checker would, until no more can be. Each term waits for the conditions that lead to it."""
    steps = [
        (term, [case.when for case in declared.shape[: index + 1] if case.when])
        for declared in spec.inputs.values()
        for index, case in enumerate(declared.shape)
        for pattern in case.value
        for term in pattern.terms
    ]
    unbound = set(spec.sizes)

    def awaited(expression: Expression) -> list[str]:
        return [name for name in spec.reads(expression.names) if name in unbound]

    def solvable() -> Iterator[str]:
        for term, conditions in steps:
            if term.kind is not Kind.AT_LEAST and not any(map(awaited, conditions)):
                for option in term.options:
                    if len(names := awaited(option)) == 1 and (term.name in names or degree(option.source, names[0])):
                        yield names[0]

    while solved := set(solvable()):
        unbound -= solved
    for _, conditions in steps:
        if circular := next((when for when in conditions if awaited(when)), None):
            message = f"this condition needs {listed(awaited(circular))}, which no shape can bind before it is decided"
            yield Problem("cycle", message, circular.where)
            return  # the other sizes are unbound because of this
    for option in (option for term, _ in steps for option in term.options):
        if names := awaited(option):
            message = f"nothing binds {listed(names)}: {option.source} can't be solved"
            yield Problem("unbound-size", message, option.where)
            unbound -= set(names)


def _repeated_rows(spec: Spec) -> Iterator[Problem]:
    for index, row in enumerate(spec.dtypes):
        for name, dtypes in row.allowed.items():
            if repeats := [dtype for dtype, count in Counter(dtypes).items() if count > 1]:
                yield Problem("repeated-dtypes", f"{name} lists {listed(repeats)} twice", (*row.where, name))
        earlier = (number for number in range(index) if _covers(spec.dtypes[number], row))
        if all(row.allowed.values()) and (number := next(earlier, None)) is not None:
            yield Problem("repeated-dtypes", f"row {number + 1} already allows all that this row does", row.where)


def _covers(first: DTypeRow, second: DTypeRow) -> bool:
    return (
        all(set(dtypes).issubset(first.allowed.get(name, ())) for name, dtypes in second.allowed.items())
        and second.only.within(first.only) == second.only
        and (first.when is None or (second.when is not None and second.when.source == first.when.source))
    )


def _defaults(spec: Spec) -> Iterator[Problem]:
    defaults: list[tuple[str, object, KeyPath]] = [
        *((name, attr.default, ("attrs", name, "default")) for name, attr in spec.attrs.items()),
        *(
            (api.passes[name], value, ("apis", api.name, "signature"))
            for api in spec.apis.values()
            for name, value in api.defaults.items()
            if name in api.passes
        ),
    ]
    for name, value, where in defaults:
        choices = spec.attrs[name].choices
        if choices and value is not None and value not in choices:
            allowed = listed(map(spell_value, choices), "or")
            message = f"the default of {name} is {spell_value(value)}, but it must be {allowed}"
            yield Problem("bad-default", message, where)


def _aliases(spec: Spec) -> Iterator[Problem]:
    for index, alias in enumerate(spec.aliases):
        if alias in spec.aliases[:index]:
            yield Problem("name-clash", f"{quoted(alias)} is listed twice", ("aliases", index))


def _misfits(spec: Spec, api: Api) -> Iterator[str]:
    """The ways in which a signature can't carry the operator's arguments and outputs."""
    for name, argument in api.passes.items():
        kind, declared = api.parameters[name].type, spec.inputs.get(argument)
        if declared and not declared.has_values and kind not in ("", "Scalar", *TENSOR_TYPES):
            yield f"{name} is of type {kind}, but stands for the tensor {argument}"
    for result, kind in zip(api.returns, api.signature.results or (), strict=False):
        if isinstance(result, str) and not kind.startswith("Tensor"):
            yield f"a result is of type {kind}, but stands for the tensor {result}"
    if api.signature.is_open:  # it takes every argument by name
        return
    for name in spec.inputs:
        if name in spec.required and name not in api.spellings and name not in api.derives:
            yield f"no parameter stands for {name}, which {spec.name} requires; say which does under `with`"
