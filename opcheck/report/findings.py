"""Lint's findings for people, for programs, for GitHub's annotations and for code scanning."""

from __future__ import annotations

import json
import os
from functools import lru_cache
from pathlib import Path
from typing import Any, Final
from urllib.parse import quote

from rich.cells import cell_len
from rich.console import Console
from rich.text import Text

from opcheck.lint.findings import RULES, Finding, LintResult
from opcheck.model.encoding import decode
from opcheck.model.report import Severity
from opcheck.model.words import counted
from opcheck.report.console import printable, verdict_mark
from opcheck.spec.roots import read_file
from opcheck.version import __version__

_STYLES: Final[dict[Severity, str]] = {"error": "bold red", "warning": "bold yellow", "note": "bold cyan"}
_MARGIN: Final = 12
_LEAST_ROOM: Final = 40
_SHOWN_BY_GITHUB: Final = 10
"""Of more annotations, GitHub drops the rest, so the totals are then printed too."""


def print_findings(console: Console, result: LintResult) -> None:
    for finding in result.findings:
        _print_finding(console, finding)
    summary = f" {_totals(result)}"
    console.print(Text.assemble((verdict_mark(console, result.ok), "green" if result.ok else "red"), summary))


def _totals(result: LintResult) -> str:
    counts = [counted(count, severity) for severity in _STYLES if (count := result.count(severity))]
    return f"{counted(result.specs, 'spec')}: {', '.join(counts) or 'no findings'}"


def _print_finding(console: Console, finding: Finding) -> None:
    _, line, column = finding.position
    style, gutter = _STYLES[finding.severity], " " * len(str(line))
    console.print(Text.assemble((f"{finding.severity}[{finding.rule}]", style), f": {printable(finding.message)}"))
    console.print(Text(f"{gutter}--> {printable(_shown(finding.position.file))}:{line}:{column}"), soft_wrap=True)
    if source := _source_line(finding):
        before, after = (printable(part).replace("\t", " ") for part in (source[: column - 1], source[column - 1 :]))
        before, after = _shortened(before, after, max(console.width - _MARGIN, _LEAST_ROOM))
        console.print(Text.assemble((f"{line} | ", "dim"), before + after), soft_wrap=True)
        console.print(Text.assemble((f"{gutter} | ", "dim"), " " * cell_len(before), ("^", style)), soft_wrap=True)
    console.print(Text.assemble(("  hint", "bold"), f": {printable(finding.hint)}\n"))


def _shortened(before: str, after: str, room: int) -> tuple[str, str]:
    """The two sides of a place in a line, cut at their far ends to about `room` characters in all."""
    if len(before + after) > room and len(before) >= room // 2:
        before = "..." + before[-room // 2 :]
    if len(before + after) > room:
        after = after[: room - len(before)] + "..."
    return before, after


def findings_json(result: LintResult) -> str:
    diagnostics = [
        {
            "file": _shown(finding.position.file),
            "line": finding.position.line,
            "column": finding.position.column,
            "severity": finding.severity,
            "rule": finding.rule,
            "message": finding.message,
            "hint": finding.hint,
            "source": _source_line(finding)[:500],
        }
        for finding in result.findings
    ]
    return json.dumps({"ok": result.ok, "specs": result.specs, "diagnostics": diagnostics})


def findings_github(result: LintResult) -> str:
    """Workflow commands, which GitHub Actions shows on the lines of a pull request."""

    def escaped(text: str, also: str = "") -> str:
        for character in "%\r\n" + also:
            text = text.replace(character, f"%{ord(character):02X}")
        return printable(text)

    commands = [
        f"::{severity.replace('note', 'notice')} file={escaped(_shown(file), ':,')},line={line},col={column},"
        f"title={rule}::{escaped(message)}%0Ahint: {escaped(hint)}"
        for (file, line, column), severity, rule, message, hint in result.findings
    ]
    return "\n".join([*commands, _totals(result)] if len(commands) > _SHOWN_BY_GITHUB else commands)


def findings_sarif(result: LintResult) -> str:
    rules = [
        {
            "id": name,
            "shortDescription": {"text": rule.summary},
            "help": {"text": rule.fix},
            "defaultConfiguration": {"level": rule.severity},
        }
        for name, rule in RULES.items()
    ]
    run = {
        "tool": {"driver": {"name": "opcheck", "version": __version__, "rules": rules}},
        "columnKind": "unicodeCodePoints",
        "results": [_sarif_result(finding) for finding in result.findings],
    }
    return json.dumps({"$schema": "https://json.schemastore.org/sarif-2.1.0.json", "version": "2.1.0", "runs": [run]})


def _sarif_result(finding: Finding) -> dict[str, Any]:
    file, line, column = finding.position
    shown = _shown(file)
    location = {
        "artifactLocation": {"uri": Path(shown).as_uri() if os.path.isabs(shown) else quote(os.fsencode(shown))},
        "region": {"startLine": line, "startColumn": column},
    }
    return {
        "ruleId": finding.rule,
        "level": finding.severity,
        "message": {"text": _with_braces_doubled(f"{finding.message}\nhint: {finding.hint}")},
        "locations": [{"physicalLocation": location}],
    }


def _with_braces_doubled(text: str) -> str:
    """SARIF reads single ones as placeholders."""
    return text.replace("{", "{{").replace("}", "}}")


def _shown(file: Path) -> str:
    """Relative to the working folder where it lies within, since CI services match files by that path."""
    file, here = Path(os.path.abspath(file)), Path.cwd()
    return (file.relative_to(here) if file.is_relative_to(here) else file).as_posix()


def _source_line(finding: Finding) -> str:
    file, line, _ = finding.position
    try:
        lines = _lines(read_file(file))
    except OSError:
        return ""
    return lines[line - 1] if line <= len(lines) else ""


@lru_cache(maxsize=2)
def _lines(content: bytes) -> list[str]:
    return decode(content).replace("\r\n", "\n").replace("\r", "\n").split("\n")
