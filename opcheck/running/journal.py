"""The files through which a program's processes report. They are whole however a process ends.

Each distinct call and place is a line of `PID.jsonl`. Its count is a cell of a file that is mapped into memory.
"""

from __future__ import annotations

import json
import mmap
import os
import tempfile
from collections.abc import Iterator, Mapping
from dataclasses import replace
from pathlib import Path
from typing import Any, Final, Literal, NamedTuple, TypeAlias

from opcheck.model.call import to_plain
from opcheck.model.report import Diagnostic, InferredType, Mark, Report
from opcheck.model.spelling import parse_tensor
from opcheck.model.strict_json import json_safe

Kind: TypeAlias = Literal["function", "aten", "remark", "stop"]
"""A call of a function that has a spec, or of a plain operator; something that is no call; the end of the run."""

_CELLS: Final = 2**16
_CELL_BYTES: Final = 8


class SourceLine(NamedTuple):
    file: str
    line: int


class Sighting(NamedTuple):
    """One verdict at one line of the program."""

    place: SourceLine
    kind: Kind
    function: str
    report: Report
    call: Mapping[str, Any] | None = None
    """As a call file holds it."""
    command: str = ""
    """The `opcheck infer` line that repeats a fault."""
    fails_the_run: bool = False
    """For an error that the program outlived without catching it, as under `--keep-going`."""


class Tally(NamedTuple):
    """How often a sighting has come up."""

    cells: memoryview
    at: int

    def add_one(self) -> None:
        self.cells[self.at] += 1


class Journal:
    def __init__(self, folder: str) -> None:
        self._descriptor, self._path = tempfile.mkstemp(".jsonl", f"{os.getpid()}-", folder)
        self._written, self._cells = 0, memoryview(b"")

    def add(self, sighting: Sighting) -> Tally:
        page, at = divmod(self._written, _CELLS)
        if at == 0:
            with open(f"{self._path}.{page}", "w+b") as file:
                file.truncate(_CELLS * _CELL_BYTES)
                self._cells = memoryview(mmap.mmap(file.fileno(), 0)).cast("q")
        plain = sighting._replace(report=_plain_report(sighting.report))
        os.write(self._descriptor, json.dumps(json_safe(list(plain))).encode() + b"\n")
        self._written += 1
        return Tally(self._cells, at)


def read_journals(folder: Path) -> Iterator[tuple[Sighting, int]]:
    """Every process's sightings, each with its count."""
    for path in sorted(folder.glob("*.jsonl"), key=lambda path: int(path.name.partition("-")[0])):
        with path.open("rb") as lines:
            for number, line in enumerate(line for line in lines if line.endswith(b"\n")):
                page, at = divmod(number, _CELLS)
                if at == 0:
                    cells = memoryview(Path(f"{path}.{page}").read_bytes()).cast("q")
                place, kind, function, report, *rest = json.loads(line)
                yield Sighting(SourceLine(*place), kind, function, _report_from(report), *rest), max(cells[at], 1)


def _plain_report(report: Report) -> Any:
    def output(value: Any) -> Any:
        if isinstance(value, list):
            return [*map(output, value)]
        return value and {"dtype": value.dtype, "shape": value.shape, "format": value.format}

    def diagnostic(each: Diagnostic) -> list[Any]:
        fixes = [{name: to_plain(value) for name, value in fix.items()} for fix in each.fixes]
        marks = [[mark.label, str(mark.tensor), *mark[2:]] for mark in each.marks]
        return [each.severity, each.rule, each.args, each.message, each.hint, fixes, marks, each.also]

    return {name: getattr(report, name) for name in Report.__dataclass_fields__} | {
        "diagnostics": [*map(diagnostic, report.diagnostics)],
        "outputs": {name: output(value) for name, value in report.outputs.items()},
    }


def _report_from(data: dict[str, Any]) -> Report:
    def output(value: Any) -> Any:
        if isinstance(value, list):
            return [*map(output, value)]
        if value is None:
            return None
        shape = None if value["shape"] is None else tuple(value["shape"])
        return InferredType(value["dtype"], shape).stored_as(value["format"])

    def diagnostic(fields: list[Any]) -> Diagnostic:
        severity, rule, args, message, hint, fixes, marks, also = fields
        marks = (Mark(label, parse_tensor(tensor), tuple(axes), *words) for label, tensor, axes, *words in marks)
        return Diagnostic(severity, rule, tuple(args), message, hint, tuple(fixes), tuple(marks), tuple(also))

    return replace(
        Report(**data),
        diagnostics=tuple(map(diagnostic, data["diagnostics"])),
        outputs={name: output(value) for name, value in data["outputs"].items()},
    )
