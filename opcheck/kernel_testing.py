"""The Python API for running a kernel on many cases: all at once, or as a pytest test for each."""

from __future__ import annotations

import os
from collections.abc import Callable, Collection, Mapping, Sequence
from dataclasses import replace
from pathlib import Path
from typing import Any, NamedTuple

from opcheck.api import Request
from opcheck.bind.unbind import argument_words
from opcheck.execution.recipe import as_options
from opcheck.precision.settings import Settings
from opcheck.report.verification import VerificationReport
from opcheck.spec.catalogue import SpecPaths
from opcheck.verification.kernels import FunctionKernel
from opcheck.verification.plan import Choices, TrialPlan, plan_for_call
from opcheck.verification.session import FAILURES, run_cases, with_failure_kept
from opcheck.verification.trial import Bench, NoReference, Trial


class _Job(NamedTuple):
    bench: Bench
    plan: TrialPlan
    out: Path
    shrinks: bool

    def run(self, plan: TrialPlan) -> dict[str, Any]:
        __tracebackhide__ = True
        found = run_cases(self.bench, plan)
        found = with_failure_kept(self.bench, plan, found, out=self.out, shrinks=self.shrinks)
        report = VerificationReport(found, self.bench.checker)
        if found.failed:
            raise AssertionError(f"{report.headline}\n{report.text()}")
        return report.json()


def _job(
    op: str | Mapping[str, Any],
    /,
    *arguments: Any,
    kernel: Callable[..., Any],
    device: str | None = None,
    outputs: Sequence[str] = (),
    count: int | None = None,
    seed: int = 0,
    size: str = "medium",
    ranges: Mapping[str, Sequence[float]] | None = None,
    plants: Mapping[str, str | Sequence[str]] | None = None,
    shrink: bool = True,
    out: str | os.PathLike[str] = FAILURES,
    standard: str | None = None,
    thresholds: Mapping[str, float] | None = None,
    soc: str | None = None,
    cann: str | None = None,
    specs: SpecPaths = None,
    ignore: Collection[str] | str = (),
    **keywords: Any,
) -> _Job:
    checker, op, positional, named = Request.of(op, arguments, keywords, specs, soc, cann, ignore)
    runner = FunctionKernel(kernel, device)
    choices = Choices(count, seed, size, as_options(ranges), as_options(plants))
    plan = plan_for_call(checker, runner, op, positional, named, choices)
    only = plan.outputs_named(checker, [outputs] if isinstance(outputs, str) else outputs)
    bench = Bench(checker, runner, Settings(standard, None, **(thresholds or {})), only)
    return _Job(bench, plan, Path(out), shrink)


def verify(
    op: str | Mapping[str, Any], /, *arguments: Any, kernel: Callable[..., Any], **options: Any
) -> dict[str, Any]:
    """Runs `kernel` on many cases, and gives the JSON report of `opcheck verify`. Raises `AssertionError` if one fails.

    docs/python.md lists the options. Any other keyword pins an argument.
    """
    __tracebackhide__ = True
    job = _job(op, *arguments, kernel=kernel, **options)
    return job.run(job.plan)


def kernel_tests(op: str, /, *arguments: Any, kernel: Callable[..., Any], **options: Any) -> Callable[..., None]:
    """As `verify`, but gives a pytest test for each case. Assign the result to a name that starts with `test_`."""
    import pytest

    job = _job(op, *arguments, kernel=kernel, **options)

    def name(case: Trial) -> str:
        words = argument_words(job.bench.checker.spec_of(case.call), case.call)
        return " ".join([case.label.rpartition("-")[2], *words])

    @pytest.mark.parametrize("case", job.plan.cases, ids=name)
    def test(case: Trial) -> None:
        __tracebackhide__ = True
        try:
            job.run(replace(job.plan, cases=[case]))
        except NoReference as error:
            if not job.plan.is_sampled:
                raise
            pytest.skip(str(error))

    return test
