"""Runs a kernel on every case of a plan, then shrinks the first failure and keeps it."""

from __future__ import annotations

import shlex
import zlib
from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass, replace
from itertools import count
from pathlib import Path
from typing import Final

from opcheck.bind.unbind import call_words
from opcheck.execution.case_folder import case_folders, write_case
from opcheck.model.call import Call
from opcheck.model.errors import InputError
from opcheck.model.words import counted
from opcheck.sampling.shrink import MOST_RUNS, Shrinker
from opcheck.tensors.atomic import check_writable
from opcheck.verification.kernels import TIMEOUT
from opcheck.verification.plan import TrialPlan
from opcheck.verification.trial import Bench, NoReference, Trial, TrialOutcome

FAILURES: Final = Path("opcheck-failures")

Advance = Callable[[float, float], None]


@dataclass(frozen=True)
class KeptFailure:
    first: TrialOutcome
    smallest: TrialOutcome
    folder: Path | None
    replay: str


@dataclass(frozen=True)
class Verification:
    outcomes: list[TrialOutcome]
    notes: list[str]
    failure: KeptFailure | None = None

    @property
    def failed(self) -> list[TrialOutcome]:
        return [outcome for outcome in self.outcomes if not outcome.ok]

    @property
    def margin(self) -> float | None:
        """That of the output which came closest to failing."""
        verdicts = (each for outcome in self.outcomes if outcome.comparison for each in outcome.comparison.verdicts)
        margins = [each.margin for each in verdicts if each.margin is not None]
        return min(margins) if margins and not self.failed else None


def run_cases(bench: Bench, plan: TrialPlan, advance: Advance = lambda done, total: None) -> Verification:
    """Raises `InputError` if a case of the user's own has no reference result, or no sampled one has."""
    outcomes, skipped = [], []
    for number, case in enumerate(plan.cases):
        advance(number, len(plan.cases))
        try:
            outcomes.append(bench.run(case))
        except NoReference as error:
            if not plan.is_sampled:
                raise
            skipped.append(error)
    if not outcomes:
        raise skipped[0]
    notes = [*plan.notes, *(f"{counted(len(skipped), 'case')} could not be run: {error}" for error in skipped[:1])]
    if bench.only:
        notes.append(f"of the outputs, only {', '.join(bench.only)} was judged")
    return Verification(outcomes, notes)


def with_failure_kept(
    bench: Bench,
    plan: TrialPlan,
    found: Verification,
    *,
    out: Path,
    file_format: str = "npy",
    shrinks: bool = True,
    advance: Advance = lambda done, total: None,
) -> Verification:
    first = next((outcome for outcome in found.failed if outcome.report.ok), None)
    if first is None:
        return found
    is_slow = first.crash is not None and first.crash.kind == TIMEOUT
    smallest = _shrunk(bench, plan, first, advance) if shrinks and not first.case.given and not is_slow else first
    case, spec = smallest.case, bench.checker.spec_of(first.case.call)
    words = [*call_words(spec, case.call), "--seed", str(case.recipe.seed), *case.recipe.options()]
    folder: Path | None
    try:
        folder, notes = _free_folder(out, f"{spec.name}-{zlib.crc32(str(words).encode()):08x}"), found.notes
        write_case(folder, spec, bench.data_for(case), file_format)
    except InputError as error:  # the verdict stands all the same
        folder, notes = None, [*found.notes, f"the failing case was not kept: {error}"]
    what = [str(folder)] if case.given and folder else words
    how = [*bench.options(), *([] if file_format == "npy" else ["--out-format", file_format])]
    replay = shlex.join(["opcheck", "verify", *what, *how])
    return replace(found, notes=notes, failure=KeptFailure(first, smallest, folder, replay))


def _shrunk(bench: Bench, plan: TrialPlan, first: TrialOutcome, advance: Advance) -> TrialOutcome:
    smallest, runs = first, count(1)

    def fails(call: Call) -> bool:
        nonlocal smallest
        advance(next(runs), MOST_RUNS)
        try:
            outcome = bench.run(Trial(first.case.label, call, first.case.recipe))
        except NoReference:
            return False
        smallest = outcome if outcome.symptoms & first.symptoms else smallest
        return smallest is outcome

    start = bench.checker.examine(first.case.call)[1]
    Shrinker(bench.checker.spec_of(first.case.call), plan.pins, fails).shrink(start)
    return smallest


def _free_folder(out: Path, name: str) -> Path:
    """The same failure replaces its earlier copy, unless the user has changed that."""
    check_writable(out)
    number = 1
    while True:
        with suppress(InputError):
            return case_folders(out, [name if number == 1 else f"{name}-{number}"], (), force=False)[0]
        number += 1
