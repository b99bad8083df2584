"""One run of a kernel on one case."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any, NamedTuple

from opcheck.checker import Checker
from opcheck.execution.generate import Generated, generate
from opcheck.execution.recipe import Recipe
from opcheck.model.call import Call
from opcheck.model.errors import InputError
from opcheck.model.report import InvalidCall, Report
from opcheck.model.words import listed
from opcheck.precision.result import Comparison
from opcheck.precision.settings import Settings, flag
from opcheck.verification.judging import judge_run
from opcheck.verification.kernels import KernelFailed, UserKernel


class NoReference(InputError):
    """A valid call has no result: its mode has no reference, no inputs could be made, or no output is judged."""


@dataclass(frozen=True)
class Trial:
    label: str
    call: Call
    recipe: Recipe
    given: Mapping[str, Any] = field(default_factory=dict)
    """The user's own inputs. The others are generated."""


class Crash(NamedTuple):
    """What is kept of a `KernelFailed`, whose traceback would hold on to the tensors."""

    kind: str
    message: str


@dataclass(frozen=True)
class TrialOutcome:
    case: Trial
    report: Report
    """If it has an error, the kernel was not run."""
    comparison: Comparison | None = None
    crash: Crash | None = None

    @property
    def ok(self) -> bool:
        return self.comparison is not None and self.comparison.ok

    @property
    def symptoms(self) -> set[tuple[str, bool]]:
        """Two failures that share none of these have different causes."""
        failed = (each for each in self.comparison.verdicts if not each.ok) if self.comparison else ()
        return {(self.crash.kind, True)} if self.crash else {(each.name, bool(each.problem)) for each in failed}


@dataclass(frozen=True)
class Bench:
    """A kernel, and how it is to be judged."""

    checker: Checker
    kernel: UserKernel
    settings: Settings = field(default_factory=Settings)
    only: Sequence[str] = ()
    """The outputs to judge, if not all."""

    def options(self) -> list[str]:
        """Those of `opcheck verify` that run this kernel, and judge in the same way."""
        chosen = [("standard", self.settings.standard), *self.settings.overrides.items()]
        chosen += [("specs", str(root)) for root in self.checker.catalogue.roots]
        chosen += [*(("ignore", rule) for rule in self.checker.ignore), *(("output", name) for name in self.only)]
        words = (word for name, value in chosen if value is not None for word in (flag(name), str(value)))
        return [*self.kernel.options(), *words]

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
        if self.only and data.execution.computed.keys().isdisjoint(self.only):
            raise NoReference(f"the call gives no {listed(self.only, 'or')}, so nothing would be judged")
        spec = self.checker.spec_of(case.call)
        try:
            ran = self.kernel.run(spec, data)
        except KernelFailed as failed:
            return TrialOutcome(case, data.execution.report, crash=Crash(failed.kind, str(failed)))
        return TrialOutcome(case, data.execution.report, judge_run(spec, data, ran, self.settings, self.only))
