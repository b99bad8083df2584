"""A sweep's verdicts as one table, with each reason kept once."""

from __future__ import annotations

import itertools
import math
import re
from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field
from typing import Any, Final, NamedTuple

from opcheck.batch.summary import Standing
from opcheck.model.dtype import BITS
from opcheck.model.report import Diagnostic, Report
from opcheck.spec.contract import RELEASE_RULE, SETUP_RULE
from opcheck.sweeping.formula import FORMULA_RULE
from opcheck.sweeping.run import Combination, Sweep, SweptCall

_VALUES: Final = re.compile(rf"\b\d+\b(?:[,.] ?\d+)*|\b(?:{'|'.join(BITS)})\b")


@dataclass(slots=True)
class Reason:
    """One fault, whatever its numbers, with the first place at which it came up."""

    diagnostic: Diagnostic
    call: SweptCall
    at: dict[str, Any]
    number: int
    calls: dict[SweptCall, None] = field(default_factory=dict)
    """All in which it came up."""
    varies: bool = False
    """Whether its message has other values elsewhere."""

    def with_hint(self, sweep: Sweep) -> Diagnostic:
        """A reason is told once, so its fix is worth searching for."""
        own, report = self.diagnostic, self.call.full_report(sweep.values_at(self.at))
        same = (each for each in report.diagnostics if each.rule == own.rule and each.message.endswith(own.message))
        return next(same, own)


class Cell(NamedTuple):
    standing: Standing
    reasons: tuple[int, ...]


class VerdictGrid:
    def __init__(self, sweep: Sweep) -> None:
        self.sweep = sweep
        self.cells: list[Cell] = []
        """In the order of the combinations."""
        self._reasons: dict[tuple[str, ...], Reason] = {}
        self._distinct: dict[Cell, Cell] = {}

    @property
    def reasons(self) -> list[Reason]:
        return [*self._reasons.values()]

    def add(self, combination: Combination) -> None:
        cell = Cell(combination.standing, ())
        found: dict[int, None] = {}
        for call, report in zip(self.sweep.calls, combination.reports, strict=True):
            for diagnostic in _worth_telling(report, cell) if report.diagnostics or report.assumes else ():
                key = _key_of(diagnostic)
                if (reason := self._reasons.get(key)) is None:
                    reason = self._reasons[key] = Reason(diagnostic, call, combination.at, len(self._reasons))
                reason.varies = reason.varies or diagnostic.message != reason.diagnostic.message
                reason.calls[call] = found[reason.number] = None
        cell = Cell(cell.standing, tuple(sorted(found))) if found else cell
        self.cells.append(self._distinct.setdefault(cell, cell))

    def cell_at(self, places: Mapping[int, int]) -> Cell:
        """`places` has, by the number of an axis, the place of a value on it. An axis of one value may be left out."""
        index = 0
        for number, values in enumerate(self.sweep.axes.values()):
            index = index * len(values) + places.get(number, 0)
        return self.cells[index]

    def alike_values(self, axis: int) -> list[list[int]]:
        """The places on an axis, in groups whose values fare alike in every combination."""
        lengths = [*map(len, self.sweep.axes.values())]
        run = math.prod(lengths[axis + 1 :])
        groups: dict[tuple[int, ...], list[int]] = {}
        for position in range(lengths[axis]):
            starts = range(position * run, len(self.cells), run * lengths[axis])
            cells = itertools.chain.from_iterable(self.cells[start : start + run] for start in starts)
            groups.setdefault(tuple(map(id, cells)), []).append(position)
        return [*groups.values()]


def _worth_telling(report: Report, cell: Cell) -> Iterator[Diagnostic]:
    if cell.standing == "invalid":
        yield from report.errors
        return
    is_told = report.coverage == "none"
    yield from (
        each
        for each in report.diagnostics
        if is_told or each.severity != "note" or each.rule in (RELEASE_RULE, SETUP_RULE)
    )
    yield from (Diagnostic("note", "assumes", (), assumption) for assumption in report.assumes[:1])


def _key_of(diagnostic: Diagnostic) -> tuple[str, ...]:
    """The numbers and dtypes in a message change from one combination to the next, so they are no part of a reason."""
    if diagnostic.rule == FORMULA_RULE:
        return FORMULA_RULE, diagnostic.hint
    return diagnostic.rule, diagnostic.severity, _VALUES.sub("", diagnostic.message)
