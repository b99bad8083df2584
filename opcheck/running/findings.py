"""What a run met, over all its processes, and the status that follows."""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterable
from dataclasses import dataclass, field
from typing import Final

from opcheck.batch.summary import Standing, standing_of
from opcheck.model.report import Diagnostic, Severity
from opcheck.running.journal import Kind, Sighting
from opcheck.running.settings import STOP_STATUS

_WRONG_STATUS: Final = 1
_SEVERITIES: Final = ("note", "warning", "error")


@dataclass
class LineFault:
    """The diagnostics that one line's calls of a function got under the same rules."""

    first: Sighting
    diagnostics: list[Diagnostic]
    count: int = 0
    wordings: set[tuple[str, ...]] = field(default_factory=set)

    @property
    def severity(self) -> Severity:
        return max((each.severity for each in self.diagnostics), key=_SEVERITIES.index)


class Findings:
    def __init__(self, counted: Iterable[tuple[Sighting, int]], program_status: int, *, strict: bool) -> None:
        self.program_status, self._strict = program_status, strict
        distinct: dict[str, Sighting] = {}
        counts = Counter[str]()
        for sighting, count in counted:
            key = repr(sighting)  # several processes may have met the same
            distinct[key] = sighting._replace(report=sighting.report.strictly()) if strict else sighting
            counts[key] += count
        self.sightings = [(sighting, counts[key]) for key, sighting in distinct.items()]
        """Each distinct call and place, with its count."""

    @property
    def stops(self) -> list[Sighting]:
        return [sighting for sighting, _ in self.sightings if sighting.kind == "stop"]

    @property
    def has_errors(self) -> bool:
        return any(not sighting.report.ok for sighting, _ in self.sightings if sighting.kind != "stop")

    @property
    def status(self) -> int:
        """A wrong call that the program does not catch ends it with Python's own 1."""
        if self.stops:
            return STOP_STATUS
        if any(sighting.fails_the_run for sighting, _ in self.sightings) or (self._strict and self.has_errors):
            return _WRONG_STATUS
        return self.program_status

    def standings(self, kind: Kind) -> dict[str, Counter[Standing]]:
        """By function."""
        found: dict[str, Counter[Standing]] = {}
        for sighting, count in self.sightings:
            if sighting.kind == kind:
                found.setdefault(sighting.function, Counter())[standing_of(sighting.report)] += count
        return found

    def faults(self) -> list[LineFault]:
        """In the order in which the program met them, but the gravest last, where a terminal shows them."""
        found: dict[object, LineFault] = {}
        for sighting, count in self.sightings:
            if shown := _worth_showing(sighting):
                key = sighting.place, sighting.function, *(each.rule for each in shown)
                fault = found.setdefault(key, LineFault(sighting, shown))
                fault.count += count
                fault.wordings.add(tuple(each.message for each in shown))
        return sorted(found.values(), key=lambda fault: _SEVERITIES.index(fault.severity))


def _worth_showing(sighting: Sighting) -> list[Diagnostic]:
    """A note on a call says no more than its standing does."""
    if sighting.kind == "stop":
        return []
    return [each for each in sighting.report.diagnostics if sighting.kind == "remark" or each.severity != "note"]
