"""Lays a sweep's verdicts out in rows and columns, for a page of some width."""

from __future__ import annotations

import itertools
import math
from collections.abc import Callable, Iterator, Sequence
from typing import Any, Final, NamedTuple, TypeAlias

from rich.cells import cell_len
from rich.text import Text

from opcheck.model.attribute import spell_value
from opcheck.report.console import printable
from opcheck.sweeping.grid import Cell, VerdictGrid

_MAX_ROWS: Final = 100
_ROWS_AT_A_GLANCE: Final = 32
_LONGEST_LABEL: Final = 28
_MOST_VALUES_LISTED: Final = 40
_GAP: Final = 2

_Marker: TypeAlias = Callable[[Cell], Text]


class _Axis(NamedTuple):
    number: int
    name: str
    labels: dict[int, str]
    """By the place of a value, what to call it; or all the values that it stands for."""


def table_lines(grid: VerdictGrid, width: int, mark: _Marker) -> Iterator[Text]:
    """The last name that fits goes across. In a large table, values that fare alike share a row or a column."""
    cell_width = max(mark(cell).cell_len for cell in set(grid.cells))
    named = [(number, *axis) for number, axis in enumerate(grid.sweep.axes.items()) if len(axis[1]) > 1]
    axes = apart = [_axis(*each, [[place] for place in range(len(each[2]))]) for each in named]
    across = _fitting_across(axes, cell_width, width)
    if math.prod(len(axis.labels) for axis in axes if axis is not across) > _ROWS_AT_A_GLANCE:
        axes = [_axis(*each, grid.alike_values(each[0])) for each in named]
        across = _fitting_across(axes, cell_width, width)
    is_listed = across is None and len(axes) > 1  # the last name's values are then listed in each row
    across = apart[-1] if is_listed else across
    down = [axis for axis in axes if across is None or axis.number != across.number]

    rows, is_too_long = _rows(grid, down, across), math.prod(len(axis.labels) for axis in down) > _MAX_ROWS
    if skips_refused := is_too_long and any(cell.standing != "invalid" for cell in set(grid.cells)):
        rows = (row for row in rows if any(cell.standing != "invalid" for cell in row[1]))
    headings = ["verdict"] if across is None else [across.name] if is_listed else [*across.labels.values()]
    table = [[Text(heading, "bold") for heading in (*(axis.name for axis in down), *headings)]]
    for labels, cells in itertools.islice(rows, _MAX_ROWS):
        verdicts = [_listing(cells, named[-1][2], mark)] if is_listed else map(mark, cells)
        table.append([*map(Text, labels), *verdicts])
    yield from _aligned(table, len(down), across.name if across and not is_listed else "")
    if is_too_long:
        left_out = ["rows with nothing valid"] * skips_refused + ["further rows"] * (next(rows, None) is not None)
        yield Text(f"{' and '.join(left_out)} are left out; --format json has all", "dim")


def _rows(grid: VerdictGrid, down: list[_Axis], across: _Axis | None) -> Iterator[tuple[list[str], list[Cell]]]:
    for places in itertools.product(*(axis.labels for axis in down)):
        chosen = {axis.number: place for axis, place in zip(down, places, strict=True)}
        columns = [{across.number: place} for place in across.labels] if across else [{}]
        yield [axis.labels[chosen[axis.number]] for axis in down], [grid.cell_at(chosen | each) for each in columns]


def _aligned(table: list[list[Text]], label_columns: int, title: str) -> Iterator[Text]:
    widths = [max(text.cell_len for text in column) + _GAP for column in zip(*table, strict=True)]
    if title:
        yield Text(" " * sum(widths[:label_columns])).append(title, "bold")
    for row in table:
        line = Text().join(text + " " * (room - text.cell_len) for text, room in zip(row, widths, strict=True))
        line.rstrip()
        yield line


def _listing(cells: list[Cell], values: Sequence[Any], mark: _Marker) -> Text:
    """`✓ for 1,2,4; ✗ a for others`."""
    by_cell: dict[Cell, list[Any]] = {}
    for cell, value in zip(cells, values, strict=True):
        by_cell.setdefault(cell, []).append(value)
    *first, last = sorted(by_cell, key=lambda cell: (cell.standing == "invalid", len(by_cell[cell])))
    parts = [mark(cell) + f" for {_spelled(by_cell[cell])}" for cell in first]
    return Text("; ").join([*parts, mark(last) + (" for others" if first else " for all")])


def _axis(number: int, name: str, values: Sequence[Any], groups: list[list[int]]) -> _Axis:
    """A group that takes too long to spell comes apart again, unless it is the largest, which goes last as `others`."""
    largest, labels = max(groups, key=len), dict[int, str]()
    for group in groups:
        if len(label := _spelled([values[place] for place in group])) <= _LONGEST_LABEL or len(group) == 1:
            labels[group[0]] = label
        elif group is not largest:
            labels |= {place: _spelled([values[place]]) for place in group}
    rest = {} if largest[0] in labels else {largest[0]: "others" if labels else "any"}
    return _Axis(number, name, dict(sorted(labels.items())) | rest)


def _spelled(values: list[Any]) -> str:
    """As `--over` takes them."""
    if len(values) > 3 and all(type(value) is int for value in values):
        steps = {after - before for before, after in itertools.pairwise(values)}
        if len(steps) == 1 and (step := steps.pop()) > 0:
            return f"{values[0]}..{values[-1]}" + (f"..{step}" if step > 1 else "")
    words = ",".join(printable(spell_value(value)) for value in values[:_MOST_VALUES_LISTED])
    return words + (f" and {len(values) - _MOST_VALUES_LISTED:,} more" if len(values) > _MOST_VALUES_LISTED else "")


def _fitting_across(axes: list[_Axis], cell_width: int, width: int) -> _Axis | None:
    def fits(across: _Axis) -> bool:
        down = (max(map(cell_len, (axis.name, *axis.labels.values()))) + _GAP for axis in axes if axis is not across)
        columns = (max(cell_len(label), cell_width) + _GAP for label in across.labels.values())
        return len(across.labels) < width and sum(down) + sum(columns) - _GAP <= width

    return next(filter(fits, reversed(axes)), None) if len(axes) > 1 else None
