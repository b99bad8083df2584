"""The verdict on a call."""

from __future__ import annotations

import math
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field, replace
from typing import Any, Literal, NamedTuple, TypeAlias

from opcheck.model.dtype import BITS
from opcheck.model.tensor import ND, TensorType

Severity: TypeAlias = Literal["error", "warning", "note"]
Coverage: TypeAlias = Literal["full", "partial", "signature", "dtype-and-rank", "none"]
Fix: TypeAlias = Mapping[str, Any]
"""New values for some arguments of a call, as `Call.changed` takes them."""


class InferredType(NamedTuple):
    """A tensor type in plain Python: None for what can't be inferred, -1 for an unknown size, text for a named one."""

    dtype: str | None
    shape: tuple[int | str, ...] | None

    @property
    def format(self) -> str:
        return ND

    def stored_as(self, format: str) -> InferredType:
        if format == ND:
            return InferredType(*self)
        stored = _StoredType(*self)
        stored.storage = format
        return stored

    @property
    def nbytes(self) -> int | None:
        if self.dtype is None or self.shape is None:
            return None
        sizes = [size for size in self.shape if isinstance(size, int) and size >= 0]
        return -(-math.prod(sizes) * BITS[self.dtype] // 8) if len(sizes) == len(self.shape) else None

    def __str__(self) -> str:
        return f"{self.dtype or ''}[{'...' if self.shape is None else ','.join(map(str, self.shape))}]"


class _StoredType(InferredType):
    """The format is no field, since programs unpack an `InferredType` as a pair."""

    storage: str

    @property
    def format(self) -> str:
        return self.storage

    def __str__(self) -> str:
        return f"{super().__str__()}@{self.storage}"


InferredOutput: TypeAlias = InferredType | list[InferredType] | None


class Mark(NamedTuple):
    """A tensor to show under a message, with some of its axes underlined."""

    label: str
    tensor: TensorType
    axes: tuple[int, ...] = ()
    beside: str = ""
    below: str = ""


@dataclass(frozen=True, slots=True)
class Diagnostic:
    severity: Severity
    rule: str
    args: tuple[str, ...]
    message: str
    hint: str = ""
    fixes: tuple[Fix, ...] = ()
    """The changes that the hint offers. Each has been tried, and clears this diagnostic."""
    marks: tuple[Mark, ...] = ()
    also: tuple[str, ...] = ()
    """The rule of each other error that the first fix clears, and that is not reported apart."""


@dataclass(frozen=True, slots=True)
class Report:
    op: str
    soc: str | None
    coverage: Coverage
    diagnostics: tuple[Diagnostic, ...] = ()
    outputs: Mapping[str, InferredOutput] = field(default_factory=dict)
    dims: Mapping[str, Any] = field(default_factory=dict)
    """The spec's named sizes, as this call binds them."""
    assumes: tuple[str, ...] = ()
    """What must also hold, and could not be decided from what the call gives."""
    expected: Mapping[str, Any] = field(default_factory=dict)
    """For a partial call, what each required argument that it leaves out would have to be."""
    ignored: tuple[str, ...] = ()
    returns: tuple[str | int | None, ...] = ()
    """For a call of a PyTorch function, each result: an output's name, a number (-1 if not known), or None."""
    cann: str | None = None
    """The release that was named."""
    releases: tuple[str, ...] = ()
    """If another release would decide otherwise, the known ones that decide as this report does."""

    @property
    def errors(self) -> tuple[Diagnostic, ...]:
        return tuple(diagnostic for diagnostic in self.diagnostics if diagnostic.severity == "error")

    @property
    def warnings(self) -> tuple[Diagnostic, ...]:
        return tuple(diagnostic for diagnostic in self.diagnostics if diagnostic.severity == "warning")

    @property
    def ok(self) -> bool:
        """Whether no error was found. Only with `coverage == "full"` does that mean plainly valid."""
        return not (self.diagnostics and self.errors)

    def strictly(self) -> Report:
        """This report with each warning made an error."""
        raised = (replace(each, severity="error") if each.severity == "warning" else each for each in self.diagnostics)
        return replace(self, diagnostics=tuple(raised)) if self.diagnostics else self

    def with_diagnostics(self, more: Iterable[Diagnostic]) -> Report:
        return replace(self, diagnostics=(*self.diagnostics, *more))


class InvalidCall(ValueError):
    """A call that the chip would refuse, or whose result is not defined. `report` says why."""

    def __init__(self, report: Report) -> None:
        super().__init__(report)
        self.report = report

    def __str__(self) -> str:
        faults = (f"\n  [{error.rule}] {error.message}\n    hint: {error.hint}" for error in self.report.errors)
        return f"invalid call of {self.report.op}:{''.join(faults)}"
