"""Integers to real numbers, and back."""

from __future__ import annotations

from dataclasses import dataclass
from enum import IntEnum

import numpy as np

from opcheck.reference.attention.paging import Pages
from opcheck.reference.attention.sequences import Span, covering
from opcheck.reference.base import Array


class Per(IntEnum):
    """The antiquant modes: what has a scale of its own."""

    TENSOR_OR_CHANNEL = 0
    TOKEN = 1
    HEAD = 2
    TOKEN_AND_HEAD = 3
    PAGED_TOKEN = 4
    PAGED_TOKEN_AND_HEAD = 5


@dataclass(frozen=True)
class Antiquant:
    """How a quantised key or value is read: (stored + offset) · scale. `argument` names the scale."""

    argument: str
    scale: Array
    offset: Array | None
    mode: int

    def restore(self, stored: Array, span: Span, pages: Pages | None) -> Array:
        """One sequence's [heads, L, D] as float32."""
        real = stored.astype(np.float32)
        if self.offset is not None:
            real += self._spread(self.offset, len(stored), span, pages).astype(np.float32)
        real *= self._spread(self.scale, len(stored), span, pages).astype(np.float32)
        return real

    def _spread(self, parameter: Array, heads: int, span: Span, pages: Pages | None) -> Array:
        """The sequence's part of a scale or an offset, shaped to broadcast over [heads, L, D]."""
        if self.mode in (Per.TENSOR_OR_CHANNEL, Per.HEAD):
            return by_head(parameter, heads)
        if self.mode in (Per.TOKEN, Per.TOKEN_AND_HEAD):
            by_token = parameter.reshape(-1, 1 if self.mode == Per.TOKEN else heads, parameter.shape[-1])
            return covering(by_token[span.batch], self.argument, span.tokens)[..., None]
        assert pages is not None  # the contract allows the paged modes only with a block table
        return pages.of(parameter[..., None], 1 if self.mode == Per.PAGED_TOKEN else heads)


def by_head(parameter: Array, heads: int) -> Array:
    """One number, or some for each head whatever their shape, to broadcast over [heads, tokens, D]."""
    return parameter.reshape(1 if parameter.size == 1 else heads, 1, -1)


def scalar_scale(scale: Array) -> float:
    """A scale of one element. A uint64 holds the bits of a float32 in its low half."""
    if scale.dtype == np.uint64:
        scale = scale.astype(np.uint32).view(np.float32)
    return float(scale.flat[0])


def round_to_int8(x: Array) -> Array:
    """To the nearest, ties to even, saturating. The dtype stays."""
    rounded: Array = np.clip(np.rint(x), -128, 127)
    return rounded


def quantise_output(out: Array, scale: Array, offset: Array | None) -> Array:
    """round(out · scale + offset) for [heads, rows, D]: here the offset comes after the scale."""
    heads = len(out)
    return round_to_int8(out * by_head(scale, heads) + (0 if offset is None else by_head(offset, heads)))
