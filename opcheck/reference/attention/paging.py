"""One sequence's tokens from a paged cache. Only the blocks that it uses are read."""

from __future__ import annotations

from dataclasses import dataclass

from opcheck.reference.base import Array, BadContents


@dataclass(frozen=True)
class Pages:
    """The blocks that hold a sequence, in order, and the number of tokens in them."""

    blocks: Array
    length: int

    def of(self, cache: Array, heads: int) -> Array:
        """The sequence's tokens, [heads, length, D]. The cache's rank tells its layout."""
        pages = cache[self.blocks]
        if cache.ndim == 3:  # [blocks, block_size, heads·D]
            size = cache.shape[2] // heads
            pages = pages.reshape(*pages.shape[:2], heads, size).transpose(2, 0, 1, 3)
        elif cache.ndim == 4:  # [blocks, heads, block_size, D]
            size = cache.shape[3]
            pages = pages.transpose(1, 0, 2, 3)
        else:  # NZ: [blocks, heads, D / c, block_size, c]
            size = cache.shape[2] * cache.shape[4]
            pages = pages.transpose(1, 0, 3, 2, 4)
        tokens: Array = pages.reshape(heads, pages.shape[1] * pages.shape[2], size)
        return tokens[:, : self.length]


def pages_in_use(block_table: Array, sequence: int, length: int, block_size: int) -> Pages:
    """Reads a row of the table as far as the sequence goes; the rest may hold anything."""
    if sequence >= len(block_table):
        raise BadContents("block_table", f"block_table has no row for sequence {sequence}", "give each sequence a row")
    return Pages(block_table[sequence, : -(-length // block_size)], length)
