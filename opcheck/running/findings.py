"""What a run met, over all its processes, and the status that follows."""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterable
from dataclasses import dataclass, field
from typing import Final

from opcheck.batch.summary import Standing, standing_of
from opcheck.model.report import Diagnostic
from opcheck.running.journal import Sighting

_WRONG: Final = 1
_NO_STAND_IN: Final = 2
_SEVERITIES: Final = ("note", "warning", "error")


@dataclass
class LineFault:
    """The diagnostics that one line's calls of a function got under the same rules."""

    first: Sighting
    diagnostics: list[Diagnostic]
    count: int = 0
    wordings: set[tuple[str, ...]] = field(default_factory=set)

    @property
    def gravity(self) -> int:
        return max(_SEVERITIES.index(each.severity) for each in self.diagnostics)


class Findings:
    def __init__(self, counted: Iterable[tuple[Sighting, int]], program_status: int, *, strict: bool) -> None:
        self.program_status, self._strict = program_status, strict
        merged: dict[str, tuple[Sighting, int]] = {}
        for entry, count in counted:
            key = repr(entry)
            entry = entry._replace(report=entry.report.strictly()) if strict else entry
            merged[key] = entry, count + (merged[key][1] if key in merged else 0)
        self.entries = list(merged.values())
        """Each distinct call and place, with its count."""

    @property
    def stops(self) -> list[Sighting]:
        return [entry for entry, _ in self.entries if entry.kind == "stop"]

    @property
    def has_errors(self) -> bool:
        return any(not entry.report.ok for entry, _ in self.entries if entry.kind != "stop")

    @property
    def status(self) -> int:
        """A wrong call that the program does not catch ends it with Python's own 1."""
        if self.stops:
            return _NO_STAND_IN
        is_passed_over = any(entry.is_passed_over for entry, _ in self.entries)
        return _WRONG if is_passed_over or (self._strict and self.has_errors) else self.program_status

    def standings(self, kind: str) -> dict[str, Counter[Standing]]:
        """By function."""
        found: dict[str, Counter[Standing]] = {}
        for entry, count in self.entries:
            if entry.kind == kind:
                found.setdefault(entry.function, Counter())[standing_of(entry.report)] += count
        return found

    def faults(self) -> list[LineFault]:
        """In the order in which the program met them, but the gravest last, where a terminal shows them."""
        found: dict[object, LineFault] = {}
        for entry, count in self.entries:
            if shown := _worth_showing(entry):
                key = entry.place, entry.function, *(each.rule for each in shown)
                fault = found.setdefault(key, LineFault(entry, shown))
                fault.count += count
                fault.wordings.add(tuple(each.message for each in shown))
        return sorted(found.values(), key=lambda fault: fault.gravity)


def _worth_showing(entry: Sighting) -> list[Diagnostic]:
    """A note on a call says no more than its standing does."""
    if entry.kind == "stop":
        return []
    return [each for each in entry.report.diagnostics if entry.kind == "remark" or each.severity != "note"]
