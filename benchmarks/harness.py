"""Timing and results, shared by the benchmarks."""

from __future__ import annotations

import math
import time
from collections.abc import Callable
from dataclasses import dataclass


@dataclass(frozen=True)
class Result:
    """One figure of opcheck's beside a peer's (or a fixed budget), in the same unit. Lower is better."""

    work: str
    peer: str
    ours: float
    theirs: float
    limit: float
    """The largest `ours / theirs` that meets the target: 0.2 means five times as fast."""
    unit: str = "s"

    @property
    def ratio(self) -> float:
        return self.ours / self.theirs

    @property
    def met(self) -> bool:
        return self.ratio <= self.limit


def best_time(*jobs: Callable[[], object], repeats: int = 5) -> list[float]:
    """Each job's shortest time in seconds, after a warm-up. The jobs take turns, so a busy spell hits all alike."""
    best = [math.inf] * len(jobs)
    for job in jobs:
        job()
    for _ in range(repeats):
        for position, job in enumerate(jobs):
            start = time.perf_counter()
            job()
            best[position] = min(best[position], time.perf_counter() - start)
    return best
