"""Lays a sweep's verdicts out in rows and columns, for a page of some width."""

from __future__ import annotations

import itertools
import math
from collections.abc import Callable, Iterator, Sequence
from typing import Any, Final, NamedTuple

from rich.cells import cell_len
from rich.text import Text

from opcheck.model.attribute import spell_value
from opcheck.report.console import printable
from opcheck.sweeping.grid import Cell, VerdictGrid

MAX_ROWS: Final = 100
_ROWS_AT_A_GLANCE: Final = 32
_LONGEST_LABEL: Final = 28
_GAP: Final = 2


class _Axis(NamedTuple):
    number: int
    name: str
    labels: dict[int, str]
    """By the place of a value, what to call it; or all the values that it stands for."""


def table_lines(grid: VerdictGrid, width: int, mark: Callable[[Cell], Text]) -> Iterator[Text]:
    """The last name that fits goes across. In a large table, values that fare alike share a row or a column."""
    cell_width = max(mark(cell).cell_len for cell in set(grid.cells))
    axes = _axes_of(grid, lambda axis, values: [[position] for position in range(len(values))])
    across = _fitting_across(axes, cell_width, width)
    if math.prod(len(axis.labels) for axis in axes if axis is not across) > _ROWS_AT_A_GLANCE:
        axes = _axes_of(grid, lambda axis, values: grid.alike_values(axis))
        across = _fitting_across(axes, cell_width, width)
    down = [axis for axis in axes if axis is not across]

    def cells(places: Sequence[int]) -> Iterator[Text]:
        chosen = {axis.number: place for axis, place in zip(down, places, strict=True)}
        for column in [{across.number: place} for place in across.labels] if across else [{}]:
            yield mark(grid.cell_at([(chosen | column).get(number, 0) for number in range(len(grid.sweep.axes))]))

    headings = [*(axis.name for axis in down), *(across.labels.values() if across else ["verdict"])]
    rows = [[Text(heading, "bold") for heading in headings]]
    for places in itertools.islice(itertools.product(*(axis.labels for axis in down)), MAX_ROWS):
        rows.append([*(Text(axis.labels[place]) for axis, place in zip(down, places, strict=True)), *cells(places)])
    widths = [max(text.cell_len for text in column) + _GAP for column in zip(*rows, strict=True)]
    if across:
        yield Text(" " * sum(widths[: len(down)])).append(across.name, "bold")
    for row in rows:
        line = Text().join(text + " " * (room - text.cell_len) for text, room in zip(row, widths, strict=True))
        line.rstrip()
        yield line
    if (more := math.prod(len(axis.labels) for axis in down) - MAX_ROWS) > 0:
        yield Text(f"and {more:,} more rows; --format json has them all", "dim")


def _axes_of(grid: VerdictGrid, group: Callable[[int, Sequence[Any]], list[list[int]]]) -> list[_Axis]:
    axes = []
    for number, (name, values) in enumerate(grid.sweep.axes.items()):
        if len(values) > 1:
            groups = group(number, values)
            largest = max(groups, key=len)
            rest = "others" if len(groups) > 1 else "any"
            labels = {each[0]: _label([values[at] for at in each], rest * (each is largest)) for each in groups}
            axes.append(_Axis(number, name, labels))
    return axes


def _label(values: list[Any], if_too_many: str) -> str:
    words = [printable(spell_value(value)) for value in values[:_LONGEST_LABEL]]
    if len(values) > 3 and all(type(value) is int for value in values):
        steps = {after - before for before, after in itertools.pairwise(values)}
        if len(steps) == 1 and (step := steps.pop()) > 0:
            return f"{values[0]}..{values[-1]}" + (f"..{step}" if step > 1 else "")
    if len(values) == 1 or len(",".join(words)) <= _LONGEST_LABEL:
        return ",".join(words)
    return if_too_many or f"{words[0]},{words[1]} and {len(values) - 2:,} more"


def _fitting_across(axes: list[_Axis], cell_width: int, width: int) -> _Axis | None:
    def fits(across: _Axis) -> bool:
        down = (max(map(cell_len, (axis.name, *axis.labels.values()))) + _GAP for axis in axes if axis is not across)
        columns = (max(cell_len(label), cell_width) + _GAP for label in across.labels.values())
        return len(across.labels) < width and sum(down) + sum(columns) - _GAP <= width

    return next(filter(fits, reversed(axes)), None) if len(axes) > 1 else None
