"""Where each sequence's queries and keys lie, whatever the layout. The tensors' ranks tell the layout."""

from __future__ import annotations

import math
from dataclasses import dataclass
from typing import Final

import numpy as np

from opcheck.reference.base import Array

CAUSAL: Final = 3
NO_KEY: Final = -1


@dataclass(frozen=True)
class SparseSequence:
    rows: range
    """Its queries, among all the query tokens."""
    slots: Array
    """Its keys in order, among all the key tokens."""

    def keys_seen(self, sparse_mode: int) -> Array:
        """For each query, how many of the first keys it may see."""
        if sparse_mode != CAUSAL:
            return np.full(len(self.rows), len(self.slots))
        return np.maximum(np.arange(1 - len(self.rows), 1) + len(self.slots), 0)


def by_token(tensor: Array, trailing: int = 2) -> Array:
    """With all but the `trailing` axes joined into one."""
    return tensor.reshape(math.prod(tensor.shape[:-trailing]), *tensor.shape[-trailing:])


def split_sequences(
    query: Array, key: Array, query_lengths: Array | None, key_lengths: Array | None, block_table: Array | None
) -> list[SparseSequence]:
    if block_table is None or key_lengths is None:
        slots = [np.arange(span.start, span.stop) for span in token_spans(key, key_lengths)]
    else:
        size = key.shape[1]
        every_slot = block_table[..., None].astype(np.int64) * size + np.arange(size)
        slots = [row.ravel()[:length] for row, length in zip(every_slot, key_lengths.ravel(), strict=True)]
    return [SparseSequence(*pair) for pair in zip(token_spans(query, query_lengths), slots, strict=True)]


def token_spans(tensor: Array, lengths: Array | None) -> list[range]:
    """Each sequence's tokens in a TND or BSND tensor."""
    if tensor.ndim == 3 and lengths is not None:
        ends = lengths.ravel().tolist()
        return [range(start, end) for start, end in zip([0, *ends], ends, strict=False)]
    batch, room = tensor.shape[:2]
    counts = [room] * batch if lengths is None else lengths.ravel().tolist()
    return [range(at * room, at * room + count) for at, count in enumerate(counts)]


def past_the_last(query: Array, sequences: list[SparseSequence]) -> Array:
    """The tokens of a TND query that follow every sequence. The chip fills in BSND's padding, but not these."""
    if query.ndim != 3:
        return np.zeros((*query.shape[:2], 1, 1), bool)
    end = sequences[-1].rows.stop if sequences else 0
    return (np.arange(len(query)) >= end)[:, None, None]
