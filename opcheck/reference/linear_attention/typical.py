"""Inputs that random numbers would make meaningless, for `gen`."""

from __future__ import annotations

import numpy as np

from opcheck.reference.base import Array
from opcheck.reference.shares import shared_out


def unit_vectors(shape: tuple[int, ...], rng: np.random.Generator) -> Array:
    """Models normalise queries and keys. With longer keys, the state grows without bound."""
    vectors = rng.standard_normal(shape, np.float32)
    unit: Array = vectors / np.linalg.norm(vectors, axis=-1, keepdims=True)
    return unit


def lengths(
    rng: np.random.Generator, T: int, B: int, most_steps: int | None = None, starts_with_offset: bool = False
) -> Array:
    counts = shared_out(T, np.ones(B, int), rng, most_steps)
    return np.append(0, counts) if starts_with_offset else counts


def accepted_tokens(
    shape: tuple[int, ...], rng: np.random.Generator, actual_seq_lengths: Array, starts_with_offset: bool = False
) -> Array:
    counts = np.resize(actual_seq_lengths[starts_with_offset:], shape)
    accepted: Array = rng.integers(1, np.maximum(counts, 1), endpoint=True)
    return accepted


def start_positions(rng: np.random.Generator, tokens: int, B: int, ragged: bool, speculates: bool) -> Array:
    """Only a prefill's sequences differ much in length."""
    if ragged and not speculates:
        return np.append(0, shared_out(tokens, np.ones(B, int), rng).cumsum())
    return np.arange(B + 1) * tokens // B
