"""What a run met, for programs: its verdicts, and its calls."""

from __future__ import annotations

from collections.abc import Iterable, Iterator, Sequence
from pathlib import Path
from typing import Any, Final

from opcheck.model.errors import InputError
from opcheck.report.as_json import report_data, to_json
from opcheck.running.findings import Findings
from opcheck.tensors.atomic import check_replaceable, write_text
from opcheck.tensors.ownership import BLANK_SEAL

_START: Final = b'{"digest"'


class RunFiles:
    def __init__(self, report: Path | None, calls: Path | None, inputs: Sequence[Path], force: bool) -> None:
        """Refuses a file that can't be written now, before the program has run."""
        if report and calls and report.resolve() == calls.resolve():
            raise InputError(f"--report and --calls both name {report}")
        self._report, self._calls, self._force = report, calls, force
        for path in filter(None, (report, calls)):
            check_replaceable(path, inputs, force, _START)

    def write(self, findings: Findings) -> None:
        if self._report:
            self._write(self._report, _reports(findings))
        if self._calls:
            self._write(self._calls, _calls(findings))

    def _write(self, path: Path, records: Iterable[dict[str, Any]]) -> None:
        seal = {"digest": BLANK_SEAL}  # by which a later run knows the file for opcheck's own
        lines = (to_json(each if at else seal | each) + "\n" for at, each in enumerate(records))
        write_text(path, "".join(lines), force=self._force, start=_START)


def _reports(findings: Findings) -> Iterator[dict[str, Any]]:
    for number, (sighting, count) in enumerate(findings.sightings, 1):
        place = {"id": number, "file": sighting.place.file, "line": sighting.place.line, "count": count}
        yield place | {"function": sighting.function} | report_data(sighting.report)


def _calls(findings: Findings) -> Iterator[dict[str, Any]]:
    seen: set[str] = set()
    for sighting, _ in findings.sightings:
        if sighting.call and (text := to_json(sighting.call)) not in seen:
            seen.add(text)
            yield {"id": f"{Path(sighting.place.file).stem}-{sighting.place.line}-{len(seen)}", **sighting.call}
