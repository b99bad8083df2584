"""Splits a TTK table into its cases, each with only the cells that decide its verdict."""

from __future__ import annotations

import re
from collections.abc import Iterator
from pathlib import PurePath
from typing import Final

from opcheck.formats.entry import Entry, broken
from opcheck.formats.stray_keys import unused
from opcheck.formats.text.table import Columns, Table, column_key, columns_of, row_fault
from opcheck.formats.ttk.case import CaseRow, interpret
from opcheck.model.report import Diagnostic
from opcheck.model.words import resembled

_USED: Final = (
    *("op_name", "api_name", "attributes", "soc_series", "output_tensor_indexes", "output_shape_unknown_indexes"),
    *(f"{side}_{fact}" for side in ("input", "output") for fact in ("shapes", "ori_shapes", "dtypes", "formats")),
    *("tensor_view_shapes", "tensor_dtypes", "tensor_formats"),
)
_PASSED_OVER: Final = re.compile(
    r"testcasename|(input|output)oriformats|outputinplaceindexes|tensor(storageshapes|viewstrides|viewoffsets)"
    r"|scalardtypes|.*dataranges|(stc|dyn|cst|bin).*"
)
"""TTK's own columns that look like those that are used, and that say nothing of whether a call is valid."""
_KERNEL_PREFIXES: Final = ("attributes", "soc_", "is_", "input_", "output_shape", "output_ori", "output_d", "output_f")
_API_PREFIXES: Final = ("attributes", "soc_", "is_", "tensor_", "output_tensor")
"""How the columns of each mode start."""
_FOLDER_CHIPS: Final = {"arch35": "ascend950"}
_DISABLED: Final = ("false", "0", "0.0")


def is_header(columns: Columns) -> bool:
    is_of_kernels = "opname" in columns and ("inputshapes" in columns or "inputorishapes" in columns)
    return is_of_kernels or ("apiname" in columns and "tensorviewshapes" in columns)


def read_cases(table: Table, file: str) -> Iterator[Entry]:
    folder_chip = next((_FOLDER_CHIPS[part] for part in PurePath(file).parts if part in _FOLDER_CHIPS), None)
    header = _Header(table.header)
    for line, cells in table.rows:
        if cells is None:
            yield broken(line, row_fault(None, header.width))
        elif _starts_a_table(cells):  # files that were joined, each with its own order of columns
            header = _Header(cells)
        elif not cells[0].lstrip().startswith("#"):
            yield from header.read_row(line, cells, folder_chip)


def _starts_a_table(cells: list[str]) -> bool:
    return any(cell.rstrip().lower().endswith("name") for cell in cells) and is_header(columns_of(cells))


class _Header:
    def __init__(self, headings: list[str]) -> None:
        self.width = len(headings)
        self._columns = columns = columns_of(headings)
        self._used = {name: columns[column_key(name)] for name in _USED if column_key(name) in columns}
        self._strays = dict(_stray_columns(headings, columns))

    def read_row(self, line: int, written: list[str], folder_chip: str | None) -> Iterator[Entry]:
        """The row's case, unless it is empty or disabled."""
        # People write these by hand, and leave off the empty cells at the end.
        cells = [cell.strip() for cell in written] + [""] * (self.width - len(written))
        if fault := row_fault(cells, self.width):
            yield broken(line, fault)
            return
        used = tuple((column, cells[at]) for column, at in self._used.items() if cells[at])
        if used and self._cell(cells, "isenabled").lower() not in _DISABLED:
            row = CaseRow(used, folder_chip, tuple(warning for at, warning in self._strays.items() if cells[at]))
            yield Entry(line, self._cell(cells, "testcasename") or line, interpret, row, row)

    def _cell(self, cells: list[str], key: str) -> str:
        return cells[self._columns[key]] if key in self._columns else ""


def _stray_columns(headings: list[str], columns: Columns) -> Iterator[tuple[int, Diagnostic]]:
    """The columns that are not read though they seem meant to be, each with its warning."""
    known = {column_key(name): name for name in (*_USED, "is_enabled")}
    prefixes = _API_PREFIXES if "apiname" in columns else _KERNEL_PREFIXES
    lacking = [name for key, name in known.items() if key not in columns and name.startswith(prefixes)]
    for at, heading in enumerate(headings):
        key = column_key(heading)
        if key in known and columns[key] != at:
            yield at, unused("second column", heading, "merge it with the first")
        elif key not in known and not _PASSED_OVER.fullmatch(key) and (meant := resembled(heading.strip(), lacking)):
            yield at, unused("column", heading, meant)
