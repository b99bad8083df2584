"""Sorts a log's lines by worker, and gathers them into failures."""

from __future__ import annotations

import re
from collections.abc import Iterable, Iterator
from typing import Final

from opcheck.formats.entry import Entry
from opcheck.formats.logs import marks
from opcheck.formats.logs.failure import Failure
from opcheck.formats.logs.ledger import MAX_KEPT, Ledger
from opcheck.formats.logs.lines import Line, clean_lines
from opcheck.formats.logs.passage import MAX_LINES, Passage
from opcheck.formats.logs.plog import PLOG, Plog
from opcheck.formats.logs.tracebacks import Traceback

_LAST_OPERATOR: Final = re.compile(r"current working operator name is (aclnn\w+)")
_WARNING: Final = re.compile(r"\bW[A-Z\d]\d{4}[:)\[]|\[(?:DEBUG|INFO|WARNING|EVENT)\]")
_SECOND_LINE: Final = re.compile(r"ERR0[01]100")
"""torch_npu puts this in the line below `call aclnn... failed`."""
_MAY_MATTER: Final = re.compile(r"fail|rror|ERR|aclnn|[FE][A-Z\d]{3}|op\[|DT_|incorrect|tensor|input|bin|tiling|JSON")
"""Most lines have none of this, and are spared the slower patterns. Every mark must hold one of these."""
_REST_OF_MESSAGE: Final = re.compile(r"(?!op\[)[^A-Z\s].*\[FUNC:")
_WRAP_REACH: Final = 100
"""How much of the line above is searched for the start of a mark that was wrapped."""
_NARROWEST: Final = 50
"""A shorter line was not wrapped."""


class _Scanner:
    def __init__(self) -> None:
        self._ledger = Ledger()
        self._plog = Plog(self._ledger)
        self._passages: dict[str, Passage] = {}
        self._tracebacks: dict[str, Traceback] = {}
        self._unsigned: str | None = None
        """The worker that the latest failure was put down to, if its line named none."""
        self._has_failures = False

    def read(self, line: Line) -> Iterator[Entry]:
        if "):" in line.text and (plog := PLOG.search(line.text)):
            yield from self._plog.read(line.number, plog)
            return
        traceback = self._tracebacks.get(line.worker) or self._start_worker(line)
        before = traceback.previous[-_WRAP_REACH:]
        if _MAY_MATTER.search(line.text):
            if check := marks.TORCH_NPU_CHECK.search(line.text):
                self._has_failures = True
                yield from self._close(line.worker)
                yield from self._ledger.add(*traceback.refusal(line, check))
                return
            yield from self._open(line, before)
        traceback.read(line)
        if passage := self._passages.get(line.worker):
            passage.read(line, before)
            if passage.lines > MAX_LINES:
                yield from self._close(line.worker)
        if len(self._passages) > MAX_KEPT:
            yield from self._close(next(iter(self._passages)))

    def _start_worker(self, line: Line) -> Traceback:
        if len(self._tracebacks) > MAX_KEPT:
            del self._tracebacks[next(iter(self._tracebacks))]
        # A selection that starts within a line leaves that line without its prefix.
        is_second = line.number <= 2 and "" in self._tracebacks
        return self._tracebacks.setdefault(line.worker, self._tracebacks.pop("") if is_second else Traceback())

    def _open(self, line: Line, before: str) -> Iterator[Entry]:
        """Starts a failure, if this line is the first of one."""
        number, worker, text = line[:3]
        failed = marks.CALL_FAILED.search(text)
        if not failed and not marks.CALL_FAILED.search(before):
            failed = marks.CALL_FAILED.search(f"{before} {text}")  # wrapped in the middle
        if missing := marks.NO_FUNCTION.search(text):
            yield from self._ledger.add(number, Failure(missing[1], messages=(text[missing.start() :],)))
        elif failed or marks.OTHER_FAILURE.search(text):
            yield from self._close(worker)
            self._passages[worker] = Passage(number, "".join(filter(None, failed.groups())) if failed else "")
            self._unsigned = None if line.is_signed else worker
        elif marks.HEADER.search(text) or self._is_bare_message(line, before):
            self._adopt(worker)
            if worker not in self._passages or self._passages[worker].is_ended_by(text):
                yield from self._close(worker)
                self._passages[worker] = self._new_passage(line, before)
                self._unsigned = None if line.is_signed else worker
        elif _SECOND_LINE.search(text):
            self._adopt(worker)
        elif last := _LAST_OPERATOR.search(text):
            yield from self._ledger.add(number, Failure(last[1]))

    def _is_bare_message(self, line: Line, before: str) -> bool:
        if not marks.BARE_MESSAGE.search(line.text):
            return False
        return line.worker in self._passages or not (line.is_remark or _WARNING.search(f"{before} {line.text}"))

    def _new_passage(self, line: Line, before: str) -> Passage:
        """If the line is only the end of a message, that starts in the line above."""
        is_wrapped = len(before) >= _NARROWEST and before[-1] not in ".:!?" and _REST_OF_MESSAGE.match(line.text)
        if not before or not (is_wrapped or line.text.lstrip().startswith("[FUNC:")) or marks.HEADER.search(line.text):
            return Passage(line.number)
        return Passage(line.number, messages=[self._tracebacks[line.worker].previous], is_open_ended=True)

    def _adopt(self, worker: str) -> None:
        """Gives a worker the failure whose first line lost its prefix."""
        if self._unsigned is None or worker in self._passages:
            return
        if (passage := self._passages.get(self._unsigned)) and not passage.has_headed_cause:
            self._passages[worker] = self._passages.pop(self._unsigned)
        self._unsigned = None

    def _close(self, worker: str) -> Iterator[Entry]:
        if passage := self._passages.pop(worker, None):
            self._has_failures = True
            yield from self._ledger.add(passage.line, passage.failure())

    def finish(self) -> list[Entry]:
        entries = [entry for worker in list(self._passages) for entry in self._close(worker)]
        entries += self._plog.finish(has_other_failures=self._has_failures)
        return sorted([*entries, *self._ledger.flush()], key=lambda entry: entry.line)


def read_log(lines: Iterable[str]) -> Iterator[Entry]:
    scanner = _Scanner()
    for line in clean_lines(lines):
        yield from scanner.read(line)
    yield from scanner.finish()
