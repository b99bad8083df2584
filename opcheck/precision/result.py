"""What a comparison found, as plain data."""

from __future__ import annotations

from collections.abc import Mapping
from dataclasses import dataclass, field

from opcheck.model.tensor import TensorType


@dataclass(frozen=True)
class Criterion:
    """One condition of a standard: `value`, `relation`, `limit` must read true."""

    name: str
    value: float
    relation: str
    limit: float
    ok: bool

    @property
    def used(self) -> float | None:
        """The share of the allowance that the value takes up, if there is any. A least value is one out of 1."""
        value, limit = (1 - self.value, 1 - self.limit) if self.relation == ">=" else (self.value, self.limit)
        return max(value, 0) / limit if limit > 0 else None


@dataclass(frozen=True)
class Element:
    index: tuple[int, ...]
    actual: complex
    expected: complex
    error: float


@dataclass(frozen=True)
class ErrorPattern:
    kind: str
    message: str
    axes: tuple[int, ...] = ()


@dataclass(frozen=True)
class HeatMap:
    """The tensor as a matrix, its last axis across and all others down, in cells of equal size."""

    rows: int
    columns: int
    cell_rows: int
    cell_columns: int
    shares: list[list[float]]
    """The share of each cell's elements that is wrong."""


@dataclass(frozen=True)
class Diagnosis:
    wrong: int
    patterns: list[ErrorPattern]
    worst: list[Element]
    histogram: dict[str, int]
    """Counts of elements by the size of their error."""
    heat_map: HeatMap


@dataclass(frozen=True)
class TensorVerdict:
    name: str
    actual: TensorType | None
    expected: TensorType | None
    standard: str | None = None
    thresholds: Mapping[str, float] = field(default_factory=dict)
    criteria: list[Criterion] = field(default_factory=list)
    problem: str | None = None
    """Why the elements were not compared at all."""
    notes: list[str] = field(default_factory=list)
    diagnosis: Diagnosis | None = None
    unwritten: int = 0
    """How many elements were not judged, because the chip leaves them open."""

    @property
    def ok(self) -> bool:
        return self.problem is None and all(criterion.ok for criterion in self.criteria)

    @property
    def margin(self) -> float | None:
        """For a pass, the share of the tightest allowance that is left."""
        used = [share for criterion in self.criteria if (share := criterion.used) is not None]
        return 1 - max(used) if used and self.ok else None


@dataclass(frozen=True)
class Comparison:
    verdicts: list[TensorVerdict]

    @property
    def ok(self) -> bool:
        return all(verdict.ok for verdict in self.verdicts)
