"""The profiler's table of tasks: kernel_details.csv and op_summary_*.csv."""

from __future__ import annotations

import json
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import replace
from operator import itemgetter
from pathlib import Path
from typing import Final

from opcheck.bind.slots import KernelRecord, Slot
from opcheck.checker import Checker
from opcheck.formats.entry import (
    NO_SHAPES,
    UNCHECKED,
    Entry,
    Reading,
    bad_call,
    broken,
    find_kernel,
    not_checked,
    not_in_catalogue,
)
from opcheck.formats.kernel import kernel_reading, produced_outputs
from opcheck.formats.stored import stored_tensor
from opcheck.formats.text.table import Columns, Table, row_fault
from opcheck.model.call import Call
from opcheck.model.encoding import decode
from opcheck.model.errors import InputError
from opcheck.model.report import Diagnostic
from opcheck.model.spelling import parse_shape
from opcheck.model.target import parse_release
from opcheck.model.tensor import TensorType
from opcheck.model.unknown import UNKNOWN
from opcheck.model.words import counted, listed, quoted
from opcheck.spec.contract import Spec
from opcheck.spec.patterns import Pattern

_TENSOR_COLUMNS: Final = [
    f"{side}{fact}" for side in ("input", "output") for fact in ("shapes", "datatypes", "formats")
]
_TASK_COLUMNS: Final = {"inputshapes", "acceleratorcore", "tasktype"}
_FOLDERS_ABOVE: Final = 3
_NOT_RECORDED: Final = "N/A"
_UNDEFINED: Final = ("UNDEFINED", "DT_UNDEFINED")
_PROFILE_AGAIN: Final = (
    "the profile records no shapes, so it holds no calls; profile again at level 1, with shapes recorded"
)


def is_header(columns: Columns) -> bool:
    return ("type" in columns or "optype" in columns) and not _TASK_COLUMNS.isdisjoint(columns)


def read_profile(table: Table, file: str) -> Iterator[Entry]:
    columns, width = table.columns, len(table.header)
    if "inputshapes" not in columns:
        raise InputError(f"{file}: {_PROFILE_AGAIN}")
    type_column = columns.get("optype", columns.get("type", 0))
    pick = itemgetter(type_column, *(columns.get(name, -1) for name in _TENSOR_COLUMNS))
    headings = table.header[1:]
    has_rows = has_shapes = False
    release = _release_of(Path(file))
    for line, cells in table.rows:
        if cells and cells[1:] == headings:  # tables that were joined
            continue
        has_rows = True
        if cells is None or (len(cells) != width and row_fault(cells, width)):
            yield broken(
                line, row_fault(cells, width), cells[type_column] if cells and len(cells) > type_column else ""
            )
            has_shapes = True  # for all that can be told
            continue
        cells.append(_NOT_RECORDED)  # stands for each column that the table lacks
        data = (*pick(cells), release)
        if not data[0] and not data[1]:  # a row of totals or units
            continue
        has_shapes = has_shapes or _is_recorded(data[1])
        yield Entry(line, line, interpret, data, data)
    if has_rows and not has_shapes:
        raise InputError(f"{file}: {_PROFILE_AGAIN}")


def _release_of(table: Path) -> str:
    """The profiler notes it beside the table, or a folder or two above. It may say `not known`."""
    folders = table.absolute().parents[:_FOLDERS_ABOVE] if table.is_file() else ()
    for file in (file for folder in folders for file in sorted(folder.glob("profiler_info*.json"))):
        with suppress(OSError, ValueError, KeyError, TypeError):
            return parse_release(str(json.loads(decode(file.read_bytes()))["cann_version"]))
    return ""


def interpret(data: tuple[str, ...], checker: Checker) -> Reading:
    """`data` is the operator, the cells of `_TENSOR_COLUMNS`, and the release."""
    op, input_cells, output_cells, release = data[0].strip(), data[1:4], data[4:7], data[7]
    spec = find_kernel(checker, op)
    name = spec.name if spec else op
    shapes, dtypes, _ = input_cells
    if not _is_recorded(shapes) or not (shapes.strip() or dtypes.strip()):
        return not_checked(name, checker.target.soc, "the profile records no shapes for this task", NO_SHAPES)
    if spec is None:
        return not_in_catalogue(op, checker.target.soc)
    try:
        inputs = _slots(*input_cells)
        outputs = _slots(*output_cells) if _is_recorded(output_cells[0]) else []
    except InputError as error:
        return bad_call(name, str(error))
    target = checker.target._replace(cann=checker.target.cann or release or None)
    call, notes = KernelRecord(spec, inputs, target).read()
    if short := _short_of_axes(spec, call):
        message = f"the shape of {listed(short)} is not checked: it lacks an axis, and the profiler drops sizes of 0"
        call = call.changed({name: replace(call.arguments[name], shape=UNKNOWN) for name in short})
        notes = (*notes, Diagnostic("note", UNCHECKED, short, message))
    return kernel_reading(spec, call, notes, produced_outputs(spec, outputs), has_run=True)


def _short_of_axes(spec: Spec, call: Call) -> tuple[str, ...]:
    """The inputs with fewer axes than any of their patterns. Since the call ran, they were empty."""

    def is_short(tensor: object, patterns: list[Pattern]) -> bool:
        rank = tensor.rank if isinstance(tensor, TensorType) else None
        return type(rank) is int and bool(patterns) and all(rank < len(each.terms) - each.runs for each in patterns)

    return tuple(name for name, each in spec.inputs.items() if is_short(call.arguments.get(name), each.patterns))


def _is_recorded(cell: str) -> bool:
    return cell.strip(' "\t').upper() != _NOT_RECORDED


def _slots(shapes_cell: str, dtypes_cell: str, formats_cell: str) -> list[Slot]:
    shapes = shapes_cell.strip(' "\t').split(";")
    dtypes, formats = (
        cell.strip(' "\t').split(";") if _is_recorded(cell) and cell.strip() else [""] * len(shapes)
        for cell in (dtypes_cell, formats_cell)
    )
    if not len(shapes) == len(dtypes) == len(formats):
        counts = [counted(len(shapes), "shape"), counted(len(dtypes), "dtype"), counted(len(formats), "format")]
        raise InputError(f"the row has {listed(counts)}")
    return list(map(_slot, shapes, dtypes, formats))


def _slot(sizes: str, dtype: str, storage: str) -> Slot:
    if dtype.strip().upper() in _UNDEFINED and not sizes.strip():
        return None
    if sizes.strip("0123456789,- "):
        raise InputError(f"{quoted(sizes)} is not a shape")
    return stored_tensor(dtype, parse_shape(f"[{sizes}]"), storage)
