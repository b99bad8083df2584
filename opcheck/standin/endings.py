"""What happens when a wrong call, or a missing stand-in, ends the program or one of its threads."""

from __future__ import annotations

import os
import sys
import threading
from types import TracebackType

from opcheck.model.report import Diagnostic
from opcheck.running.settings import PYTORCH_RULE, STOP_STATUS
from opcheck.standin import session
from opcheck.standin.places import is_ours
from opcheck.standin.session import Stop, WrongCall


def install() -> None:
    print_uncaught, print_threads = sys.excepthook, threading.excepthook

    def on_uncaught(kind: type[BaseException], error: BaseException, trace: TracebackType | None) -> None:
        if isinstance(error, WrongCall):
            trace = error.__traceback__ = _without_our_frames(trace)
        print_uncaught(kind, error, trace)

    def on_thread_end(ending: threading.ExceptHookArgs) -> None:
        if isinstance(ending.exc_value, Stop):  # the other threads might wait for this one forever
            sys.stdout.flush()
            os._exit(STOP_STATUS)
        if isinstance(ending.exc_value, WrongCall):  # Python's own status would still be 0
            note = Diagnostic("note", PYTORCH_RULE, (), "a wrong call ended a thread")
            session.record(session.no_verdict("remark", "").with_diagnostics([note]), fails_the_run=True)
        print_threads(ending)

    sys.excepthook, threading.excepthook = on_uncaught, on_thread_end


def _without_our_frames(trace: TracebackType | None) -> TracebackType | None:
    if trace is None:
        return None
    rest = _without_our_frames(trace.tb_next)
    if is_ours(trace.tb_frame.f_code.co_filename):
        return rest
    return TracebackType(rest, trace.tb_frame, trace.tb_lasti, trace.tb_lineno)
