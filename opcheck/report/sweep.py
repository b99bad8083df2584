"""A sweep's verdicts: one table and its reasons for people, or a report a line for programs."""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterable, Mapping
from functools import partial
from string import ascii_lowercase
from typing import Any, Final, TextIO

from rich.console import Console
from rich.text import Text

from opcheck.batch.summary import STANDINGS
from opcheck.model.attribute import spell_value
from opcheck.model.target import NEWEST
from opcheck.model.words import counted, listed
from opcheck.report.as_json import quick_json, report_data
from opcheck.report.as_text import print_diagnostic
from opcheck.report.console import print_wrapped, printable, verdict_mark
from opcheck.report.sweep_table import table_lines
from opcheck.sweeping.grid import Cell, Reason, VerdictGrid
from opcheck.sweeping.run import Combination, Sweep

_MAX_REASONS: Final = 52
_MAX_CALLS_NAMED: Final = 3
_MAX_LETTERS_IN_A_CELL: Final = 4


def write_reports(sweep: Sweep, combinations: Iterable[Combination], stream: TextIO) -> None:
    written = (call.written for call in sweep.calls)
    places = [{"id": each.id, "file": each.file, "line": each.line} if each.file else {} for each in written]
    for at, reports in combinations:
        for place, report in zip(places, reports, strict=True):
            stream.write(quick_json({"at": at, **place, **report_data(report)}) + "\n")


def print_grid(console: Console, grid: VerdictGrid, ok: bool) -> None:
    sweep = grid.sweep
    print_wrapped(console, Text(printable(_subject(sweep)), "bold"), hang=2)
    fixed = {name: values[0] for name, values in sweep.axes.items() if len(values) == 1}
    origins = {name: f" ({'/'.join(keys)})" for name, keys in sweep.derived.items()}
    for label, values in (("with", fixed), ("from the config:", sweep.from_config)):
        if values:
            print_wrapped(console, Text(printable(f"{label} {_spell(values, origins)}"), "dim"), hang=2)
    console.print()
    for line in table_lines(grid, console.width, partial(_mark, console)):
        console.print(line, soft_wrap=True)
    for reason in grid.reasons[:_MAX_REASONS]:
        console.print()
        print_wrapped(console, _heading(reason, sweep), hang=3)
        print_diagnostic(console, reason.with_hint(sweep))
    if (more := len(grid.reasons) - _MAX_REASONS) > 0:
        console.print(Text(f"\nand {counted(more, 'more reason')}; --format json has them all", "dim"))
    console.print()
    print_wrapped(console, _totals(console, grid, ok), hang=2)


def _subject(sweep: Sweep) -> str:
    first = sweep.calls[0]
    calls = f"{counted(len(sweep.calls), 'call')} of {first.written.file}" if first.written.file else first.template.op
    values = sweep.values_at({name: values[0] for name, values in sweep.axes.items()})
    targets = [call.checker_at(values).target for call in sweep.calls]
    socs = dict.fromkeys(target.soc or "any chip" for target in targets if "soc" not in sweep.axes)
    releases = dict.fromkeys(f"CANN {target.cann or NEWEST}" for target in targets if "cann" not in sweep.axes)
    return f"{calls} on {', '.join(listed(each) for each in (socs, releases) if each)}".removesuffix(" on ")


def _spell(values: Mapping[str, Any], remarks: Mapping[str, str] | None = None) -> str:
    return ", ".join(f"{name}={spell_value(value)}{(remarks or {}).get(name, '')}" for name, value in values.items())


def _letter(number: int) -> str:
    rounds, place = divmod(number, len(ascii_lowercase))
    return (_letter(rounds - 1) if rounds else "") + ascii_lowercase[place]


def _mark(console: Console, cell: Cell) -> Text:
    sign, style = {
        "valid": (verdict_mark(console, True), "green"),
        "invalid": (verdict_mark(console, False), "red"),
    }.get(cell.standing, ("?", "yellow"))
    style = "yellow" if cell.standing == "valid" and cell.reasons else style
    letters = ",".join(map(_letter, cell.reasons[:_MAX_LETTERS_IN_A_CELL]))
    letters += "+" * (len(cell.reasons) > _MAX_LETTERS_IN_A_CELL)
    return Text(f"{sign.removesuffix(':')} {letters}".rstrip(), style)


def _heading(reason: Reason, sweep: Sweep) -> Text:
    """`a: in qkv and attention, first at TP=3`."""
    written = (call.written for call in reason.calls)
    names = [*dict.fromkeys(f"line {each.line}" if each.id in (each.line, "") else str(each.id) for each in written)]
    more = len(names) - _MAX_CALLS_NAMED
    calls = listed([*names[:_MAX_CALLS_NAMED], f"{more} more"] if more > 1 else names)
    at = {name: reason.at[name] for name in reason.call.axes if len(sweep.axes[name]) > 1}
    parts = (reason.call.written.file and f"in {calls}", f"first at {_spell(at)}" if at else "in every combination")
    heading = ", ".join(filter(None, parts)) + (" (the values differ elsewhere)" if reason.varies else "")
    return Text.assemble((f"{_letter(reason.number)}:", "bold"), " ", printable(heading))


def _totals(console: Console, grid: VerdictGrid, ok: bool) -> Text:
    counts = Counter(cell.standing for cell in grid.cells)
    parts = ", ".join(f"{counts[each]:,} {each}" for each in STANDINGS if counts[each])
    if remarked := sum(cell.standing == "valid" and bool(cell.reasons) for cell in grid.cells):
        parts = parts.replace(" valid", f" valid ({remarked:,} with a warning or note)", 1)
    mark = (verdict_mark(console, ok), "bold green" if ok else "bold red")
    mark = ("?", "bold yellow") if ok and not counts["valid"] else mark
    return Text.assemble(mark, f" {counted(len(grid.cells), 'combination')}: {parts}")
