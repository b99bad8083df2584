"""What `import` wrote, and what it could not read."""

from __future__ import annotations

from collections.abc import Sequence
from pathlib import Path

from rich.console import Console
from rich.text import Text

from opcheck.cann.faults import doubts
from opcheck.cann.importer import Choice
from opcheck.cann.records import Registration
from opcheck.model.words import counted
from opcheck.report.console import printable, verdict_mark
from opcheck.spec.catalogue import is_built_in


def print_import_notes(console: Console, incomplete: Sequence[Registration], choice: Choice) -> None:
    for op in (each for each in choice.chosen if is_built_in(each.op or "")):
        note = f"{op.path}:{op.line}: note: under --specs, this {op.op} will hide the built-in one, and its rules"
        console.print(Text(printable(note)), soft_wrap=True)
    for op, chosen in choice.passed_over:
        note = f"{op.path}:{op.line}: note: {op.op} is taken from {chosen.file}, and not from here"
        console.print(Text(printable(note), "dim"), soft_wrap=True)
    for op in incomplete:
        for line, reason in doubts(op):
            place = printable(f"{op.path}:{line}: ")
            console.print(Text.assemble(place, ("unread", "bold yellow"), f": {printable(reason)}"), soft_wrap=True)


def print_written(console: Console, files: Sequence[Path], incomplete: Sequence[Registration]) -> None:
    summary = "wrote no spec"
    if files:
        summary = f"wrote {files[0]}" if len(files) == 1 else f"wrote {len(files):,} specs in {files[0].parent}"
    if incomplete:
        summary += f"; {counted(len(incomplete), 'registration')} could not be read in full"
    mark = verdict_mark(console, not incomplete), "yellow" if incomplete else "green"
    console.print(Text.assemble(mark, f" {printable(summary)}"))
