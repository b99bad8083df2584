"""The wording that a comparison's text and HTML reports share."""

from __future__ import annotations

import math
from typing import Final

from opcheck.model.tensor import spell_shape
from opcheck.model.words import counted
from opcheck.precision.result import Comparison, Criterion, Diagnosis, HeatMap, TensorVerdict

WORST_HEADINGS: Final = ("index", "actual", "expected", "error")


def number(value: complex, digits: int = 4) -> str:
    return f"{value:,}" if isinstance(value, int) else f"{value:.{digits}g}"


def summary(comparison: Comparison) -> str:
    failed, total = sum(not verdict.ok for verdict in comparison.verdicts), len(comparison.verdicts)
    return f"{failed or total} of {counted(total, 'tensor')} {'failed' if failed else 'passed'}"


def headline(verdict: TensorVerdict) -> str:
    if verdict.problem:
        return f"{verdict.name}: {verdict.problem}"
    if verdict.actual is None:
        return f"{verdict.name}: not judged, since {'the chip leaves it open' if verdict.unwritten else 'it is empty'}"
    line = f"{verdict.name}: {verdict.actual} {'passes' if verdict.ok else 'fails'} {verdict.standard}"
    if verdict.diagnosis and verdict.diagnosis.wrong:
        line += f", with {verdict.diagnosis.wrong:,} of {counted(verdict.actual.numel, 'element')} wrong"
    return line + with_margin(verdict.margin)


def with_margin(margin: float | None) -> str:
    return "" if margin is None else f", with a margin of {math.floor(100 * margin)}%"


def notes(verdict: TensorVerdict) -> list[str]:
    if not verdict.unwritten or verdict.actual is None:
        return verdict.notes
    share = f"{verdict.unwritten:,} of {counted(verdict.actual.numel, 'element')}"
    return [f"the chip leaves {share} open, so any value passes there", *verdict.notes]


def thresholds(verdict: TensorVerdict) -> str:
    return ", ".join(
        f"{name} {number(verdict.thresholds[name])}" for name in ("rtol", "atol", "floor") if name in verdict.thresholds
    )


def criterion_row(criterion: Criterion) -> tuple[str, str, str]:
    return criterion.name, number(criterion.value, 6), f"must be {criterion.relation} {number(criterion.limit, 6)}"


def worst_rows(diagnosis: Diagnosis) -> list[tuple[str, ...]]:
    rows: list[tuple[str, ...]] = []
    for element in diagnosis.worst:
        digits = next((n for n in (6, 9) if number(element.actual, n) != number(element.expected, n)), 17)
        values = number(element.actual, digits), number(element.expected, digits)
        rows.append((spell_shape(element.index, ", "), *values, number(element.error)))
    return rows


def map_caption(heat_map: HeatMap) -> str:
    cell = f"a cell is {heat_map.cell_rows:,} x {heat_map.cell_columns:,} elements"
    return cell if heat_map.rows == 1 else f"last axis across, the others down; {cell}"
