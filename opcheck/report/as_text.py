"""A report for people."""

from __future__ import annotations

import os
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import Final

from rich.console import Console
from rich.text import Text

from opcheck.model.report import Diagnostic, InferredType, Mark, Report
from opcheck.model.target import Target, spell_releases
from opcheck.model.tensor import ND, TensorType, spell_shape
from opcheck.model.unknown import Unknown
from opcheck.model.words import byte_size, counted, listed
from opcheck.report.console import print_wrapped, printable, verdict_mark

SEVERITY_STYLES: Final = {"error": "bold red", "warning": "bold yellow", "note": "bold cyan"}

_VERDICTS: Final = {
    "full": "valid",
    "partial": "no error found, but not fully checked",
    "signature": "names and dtypes fit; shapes are not checked",
    "dtype-and-rank": "dtype and rank checked",
    "none": "not checked",
}
_MAX_ASSUMPTIONS: Final = 8


def print_report(console: Console, report: Report) -> None:
    print_wrapped(console, _headline(console, report), hang=2)
    for diagnostic in report.diagnostics:
        console.print()
        print_diagnostic(console, diagnostic)
    if report.ok:
        _print_section(console, "outputs", list(_output_rows(report)))
    if report.ok and len(report.returns) > 1:
        _print_section(console, "returns", [(f"({', '.join(map(str, report.returns))})", "", "")])
    left_out = [(name, "any value" if value is None else _spaced(value), "") for name, value in report.expected.items()]
    _print_section(console, "left out", left_out)
    if report.ok and report.dims:
        sizes = (
            f"{name} = {spell_shape(size, ', ') if isinstance(size, tuple) else size}"
            for name, size in report.dims.items()
        )
        _print_section(console, "sizes", [(", ".join(sizes), "", "")])
    if report.ok:
        more = len(report.assumes) - _MAX_ASSUMPTIONS
        shown = [*report.assumes[:_MAX_ASSUMPTIONS], *([f"and {more} more (see --format json)"] if more > 0 else [])]
        _print_section(console, "assumes", [(assumption, "", "") for assumption in shown])
    if report.ignored:
        _print_section(console, "ignored", [(listed(report.ignored), "", "")])


def print_diagnostic(console: Console, diagnostic: Diagnostic) -> None:
    style = SEVERITY_STYLES[diagnostic.severity]
    title = Text.assemble(
        (f"{diagnostic.severity}[{printable(diagnostic.rule)}]", style), f": {printable(diagnostic.message)}"
    )
    print_wrapped(console, title, hang=2)
    for line in _mark_lines(diagnostic.marks, style, console.width):
        console.print(line, no_wrap=True, overflow="crop" if console.options.ascii_only else "ellipsis")
    if diagnostic.hint:
        print_wrapped(
            console, Text.assemble(("hint", "bold green"), f": {printable(diagnostic.hint)}"), indent=2, hang=6
        )
    if diagnostic.also:
        others = f"{counted(len(diagnostic.also), 'more error')} ({listed(dict.fromkeys(diagnostic.also))})"
        print_wrapped(console, Text(printable(f"that clears {others}"), "dim"), indent=8)


def print_written(console: Console, files: Sequence[Path]) -> None:
    if not files:
        console.print(Text("\nnothing written: --out DIR saves the outputs", "dim"))
        return
    by_folder: dict[Path, list[str]] = {}
    for file in files:
        by_folder.setdefault(file.parent, []).append(file.name)
    rows = [
        (
            f"{folder}{os.sep}",
            ", ".join(names if len(names) <= 12 else [*names[:4], f"and {len(names) - 4:,} more"]),
            "",
        )
        for folder, names in by_folder.items()
    ]
    _print_section(console, "wrote", rows)


def print_case(console: Console, report: Report, files: Sequence[Path], label: str) -> None:
    """A generated case. One of many has a `label`, and gets a single line unless something is wrong with it."""
    if label:
        where = f"{files[-1].parent}{os.sep}" if files else "not written"
        print_wrapped(console, Text(printable(f"{label}: {where}"), "" if files else "bold red"), hang=2)
    if not label or report.diagnostics:
        print_report(console, report)
    if files and not label:
        print_written(console, files)


def _headline(console: Console, report: Report) -> Text:
    warnings = [counted(len(report.warnings), "warning")] if report.warnings else []
    if report.ok:
        is_plain = report.coverage == "full" and not report.ignored
        mark = (verdict_mark(console, True), "bold green") if is_plain else ("?", "bold yellow")
        verdict = _VERDICTS[report.coverage] if is_plain or not report.ignored else "no error found, with rules off"
    else:
        mark, verdict = (verdict_mark(console, False), "bold red"), counted(len(report.errors), "error")
    target = Target(report.soc, report.cann).in_words
    chip = f" on {target}" if target else ""
    verdict += f" on CANN {spell_releases(report.releases)}" if report.releases and not report.cann else ""
    return Text.assemble(mark, " ", (printable(report.op), "bold"), f"{chip}: {', '.join([verdict, *warnings])}")


def _output_rows(report: Report) -> Iterator[tuple[str, str, str]]:
    for name, output in report.outputs.items():
        if output is None:
            yield name, "absent", ""
        for position, member in enumerate(output if isinstance(output, list) else [output] if output else []):
            label = f"{name}[{position}]" if isinstance(output, list) else name
            yield label, _spaced(member), "" if member.nbytes is None else byte_size(member.nbytes)


def _spaced(value: object) -> str:
    return "unknown" if value == InferredType(None, None) else str(value).replace(",", ", ")


def _print_section(console: Console, title: str, rows: Sequence[tuple[str, str, str]]) -> None:
    if not rows:
        return
    console.print(Text(f"\n{title}", "bold"))
    first, second = (max(len(row[column]) for row in rows) for column in (0, 1))
    for name, value, remark in rows:
        line = Text(printable(f"{name:{first}}  {value:{second}}" if value else name))
        line.append(f"  {remark}", "dim").rstrip()
        print_wrapped(console, line, indent=2, hang=2)


def _mark_lines(marks: Sequence[Mark], style: str, width: int) -> Iterator[Text]:
    spelled = [_spell_with_carets(mark.tensor, mark.axes) for mark in marks]
    label_width = max((len(mark.label) for mark in marks), default=0)
    type_width = max((len(text) for text, _ in spelled), default=0)
    for mark, (text, carets) in zip(marks, spelled, strict=True):
        line = Text(printable(f"    {mark.label:{label_width}}  {text:{type_width}}"))
        if len(line) + 2 + len(mark.beside) <= width:
            line.append(f"  {printable(mark.beside)}", "dim")
        line.rstrip()
        yield line
        if carets.strip():
            under = Text.assemble(" " * (label_width + 6), (carets, "bold cyan" if mark.below else style))
            yield under.append(f" {printable(mark.below)}" if mark.below else "", "cyan")


def _spell_with_carets(tensor: TensorType, axes: tuple[int, ...]) -> tuple[str, str]:
    if isinstance(tensor.shape, Unknown):
        return str(tensor), ""
    dtype = "" if isinstance(tensor.dtype, Unknown) else tensor.dtype
    carets = "  ".join(("^" if axis in axes else " ") * len(str(size)) for axis, size in enumerate(tensor.shape))
    suffix = "" if tensor.format == ND else f"@{tensor.format}"
    return f"{dtype}{spell_shape(tensor.shape, ', ')}{suffix}", f"{' ' * len(dtype)} {carets}".rstrip()
