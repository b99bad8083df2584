"""One run of a kernel on one case."""

from __future__ import annotations

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any

import numpy as np

from opcheck.checker import Checker
from opcheck.execution.generate import Generated, generate
from opcheck.execution.recipe import Recipe
from opcheck.execution.run import by_file_name
from opcheck.model.call import Call
from opcheck.model.errors import InputError
from opcheck.model.report import InvalidCall, Report
from opcheck.model.tensor import spell_shape
from opcheck.model.words import counted
from opcheck.precision.compare import compare_named
from opcheck.precision.pair import type_of
from opcheck.precision.result import Comparison, TensorVerdict
from opcheck.precision.settings import Settings, flag
from opcheck.tensors.arrays import Array, dtype_of, is_native, round_to, widen
from opcheck.tensors.marks import marks_of
from opcheck.verification.kernels import KernelFailed, Ran, UserKernel


class NoReference(InputError):
    """A valid call has no result here: the reference lacks its mode, or no inputs could be made for it."""


@dataclass(frozen=True)
class Trial:
    label: str
    call: Call
    recipe: Recipe
    given: Mapping[str, Any] = field(default_factory=dict)
    """The user's own inputs. The others are generated."""


@dataclass(frozen=True)
class TrialOutcome:
    case: Trial
    report: Report
    """If it has an error, the kernel was not run."""
    comparison: Comparison | None = None
    crash: tuple[str, str] | None = None
    """The kind and the message of a `KernelFailed`."""

    @property
    def ok(self) -> bool:
        return self.comparison is not None and self.comparison.ok

    @property
    def symptoms(self) -> set[tuple[str, bool]]:
        """Two failures that share none of these have different causes."""
        failed = (each for each in self.comparison.verdicts if not each.ok) if self.comparison else ()
        return {(self.crash[0], True)} if self.crash else {(each.name, bool(each.problem)) for each in failed}


@dataclass(frozen=True)
class Bench:
    """A kernel, and how it is to be judged."""

    checker: Checker
    kernel: UserKernel
    settings: Settings = field(default_factory=Settings)
    only: Sequence[str] = ()
    """The outputs to judge, if not all."""

    def options(self) -> list[str]:
        """Those of `opcheck verify` that judge in the same way."""
        chosen = [("standard", self.settings.standard), *self.settings.overrides.items()]
        chosen += [("specs", str(root)) for root in self.checker.catalogue.roots]
        chosen += [*(("ignore", rule) for rule in self.checker.ignore), *(("output", name) for name in self.only)]
        return [word for name, value in chosen if value is not None for word in (flag(name), str(value))]

    def data_for(self, case: Trial) -> Generated:
        return generate(self.checker, case.call, case.recipe, case.given)

    def run(self, case: Trial) -> TrialOutcome:
        """Raises `NoReference`."""
        try:
            data = self.data_for(case)
        except InvalidCall as invalid:
            return TrialOutcome(case, invalid.report)
        except InputError as error:
            raise NoReference(str(error)) from error
        try:
            ran = self.kernel.run(self.checker.spec_of(case.call), data)
        except KernelFailed as failed:
            return TrialOutcome(case, data.execution.report, crash=(failed.kind, str(failed)))
        return TrialOutcome(case, data.execution.report, self._compare(data, ran))

    def _compare(self, data: Generated, ran: Ran) -> Comparison:
        expected, before = by_file_name(data.execution.outputs), by_file_name(data.inputs)
        in_place = {name: array for name, array in ran.inputs.items() if name in expected}
        actual = in_place | ran.outputs
        changed = [each for name in before if name not in expected for each in _change(name, before, ran.inputs)]
        if self.only:
            expected = {name: array for name, array in expected.items() if name.partition(".")[0] in self.only}
        # An output that the call does not produce may come back as a placeholder.
        declared = self.checker.spec_of(data.call).results
        actual = {
            name: _narrowed(array, expected[name]) if name in expected else array
            for name, array in actual.items()
            if name in expected or (name not in declared and not self.only)
        }
        problems = {name: problem for name in expected if (problem := _problem(name, actual.get(name), expected[name]))}
        sides = ({name: array for name, array in side.items() if name not in problems} for side in (actual, expected))
        ours, theirs = sides
        verdicts = compare_named(ours, theirs, self.settings).verdicts if ours or theirs else []
        wrong = [TensorVerdict(name, None, type_of(expected[name]), problem=text) for name, text in problems.items()]
        return Comparison([*wrong, *verdicts, *changed])


def _narrowed(array: Array, like: Array) -> Array:
    """NumPy has no bfloat16 or int4 of its own, so their very values in a wider dtype will do."""
    if is_native(dtype_of(like)) or array.dtype != widen(like.reshape(-1)[:0]).dtype:
        return array
    narrow = round_to(array, dtype_of(like))
    return narrow if np.array_equal(widen(narrow), array, equal_nan=True) else array


def _problem(name: str, actual: Array | None, expected: Array) -> str | None:
    marks = marks_of(expected)
    if marks.is_all_unwritten or (actual is None and not expected.size):
        return None
    if actual is None:
        return "the kernel gave no such output; to judge only some, name them with --output"
    if dtype_of(actual) not in (dtype_of(expected), marks.holds):
        return f"the dtype is {dtype_of(actual)}, but {dtype_of(expected)} is expected"
    return None


def _change(name: str, before: Mapping[str, Array], after: Mapping[str, Array]) -> Iterator[TensorVerdict]:
    old = before[name]
    new = _narrowed(after[name], old) if name in after else None
    if new is None or (new.shape, new.dtype) != (old.shape, old.dtype):
        yield TensorVerdict(name, None, type_of(old), problem="the kernel replaced or removed this input")
    elif new.tobytes() != old.tobytes():
        codes = (np.ascontiguousarray(side).reshape(-1).view(np.uint8).reshape(old.size, -1) for side in (old, new))
        differs = np.not_equal(*codes).any(1)
        first = spell_shape(tuple(map(int, np.unravel_index(differs.argmax(), old.shape))), ", ")
        problem = f"the kernel changed {counted(int(differs.sum()), 'element')} of this input, from {first} on"
        yield TensorVerdict(name, type_of(new), type_of(old), problem=problem)
