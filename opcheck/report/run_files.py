"""What a run met, for programs: its verdicts, and its calls."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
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
        self._paths, self._force = {_reports: report, _calls: calls}, force
        for path in filter(None, self._paths.values()):
            check_replaceable(path, inputs, force, _START)

    def write(self, findings: Findings) -> None:
        for records, path in self._paths.items():
            if path:
                first = {"digest": BLANK_SEAL}  # by which a later run knows the file for opcheck's own
                lines = (to_json(each if at else first | each) + "\n" for at, each in enumerate(records(findings)))
                write_text(path, "".join(lines), force=self._force, start=_START)


def _reports(findings: Findings) -> Iterator[dict[str, Any]]:
    for number, (entry, count) in enumerate(findings.entries, 1):
        place = {"id": number, "file": entry.place.file, "line": entry.place.line, "count": count}
        yield place | {"function": entry.function} | report_data(entry.report)


def _calls(findings: Findings) -> Iterator[dict[str, Any]]:
    seen: set[str] = set()
    for entry, _ in findings.entries:
        if entry.call and (text := to_json(entry.call)) not in seen:
            seen.add(text)
            yield {"id": f"{Path(entry.place.file).stem}-{entry.place.line}-{len(seen)}", **entry.call}
