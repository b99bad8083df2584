"""Judging outputs against expected tensors."""

from __future__ import annotations

from collections.abc import Mapping
from copy import copy
from dataclasses import replace
from typing import cast

import numpy as np

from opcheck.model.errors import InputError
from opcheck.model.tensor import TensorType, spell_shape
from opcheck.model.words import did_you_mean
from opcheck.precision.pair import Comparand, Pair, blocks_of, type_of
from opcheck.precision.patterns import find_patterns
from opcheck.precision.result import Comparison, Diagnosis, TensorVerdict
from opcheck.precision.settings import DEFAULT, Settings, flag
from opcheck.precision.sides import paired
from opcheck.precision.standards import choose_standard
from opcheck.precision.survey import Survey
from opcheck.precision.tally import Standard
from opcheck.tensors.arrays import round_to, widen
from opcheck.tensors.file import TensorFile
from opcheck.tensors.marks import Marks, marks_of


def compare_named(
    actual: Mapping[str, Comparand], expected: Mapping[str, Comparand], settings: Settings | None = None
) -> Comparison:
    """Judges each output against its namesake. A name on one side only fails, unless the chip need not write it."""
    if not actual and not expected:
        raise InputError("there are no tensors to compare")
    verdicts = []
    for name in dict.fromkeys([*expected, *actual]):
        if name in expected and (marks := marks_of(expected[name])).is_all_unwritten:
            wanted = type_of(expected[name])
            verdicts.append(TensorVerdict(name, None, wanted, unwritten=wanted.numel))
        elif name not in actual and _is_empty(expected[name]):
            verdicts.append(TensorVerdict(name, None, None))
        elif name in actual and name in expected:
            verdicts.append(compare_pair(name, actual[name], expected[name], settings, marks))
        else:
            side, lacking, other = ("actual", actual, expected) if name in expected else ("expected", expected, actual)
            unmatched = sorted(lacking.keys() - other.keys())
            problem = f"the {side} side has no tensor of this name{did_you_mean(name, unmatched)}"
            verdicts.append(TensorVerdict(name, None, None, problem=problem))
    return Comparison(verdicts)


def compare_pair(
    name: str, actual: Comparand, expected: Comparand, settings: Settings | None = None, marks: Marks | None = None
) -> TensorVerdict:
    settings = settings or Settings()
    pair, notes = paired(actual, expected, settings, marks or Marks())
    ours, theirs = type_of(pair.actual), type_of(pair.expected)
    if ours.shape != theirs.shape:
        return TensorVerdict(name, ours, theirs, problem=_shape_problem(ours, theirs))
    _require_fitting_marks(name, pair)
    judge = choose_standard(pair, settings)
    notes += [f"{flag(unused)} is no part of {judge.name}" for unused in settings.overrides.keys() - judge.thresholds]
    if settings.standard and judge.name != settings.asked:
        notes.append(f"{pair.dtype} outputs are judged by {judge.name}, not {settings.asked}")
    verdict = TensorVerdict(name, ours, theirs, judge.name, judge.thresholds, notes=notes, unwritten=pair.unwritten)
    if not pair.size:
        return replace(verdict, notes=["both tensors are empty"])
    with np.errstate(all="ignore"):
        for block in pair.blocks():
            judge.add(block)
        verdict = replace(verdict, criteria=judge.criteria())
        if verdict.ok:
            if judge.name not in (DEFAULT, "exact") and _passes_zeros(choose_standard(pair, settings)):
                notes.append(f"an output of zeros would pass {judge.name} too; the default standard tells them apart")
            return replace(verdict, notes=notes)
        survey = Survey(pair, judge)
        diagnosis = Diagnosis(survey.wrong, find_patterns(survey), survey.worst, survey.histogram(), survey.heat_map())
        return replace(verdict, diagnosis=diagnosis, notes=notes + _advice(pair, judge, diagnosis))


def _is_empty(source: Comparand) -> bool:
    return not (source.storage.size if isinstance(source, TensorFile) else source.size)


def _passes_zeros(judge: Standard) -> bool:
    """Whether the standard can't tell the expected tensor from zeros. Mostly the first blocks show that it can."""
    expects_something = False
    for block in judge.pair.blocks():
        judge.add(block._replace(actual=np.zeros_like(block.actual)))
        expects_something = expects_something or bool(round_to(block.expected.real, judge.dtype).any())
        at_best = copy(judge)
        at_best.size = judge.pair.size - judge.pair.unwritten
        if not all(criterion.ok for criterion in at_best.criteria()):
            return False
    return expects_something


def _require_fitting_marks(name: str, pair: Pair) -> None:
    if misfit := pair.marks.misfit(pair.shape):
        raise InputError(f"what is recorded as {name}.{misfit} was made for a tensor of another shape")


def _shape_problem(actual: TensorType, expected: TensorType) -> str:
    problem = f"the shape is {spell_shape(actual.shape)}, but {spell_shape(expected.shape)} is expected"
    ours, theirs = (cast(tuple[int, ...], side.shape) for side in (actual, expected))
    if actual.numel != expected.numel:
        return problem
    moved = [axis for axis, sizes in enumerate(zip(ours, theirs, strict=False)) if sizes[0] != sizes[1]]
    if len(moved) == 2 and sorted(ours) == sorted(theirs):
        return f"{problem}; axes {moved[0]} and {moved[1]} are swapped"
    return f"{problem}; both have {actual.numel:,} elements"


def _advice(pair: Pair, judge: Standard, diagnosis: Diagnosis) -> list[str]:
    """Ways in which a right kernel comes to fail."""
    if diagnosis.patterns or not diagnosis.worst:
        return []
    if judge.name == "exact" and pair.dtype in ("int8", "int4") and diagnosis.worst[0].error == 1:
        return ["no element is off by more than 1; if the output is quantised, pass --standard quant"]
    if judge.name == "close" and pair.dtype == "bfloat16" and type_of(pair.expected).dtype != "bfloat16":
        return ["bfloat16 rounds by more than close allows, so even a perfect kernel fails against unrounded values"]
    if pair.dtype == "float32":
        for narrow in ("bfloat16", "float16"):
            if all(np.array_equal(widen(round_to(a, narrow)), a, equal_nan=True) for a in blocks_of(pair.actual)):
                return [f"every value is exact in {narrow}; if the kernel's output is {narrow}, pass --dtype {narrow}"]
    return []
