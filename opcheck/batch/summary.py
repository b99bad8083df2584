"""Counts verdicts by operator, and groups equal faults, in bounded memory."""

from __future__ import annotations

from collections import Counter
from dataclasses import dataclass, field
from typing import Final, Literal, TypeAlias

from opcheck.batch.run import Outcome
from opcheck.formats.entry import BAD_CALL, NO_SHAPES, SLICED, UNKNOWN_OP
from opcheck.model.report import Diagnostic, Report
from opcheck.model.words import counted
from opcheck.spec.contract import RELEASE_RULE, SETUP_RULE

Standing: TypeAlias = Literal["valid", "partly checked", "invalid", "not checked", "unreadable"]

STANDINGS: Final[tuple[Standing, ...]] = ("valid", "partly checked", "invalid", "not checked", "unreadable")
MAX_WORDINGS: Final = 20
"""How many different messages are kept for one rule of one operator. The rest are only counted."""

_MAX_OPERATORS: Final = 2000
_OTHERS: Final = "(others)"
_SEVERITIES: Final = ("error", "warning", "note")
_ALWAYS_SHOWN: Final = (SETUP_RULE, RELEASE_RULE, SLICED)
_NOT_PASSED: Final = ("invalid", "not checked")
_COUNTED_ONLY: Final = (UNKNOWN_OP, NO_SHAPES)


def standing_of(report: Report) -> Standing:
    if report.diagnostics and (errors := report.errors):
        return "unreadable" if errors[0].rule in (BAD_CALL, UNKNOWN_OP) else "invalid"
    if report.coverage == "none":
        return "not checked"
    return "valid" if report.coverage == "full" and not report.ignored else "partly checked"


@dataclass(slots=True)
class Group:
    """Equal faults."""

    diagnostic: Diagnostic
    first: Outcome
    count: int = 0


@dataclass(slots=True)
class RuleTally:
    """The faults of one operator under one rule."""

    groups: dict[str, Group] = field(default_factory=dict)
    others: int = 0


class Summary:
    def __init__(self, *, strict: bool = False, full: bool = False, is_shard: bool = False) -> None:
        self._strict, self._full, self._is_shard = strict, full, is_shard
        self._has_verdict: dict[str, bool] = {}
        """By file."""
        self.by_operator: dict[str, Counter[Standing]] = {}
        self.skipped: dict[str, Counter[str]] = {rule: Counter() for rule in _COUNTED_ONLY}
        """Calls that nothing is known about, by reason and operator. They have no row in `by_operator`."""
        self.totals: Counter[Standing] = Counter()
        self.by_rule: dict[tuple[str, str, str], RuleTally] = {}
        """By operator, severity and rule."""
        self._operators: set[str] = set()

    @property
    def ok(self) -> bool:
        return not self.totals["invalid"] and not self.totals["unreadable"] and not self.shortfalls()

    def shortfalls(self) -> list[str]:
        """Where less was checked than the options demand."""
        unchecked = [file for file, has_verdict in self._has_verdict.items() if self._strict and not has_verdict]
        if self._is_shard and any(self._has_verdict.values()):
            unchecked = []  # the other shards have the rest of these files
        found = [f"no call in {file} got a verdict, which --strict does not let pass" for file in unchecked]
        if self._full and (count := self.totals["partly checked"] + self.totals["not checked"]):
            found.append(f"{counted(count, 'call')} not fully checked, which --full does not let pass")
        return found

    def add(self, outcome: Outcome) -> Outcome:
        """Gives the outcome back, so that a stream of them can be counted on its way to a report."""
        report = outcome.verdict.report
        standing, op, diagnostics = standing_of(report), report.op, report.diagnostics
        self.totals[standing] += 1
        self._has_verdict[outcome.file] = standing != "not checked" or self._has_verdict.get(outcome.file, False)
        if op not in self._operators:
            op = op if len(self._operators) < _MAX_OPERATORS else _OTHERS
            self._operators.add(op)
        if standing == "not checked" and len(diagnostics) == 1 and diagnostics[0].rule in _COUNTED_ONLY:
            self.skipped[diagnostics[0].rule][op] += 1
            return outcome
        if op not in self.by_operator:
            self.by_operator[op] = Counter()
        self.by_operator[op][standing] += 1
        for diagnostic in diagnostics:
            # On a call that passed, a note says no more than "partly checked" does.
            if diagnostic.severity != "note" or diagnostic.rule in _ALWAYS_SHOWN or standing in _NOT_PASSED:
                self._add_fault(op, diagnostic, outcome)
        return outcome

    def _add_fault(self, op: str, diagnostic: Diagnostic, outcome: Outcome) -> None:
        key = (op, diagnostic.severity, diagnostic.rule)
        tally = self.by_rule.get(key) or self.by_rule.setdefault(key, RuleTally())
        if diagnostic.message not in tally.groups and len(tally.groups) < MAX_WORDINGS:
            tally.groups[diagnostic.message] = Group(diagnostic, outcome)
        if group := tally.groups.get(diagnostic.message):
            group.count += 1
        else:
            tally.others += 1

    def operators(self) -> list[tuple[str, Counter[Standing]]]:
        """Those with invalid calls first, then the most called."""
        return sorted(self.by_operator.items(), key=lambda row: (not row[1]["invalid"], -row[1].total(), row[0]))

    def findings(self) -> list[list[Group]]:
        """The groups, gathered by the call in which they first appear. The gravest come first."""
        by_call: dict[int, list[Group]] = {}
        for tally in self.by_rule.values():
            for group in tally.groups.values():
                by_call.setdefault(id(group.first), []).append(group)

        def gravity(group: Group) -> int:
            return _SEVERITIES.index(group.diagnostic.severity)

        findings = [sorted(groups, key=gravity) for groups in by_call.values()]
        return sorted(findings, key=lambda groups: (gravity(groups[0]), groups[0].first.file, groups[0].first.line))
