"""Each fused operator's reference beside the same formula in eager PyTorch, on one thread."""

from __future__ import annotations

import multiprocessing
import os
import pkgutil
from concurrent.futures import ProcessPoolExecutor
from importlib import import_module
from unittest import mock

import numpy as np
import torch

import opcheck
from benchmarks import eager
from benchmarks.harness import Result, best_time

_ONE_THREAD = dict.fromkeys(("OMP_NUM_THREADS", "OPENBLAS_NUM_THREADS", "MKL_NUM_THREADS"), "1")


def measure(case: eager.Case) -> Result:
    def reference():
        return opcheck.execute(case.op, case.arguments)

    def formula():
        return case.formula(**case.arguments)

    outputs = reference()
    for name, expected in formula().items():  # a time counts only if both sides do the same work
        actual = np.asarray(outputs[name], np.float32)
        margin = 1e-2 if expected.is_floating_point() else 1  # a value near a tie may round either way
        np.testing.assert_allclose(actual, expected.float(), rtol=1e-2, atol=margin, err_msg=f"{case.op}.{name}")
    return Result(f"{case.op}, {case.sizes}", "eager PyTorch, one thread", *best_time(reference, formula), limit=2)


def measure_families() -> list[Result]:
    torch.manual_seed(0)
    families = (import_module(f"{eager.__name__}.{module.name}") for module in pkgutil.iter_modules(eager.__path__))
    return [measure(case) for family in families for case in family.cases()]


def run() -> list[Result]:
    # BLAS reads its thread count once, when it is loaded, so this takes a new process.
    spawn = multiprocessing.get_context("spawn")
    with mock.patch.dict(os.environ, _ONE_THREAD), ProcessPoolExecutor(1, spawn) as pool:
        return pool.submit(measure_families).result()
