"""What a run met, for people."""

from __future__ import annotations

import linecache
import os
from collections import Counter
from collections.abc import Iterator, Mapping
from typing import Final

from rich.console import Console
from rich.text import Text

from opcheck.batch.summary import Standing
from opcheck.checker import Checker
from opcheck.model.target import Target
from opcheck.model.words import counted
from opcheck.report.as_text import print_diagnostic
from opcheck.report.console import print_wrapped, printable, verdict_mark
from opcheck.report.standings import print_table
from opcheck.running.findings import Findings, LineFault
from opcheck.running.journal import SourceLine
from opcheck.running.settings import DEFAULT_SOC

_COLUMNS: Final[tuple[Standing, ...]] = ("valid", "partly checked", "invalid", "not checked")
_MAX_NAMES: Final = 12
_MAX_NOTES: Final = 12


def print_findings(console: Console, findings: Findings, checker: Checker, *, shapes_only: bool) -> None:
    console.print()
    faults = findings.faults()
    _print_notes(console, [fault for fault in faults if fault.severity == "note"])
    for fault in faults:
        if fault.severity != "note":
            _print_fault(console, fault)
    functions, plain = findings.standings("function"), findings.standings("aten")
    rows = sorted(functions.items(), key=lambda row: (not row[1]["invalid"], -row[1].total(), row[0]))
    if plain:
        rows.append((f"({counted(len(plain), 'plain operator')})", sum(plain.values(), Counter[Standing]())))
    print_table(console, rows, _COLUMNS, "function")
    _print_unchecked(console, plain)
    _print_verdict(console, findings, sum((counts for _, counts in rows), Counter[Standing]()), checker.target)
    for note in (*_footnotes(findings, checker, shapes_only), *(each.message for each in checker.notes)):
        print_wrapped(console, Text(printable(f"note: {note}"), "dim"), indent=2, hang=6)
    for stop in findings.stops:
        message = printable(f": {_spelled(stop.place)}: {stop.report.diagnostics[0].message}")
        print_wrapped(console, Text.assemble(("error", "bold red"), message), hang=2)


def _spelled(place: SourceLine) -> str:
    here = os.getcwd() + os.sep
    return f"{place.file.removeprefix(here)}:{place.line}" if place.file else "(no line of the program)"


def _print_fault(console: Console, fault: LineFault) -> None:
    sighting = fault.first
    tally = [counted(fault.count, "call")] if fault.count > 1 else []
    if len(fault.wordings) > 1:
        tally.append(f"the first of {len(fault.wordings):,} wordings")
    title = Text(printable(f"{_spelled(sighting.place)}: {sighting.function}".removesuffix(": ")), "bold")
    print_wrapped(console, title.append(f" [{', '.join(tally)}]" if tally else "", "not bold"), hang=2)
    if source := linecache.getline(*sighting.place).strip():
        console.print(
            Text(printable(f"    {source}"), "cyan"),
            no_wrap=True,
            overflow="crop" if console.options.ascii_only else "ellipsis",
            soft_wrap=console.soft_wrap,
        )
    for diagnostic in fault.diagnostics:
        print_diagnostic(console, diagnostic)
    if sighting.command:
        console.print(Text(f"  {printable(sighting.command)}", "dim"), soft_wrap=True)
    console.print()


def _print_notes(console: Console, notes: list[LineFault]) -> None:
    """A line each: what was invented, and where a missing value was read."""
    for fault in notes[:_MAX_NOTES]:
        sighting, count = fault.first, f" [{fault.count:,} times]" if fault.count > 1 else ""
        message = "; ".join(words[0] for words in sorted(fault.wordings))
        words = ": " + ": ".join(filter(None, [_spelled(sighting.place), sighting.function, message + count]))
        print_wrapped(
            console, Text.assemble((f"note[{fault.diagnostics[0].rule}]", "bold cyan"), printable(words)), hang=2
        )
    if len(notes) > _MAX_NOTES:
        console.print(Text(f"and {len(notes) - _MAX_NOTES} more notes; --report FILE has them all", "dim"))
    if notes:
        console.print()


def _print_unchecked(console: Console, plain: Mapping[str, Counter[Standing]]) -> None:
    """The plain operators share one row of the table, so those without a verdict are named below it."""
    unchecked = Counter({name: counts["not checked"] for name, counts in plain.items() if counts["not checked"]})
    if not unchecked:
        return
    names = [f"{name} ({count:,})" for name, count in unchecked.most_common(_MAX_NAMES)]
    if len(unchecked) > _MAX_NAMES:
        names.append(f"and {len(unchecked) - _MAX_NAMES} more")
    print_wrapped(console, Text.assemble(("not checked", "bold"), f": {printable(', '.join(names))}"), hang=2)
    console.print()


def _print_verdict(console: Console, findings: Findings, totals: Counter[Standing], target: Target) -> None:
    parts = [f"{totals[standing]:,} {standing}" for standing in _COLUMNS if totals[standing]]
    calls = f"{counted(totals.total(), 'call')} on {Target(target.soc or DEFAULT_SOC, target.cann).in_words}"
    if findings.has_errors or findings.status:
        mark = verdict_mark(console, False), "bold red"
    elif totals["valid"] and totals["valid"] == totals.total():
        mark = verdict_mark(console, True), "bold green"
    else:
        mark = "?", "bold yellow"
    print_wrapped(console, Text.assemble(mark, " ", f"{calls}: {', '.join(parts)}".removesuffix(": ")), hang=2)


def _footnotes(findings: Findings, checker: Checker, shapes_only: bool) -> Iterator[str]:
    if findings.has_errors and not findings.status:
        yield "the program caught each error and went on; --strict makes that fail"
    if findings.program_status and not findings.stops:
        yield f"the program ended with status {findings.program_status}"
    if not findings.sightings:
        yield "the program put nothing on the npu"
    if findings.standings("aten"):
        yield "most plain operators are checked for dtype and rank alone, which counts as partly"
    if shapes_only:
        yield "only shapes were followed, so the contents of large tensors were not checked"
    if checker.target.soc is None:
        yield f"no chip was named, so this was an A2 ({DEFAULT_SOC}); --soc names another"
