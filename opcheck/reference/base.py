"""What every reference function is written with.

A reference takes the call's arguments by name and returns its outputs by name. The checker has already passed the
call. Floating-point inputs arrive one step wider than they were given (8- and 16-bit as float32, float32 as float64),
int4 arrives unpacked as int8, and the runner rounds the results, so a reference is the formula and nothing else.
"""

from __future__ import annotations

import warnings
from typing import Any, Final, TypeAlias

import numpy as np

from opcheck.tensors.arrays import Array as Array

Outputs: TypeAlias = dict[str, Any]
"""By output name: an array, a list of arrays, or None for an output that the call does not produce.

Beside `y` may stand the marks `y.unwritten`, `y.scale` and `y.scores`, which `tensors/marks.py` explains.
"""
FEW: Final = 16
"""A row of fewer sums can't show how large their terms were, so a reference gives their `scale`."""


class BadContents(Exception):
    """An input holds values for which the operator has no result. The message names the position."""

    def __init__(self, argument: str, message: str, hint: str) -> None:
        super().__init__(message)
        self.argument, self.hint = argument, hint


class DoubtfulContents(UserWarning):
    """An input holds values for which the chip may give something other than the reference does."""

    def __init__(self, argument: str, message: str) -> None:
        super().__init__(message)
        self.argument = argument


def doubt(argument: str, message: str) -> None:
    """Adds a warning about `argument` to the report."""
    warnings.warn(DoubtfulContents(argument, message), stacklevel=2)


def sigmoid(x: Array) -> Array:
    with np.errstate(over="ignore"):  # exp overflows to infinity, and 1 / infinity is the right answer
        result: Array = 1 / (1 + np.exp(-x))
    return result
