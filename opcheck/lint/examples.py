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
from opcheck.spec.expression import KeyPath
from opcheck.spec.parts import Block, Example, Rule
from opcheck.spec.problems import Position, Problem

# An error under one of these keys leaves the verdict on an example as it was.
_HARMLESS: Final = (
    "rules",
    "examples",
    "reference",
    "probes",
    "summary",
    "doc",
    "upstream",
    "aliases",
    "sizes",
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
    places = [problem.where for problem in errors if not isinstance(problem.where, Position)]
    spec = replace(spec, rule_tree=tuple(_sound(spec.rule_tree, places)))
    sound_examples = (example for example in spec.examples.values() if not _has_error(example.where, places))
    of_examples = [problem for example in sound_examples for problem in _check_example(spec, example)]
    yield from of_examples
    has_bad_example = any(problem.rule == "bad-example" for problem in of_examples)
    for rule in spec.rules.values():
        if rule.fails:
            for problem in _check_rule(spec, rule, rule.fails):
                # A `fails` is a changed example, and would only repeat that example's fault.
                if not has_bad_example or problem.rule == "expression-type":
                    yield problem


def _is_harmless(problem: Problem) -> bool:
    where = problem.where
    if problem.rule == "unknown-key" and len(where) == 1:
        return not did_you_mean(str(where[0]), _DECISIVE_KEYS)
    return problem.rule == "bad-default" or (bool(where) and where[0] in _HARMLESS)


def _is_within(place: KeyPath, where: KeyPath) -> bool:
    return place[: len(where)] == where


def _has_error(where: KeyPath, places: Iterable[KeyPath]) -> bool:
    return any(_is_within(place, where) for place in places)


def _sound(entries: Iterable[Rule | Block], places: list[KeyPath]) -> Iterator[Rule | Block]:
    """Without the rules that have an error. A block goes only for one in its own keys."""
    for entry in entries:
        if isinstance(entry, Rule):
            if not _has_error(entry.where, places):
                yield entry
        elif not _has_error(entry.where, (at for at in places if not _is_within(at, (*entry.where, "rules")))):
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
    if report.ok:
        for expression, failure in judgement.scope.failures:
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
    if report.ok:
        problems += _check_results(spec, example, report)
    return problems


def _check_results(spec: Spec, example: Example, report: Report) -> Iterator[Problem]:
    for key, written in example.gives.items():
        where = (*example.where, "gives", key)
        if (name := spec.find_output(key, spec.find_api(example.api))) is None:
            yield Problem("unknown-name", f"unknown output {quoted(key)}{did_you_mean(key, spec.outputs)}", where)
            continue
        try:
            if not _agrees(written, report.outputs[name]):
                message = f"{name} is inferred as {_spelled(report.outputs[name])}, not {_spelled(written)}"
                yield Problem("wrong-result", message, where)
        except InputError as error:
            yield Problem("bad-example", str(error), where)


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
    if type(output) is list:
        return f"[{', '.join(map(str, output))}]"
    return "absent" if output is None else str(output)


def _check_rule(spec: Spec, rule: Rule, fails: Example) -> list[Problem]:
    problems: list[Problem] = []
    socs = rule.only.socs
    if fails.soc is None and socs is not None:
        fails = fails._replace(soc=next((soc for soc in chips_on(spec, fails.cann) if soc in socs), None))
    report = _judge(spec, fails, problems)
    if report is None or problems or any(rule.name in (each.rule, *each.also) for each in report.diagnostics):
        return problems
    others = list(dict.fromkeys(each.rule for each in report.errors))
    outcome = f"it breaks {listed(others)} instead" if others else "the call passes"
    if socs is not None and fails.soc not in socs:
        outcome = f"the rule does not apply on {fails.soc or 'any chip of this operator'}"
    return [Problem("rule-not-tripped", f"`fails` does not trip {rule.name}: {outcome}", fails.where)]
