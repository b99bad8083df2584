"""Proves a spec: each example is valid and gives what it says, and each rule's `fails` trips that rule."""

from __future__ import annotations

from collections.abc import Iterable, Iterator, Sequence
from contextlib import suppress
from dataclasses import replace
from typing import Any, Final

from opcheck.bind.arguments import example_call, make_call
from opcheck.bind.values import tensor_type_of
from opcheck.check.chips import chips_on
from opcheck.explain.report import examine
from opcheck.model.errors import InputError
from opcheck.model.report import InferredOutput, InferredType, Report
from opcheck.model.tensor import spell_shape
from opcheck.model.unknown import Unknown
from opcheck.model.words import did_you_mean, listed, quoted
from opcheck.spec.contract import Spec
from opcheck.spec.parts import Block, Example, Rule
from opcheck.spec.problems import Problem

# An error under one of these keys leaves the verdict on an example as it was.
_HARMLESS: Final = (
    "rules",
    "examples",
    "summary",
    "doc",
    "upstream",
    "aliases",
    "sizes",
    "probes",
    "reference",
    "drift",
)
_DECISIVE_KEYS: Final = ("inputs", "attrs", "outputs", "dtypes", "let", "rules", "socs", "examples", "apis", "include")


def check_examples(spec: Spec, errors: Sequence[Problem]) -> Iterator[Problem]:
    """`errors` are those found so far. Whatever they leave sound is still proved, so that one run shows all."""
    for rule in spec.rules.values():
        if rule.fails is None:
            yield Problem("untested-rule", f"{rule.name} has no `fails`, so nothing proves it", rule.where)
    if not all(map(_is_harmless, errors)):
        return
    places = [problem.where for problem in errors]
    spec = replace(spec, rule_tree=tuple(_sound(spec.rule_tree, places)))
    broken = []
    for example in spec.examples.values():
        problems = [] if _is_within(example.where, places) else list(_check_example(spec, example))
        broken += [example] if any(problem.rule == "bad-example" for problem in problems) else []
        yield from problems
    for rule in spec.rules.values():
        if rule.fails:
            for problem in _check_rule(spec, rule, rule.fails):
                # A `fails` is a changed example, and would only repeat that example's fault.
                if not broken or problem.rule == "expression-type":
                    yield problem


def _is_harmless(problem: Problem) -> bool:
    where = problem.where
    if problem.rule == "unknown-key" and len(where) == 1:
        return not did_you_mean(str(where[0]), _DECISIVE_KEYS)
    return problem.rule == "bad-default" or (bool(where) and where[0] in _HARMLESS)


def _is_within(where: tuple[Any, ...], places: Iterable[tuple[Any, ...]]) -> bool:
    return any(place[: len(where)] == where for place in places)


def _sound(entries: Iterable[Rule | Block], places: list[Any]) -> Iterator[Rule | Block]:
    for entry in entries:
        if isinstance(entry, Rule):
            if not _is_within(entry.where, places):
                yield entry
        elif not _is_within(entry.where, (at for at in places if not _is_within((*entry.where, "rules"), [at]))):
            yield entry._replace(members=tuple(_sound(entry.members, places)))


def _judge(spec: Spec, example: Example, problems: list[Problem]) -> Report | None:
    """The report on an example's call. What stands in the way of one is added to `problems`."""
    if example.api and not spec.find_api(example.api) and example.api not in (spec.name, *spec.aliases):
        message = f"unknown API {quoted(example.api)}{did_you_mean(example.api, spec.apis)}"
        problems.append(Problem("unknown-name", message, (*example.where, "api")))
    try:
        report, judgement = examine(spec, example_call(spec, example))
    except InputError as error:
        problems.append(Problem("bad-example", str(error), (*example.where, *_culprit(spec, example))))
        return None
    for expression, failure in judgement.scope.failures if report.ok else ():
        message = f"{quoted(expression.source)} can't be evaluated: {failure}"
        problems.append(Problem("expression-type", message, expression.where))
    return report


def _culprit(spec: Spec, example: Example) -> tuple[str, ...]:
    """The keys, below the example, of the first argument that can't be read."""
    for name, value in example.arguments.items():
        try:
            make_call(spec, {name: value}, name=example.api, partial=True)
        except InputError:
            return ("call", name) if example.where[0] == "examples" else (name,)
    return ()


def _check_example(spec: Spec, example: Example) -> list[Problem]:
    problems: list[Problem] = []
    report = _judge(spec, example, problems)
    if report is None:
        return problems
    for error in report.errors:
        message = f"the example {example.name} breaks [{error.rule}]: {error.message}"
        problems.append(Problem("bad-example", message, (*example.where, "call")))
    for key, written in example.gives.items() if report.ok else ():
        where = (*example.where, "gives", key)
        if (name := spec.find_output(key, spec.find_api(example.api))) is None:
            problems.append(
                Problem("unknown-name", f"unknown output {quoted(key)}{did_you_mean(key, spec.outputs)}", where)
            )
            continue
        try:
            if not _agrees(written, report.outputs[name]):
                message = f"{name} is inferred as {_spelled(report.outputs[name])}, not {_spelled(written)}"
                problems.append(Problem("wrong-result", message, where))
        except InputError as error:
            problems.append(Problem("bad-example", str(error), where))
    return problems


def _agrees(written: Any, inferred: InferredOutput) -> bool:
    if written is None or inferred is None:
        return written is None and inferred is None
    if not isinstance(inferred, InferredType):
        members = written if isinstance(written, list) else [written]
        return len(members) == len(inferred) and all(map(_agrees, members, inferred))
    wanted = tensor_type_of(written)
    if not isinstance(wanted.dtype, Unknown) and wanted.dtype != inferred.dtype:
        return False
    if wanted.format != inferred.format:
        return False
    if isinstance(wanted.shape, Unknown) or inferred.shape is None:
        return isinstance(wanted.shape, Unknown) and inferred.shape is None
    return len(wanted.shape) == len(inferred.shape) and all(map(_same_size, wanted.shape, inferred.shape))


def _same_size(written: Any, inferred: int | str) -> bool:
    if str(written) == str(inferred).replace(" ", ""):
        return True
    if not isinstance(written, str) or not isinstance(inferred, str):
        return False
    from opcheck.check.symbolic import with_symbols

    with suppress(InputError):
        one, other = with_symbols(tensor_type_of(spell_shape((written, inferred)))).shape
        return (one == other) is True
    return False


def _spelled(output: Any) -> str:
    return "absent" if output is None else f"[{', '.join(map(str, output))}]" if type(output) is list else str(output)


def _check_rule(spec: Spec, rule: Rule, fails: Example) -> list[Problem]:
    problems: list[Problem] = []
    socs = rule.only.socs
    if fails.soc is None and socs is not None:
        fails = fails._replace(soc=next((soc for soc in chips_on(spec, fails.cann) if soc in socs), None))
    report = _judge(spec, fails, problems)
    if (
        report is not None
        and not problems
        and all(rule.name not in (each.rule, *each.also) for each in report.diagnostics)
    ):
        others = list(dict.fromkeys(each.rule for each in report.errors))
        outcome = f"it breaks {listed(others)} instead" if others else "the call passes"
        if socs is not None and fails.soc not in socs:
            outcome = f"the rule does not apply on {fails.soc or 'any chip of this operator'}"
        problems.append(Problem("rule-not-tripped", f"`fails` does not trip {rule.name}: {outcome}", fails.where))
    return problems
