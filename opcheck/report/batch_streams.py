"""A batch's verdicts for programs, one call at a time: JSON Lines, and JUnit XML."""

from __future__ import annotations

import shutil
import tempfile
from collections import Counter
from collections.abc import Iterable, Sequence
from json.encoder import encode_basestring_ascii
from typing import Final, TextIO

from opcheck.batch.run import MAX_REMEMBERED, Outcome
from opcheck.batch.summary import standing_of
from opcheck.checker import Checker
from opcheck.formats.entry import Verdict
from opcheck.model.remembering import remember
from opcheck.model.report import Report
from opcheck.report.as_json import quick_json, report_data, to_json
from opcheck.report.junit import SUITE_END, escaped, suite_start

_ELEMENTS: Final = {"invalid": "failure", "unreadable": "error", "not checked": "skipped"}


def write_json_lines(outcomes: Iterable[Outcome], stream: TextIO) -> None:
    # A repeated call has the very same report. Holding on to it keeps its id() from being used again.
    written: dict[int, tuple[Report, str]] = {}
    last_file, file_json = "", ""
    for file, line, name, (report, _) in outcomes:
        if (known := written.get(id(report))) is None:
            known = remember(written, id(report), (report, quick_json(report_data(report))[1:]), MAX_REMEMBERED)
        if file is not last_file:
            last_file, file_json = file, to_json(file)
        name_json = name if type(name) is int else encode_basestring_ascii(name) if type(name) is str else to_json(name)
        stream.write(f'{{"id":{name_json},"file":{file_json},"line":{line},{known[1]}\n')


def write_junit(outcomes: Iterable[Outcome], refusals: Sequence[str], stream: TextIO, checker: Checker) -> None:
    """`refusals` is read after `outcomes`, which may add to it."""
    counts: Counter[str] = Counter()
    # The counts come first in the XML, so the cases wait on disk.
    with tempfile.TemporaryFile("w+", encoding="ascii") as cases:
        place, on_this_line = ("", 0), 0
        for file, line, name, verdict in outcomes:
            place, on_this_line = (file, line), on_this_line + 1 if place == (file, line) else 1
            element = _ELEMENTS.get(standing_of(verdict.report), "")
            counts[element] += 1
            # Of cases with one name, GitLab shows only the first.
            title = f"{verdict.report.op} {name}".strip() + ("" if name == line else f" (line {line})")
            title += f" #{on_this_line}" if on_this_line > 1 else ""
            where = f'classname="{escaped(file)}" name="{escaped(title)}" file="{escaped(file)}" line="{line}"'
            cases.write(f"<testcase {where}>{_details(element, verdict, checker)}</testcase>\n")
        for refusal in refusals:
            counts["error"] += 1
            error = f'<error message="{escaped(refusal)}"/>'
            cases.write(f'<testcase classname="opcheck" name="read {escaped(refusal)}">{error}</testcase>\n')
        stream.write(suite_start(counts.total(), counts["failure"], counts["error"], counts["skipped"]))
        cases.seek(0)
        shutil.copyfileobj(cases, stream)
        stream.write(SUITE_END)


def _details(element: str, verdict: Verdict, checker: Checker) -> str:
    report, call = verdict
    if not report.diagnostics:
        return ""
    lines = [
        f"{each.severity}[{each.rule}]: {each.message}" + (f"\n  hint: {each.hint}" if each.hint else "")
        for each in report.diagnostics
    ]
    text = escaped("\n".join([*lines, *([checker.command_line(call)] if call else [])]))
    if not element:
        return f"<system-out>{text}</system-out>"
    first = (report.errors or report.diagnostics)[0]
    return f'<{element} type="{escaped(first.rule)}" message="{escaped(first.message)}">{text}</{element}>'
