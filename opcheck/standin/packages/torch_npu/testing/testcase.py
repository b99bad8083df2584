"""`TestCase`, whose assertions take tensors and arrays."""

from __future__ import annotations

import random
import unittest
from collections.abc import Mapping, Sequence
from numbers import Number
from typing import Any, Final

import numpy as np
import torch

_SEED: Final = 666


def run_tests() -> None:
    unittest.main()


def _as_tensor(value: Any, like: Any = None) -> torch.Tensor:
    if isinstance(value, np.ndarray | np.generic):
        return torch.from_numpy(np.array(value))
    if isinstance(value, torch.Tensor):
        return value.detach().cpu()
    dtype = like.dtype if isinstance(like, torch.Tensor) and isinstance(value, Sequence) else None
    return torch.as_tensor(value, dtype=dtype, device="cpu")


def _is_numeric(value: object) -> bool:
    return isinstance(value, torch.Tensor | np.ndarray | np.generic | Number)


def _has_members(value: object) -> bool:
    return isinstance(value, Sequence | torch.Tensor | np.ndarray) and not isinstance(value, str)


def _gaps(x: torch.Tensor, y: torch.Tensor) -> torch.Tensor:
    """Two NaNs agree, and so do equal infinities. A NaN is otherwise infinitely far from everything."""
    x, y = (each.to(torch.complex128 if each.is_complex() else torch.float64) for each in (x, y))
    gaps = (x - y).abs().nan_to_num(nan=np.inf, posinf=np.inf)
    return gaps.masked_fill((x == y) | (x.isnan() & y.isnan()), 0)


class TestCase(unittest.TestCase):
    precision = 1e-5
    exact_dtype = False

    def setUp(self) -> None:
        for seed in (random.seed, np.random.seed, torch.manual_seed):
            seed(_SEED)

    def assertRtolEqual(
        self,
        x: Any,
        y: Any,
        prec: float = 1e-4,
        prec16: float = 1e-3,
        auto_trans_dtype: bool = False,
        message: Any = None,
    ) -> None:
        """The precision is both the error that an element may have, and the share of elements that may have more."""
        if isinstance(x, Sequence) and isinstance(y, Sequence):
            for pair in zip(x, y, strict=False):
                self.assertRtolEqual(*pair, prec, prec16, auto_trans_dtype, message)
            return
        x, y = _as_tensor(x, y), _as_tensor(y, x)
        x = x.to(y.dtype) if auto_trans_dtype else x
        super().assertEqual((x.shape, x.dtype), (y.shape, y.dtype), message)
        gaps, limit = _gaps(x, y), prec16 if x.dtype in (torch.float16, torch.bfloat16) else prec
        sizes = _gaps(y, torch.zeros_like(y)).nan_to_num(posinf=0)
        if x.dtype == torch.bfloat16:
            is_wrong = (gaps > limit * (1 + sizes)).any()
        elif x.dtype == torch.bool or not torch.equal(x.isnan(), y.isnan()):
            is_wrong = gaps.any()
        else:
            sizes = torch.maximum(sizes, _gaps(x, torch.zeros_like(x)).nan_to_num(posinf=0))
            is_wrong = min((gaps > limit).sum(), (gaps > limit * sizes).sum()) > limit * x.numel()
        if is_wrong:
            self.fail(message or f"result error: the largest difference is {float(gaps.max()):.3g}")

    def assertEqual(  # type: ignore[override]
        self,
        x: Any,
        y: Any,
        prec: Any = None,
        message: Any = "",
        allow_inf: bool = False,
        exact_dtype: Any = None,
        **more: Any,
    ) -> None:
        prec, message = (None, prec) if isinstance(prec, str) else (prec, more.get("msg", message))
        if _is_numeric(x) and _is_numeric(y):
            first, second = _as_tensor(x), _as_tensor(y)
            if not (isinstance(x, Number) or isinstance(y, Number)):
                super().assertEqual(first.shape, second.shape, message)
            if self.exact_dtype if exact_dtype is None else exact_dtype:
                super().assertEqual(first.dtype, second.dtype, message)
            if isinstance(x, torch.Tensor) and isinstance(y, torch.Tensor) and first.itemsize > 2:
                second = second.to(first.dtype)
            gaps = _gaps(first, second)
            largest = float(gaps.max()) if gaps.numel() else 0
            self.assertLessEqual(largest, self.precision if prec is None else prec, message)
        elif isinstance(x, Mapping) and isinstance(y, Mapping):
            super().assertEqual(x.keys(), y.keys(), message)
            self.assertEqual([*x.values()], [y[key] for key in x], prec, message, allow_inf, exact_dtype)
        elif _has_members(x) and _has_members(y):
            super().assertEqual(len(x), len(y), message)
            for pair in zip(x, y, strict=True):
                self.assertEqual(*pair, prec, message, allow_inf, exact_dtype)
        else:
            super().assertEqual(x, y, message)

    def assertNotEqual(self, x: Any, y: Any, prec: Any = None, message: Any = "") -> None:
        with self.assertRaises(AssertionError, msg=message or "the two are equal"):
            self.assertEqual(x, y, prec)

    def assertTensorsSlowEqual(self, x: torch.Tensor, y: torch.Tensor, prec: Any = None, message: str = "") -> None:
        self.assertEqual(x, y, prec, message)
