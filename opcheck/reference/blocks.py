"""Work done a block at a time, so that memory stays bounded and a long run can show its progress."""

from __future__ import annotations

import os
from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager
from contextvars import ContextVar
from functools import cache
from typing import TypeAlias, TypeVar

from threadpoolctl import ThreadpoolController

Item = TypeVar("Item")
Listener: TypeAlias = Callable[[float, float], None]
"""Called with the work done and the total. Steps within a step make the first a fraction."""

_listener: ContextVar[Listener | None] = ContextVar("progress listener", default=None)


@contextmanager
def progress_listener(listener: Listener) -> Iterator[None]:
    """Tells `listener` how far the references that run inside this context have come."""
    token = _listener.set(listener)
    try:
        yield
    finally:
        _listener.reset(token)


def slices(length: int, size: int) -> list[slice]:
    """Cuts `range(length)` into pieces of `size`, the last perhaps shorter."""
    size = max(size, 1)
    return [slice(start, min(start + size, length)) for start in range(0, length, size)]


def cache_sized_slices(rows: int, width: int, elements: int = 2**17) -> list[slice]:
    """Cuts rows of `width` into pieces of about `elements`, whose temporaries stay in the processor's cache."""
    return slices(rows, elements // max(width, 1))


def steps(items: Sequence[Item]) -> Iterator[Item]:
    """Yields each item and reports it done. Steps taken meanwhile count as parts of that item."""
    listener = _listener.get()
    if listener is None:
        yield from items
        return
    for done, item in enumerate(items):
        with progress_listener(_within_step(listener, done, len(items))):
            yield item
        listener(done + 1, len(items))


def _within_step(listener: Listener, done: int, total: int) -> Listener:
    return lambda part, parts: listener(done + part / parts, total)


def in_parallel(work: Callable[[Item], None], items: Sequence[Item]) -> None:
    """Does `work` on each item, as steps of progress, on as many cores as BLAS may use.

    BLAS alone would leave all cores but one idle during NumPy's element-wise passes. So each core takes whole items,
    with a single-threaded BLAS.
    """
    if len(items) <= 1 or (threads := min(len(items), _blas_threads())) <= 1:
        for item in steps(items):
            work(item)
        return
    with _blas().limit(limits=1):
        pool = ThreadPoolExecutor(threads)
        try:
            for future in steps([pool.submit(work, item) for item in items]):
                future.result()
        finally:
            pool.shutdown(cancel_futures=True)  # so that Ctrl-C waits only for the items under way


@cache
def _blas() -> ThreadpoolController:
    return ThreadpoolController().select(user_api="blas")


def _blas_threads() -> int:
    return max((int(library["num_threads"]) for library in _blas().info()), default=os.cpu_count() or 1)
