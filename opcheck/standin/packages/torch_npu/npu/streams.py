"""Streams and events."""

from __future__ import annotations

import time
from collections.abc import Iterator
from contextlib import contextmanager
from functools import cache
from typing import Any

from opcheck.standin import graphs
from opcheck.standin.cards import card_of
from opcheck.standin.inert import nothing


class Event:
    wait = synchronize = reset = nothing

    def __init__(self, *args: object, **kwargs: object) -> None:
        self._recorded = time.perf_counter()

    def record(self, stream: Stream | None = None) -> None:
        self._recorded = time.perf_counter()

    def query(self) -> bool:
        return True

    def elapsed_time(self, end_event: Event) -> float:
        """The CPU's milliseconds."""
        return 1000 * (end_event._recorded - self._recorded)


class ExternalEvent(Event):
    pass


class Stream:
    wait_event = wait_stream = synchronize = nothing

    def __init__(self, device: Any = None, priority: int = 0, **kwargs: object) -> None:
        self.device, self.priority = card_of(device), priority
        self.device_index = self.device.index
        self.npu_stream = self.stream_id = id(self)

    def record_event(self, event: Event | None = None) -> Event:
        event = event or Event()
        event.record(self)
        return event

    def query(self) -> bool:
        return True

    def is_capturing(self) -> bool:
        return graphs.is_capturing()

    def __enter__(self) -> Stream:
        _current.append(self)
        return self

    def __exit__(self, *_: object) -> None:
        _current.pop()


_current: list[Stream] = []
_default_on = cache(Stream)


def default_stream(device: Any = None) -> Stream:
    return _default_on(card_of(device))


def current_stream(device: Any = None) -> Stream:
    return _current[-1] if _current else default_stream(device)


def set_stream(stream: Stream) -> None:
    _current[-1:] = [stream]


@contextmanager
def stream(stream: Stream | None) -> Iterator[None]:
    with stream or current_stream():
        yield
