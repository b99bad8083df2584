"""A paged cache as slots, whatever its layout. Slot s is place s % block_size of block s // block_size."""

from __future__ import annotations

from typing import Final

import numpy as np

from opcheck.reference.base import Array

_TILE_BYTES: Final = 32


def by_slot(cache: Array, block_size: int, tile: int = 0) -> Array:
    """A view with the block and the place first. With `tile`, a block is stored as [features / tile, places, tile]."""
    if not tile or not cache.size:
        return cache
    return cache.reshape(len(cache), -1, block_size, tile).swapaxes(1, 2)


def write(view: Array, slots: Array, rows: Array) -> None:
    """Puts each row in its slot of a view that `by_slot` gave. A negative slot skips its row."""
    if not view.size:
        return
    if not (kept := slots >= 0).all():
        slots, rows = slots[kept], rows[kept]
    view[np.divmod(slots, view.shape[1])] = rows.reshape(len(slots), *view.shape[2:])


def stored(cache: Array, slots: Array, rows: Array, tiled: bool) -> Array:
    """A copy of a cache of shape [blocks, block_size, ...] with `rows` written, in tiles or not."""
    result = cache.copy()
    write(by_slot(result, cache.shape[1], _TILE_BYTES // cache.itemsize if tiled else 0), slots, rows)
    return result


def runs(lengths: Array) -> tuple[Array, Array]:
    """For runs of these lengths, end to end: each item's run, and its place in that run."""
    run = np.repeat(np.arange(len(lengths)), lengths)
    return run, np.arange(len(run)) - (np.cumsum(lengths) - lengths)[run]


def slots_in_blocks(blocks: Array, lengths: Array, block_size: int) -> Array:
    """Each token's slot, where the sequences take as many of `blocks` as they need, in turn. Negative for block -1."""
    sequence, place = runs(lengths)
    needed = -(-lengths // block_size)
    slots: Array = blocks[(np.cumsum(needed) - needed)[sequence] + place // block_size] * block_size
    return np.where(slots < 0, -1, slots + place % block_size)
