"""Streams the verdicts on the calls of several files, in order. Equal calls are judged once."""

from __future__ import annotations

import gc
import itertools
import os
import re
import signal
import sys
from collections import deque
from collections.abc import Callable, Hashable, Iterable, Iterator, Sequence
from contextlib import contextmanager
from functools import cache
from pathlib import Path
from typing import Any, Final, NamedTuple, TypeAlias

from opcheck.batch.judge import Judge
from opcheck.checker import Checker
from opcheck.formats.calls import read_entries
from opcheck.formats.entry import Entry, Verdict
from opcheck.formats.text.source import open_source
from opcheck.model.errors import InputError
from opcheck.model.remembering import remember
from opcheck.model.report import Diagnostic
from opcheck.model.target import Target
from opcheck.model.words import quoted
from opcheck.spec.catalogue import Catalogue

MAX_REMEMBERED: Final = 8192
"""How many verdicts are kept for calls that may come again. This is what bounds the memory."""

_OBJECTS_BETWEEN_COLLECTIONS: Final = 50 * MAX_REMEMBERED  # more than the remembered verdicts come to
_CHUNK: Final = 256
_PROGRESS_EVERY: Final = 256

Located: TypeAlias = tuple[str, Entry]
_Options: TypeAlias = tuple[tuple[Path, ...], Target, tuple[str, ...], bool, tuple[Diagnostic, ...], bool]
"""What a worker makes its `Checker` from, since a loaded spec can't be sent to another process."""


class Outcome(NamedTuple):
    file: str
    line: int
    id: Any
    verdict: Verdict


class Shard(NamedTuple):
    """Every `parts`-th call, from the `number`-th on."""

    number: int = 1
    parts: int = 1

    @classmethod
    def parse(cls, text: str) -> Shard:
        found = re.fullmatch(r"(\d{1,9})/(\d{1,9})", text.strip())
        if not found or not 1 <= int(found[1]) <= int(found[2]):
            raise InputError(f"--shard takes I/N, where I is from 1 to N, such as 2/4; not {quoted(text)}")
        return cls(int(found[1]), int(found[2]))


class Batch:
    """Iterating gives an `Outcome` for each call. A file that can't be read goes in `refusals`, and the rest go on."""

    def __init__(
        self,
        files: Sequence[str],
        checker: Checker,
        *,
        jobs: int = 1,
        shard: Shard | None = None,
        progress: Callable[[float, float], None] | None = None,
    ) -> None:
        self._files, self._jobs, self._shard, self._progress = files, jobs, shard or Shard(), progress
        checker.require_known_rules()
        self._judge, self._catalogue = Judge(checker), checker.catalogue
        self._options: _Options = (checker.catalogue.roots, *checker[1:])
        self._known: dict[Hashable, Verdict] = {}
        self.refusals: list[str] = []

    def __iter__(self) -> Iterator[Outcome]:
        entries = itertools.islice(self._entries(), self._shard.number - 1, None, self._shard.parts)
        # The remembered verdicts are many small objects, which the collector would otherwise visit over and over.
        thresholds = gc.get_threshold()
        gc.set_threshold(_OBJECTS_BETWEEN_COLLECTIONS)
        try:
            yield from self._judge_here(entries) if self._jobs == 1 else self._judge_in_workers(entries)
        finally:
            gc.set_threshold(*thresholds)

    def _entries(self) -> Iterator[Located]:
        sizes = [os.path.getsize(file) if os.path.isfile(file) else 0 for file in self._files]
        done, total = 0, sum(sizes)
        for file, size in zip(self._files, sizes, strict=True):
            try:
                with open_source(file) as source:
                    for count, entry in enumerate(read_entries(source, self._catalogue)):
                        if self._progress and size and count % _PROGRESS_EVERY == 0:
                            self._progress(done + source.bytes_read, total)
                        yield source.name, entry
            except InputError as error:
                self.refusals.append(str(error))
            except OSError as error:
                self.refusals.append(f"{file}: {error.strerror or error}")
            done += size

    def _judge_here(self, entries: Iterable[Located]) -> Iterator[Outcome]:
        for file, entry in entries:
            key = (entry.interpret, entry.key)
            verdict = self._known.get(key) or remember(self._known, key, self._judge(entry), MAX_REMEMBERED)
            yield Outcome(file, entry.line, entry.id, verdict)

    def _judge_in_workers(self, entries: Iterator[Located]) -> Iterator[Outcome]:
        from concurrent.futures import BrokenExecutor, ProcessPoolExecutor
        from multiprocessing import get_context

        # Not forked, since the progress bar's thread may hold a lock.
        pool = ProcessPoolExecutor(self._jobs, get_context("spawn"), _start_worker)
        waiting: deque[Iterator[Outcome]] = deque()
        try:
            while chunk := list(itertools.islice(entries, _CHUNK)):
                waiting.append(self._submit(pool, chunk))
                if len(waiting) > 2 * self._jobs:
                    yield from waiting.popleft()
            yield from itertools.chain.from_iterable(waiting)
        except BrokenExecutor:
            raise InputError("a worker process died, perhaps for lack of memory; try fewer --jobs") from None
        finally:
            pool.shutdown(cancel_futures=True)

    def _submit(self, pool: Any, chunk: list[Located]) -> Iterator[Outcome]:
        """Sends the chunk's new calls off at once. The iterator waits for them when it is first read."""
        keys = [(entry.interpret, entry.key) for _, entry in chunk]
        verdicts = {key: self._known[key] for key in keys if key in self._known}
        new = {key: entry for key, (_, entry) in zip(keys, chunk, strict=True) if key not in verdicts}
        with _interrupts_held():
            future = pool.submit(_judge_chunk, self._options, list(new.values())) if new else None

        def outcomes() -> Iterator[Outcome]:
            for key, verdict in zip(new, future.result() if future else (), strict=True):
                verdicts[key] = remember(self._known, key, verdict, MAX_REMEMBERED)
            for key, (file, entry) in zip(keys, chunk, strict=True):
                yield Outcome(file, entry.line, entry.id, verdicts[key])

        return outcomes()


@contextmanager
def _interrupts_held() -> Iterator[None]:
    """A worker that starts in here inherits the hold, so Ctrl-C can't catch it before it has learnt to ignore that."""
    if sys.platform == "win32":
        yield
        return
    before = signal.pthread_sigmask(signal.SIG_BLOCK, [signal.SIGINT])
    try:
        yield
    finally:
        signal.pthread_sigmask(signal.SIG_SETMASK, before)


def _start_worker() -> None:
    """A worker leaves Ctrl-C to its parent, and ends when that does, however it ends."""
    from multiprocessing import parent_process
    from threading import Thread

    def follow_parent() -> None:
        if parent := parent_process():
            parent.join()
            os._exit(1)

    signal.signal(signal.SIGINT, signal.SIG_IGN)
    Thread(target=follow_parent, daemon=True).start()


@cache
def _judge_of_worker(options: _Options) -> Judge:
    return Judge(Checker(Catalogue(options[0]), *options[1:]))


def _judge_chunk(options: _Options, entries: list[Entry]) -> list[Verdict]:
    try:
        return list(map(_judge_of_worker(options), entries))
    except InputError as error:  # a broken spec, whose own kind of error can't be rebuilt in the parent
        raise InputError(str(error)) from None
