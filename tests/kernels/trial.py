"""Runs the simulated kernels through `verify`'s machinery. `python -m tests.kernels.trial` prints the figures."""

from collections import Counter
from dataclasses import dataclass, field
from functools import partial

import numpy as np

from opcheck.checker import Checker
from opcheck.precision.settings import Settings
from opcheck.verification.kernels import FunctionKernel
from opcheck.verification.plan import Choices, plan_for_call
from opcheck.verification.trial import Bench
from tests.kernels import attention, matmul, moe, norm, serving, vector  # noqa: F401 (they fill SUBJECTS)
from tests.kernels.chip import SUBJECTS


@dataclass(frozen=True)
class SharingBench(Bench):
    """All versions of a kernel get the same case, so it is made once."""

    made: dict = field(default_factory=dict)

    def data_for(self, case):
        if not self.made:
            self.made[case.label] = super().data_for(case)
        return self.made[case.label]


class RememberingKernel(FunctionKernel):
    """Several standards judge one run."""

    last = None, None

    def run(self, spec, case):
        if self.last[0] is not case:
            self.last = case, super().run(spec, case)
        return self.last[1]


def outcomes(subject, seed, count=None, standards=(None,)):
    """By version and standard, the first case that fails, or None. With no `count`, of the subject's whole call."""
    words, _, soc = (subject.pins if count else subject.call).partition(" --soc ")
    checker = Checker.open(None, soc or "ascend910b", None, None)
    kernels = {how: RememberingKernel(partial(subject.kernel, how=how)) for how in (*subject.right, *subject.wrong)}
    keywords = [tuple(word.split("=", 1)) for word in words.split()]
    plan = plan_for_call(checker, kernels[subject.right[0]], subject.op, [], keywords, Choices(count, 1000 * seed))
    failures = dict.fromkeys((how, standard) for how in kernels for standard in standards)
    with np.errstate(all="ignore"):
        for case in plan.cases:
            made = {}
            for how, standard in (key for key in failures if failures[key] is None):
                outcome = SharingBench(checker, kernels[how], Settings(standard), made=made).run(case)
                # A kernel that crashes would count as caught, though no standard had judged it.
                assert outcome.comparison, (how, case.call, outcome.crash, outcome.report.errors)
                failures[how, standard] = None if outcome.ok else outcome
    return failures


def main(seeds=3):
    print("| cases | standard | right kernels that fail | wrong kernels that pass |\n| --- | --- | --- | --- |")
    for title, count in (("one call of a model's size", None), ("50 sampled calls", 50)):
        runs, misjudged = Counter(), Counter()
        for subject in (each for each in SUBJECTS if not count or each.pins is not None):
            for seed in range(seeds):
                for (how, standard), failure in outcomes(subject, seed, count, ("scaled", "mixed")).items():
                    is_right = how in subject.right
                    runs[standard, is_right] += 1
                    misjudged[standard, is_right] += is_right == bool(failure)
        for standard in ("scaled", "mixed"):
            cells = (f"{misjudged[standard, each]} of {runs[standard, each]}" for each in (True, False))
            print(f"| {title} | `{standard}` | {' | '.join(cells)} |", flush=True)


if __name__ == "__main__":
    main()
