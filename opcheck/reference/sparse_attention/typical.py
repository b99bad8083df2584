"""Inputs that random numbers would make meaningless, for `gen`."""

from __future__ import annotations

import math

import numpy as np

from opcheck.reference.base import Array
from opcheck.reference.shares import shared_out
from opcheck.reference.sparse_attention.cache_entry import LATENT, ROTARY, TILES, pack_entries
from opcheck.reference.sparse_attention.sequences import NO_KEY, by_token, split_sequences, token_spans
from opcheck.tensors.arrays import round_to


def query_lengths(shape: tuple[int, ...], rng: np.random.Generator, query: Array) -> Array:
    count = math.prod(shape)
    if query.ndim == 3:
        return np.cumsum(shared_out(len(query), np.ones(count, int), rng)).reshape(shape)
    return _up_to(query.shape[1], np.ones(count, int), rng).reshape(shape)


def key_lengths(
    shape: tuple[int, ...],
    rng: np.random.Generator,
    query: Array,
    packed_keys: bool,
    key_room: int,
    actual_seq_lengths_query: Array | None = None,
) -> Array:
    """Where there is room, a sequence has a key for each of its queries, and most have many more."""
    least = np.array([len(span) for span in token_spans(query, actual_seq_lengths_query)], int)
    lengths = np.cumsum(shared_out(key_room, least, rng)) if packed_keys else _up_to(key_room, least, rng)
    return lengths.reshape(shape)


def sparse_indices(
    shape: tuple[int, ...],
    rng: np.random.Generator,
    query: Array,
    key: Array,
    sparse_block_size: int,
    sparse_mode: int,
    actual_seq_lengths_query: Array | None = None,
    actual_seq_lengths_kv: Array | None = None,
    block_table: Array | None = None,
) -> Array:
    """As an indexer gives them: distinct keys that the query may see, in no order, and then -1."""
    indices = np.full(shape, NO_KEY)
    for each in split_sequences(query, key, actual_seq_lengths_query, actual_seq_lengths_kv, block_table):
        for row, seen in zip(each.rows, each.keys_seen(sparse_mode), strict=True):
            blocks = -(-seen // sparse_block_size)
            count = min(blocks, shape[-1])
            by_token(indices)[row, :, :count] = rng.choice(blocks, count, replace=False)
    return indices


def same_as_key(shape: tuple[int, ...], key: Array) -> Array:
    return np.resize(key, shape)


def quantised_cache(shape: tuple[int, ...], rng: np.random.Generator, query: Array, cache_dtype: str) -> Array:
    """Entries whose features, once scaled, have a spread of about 1."""

    def uniform(low: float, high: float, size: int) -> Array:
        return rng.random((*shape[:-1], size), np.float32) * (high - low) + low

    latent = round_to(uniform(-127, 127, LATENT), cache_dtype)
    return pack_entries(latent, uniform(-2, 2, ROTARY).astype(query.dtype), uniform(0.5 / 128, 3 / 128, TILES))


def _up_to(room: int, least: Array, rng: np.random.Generator) -> Array:
    """Numbers in the upper half of `room`. The first fills it."""
    lengths: Array = rng.integers(np.clip(least, room // 2, room), room, endpoint=True)
    lengths[:1] = room
    return lengths
