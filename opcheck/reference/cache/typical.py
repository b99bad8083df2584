"""Indices and lengths that fit their caches and one another, for `gen`."""

from __future__ import annotations

import math

import numpy as np

from opcheck.reference.base import Array
from opcheck.reference.shares import shared_out


def lengths_to_compress(key: Array, B: int, N: int, slots: int) -> Array:
    """An even share of the tokens, or as much of it as a head's share of the cache holds."""
    return np.full(B, min(key.shape[1] if key.ndim == 4 else len(key) // max(B, 1), slots // max(B * N, 1)))


def slots_of_heads(shape: tuple[int, ...], rng: np.random.Generator, B: int, N: int, slots: int) -> Array:
    return np.resize(rng.permutation(B * N) * (slots // max(B * N, 1)), shape)


def compressed_runs(shape: tuple[int, ...], rng: np.random.Generator, seq_lens: Array, N: int) -> Array:
    lengths = np.resize(seq_lens.repeat(N), shape)
    return rng.integers(np.minimum(lengths, 1), lengths, endpoint=True)


def starts_of_runs(
    shape: tuple[int, ...], rng: np.random.Generator, seq_lens: Array, compress_lens: Array, N: int
) -> Array:
    room = seq_lens.repeat(N) - compress_lens.ravel()[: len(seq_lens) * N]
    return np.resize(rng.integers(0, room, endpoint=True), shape)


def lengths_to_gather(
    shape: tuple[int, ...], rng: np.random.Generator, tokens: int, B: int, width: int, block_size: int
) -> Array:
    """Uneven lengths that fill `key`, as far as the table's rows allow; with an entry to spare, their totals."""
    lengths = shared_out(min(tokens, B * width * block_size), np.ones(B, int), rng, width * block_size)
    return np.resize(lengths if shape == (B,) else np.cumsum([0, *lengths]), shape)


def offsets_to_gather(
    shape: tuple[int, ...],
    rng: np.random.Generator,
    seq_lens: Array,
    is_seq_lens_cumsum: bool,
    width: int,
    block_size: int,
    offset_unit: int,
) -> Array:
    lengths = np.diff(seq_lens) if is_seq_lens_cumsum else seq_lens
    spare = np.maximum(width + lengths // -max(block_size, 1), 0)
    return np.resize(rng.integers(0, spare, endpoint=True) * offset_unit, shape)


def distinct_places(shape: tuple[int, ...], rng: np.random.Generator, var: Array) -> Array:
    extents = var.shape[: shape[-1]]
    if not math.prod(shape):
        return np.zeros(shape)
    flat = _distinct(math.prod(shape[:-1]), math.prod(extents), rng)
    return np.stack(np.unravel_index(flat, extents), -1).reshape(shape)


def starts_in_rows(shape: tuple[int, ...], rng: np.random.Generator, var: Array, updates: Array, along: int) -> Array:
    starts = rng.integers(0, var.shape[along] - updates.shape[along], len(updates), endpoint=True)
    return np.stack([_distinct(len(updates), len(var), rng), starts], -1) if len(shape) == 2 else starts.reshape(shape)


def first_slots(shape: tuple[int, ...], rng: np.random.Generator, blocks: int, block_size: int) -> Array:
    return _distinct_or_unused(math.prod(shape), blocks, rng, block_size).reshape(shape)


def positions_in_rows(shape: tuple[int, ...], rng: np.random.Generator, B: int, S: int, length: int) -> Array:
    return np.stack([_distinct_or_unused(S, length, rng) for _ in range(B)]).reshape(shape)


def totals_in_blocks(shape: tuple[int, ...], tokens: int, block_size: int) -> Array:
    """Sequences of whole blocks but for the last, so that they need no more blocks than any `cache_index` has."""
    count = shape[0]
    totals: Array = np.minimum(-(-np.arange(1, count + 1) * tokens // max(count * block_size, 1)) * block_size, tokens)
    return totals


def _distinct(count: int, room: int, rng: np.random.Generator) -> Array:
    """With as few repeats as there can be."""
    return np.resize(rng.choice(room, min(count, room), replace=False), count)


def _distinct_or_unused(count: int, room: int, rng: np.random.Generator, step: int = 1) -> Array:
    return np.where(np.arange(count) < room, _distinct(count, room, rng) * step, -1)
