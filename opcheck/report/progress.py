"""A progress bar on standard error, if that is a terminal and the work turns out to be long."""

from __future__ import annotations

import sys
import time
from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager
from typing import Final

from opcheck.report.console import open_console, printable

_PATIENCE: Final = 0.5  # seconds


@contextmanager
def progress_bar(label: str, *, beside_output: bool = False) -> Iterator[Callable[[float, float], None]]:
    """Gives a function to call with the work done and the total. `beside_output` is for work that prints as it goes."""
    # Lines that stream to the terminal show progress enough, and a bar would garble them.
    if not sys.stderr.isatty() or (beside_output and sys.stdout.isatty()):
        yield lambda done, total: None
        return
    from rich.progress import BarColumn, Progress, TaskProgressColumn, TextColumn, TimeRemainingColumn

    columns = (TextColumn("{task.description}", markup=False), BarColumn(), TaskProgressColumn(), TimeRemainingColumn())
    bar = Progress(*columns, console=open_console(stderr=True), transient=True, redirect_stdout=False)
    task, started = bar.add_task(printable(label)), time.monotonic()
    with ExitStack() as stack:

        def advance(done: float, total: float) -> None:
            bar.update(task, completed=done, total=total)
            if not bar.live.is_started and time.monotonic() - started > _PATIENCE:
                stack.enter_context(bar)

        yield advance
