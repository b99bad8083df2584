"""Both MoE communication operators on the largest grid, 32 x 32 ranks: time, and memory beside their tensors."""

from __future__ import annotations

import tracemalloc

import numpy as np

import opcheck
from benchmarks.harness import Result, best_time

SIDE = 32
GRID = {"group_ep": "ep", "group_tp": "tp", "ep_world_size": SIDE, "tp_world_size": SIDE}
SHAPES = {
    "AlltoAllAllGatherBatchMatMul": {"x": (SIDE, 4, 8), "weight": (1, 8 * SIDE, 8)},
    "BatchMatMulReduceScatterAlltoAll": {"x": (1, 4 * SIDE, 8), "weight": (1, 8, 8 * SIDE)},
}


def measure(op: str) -> list[Result]:
    normal = np.random.default_rng(0).standard_normal
    inputs = {name: opcheck.PerRank(normal((SIDE**2, *shape)).astype(np.float16)) for name, shape in SHAPES[op].items()}
    (seconds,) = best_time(lambda: opcheck.execute(op, GRID | inputs), repeats=3)
    tracemalloc.start()
    outputs = opcheck.execute(op, GRID | inputs)
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    size = sum(array.nbytes for ranks in (inputs | outputs).values() if ranks is not None for array in ranks)
    work = f"{op}, {SIDE} x {SIDE} ranks"
    return [
        Result(work, "a budget", seconds, 2.0, limit=1),
        # Widening to float32 alone makes 2; a copy for each rank of a group would make 32 or more.
        Result(f"{work}, peak memory", "its inputs and outputs", peak / 2**20, size / 2**20, limit=6, unit="MiB"),
    ]


def run() -> list[Result]:
    return [result for op in SHAPES for result in measure(op)]
