"""Which cases a kernel is run on: the user's own, or a sample of those that the kernel can be given."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import Any, Final

from opcheck.check.chips import chips_on
from opcheck.checker import Checker
from opcheck.execution.recipe import read_recipes
from opcheck.execution.stored_inputs import locate_case
from opcheck.execution.supply import Supply
from opcheck.formats.calls import read_calls
from opcheck.model.call import Call
from opcheck.model.errors import InputError
from opcheck.model.target import Target
from opcheck.model.tensor import members_of
from opcheck.model.words import listed
from opcheck.precision.output_names import renamed, unknown_output
from opcheck.sampling import search
from opcheck.sampling.pins import Pins
from opcheck.sampling.request import read_request
from opcheck.tensors.naming import names_a_file
from opcheck.verification.kernels import UserKernel
from opcheck.verification.trial import Trial

USUAL_COUNT: Final = 50
_USUAL_CHIP: Final = "ascend910b"


@dataclass(frozen=True)
class Choices:
    """What a user can say about the cases, besides the arguments."""

    count: int | None = None
    seed: int = 0
    size: str = "medium"
    ranges: Sequence[tuple[str, str]] = ()
    plants: Sequence[tuple[str, str]] = ()


@dataclass(frozen=True)
class TrialPlan:
    cases: list[Trial]
    pins: Pins = field(default_factory=Pins)
    """What shrinking must keep."""
    is_sampled: bool = False
    notes: Sequence[str] = ()

    def outputs_named(self, checker: Checker, names: Sequence[str]) -> list[str]:
        """By their def-file names. Raises `InputError` for one that is no output."""
        spec = checker.spec_of(self.cases[0].call)
        for name in names:
            if renamed(spec, name) not in spec.results:
                raise unknown_output(spec, name)
        return [renamed(spec, name) for name in names]


def plan_for_call(
    checker: Checker,
    kernel: UserKernel,
    op: str,
    positional: Sequence[Any],
    keywords: Sequence[tuple[str, Any]],
    choices: Choices,
) -> TrialPlan:
    """For a whole call, a part of one, or the folder of a case. Raises `InvalidCall` if what is given is wrong."""
    op, inputs = locate_case(checker, op, None, has_arguments=bool(positional or keywords))
    checker.require_known_rules(op)
    try:
        supply = Supply.open(checker, op, positional, keywords, inputs=inputs, partial=not inputs)
    except InputError:
        if inputs or any(map(names_a_file, (*positional, *(value for _, value in keywords)))):
            raise
    else:
        given = supply.arrays()
        if given or _is_whole(checker, supply.call):
            calls = [replace(supply.call, partial=False)] * (choices.count or 1)
            return TrialPlan([replace(case, given=given) for case in _cases(checker, _numbered(calls), choices)])
    return _sampled(checker, kernel, op, positional, keywords, choices)


def plan_for_file(checker: Checker, op: str | None, file: Path, choices: Choices) -> TrialPlan:
    """With `op`, only the file's calls of that operator."""
    wanted = {spec.name for spec in checker.catalogue.all_for(op) or [checker.find(op)]} if op else None
    found = list(read_calls(file, checker, wanted))
    chosen = found[: choices.count]
    if not chosen:
        raise InputError(f"{file} has no call of {op}")
    note = f"only {len(chosen):,} of the {len(found):,} calls in {file} were run"
    return TrialPlan(_cases(checker, chosen, choices), notes=[note] if len(chosen) < len(found) else [])


def _is_whole(checker: Checker, call: Call) -> bool:
    tensors = (tensor for value in call.arguments.values() for tensor in members_of(value))
    return checker.spec_of(call).required <= call.arguments.keys() and all(tensor.is_concrete for tensor in tensors)


def _numbered(calls: Sequence[Call]) -> list[tuple[str, Call]]:
    return [(f"{call.op}-{number:04}", call) for number, call in enumerate(calls, 1)]


def _cases(checker: Checker, labelled: Sequence[tuple[str, Call]], choices: Choices) -> list[Trial]:
    """Each has a seed of its own."""
    recipes = read_recipes(0, choices.ranges, choices.plants, [(checker.spec_of(call), call) for _, call in labelled])
    return [
        Trial(label, call, replace(recipe, seed=choices.seed + number))
        for number, ((label, call), recipe) in enumerate(zip(labelled, recipes, strict=True))
    ]


def _sampled(
    checker: Checker,
    kernel: UserKernel,
    op: str,
    positional: Sequence[Any],
    keywords: Sequence[tuple[str, Any]],
    choices: Choices,
) -> TrialPlan:
    spec, pins = read_request(checker, op, positional, keywords)
    free = [name for name in spec.arguments if name not in spec.required and name not in pins.arguments]
    untaken = [name for name in free if not kernel.takes(spec, name) and name not in spec.settings]
    pins = replace(pins, arguments={**dict.fromkeys(untaken), **pins.arguments}, for_a_kernel=True)
    soc, cann = checker.target
    count, refusals = choices.count or USUAL_COUNT, []
    for chip in [soc] if soc else sorted(chips_on(spec, cann), key=lambda each: each != _USUAL_CHIP):
        try:
            found = search.sample(spec, count, choices.seed, Target(chip, cann), size=choices.size, pins=pins)
        except search.NoValidCall as refusal:
            refusals.append(refusal)
            continue
        notes = [] if soc else [f"the cases are for {chip}; --soc names another chip"]
        if untaken:
            them = "it" if len(untaken) == 1 else "them"
            notes.append(f"the kernel does not take {listed(untaken)}, so no case has {them}")
        cases = _cases(checker, _numbered([each.call for each in found.calls]), choices)
        return TrialPlan(cases, pins, is_sampled=True, notes=notes)
    raise refusals[0] if refusals else InputError(f"no chip has {spec.name} on CANN {cann}")
