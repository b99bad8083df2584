"""This process's part of a run: its settings, its verdicts, and how a wrong call ends."""

from __future__ import annotations

import os
import sys
import threading
from collections.abc import Hashable, Iterable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field, replace
from functools import lru_cache
from types import TracebackType
from typing import Any, Final, NoReturn, TypeVar

from opcheck.check.scope import Scope
from opcheck.checker import Checker
from opcheck.model.call import Call
from opcheck.model.report import Diagnostic, InvalidCall, Report, Severity
from opcheck.model.target import Target
from opcheck.running.journal import Journal, Kind, Sighting, SourceLine, Tally
from opcheck.running.settings import DEVICE_RULE, PYTORCH_RULE, STOP_RULE, RunSettings
from opcheck.spec.catalogue import open_catalogue
from opcheck.standin.places import current_place, is_ours

T = TypeVar("T")

_MOST_REMEMBERED: Final = 50_000
_STOP_STATUS: Final = 2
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
    kind: Kind
    function: str
    report: Report
    call: Call | None = None
    scope: Scope | None = None
    is_wrong: bool = field(init=False)
    tallies: dict[tuple[int, SourceLine, bool], Tally] = field(default_factory=dict, init=False)

    def __post_init__(self) -> None:
        self.is_wrong = not self.report.ok

    def with_diagnostics(self, more: Iterable[Diagnostic]) -> Ruling:
        kept = [each for each in more if each.rule not in settings.ignore]
        return replace(self, report=self.report.with_diagnostics(kept)) if kept else self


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
    """A full cache starts afresh, so that a long run with ever new shapes takes no more memory."""
    if len(cache) > _MOST_REMEMBERED:
        cache.clear()
    cache[key] = value
    return value


def judge(kind: Kind, function: str, name: str, keywords: Iterable[tuple[str, Any]]) -> Ruling:
    """`name` is the function's in the catalogue. Raises `InputError` if that can't judge the call."""
    with lock:
        call = checker.bind(name, keywords=keywords)
        report, judgement = checker.examine(call)
    return Ruling(kind, function, report, call, judgement.scope)


def no_verdict(kind: Kind, function: str, reason: str = "") -> Ruling:
    notes = (Diagnostic("note", "unchecked", (), reason),) if reason else ()
    return Ruling(kind, function, Report(function, settings.soc, "none", notes, cann=settings.cann))


def record(verdict: Ruling, *, is_passed_over: bool = False) -> None:
    key = _process[0], current_place(), is_passed_over
    if (tally := verdict.tallies.get(key)) is None:
        with lock:
            tally = verdict.tallies[key] = _journal(key[0]).open_sighting(_entry(verdict, key[1], is_passed_over))
    tally.add_one()


def settle(verdict: Ruling, *, can_go_on: bool = True) -> None:
    """Notes a call, and raises if it is wrong, unless `--keep-going` lets it pass."""
    is_passed_over = verdict.is_wrong and can_go_on and settings.keep_going
    record(verdict, is_passed_over=is_passed_over)
    if verdict.is_wrong and not is_passed_over:
        raise WrongCall(f"{InvalidCall(replace(verdict.report, op=verdict.function))}{_on_the_chip(verdict)}") from None


def _on_the_chip(verdict: Ruling) -> str:
    """Upstream's own words for the first fault, which tests match and people search for."""
    rule = verdict.scope.spec.rules.get(verdict.report.errors[0].rule) if verdict.scope else None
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
    raise Stop(_STOP_STATUS) from None


def _entry(verdict: Ruling, place: SourceLine, is_passed_over: bool) -> Sighting:
    call, has_fault = verdict.call, verdict.is_wrong or bool(verdict.report.warnings)
    record = None
    is_in_the_call = not any(each.rule in _BEYOND_A_CALL for each in verdict.report.diagnostics)
    if call and is_in_the_call and settings.wants_calls:
        from opcheck.formats.call_file import call_record

        record = call_record(checker.spec_of(call), call)
    command = checker.command_line(call) if call and has_fault and is_in_the_call else ""
    return Sighting(place, verdict.kind, verdict.function, verdict.report, record, command, is_passed_over)


_process: Final = [os.getpid()]


@lru_cache(maxsize=1)
def _journal(process: int) -> Journal:
    """A forked process gets its own."""
    return Journal(settings.journal)


def handle_endings() -> None:
    print_uncaught, print_threads = sys.excepthook, threading.excepthook

    def on_uncaught(kind: type[BaseException], error: BaseException, trace: TracebackType | None) -> None:
        if isinstance(error, WrongCall):
            trace = error.__traceback__ = _without_our_frames(trace)
        print_uncaught(kind, error, trace)

    def on_thread_end(ending: threading.ExceptHookArgs) -> None:
        if isinstance(ending.exc_value, Stop):  # the other threads might wait for this one forever
            sys.stdout.flush()
            os._exit(_STOP_STATUS)
        if isinstance(ending.exc_value, WrongCall):  # Python's own status would still be 0
            record(
                _remark(Diagnostic("note", PYTORCH_RULE, (), "a wrong call ended a thread"), ""), is_passed_over=True
            )
        print_threads(ending)

    sys.excepthook, threading.excepthook = on_uncaught, on_thread_end
    if hasattr(os, "register_at_fork"):
        os.register_at_fork(after_in_child=lambda: _process.__setitem__(0, os.getpid()))


def _without_our_frames(trace: TracebackType | None) -> TracebackType | None:
    if trace is None:
        return None
    rest = _without_our_frames(trace.tb_next)
    if is_ours(trace.tb_frame.f_code.co_filename):
        return rest
    return TracebackType(rest, trace.tb_frame, trace.tb_lasti, trace.tb_lineno)
