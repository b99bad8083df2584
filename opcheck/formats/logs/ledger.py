"""Lets each failure through once, however many workers repeat it, in bounded memory."""

from __future__ import annotations

import re
from collections.abc import Iterator
from typing import Final

from opcheck.formats.entry import Entry
from opcheck.formats.logs import diagnose
from opcheck.formats.logs.failure import Failure, informative, operator_stem

MAX_KEPT: Final = 1024
"""How many workers, threads or failures are remembered. Past that, a failure may be reported twice, but is not lost."""


class Ledger:
    def __init__(self) -> None:
        self._seen: dict[tuple[str, int], None] = {}
        """Each operator and cause that has been reported, the latest last."""
        self._codes: dict[str, set[str]] = {}
        """By operator, the error codes of its reported failures."""
        self._blamed: set[str] = set()
        """The operators of which a call has been reported as wrong. Here and above, "" stands for any operator."""
        self._nameless: dict[int, tuple[int, Failure]] = {}
        """By cause, failures that name no operator. The same cause may yet come with one."""
        self._silent: dict[tuple[str, bool], tuple[int, Failure]] = {}
        """Failures with no informative message. They are mostly echoes of one that has some."""

    def add(self, line: int, failure: Failure) -> Iterator[Entry]:
        name, causes = operator_stem(next(iter(failure.operators), "")), informative(failure.messages)
        if not causes:
            key = name, failure.blames_the_call
            first, known = self._silent.get(key, (line, failure))
            self._silent[key] = min(line, first), max(known, failure, key=_fullness)
        else:
            # Device faults and the like spell out each worker's own ids.
            text = causes[0] if failure.blames_the_call else re.sub(r"0x\w+|\d+", "", causes[0])
            cause = hash((re.sub(r"\W", "", text), failure.blames_the_call))
            if name:
                self._nameless.pop(cause, None)
                yield from self._report(line, failure, name, cause)
            elif ("", cause) not in self._seen:
                self._nameless.setdefault(cause, (line, failure))
        if len(self._silent) + len(self._nameless) > MAX_KEPT:
            yield from self.flush()

    def flush(self) -> Iterator[Entry]:
        """Those that were held back, and that nothing fuller has come for."""
        for cause, (line, failure) in self._nameless.items():
            yield from self._report(line, failure, "", cause)
        for (name, blames), (line, failure) in sorted(self._silent.items(), key=lambda item: not item[0][0]):
            if not self._is_echo(name, failure) and (blames or (name, True) not in self._silent):
                self._note(name, failure)
                yield _entry(line, failure)
        self._nameless.clear()
        self._silent.clear()

    def _is_echo(self, name: str, failure: Failure) -> bool:
        if name not in self._codes:
            return False
        # A refusal is no echo of a failure that had another cause and another code.
        is_alike = name in self._blamed or failure.code in self._codes[name]
        return is_alike or not failure.blames_the_call

    def _report(self, line: int, failure: Failure, name: str, cause: int) -> Iterator[Entry]:
        if (name, cause) not in self._seen:
            yield _entry(line, failure)
        self._seen |= dict.fromkeys([(name, cause), ("", cause)])
        while len(self._seen) > 2 * MAX_KEPT:
            del self._seen[next(iter(self._seen))]
        self._note(name, failure)

    def _note(self, name: str, failure: Failure) -> None:
        if len(self._codes) > MAX_KEPT:
            self._codes.clear()
            self._blamed.clear()
        for key in (name, ""):
            self._codes.setdefault(key, set()).add(failure.code)
            if failure.blames_the_call:
                self._blamed.add(key)


def _fullness(failure: Failure) -> int:
    return len(failure.messages) + bool(failure.code)


def _entry(line: int, failure: Failure) -> Entry:
    return Entry(line, line, diagnose.interpret, failure, failure)
