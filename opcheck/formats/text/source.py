"""A file, or standard input, opened so that its start can be inspected before it is streamed."""

from __future__ import annotations

import io
import os
import sys
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any, BinaryIO, Final

from opcheck.model.encoding import encoding_of

STANDARD_INPUT: Final = "-"
FENCE: Final = "```"
"""What is left around text that was copied from Markdown."""

_HEAD_BYTES: Final = 1 << 16


class _Rejoined(io.RawIOBase):
    """A stream with its head put back, since a pipe can't be rewound."""

    def __init__(self, head: bytes, rest: BinaryIO) -> None:
        self._head, self._rest = io.BytesIO(head), rest
        self.position = 0

    def readable(self) -> bool:
        return True

    def readinto(self, buffer: Any) -> int:
        data = self._head.read(len(buffer)) or self._rest.read(len(buffer))
        buffer[: len(data)] = data
        self.position += len(data)
        return len(data)


def _whole_characters(head: bytes) -> bytes:
    """In UTF-8 and GBK, a byte below `0` is a character by itself. In UTF-16, characters end at even places."""
    cut = head.rstrip(bytes(range(ord("0"), 256)))
    return cut[: len(cut) // 2 * 2]


class Source:
    def __init__(self, name: str, stream: BinaryIO) -> None:
        head = stream.read(_HEAD_BYTES)
        self.name, self.is_all_head = name, len(head) < _HEAD_BYTES
        encoding = encoding_of(head if self.is_all_head else _whole_characters(head))
        self.head = head.decode(encoding, "replace").replace("\r\n", "\n").replace("\r", "\n")
        self._raw = _Rejoined(head, stream)
        self.text = io.TextIOWrapper(io.BufferedReader(self._raw, _HEAD_BYTES), encoding, "replace")
        """The whole file, head included, with every kind of line ending read as a newline."""

    @property
    def bytes_read(self) -> int:
        return self._raw.position


@contextmanager
def open_source(path: str | os.PathLike[str]) -> Iterator[Source]:
    if os.fspath(path) == STANDARD_INPUT:
        yield Source("<stdin>", sys.stdin.buffer)
        return
    with open(path, "rb") as stream:
        yield Source(os.fspath(path), stream)
