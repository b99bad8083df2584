"""Which keys each row of a sequence sees. Row i and key j count from the sequence's own start."""

from __future__ import annotations

from dataclasses import dataclass
from enum import IntEnum

import numpy as np

from opcheck.reference.base import Array, doubt
from opcheck.reference.blocks import slices

FAR = 1 << 40
"""Further than any sequence is long."""


class SparseMode(IntEnum):
    MASK_IN_BAND = 0
    MASK = 1
    CAUSAL_FROM_TOP_LEFT = 2
    CAUSAL_FROM_BOTTOM_RIGHT = 3
    BAND = 4


class TrainingMode(IntEnum):
    """The sparse modes that only training has."""

    PREFIX = 5
    COMPRESSED_PREFIX = 6
    BAND_IN_LAST_SEQUENCE = 7
    BAND_IN_FIRST_SEQUENCE = 8


@dataclass(frozen=True)
class Band:
    """Row i sees the keys from i + first to i + last, both included."""

    first: int = -FAR
    last: int = FAR

    def seen_by_any(self, rows: slice, keys: int) -> slice:
        return _clipped(rows.start + self.first, rows.stop + self.last, keys)

    def seen_by_all(self, rows: slice, keys: int) -> slice:
        return _clipped(rows.stop - 1 + self.first, rows.start + self.last + 1, keys)

    def hides(self, rows: slice, keys: slice) -> Array:
        ahead = np.arange(keys.start, keys.stop) - np.arange(rows.start, rows.stop)[:, None]
        hidden: Array = (ahead < self.first) | (ahead > self.last)
        return hidden


def _clipped(start: int, stop: int, keys: int) -> slice:
    start = min(max(start, 0), keys)
    return slice(start, min(max(stop, start), keys))


def sparse_band(mode: int, pre_tokens: int, next_tokens: int, rows: int, keys: int) -> Band:
    """The band that a sparse mode gives a sequence of this many rows and keys."""
    before, after = min(pre_tokens, FAR), min(next_tokens, FAR)
    corner = keys - rows  # moves the diagonal from the top left to the bottom right
    return {
        SparseMode.MASK_IN_BAND: Band(-before, after),
        SparseMode.MASK: Band(),
        SparseMode.CAUSAL_FROM_TOP_LEFT: Band(last=0),
        SparseMode.CAUSAL_FROM_BOTTOM_RIGHT: Band(last=corner),
        SparseMode.BAND: Band(corner - before, corner + after),
    }[SparseMode(mode)]


@dataclass(frozen=True)
class Visibility:
    """A key is seen if it lies in the band and the mask, [rows, keys], is zero there."""

    band: Band = Band()
    mask: Array | None = None

    def keys_for(self, rows: slice, keys: int) -> slice:
        """The shortest run that holds every key that these rows see. The rest need no work."""
        run = self.band.seen_by_any(rows, keys)
        if self.mask is None:
            return run
        seen = run.start + np.flatnonzero(~self.mask[rows, run].all(axis=0))
        return slice(int(seen[0]), int(seen[-1]) + 1) if seen.size else slice(0, 0)

    def hide(self, scores: Array, rows: slice, keys: slice) -> None:
        """Sets the hidden ones among `scores`, [..., rows, keys], to -∞."""
        if self.mask is not None:
            np.copyto(scores, -np.inf, where=self.mask[rows, keys] != 0)
        middle = self.band.seen_by_all(rows, keys.stop)
        for edge in (slice(keys.start, middle.start), slice(max(middle.stop, keys.start), keys.stop)):
            if edge.start < edge.stop:
                part = scores[..., edge.start - keys.start : edge.stop - keys.start]
                np.copyto(part, -np.inf, where=self.band.hides(rows, edge))

    def band_hides_more_than_mask(self) -> bool:
        if self.mask is None:
            return False
        rows, keys = self.mask.shape
        if self.band.seen_by_all(slice(0, rows), keys) == slice(0, keys):
            return False
        return any((self.band.hides(part, slice(0, keys)) & (self.mask[part] == 0)).any() for part in slices(rows, 256))


def is_compressed_mask(mask: Array) -> bool:
    """Whether it hides exactly what lies above the diagonal: the stencil from which kernels cut their tiles."""
    rows, columns = mask.shape[-2:]
    return bool((mask.astype(bool, copy=False) != np.tri(rows, columns, dtype=bool)).all())


def prefix_mask(rows: int, keys: int, length: int) -> Array:
    """Hides what is neither among the first `length` keys, nor causal from the bottom right."""
    hidden = ~np.tri(rows, keys, keys - rows, dtype=bool)
    hidden[:, :length] = False
    return hidden


def doubt_stencil(mask: Array, mode: int) -> None:
    if not is_compressed_mask(mask):
        doubt(
            "atten_mask",
            f"sparse_mode {mode} expects atten_mask to be triu(ones(2048, 2048), 1): "
            "the reference ignores other contents, and the chip's result depends on its tiling",
        )


def doubt_band(visibility: Visibility, pre_tokens: int, next_tokens: int) -> None:
    if visibility.band_hides_more_than_mask():
        doubt(
            "atten_mask",
            f"atten_mask shows keys outside the band of pre_tokens {pre_tokens} and next_tokens "
            f"{next_tokens}: the reference hides them, the chip only where they fill a tile",
        )
