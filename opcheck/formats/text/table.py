"""Rows of a CSV file or a workbook, as tools write them and as spreadsheets save them again."""

from __future__ import annotations

import csv
import io
import itertools
import re
from collections import deque
from collections.abc import Callable, Iterable, Iterator, Sequence
from typing import Final, NamedTuple, TypeAlias

from opcheck.formats.text.source import FENCE
from opcheck.model.errors import InputError

Columns: TypeAlias = dict[str, int]
"""Each column's position, by `column_key`."""

Row: TypeAlias = tuple[int, list[str] | None]
"""A line number, and the cells; None if a quote is left open."""

_DELIMITERS: Final = ",;\t|"
_MAX_TITLE_LINES: Final = 50


class Table(NamedTuple):
    header: list[str]
    columns: Columns
    rows: Iterator[Row]
    """Those below the header, without empty ones."""


def column_key(heading: str) -> str:
    return re.sub(r"[\W_]", "", heading).lower()


def find_csv_table(head: str, lines: Iterable[str], is_header: Callable[[Columns], bool]) -> Table | None:
    """Leaves `lines` unread unless `head`, their start, has such a header."""
    for number, line in enumerate(head.split("\n")[:_MAX_TITLE_LINES], 1):
        for delimiter in _DELIMITERS:
            header = next(csv.reader([line.replace("\0", "")], delimiter=delimiter, skipinitialspace=True), [])
            if is_header(columns := columns_of(header)):
                rows = _csv_rows(itertools.islice(lines, number, None), number, delimiter, len(header))
                return Table(header, columns, _with_content(rows))
    return None


def find_xlsx_tables(content: bytes, file: str, is_header: Callable[[Columns], bool]) -> dict[str, Table | None]:
    """By sheet, for each that has such a table. None for one that shares headings with those, and yet is none."""
    import openpyxl

    tables: dict[str, Table] = {}
    headings: dict[str, list[Columns]] = {}
    try:
        for sheet in openpyxl.load_workbook(io.BytesIO(content), read_only=True, data_only=True):
            sheet.reset_dimensions()  # some writers state too few rows, and the rest would be lost
            cells = (["" if cell is None else str(cell) for cell in row] for row in sheet.iter_rows(values_only=True))
            rows = enumerate(cells, 1)
            for _, header in itertools.islice(rows, _MAX_TITLE_LINES):
                headings.setdefault(sheet.title, []).append(columns := columns_of(header))
                if is_header(columns):
                    padded = [(line, row + [""] * (len(header) - len(row))) for line, row in rows]
                    tables[sheet.title] = Table(header, columns, _with_content(padded))
                    break
    except Exception as error:  # openpyxl passes on whatever its zip and XML readers raise
        raise InputError(f"{file}: it is an archive, but not a workbook that can be read ({error})") from None
    known = {heading for table in tables.values() for heading in table.columns if heading}
    alike = (name for name, rows in headings.items() if any(_is_mostly_among(known, row) for row in rows))
    return {**dict.fromkeys(alike), **tables}


def _is_mostly_among(known: set[str], columns: Columns) -> bool:
    return len(columns) > 2 and len(known & columns.keys()) > len(columns) / 2


def columns_of(header: Sequence[str]) -> Columns:
    """Of two columns with one heading, the first counts."""
    return {column_key(heading): position for position, heading in reversed(list(enumerate(header)))}


def _with_content(rows: Iterable[Row]) -> Iterator[Row]:
    for line, cells in rows:
        if cells is None or (any(map(str.strip, cells)) and cells[0] != FENCE):
            yield line, cells


def _csv_rows(lines: Iterator[str], line: int, delimiter: str, width: int) -> Iterator[Row]:
    """A cell may span lines. But an open quote must not swallow the rows below, so those are read again."""
    taken: list[str] = []
    again: deque[str] = deque()

    def feed() -> Iterator[str]:
        while text := again.popleft() if again else next(lines, ""):
            taken.append(text)
            yield text

    while True:
        try:
            for cells in csv.reader(feed(), delimiter=delimiter, skipinitialspace=True):
                if len(taken) > 1 and len(next(csv.reader(taken, delimiter=delimiter, strict=True))) != width:
                    raise csv.Error
                yield line + 1, cells
                line += len(taken)
                taken.clear()
            return
        except csv.Error:
            line += 1
            yield line, None
            again.extendleft(reversed(taken[1:]))
            taken.clear()


def row_fault(cells: list[str] | None, width: int) -> str:
    """Why a row's cells can't be matched with the header's, if they can't."""
    if cells is None:
        return "the row has a quote that is never closed"
    if len(cells) < width or any(map(str.strip, cells[width:])):
        return f"the row has {len(cells)} cells, but the header has {width}"
    return ""
