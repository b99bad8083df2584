"""This process's part of a run: its settings, and the verdicts that it makes and notes."""

from __future__ import annotations

import os
import threading
from collections.abc import Hashable, Iterable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field, replace
from functools import lru_cache
from typing import Any, Final, NoReturn, TypeVar

from opcheck.check.scope import Scope
from opcheck.checker import Checker
from opcheck.model import remembering
from opcheck.model.call import Call
from opcheck.model.report import Diagnostic, InvalidCall, Report, Severity
from opcheck.model.target import Target
from opcheck.running.journal import Journal, Kind, Sighting, SourceLine, Tally
from opcheck.running.settings import DEVICE_RULE, PYTORCH_RULE, STOP_RULE, STOP_STATUS, RunSettings
from opcheck.spec.api import Api
from opcheck.spec.catalogue import open_catalogue
from opcheck.standin.places import current_place

T = TypeVar("T")
R = TypeVar("R", bound="Ruling")

_MOST_REMEMBERED: Final = 50_000
_BEYOND_A_CALL: Final = (DEVICE_RULE, PYTORCH_RULE, "contents")
"""Faults that a call file can't repeat."""

settings: Final = RunSettings.from_environment()
checker: Final = Checker(open_catalogue(settings.specs), Target(settings.soc, settings.cann), tuple(settings.ignore))
lock: Final = threading.RLock()
"""Held while a call is judged or written down."""


class WrongCall(RuntimeError):
    """A call that the chip would refuse."""

    __module__ = "opcheck"


class Stop(SystemExit):
    """The program needs something that has no stand-in. `except Exception` does not hide it."""


@dataclass(slots=True, eq=False)
class Ruling:
    """A verdict, and how often it has come up at each line."""

    kind: Kind
    function: str
    report: Report
    is_wrong: bool = field(init=False)
    tallies: dict[tuple[int, SourceLine, bool], Tally] = field(default_factory=dict, init=False)
    """By process, line, and whether it failed the run there."""

    def __post_init__(self) -> None:
        self.is_wrong = not self.report.ok

    def with_diagnostics(self: R, more: Iterable[Diagnostic]) -> R:
        kept = [each for each in more if each.rule not in settings.ignore]
        return replace(self, report=self.report.with_diagnostics(kept)) if kept else self


@dataclass(slots=True, eq=False)
class SpecRuling(Ruling):
    """A verdict that a spec gave."""

    call: Call
    scope: Scope

    @property
    def api(self) -> Api:
        assert self.scope.api, "a fused function is judged under its API's name"
        return self.scope.api


class _Muting(threading.local):
    depth = 0


_muting: Final = _Muting()


@contextmanager
def muted() -> Iterator[None]:
    """For the steps of a call that has been judged as a whole."""
    _muting.depth += 1
    try:
        yield
    finally:
        _muting.depth -= 1


def is_muted() -> bool:
    return _muting.depth > 0


def remember(cache: dict[Hashable, T], key: Hashable, value: T) -> T:
    return remembering.remember(cache, key, value, _MOST_REMEMBERED)


def judge(kind: Kind, function: str, name: str, keywords: Iterable[tuple[str, Any]]) -> SpecRuling:
    """`name` is the function's in the catalogue. Raises `InputError` if that can't judge the call."""
    with lock:
        call = checker.bind(name, keywords=keywords)
        report, judgement = checker.examine(call)
    return SpecRuling(kind, function, report, call, judgement.scope)


def no_verdict(kind: Kind, function: str, reason: str = "") -> Ruling:
    notes = (Diagnostic("note", "unchecked", (), reason),) if reason else ()
    return Ruling(kind, function, Report(function, settings.soc, "none", notes, cann=settings.cann))


def record(verdict: Ruling, *, fails_the_run: bool = False) -> None:
    process, place = os.getpid(), current_place()
    key = process, place, fails_the_run
    if (tally := verdict.tallies.get(key)) is None:
        with lock:
            tally = verdict.tallies[key] = _journal(process).add(_sighting(verdict, place, fails_the_run))
    tally.add_one()


def settle(verdict: Ruling, *, can_go_on: bool = True) -> None:
    """Notes a call, and raises if it is wrong, unless `--keep-going` lets it pass."""
    goes_on = can_go_on and settings.keep_going
    record(verdict, fails_the_run=verdict.is_wrong and goes_on)
    if verdict.is_wrong and not goes_on:
        faults = InvalidCall(replace(verdict.report, op=verdict.function))
        raise WrongCall(f"{faults}{_upstreams_words(verdict)}") from None


def _upstreams_words(verdict: Ruling) -> str:
    """Upstream's own words for the first fault, which tests match and people search for."""
    rule = verdict.scope.spec.rules.get(verdict.report.errors[0].rule) if isinstance(verdict, SpecRuling) else None
    return f"\n  upstream's messages for this: {'; '.join(rule.says)}" if rule and rule.says else ""


def remark(severity: Severity, rule: str, message: str, hint: str = "", *, about: str = "") -> None:
    """Notes something that is no call's verdict. An error raises as a wrong call does."""
    if rule not in settings.ignore:
        settle(_remark(Diagnostic(severity, rule, (), message, hint), about))


@lru_cache(maxsize=1024)
def _remark(diagnostic: Diagnostic, about: str) -> Ruling:
    return no_verdict("remark", about).with_diagnostics([diagnostic])


def stop(message: str, *, about: str = "") -> NoReturn:
    report = Report(about, settings.soc, "none", (Diagnostic("error", STOP_RULE, (), message),), cann=settings.cann)
    record(Ruling("stop", about, report))
    raise Stop(STOP_STATUS) from None


def _sighting(verdict: Ruling, place: SourceLine, fails_the_run: bool) -> Sighting:
    sighting = Sighting(place, verdict.kind, verdict.function, verdict.report, fails_the_run=fails_the_run)
    if not isinstance(verdict, SpecRuling) or any(each.rule in _BEYOND_A_CALL for each in verdict.report.diagnostics):
        return sighting
    if settings.wants_calls:
        from opcheck.formats.call_file import call_record

        sighting = sighting._replace(call=call_record(checker.spec_of(verdict.call), verdict.call))
    if verdict.is_wrong or verdict.report.warnings:
        sighting = sighting._replace(command=checker.command_line(verdict.call))
    return sighting


@lru_cache(maxsize=1)
def _journal(process: int) -> Journal:
    """A forked process gets its own."""
    return Journal(settings.journal)
