"""A batch's summary for people: on a terminal, and as a page."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from dataclasses import replace
from typing import Final

from rich.console import Console
from rich.text import Text

from opcheck.batch.summary import STANDINGS, Group, Standing, Summary
from opcheck.checker import Checker
from opcheck.formats.entry import NO_SHAPES, UNKNOWN_OP
from opcheck.model.report import Diagnostic
from opcheck.model.target import Target
from opcheck.model.words import counted
from opcheck.report.as_text import print_diagnostic
from opcheck.report.console import print_wrapped, printable, verdict_mark
from opcheck.report.html import Html, page, table, tag
from opcheck.report.standings import print_table

_SKIPPED: Final = {UNKNOWN_OP: "not in the catalogue", NO_SHAPES: "no shapes recorded"}
_MAX_NAMES: Final = 12
_PAGE_STYLE: Final = """
pre { white-space: pre-wrap; overflow-wrap: anywhere; background: var(--line); padding: .5rem .7rem; }
td + td, th + th { text-align: right; } .error { color: var(--bad); } .warning { color: #b88700; }
"""


def print_summary(console: Console, summary: Summary, checker: Checker) -> None:
    """The faults come first, so that the table and the verdict are what stays on the screen."""
    for groups in summary.findings():
        print_wrapped(console, Text(printable(_place(groups[0])), "bold"), hang=2)
        for group in groups:
            print_diagnostic(console, _with_count(group))
        if call := groups[0].first.verdict.call:
            console.print(Text(f"  {printable(checker.command_line(call))}", "dim"), soft_wrap=True)
        console.print()
    for remark in _not_shown(summary):
        print_wrapped(console, Text(printable(remark)), hang=2)
        console.print()
    print_table(console, summary.operators(), _columns(summary))
    for reason, names in _skipped(summary, _MAX_NAMES):
        print_wrapped(console, Text.assemble((reason, "bold"), f": {printable(names)}"), hang=2)
        console.print()
    for shortfall in summary.shortfalls():
        print_wrapped(console, Text.assemble(("error", "bold red"), f": {printable(shortfall)}"), hang=2)
    print_wrapped(console, Text.assemble(_mark(console, summary), " ", _totals(summary)))


def _mark(console: Console, summary: Summary) -> tuple[str, str]:
    if summary.ok and summary.totals["valid"] < summary.totals.total():
        return "?", "bold yellow"
    return verdict_mark(console, summary.ok), "bold green" if summary.ok else "bold red"


def summary_page(summary: Summary, files: Sequence[str], refusals: Sequence[str], checker: Checker) -> str:
    columns = _columns(summary)
    rows = [
        (op or "(none)", *(f"{counts[column]:,}" if counts[column] else "" for column in columns))
        for op, counts in summary.operators()
    ]
    return page(
        "opcheck batch",
        tag("h1", _totals(summary), class_="ok" if summary.ok and not refusals else "bad"),
        tag("p", ", ".join(files), class_="dim"),
        *(tag("p", refusal, class_="bad") for refusal in (*refusals, *summary.shortfalls())),
        tag(
            "section",
            tag("h2", "Operators"),
            table(("operator", *columns), rows),
            *(tag("p", tag("b", reason), f": {names}") for reason, names in _skipped(summary, None)),
        ),
        *(tag("section", *_finding_html(groups, checker)) for groups in summary.findings()),
        *(tag("p", remark, class_="dim") for remark in _not_shown(summary)),
        style=_PAGE_STYLE,
    )


def _finding_html(groups: list[Group], checker: Checker) -> Iterator[Html]:
    yield tag("h3", _place(groups[0]))
    for each in map(_with_count, groups):
        yield tag("p", tag("b", f"{each.severity}[{each.rule}]", class_=each.severity), f": {each.message}")
        if each.hint:
            yield tag("p", tag("b", "hint", class_="ok"), f": {each.hint}")
    if call := groups[0].first.verdict.call:
        yield tag("pre", checker.command_line(call))


def _place(group: Group) -> str:
    file, line, name, (report, _) = group.first
    target = Target(report.soc, report.cann).in_words
    subject = f"{report.op} on {target}" if target else report.op
    label = "" if name == line else f"(id {name})"
    return " ".join(filter(None, [f"{file}:{line}:", subject, label]))


def _with_count(group: Group) -> Diagnostic:
    count = f" [{group.count:,} calls]" if group.count > 1 else ""
    return replace(group.diagnostic, message=group.diagnostic.message + count)


def _not_shown(summary: Summary) -> Iterator[str]:
    for (op, severity, rule), tally in summary.by_rule.items():
        if tally.others:
            yield f"{op}: {tally.others:,} more of {severity}[{rule}]; --format json has them all".removeprefix(": ")


def _skipped(summary: Summary, limit: int | None) -> Iterator[tuple[str, str]]:
    for rule, counts in summary.skipped.items():
        names = [f"{op} ({count:,})" for op, count in counts.most_common(limit)]
        if names:
            more = f", and {len(counts) - len(names):,} more" if len(counts) > len(names) else ""
            yield _SKIPPED[rule], ", ".join(names) + more


def _columns(summary: Summary) -> list[Standing]:
    return [standing for standing in STANDINGS if standing != "unreadable" or summary.totals[standing]]


def _totals(summary: Summary) -> str:
    parts = [f"{summary.totals[standing]:,} {standing}" for standing in STANDINGS if summary.totals[standing]]
    return f"{counted(summary.totals.total(), 'call')}: {', '.join(parts)}".removesuffix(": ")
