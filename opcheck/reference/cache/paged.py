"""Copying keys and values into a paged cache, and out of it."""

from __future__ import annotations

import numpy as np

from opcheck.reference.base import Array, BadContents, Outputs, doubt
from opcheck.reference.cache.slots import by_slot, runs, write
from opcheck.tensors.arrays import dtype_of, round_to, widen


def scatter_pa_kv_cache(
    key: Array,
    key_cache: Array,
    slot_mapping: Array,
    value: Array,
    value_cache: Array,
    compress_lens: Array | None,
    compress_seq_offset: Array | None,
    seq_lens: Array | None,
    strides: tuple[int, ...],
    offsets: tuple[int, ...],
    tiled: bool,
    mode: str,
    compression: str,
    block_size: int,
) -> Outputs:
    """cache[slot_mapping[t]] = token t, for the keys and for the values."""

    def updated(tokens: Array, cache: Array, which: int) -> Array:
        result = cache.copy()
        if not cache.ndim or not tokens.size:
            return result
        slots = slot_mapping.ravel()[: len(tokens)]
        if compression:
            assert seq_lens is not None
            assert compress_lens is not None
            heads = _Heads(tokens, seq_lens, slot_mapping, compress_lens)
            if compression == "Alibi":
                slots, tokens = heads.last()
            else:
                slots, tokens = heads.without_run(compress_seq_offset, compression)
            _require_own_slots(slots, len(cache) * block_size)
        elif mode == "Nct":
            tokens = _strided(tokens, strides[which], offsets[which])
        view = result.swapaxes(1, 2) if mode == "NHSD" else by_slot(result, block_size, cache.shape[-1] * tiled)
        write(view, slots, tokens)
        return result

    return {"key_cache": updated(key, key_cache, 0), "value_cache": updated(value, value_cache, 1)}


def gather_pa_kv_cache(
    key_cache: Array,
    value_cache: Array,
    block_tables: Array,
    seq_lens: Array,
    key: Array,
    value: Array,
    seq_offset: Array | None,
    is_seq_lens_cumsum: bool,
    tiled: bool,
    block_size: int,
    offset_unit: int,
) -> Outputs:
    """Each sequence's tokens, from the blocks in its row of the table, one sequence after another."""
    if not key.size:
        return {"key": key, "value": value}
    sequence, place = runs(np.diff(seq_lens) if is_seq_lens_cumsum else seq_lens)
    column, place = np.divmod(place, block_size)
    if seq_offset is not None:
        column += seq_offset[sequence] // offset_unit
    blocks = _blocks_at(block_tables, sequence, column, min(len(key_cache), len(value_cache)))

    def gathered(cache: Array, before: Array) -> Array:
        view = by_slot(cache, block_size, cache.shape[-1] * tiled)
        rows = view[blocks, place].reshape(len(blocks), *before.shape[1:])
        return rows if len(rows) == len(before) else np.concatenate([rows, before[len(rows) :]])

    return {"key": gathered(key_cache, key), "value": gathered(value_cache, value)}


class _Heads:
    """Every token of every head of every sequence, in that order, for the modes that compress each head apart."""

    def __init__(self, tokens: Array, lengths: Array, first_slots: Array, windows: Array) -> None:
        heads = tokens.shape[-2]
        starts = np.arange(len(lengths)) * tokens.shape[1] if tokens.ndim == 4 else np.cumsum(lengths) - lengths
        self.lengths = np.repeat(lengths, heads)
        self.first_slots, self.windows = (each.ravel()[: len(self.lengths)] for each in (first_slots, windows))
        self.head, self.place = runs(self.lengths)
        self.rows = tokens.reshape(-1, *tokens.shape[-2:])[starts[self.head // heads] + self.place, self.head % heads]

    def last(self) -> tuple[Array, Array]:
        """The slots and rows of the last `windows` tokens."""
        self._require_inside(np.zeros_like(self.windows))
        place = self.place - (self.lengths - self.windows)[self.head]
        return (self.first_slots[self.head] + place)[place >= 0], self.rows[place >= 0]

    def without_run(self, starts: Array | None, compression: str) -> tuple[Array, Array]:
        """The slots and rows of all but `windows` tokens from `starts`. Rope puts their mean in their place."""
        assert starts is not None
        starts = starts.ravel()[: len(self.lengths)]
        self.windows = np.where((starts == -1) | (starts == self.lengths), 0, self.windows)
        starts = np.where(self.windows == 0, self.lengths, starts)
        self._require_inside(starts)
        start, window = starts[self.head], self.windows[self.head]
        past = self.place >= start + window
        kept = past | (self.place < start)
        slots = (self.first_slots[self.head] + self.place - past * (window - (compression == "Rope")))[kept]
        if compression != "Rope" or kept.all():
            return slots, self.rows[kept]
        sizes = self.windows[self.windows > 0]
        means = np.add.reduceat(widen(self.rows[~kept]), np.cumsum(sizes) - sizes, dtype=np.float64) / sizes[:, None]
        return (
            np.concatenate([slots, (self.first_slots + starts)[self.windows > 0]]),
            np.concatenate([self.rows[kept], round_to(means, dtype_of(self.rows))]),
        )

    def _require_inside(self, starts: Array) -> None:
        if (outside := (starts < 0) | (self.windows < 0) | (starts + self.windows > self.lengths)).any():
            at = int(outside.argmax())
            message = f"head {at} has {self.lengths[at]} tokens, so none of {self.windows[at]} from {starts[at]} fit"
            raise BadContents("compress_lens", message, "keep each run within its sequence")


def _require_own_slots(slots: Array, count: int) -> None:
    if slots.size and (slots.max() >= count or len(np.unique(slots)) < len(slots)):
        message = f"the heads' runs of slots overlap, or go past the cache's {count}"
        raise BadContents("slot_mapping", message, "start each head's run after the last one's end")


def _strided(tokens: Array, stride: int, offset: int) -> Array:
    starts, width = np.arange(len(tokens)) * stride + offset, tokens[0].size
    if starts.min() < 0 or starts.max() + width > tokens.size:
        doubt("strides", "strides and offsets reach outside the tensor, so it is taken as the view that they describe")
        return tokens
    rows: Array = tokens.ravel()[starts[:, None] + np.arange(width)]
    return rows


def _blocks_at(table: Array, sequence: Array, column: Array, count: int) -> Array:
    if (outside := (column < 0) | (column >= table.shape[1])).any():
        at = outside.argmax()
        message = f"sequence {sequence[at]} needs entry {column[at]} of its row, but rows have {table.shape[1]} blocks"
        raise BadContents("block_tables", message, "keep each offset and length within a row of block_tables")
    blocks: Array = table[sequence, column]
    if (outside := (blocks < 0) | (blocks >= count)).any():
        at = outside.argmax()
        message = f"block_tables[{sequence[at]}, {column[at]}] is {blocks[at]}, but must be from 0 to {count - 1}"
        raise BadContents("block_tables", message, "name a block of the cache wherever a sequence has tokens")
    return blocks
