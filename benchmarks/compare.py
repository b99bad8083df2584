"""Comparing two 1 GiB files: time against `np.load` with `np.allclose`, and memory against a budget."""

from __future__ import annotations

import tempfile
import tracemalloc
from pathlib import Path

import numpy as np

from benchmarks.harness import Result, best_time
from opcheck.precision.compare import compare_named
from opcheck.precision.sides import open_sides

SHAPE = (64, 1024, 4096)
BUDGET_MIB = 300


def run() -> list[Result]:
    with tempfile.TemporaryDirectory() as folder:
        actual, expected = str(Path(folder, "actual.npy")), str(Path(folder, "expected.npy"))
        plane = np.random.default_rng(0).standard_normal(SHAPE[1:], np.float32)
        np.save(expected, np.broadcast_to(plane, SHAPE).copy())
        np.save(actual, np.broadcast_to(plane * np.float32(1 + 1e-6), SHAPE).copy())

        def ours() -> bool:
            return compare_named(*open_sides(actual, expected)).ok

        def theirs() -> bool:
            return np.allclose(np.load(actual), np.load(expected), rtol=2**-10, atol=2**-16)

        def peak_mib(*, passes: bool) -> float:
            tracemalloc.start()
            assert ours() is passes
            peak = tracemalloc.get_traced_memory()[1]
            tracemalloc.stop()
            return peak / 2**20

        results = [
            Result("compare two 1 GiB files", "np.load + np.allclose", *best_time(ours, theirs, repeats=2), 1.0),
            Result("compare two 1 GiB files", "memory budget", peak_mib(passes=True), BUDGET_MIB, 1.0, "MiB"),
        ]
        plane[:, -16:] = 0
        np.save(actual, np.broadcast_to(plane, SHAPE).copy())
        return [
            *results,
            Result("diagnose a wrong tail", "memory budget", peak_mib(passes=False), BUDGET_MIB, 1.0, "MiB"),
        ]
