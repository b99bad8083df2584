"""Keeping results for later, in bounded memory."""

from __future__ import annotations

from typing import TypeVar

K = TypeVar("K")
V = TypeVar("V")


def remember(cache: dict[K, V], key: K, value: V, most: int) -> V:
    """A full cache starts afresh, so that a long run with ever new keys takes no more memory."""
    if len(cache) >= most:
        cache.clear()
    cache[key] = value
    return value
