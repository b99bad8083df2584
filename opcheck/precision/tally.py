"""What every precision standard is: a tally that takes a tensor block by block."""

from __future__ import annotations

from abc import ABC, abstractmethod

import numpy as np

from opcheck.precision.pair import Errors, Pair, Rows
from opcheck.precision.result import Criterion
from opcheck.precision.settings import THRESHOLDS, Settings
from opcheck.tensors.arrays import Array, round_to


def at_most(name: str, value: float, limit: float) -> Criterion:
    return Criterion(name, value, "<=", limit, value <= limit)


def count(mask: Array) -> int:
    return int(np.count_nonzero(mask))


class Standard(ABC):
    name: str

    def __init__(self, pair: Pair, settings: Settings) -> None:
        self.pair, self.dtype = pair, pair.dtype
        defaults = self.defaults()
        chosen = {name: value for name, value in settings.overrides.items() if name in THRESHOLDS[self.name]}
        self.thresholds = defaults | chosen if defaults else {}
        self.size = self.misses = self.clashes = 0

    def defaults(self) -> dict[str, float]:
        return {}

    def add(self, block: Rows) -> None:
        self.size += block.judged
        self.misses += count(self.wrong(block))

    @abstractmethod
    def criteria(self) -> list[Criterion]:
        """The verdict on the blocks so far, of which there must be one."""

    @abstractmethod
    def wrong(self, block: Rows) -> Array:
        """Which elements of a block are to blame, once every block has been tallied."""

    def no_clashes(self) -> Criterion:
        """A clash is a NaN or an infinity on one side that the other side does not have."""
        return at_most("NaN or infinity clashes", self.clashes, 0)

    def errors_short_of_overflow(self, block: Rows) -> Errors:
        """An output may overflow where the expected value would too."""
        errors = Errors(block.actual, block.expected)
        if errors.finite_pairs < block.actual.size:
            overflowed = round_to(errors.expected, self.dtype).astype(errors.actual.dtype) == errors.actual
            errors.clashes &= ~overflowed
        return errors
