"""The causal convolution of each channel, which goes on from a cache of each sequence's latest tokens."""

from __future__ import annotations

import math
from itertools import pairwise
from typing import TypeGuard

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view

from opcheck.reference.base import Array, Outputs, doubt, sigmoid
from opcheck.tensors.arrays import widen


def causal_conv1d(
    x: Array,
    weight: Array,
    conv_states: Array,
    bias: Array | None,
    query_start_loc: Array | None,
    cache_indices: Array | None,
    initial_state_mode: Array | None,
    num_accepted_tokens: Array | None,
    activation_mode: str,
    null_block_id: int,
    decodes: bool,
    ragged: bool,
) -> Outputs:
    """A prefill leaves its latest tokens at the end of the cache line, and fills as much of the line as it can."""
    sequences = _sequences(x, query_start_loc if ragged else None, cache_indices, null_block_id)
    offsets = _history_offsets(len(sequences), decodes, initial_state_mode, num_accepted_tokens)
    y, unwritten, inputs = _convolve(x, weight, bias, conv_states, sequences, offsets, activation_mode != "none")
    states, undefined = conv_states.copy(), np.zeros((*conv_states.shape[:2], 1), bool)
    for line, tokens in inputs.items():
        if decodes:
            _remember(states[line], tokens, len(weight), _is_given(num_accepted_tokens))
        else:
            latest = tokens[-states.shape[1] :]
            states[line, -len(latest) :] = latest
            undefined[line, : -max(len(weight) - 1, len(tokens) - len(weight) + 1)] = True
    return {"y": y, "y.unwritten": unwritten, "conv_states": states, "conv_states.unwritten": undefined}


def vllm_causal_conv1d(
    x: Array,
    weight: Array,
    bias: Array | None,
    convStates: Array,
    queryStartLoc: Array | None,
    cacheIndices: Array | None,
    initialStateMode: Array | None,
    numAcceptedTokens: Array | None,
    activationMode: int,
    padSlotId: int,
    decodes: bool,
    ragged: bool,
) -> Outputs:
    """Both phases leave their latest tokens at the start of the cache line."""
    sequences = _sequences(x, queryStartLoc if ragged else None, cacheIndices, padSlotId)
    offsets = _history_offsets(len(sequences), decodes, initialStateMode, numAcceptedTokens)
    y, unwritten, inputs = _convolve(x, weight, bias, convStates, sequences, offsets, activationMode == 1)
    states = convStates.copy()
    for line, tokens in inputs.items():
        _remember(states[line], tokens, len(weight), _is_given(numAcceptedTokens))
    return {"y": y, "y.unwritten": unwritten, "convStates": states}


def _is_given(tensor: Array | None) -> TypeGuard[Array]:
    return tensor is not None and tensor.shape not in ((), (0,))


def _sequences(x: Array, starts: Array | None, indices: Array | None, skipped: int) -> list[tuple[slice, int | None]]:
    """Each sequence's tokens, and its cache line unless it is skipped."""
    edges = np.arange(len(x) + 1) * math.prod(x.shape[1:-1]) if starts is None else starts
    spans = [slice(start, end) for start, end in pairwise(edges.tolist())]
    if not _is_given(indices):
        return [(span, line) for line, span in enumerate(spans)]
    lines = indices.reshape(len(spans), -1)[:, 0].tolist()
    return [(span, None if line == skipped else line) for span, line in zip(spans, lines, strict=True)]


def _history_offsets(count: int, decodes: bool, modes: Array | None, accepted: Array | None) -> list[int | None]:
    """Where in its cache line each sequence's history starts; None for a history of zeros."""
    if _is_given(accepted):
        return [max(each - 1, 0) for each in accepted.tolist()]
    resumes = modes.tolist() if _is_given(modes) else [decodes] * count
    return [0 if each else None for each in resumes]


def _convolve(
    x: Array,
    weight: Array,
    bias: Array | None,
    states: Array,
    sequences: list[tuple[slice, int | None]],
    offsets: list[int | None],
    with_silu: bool,
) -> tuple[Array, Array, dict[int, Array]]:
    """The outputs, the tokens that get none, and by cache line the history and tokens that were convolved."""
    taps, flat = widen(weight), x.reshape(-1, x.shape[-1])
    y, unwritten, inputs = np.zeros(flat.shape, np.float32), np.ones(len(flat), bool), {}
    for (span, line), offset in zip(sequences, offsets, strict=True):
        if line is None or span.start == span.stop:
            continue
        if line in inputs:
            doubt("cache_indices", "two sequences share a cache line, and the chip runs them in no fixed order")
        history = np.zeros_like(weight[1:]) if offset is None else states[line, offset : offset + len(taps) - 1]
        inputs[line] = np.concatenate([history, flat[span]])
        windows = sliding_window_view(widen(inputs[line]), len(taps), axis=0)
        total = np.einsum("tdw,wd->td", windows, taps)
        if _is_given(bias):
            total += widen(bias)
        y[span], unwritten[span] = total * sigmoid(total) if with_silu else total, False
    return y.reshape(x.shape), unwritten.reshape(*x.shape[:-1], 1), inputs


def _remember(line: Array, tokens: Array, taps: int, speculates: bool) -> None:
    """Any of a speculative step's tokens may be the last one accepted, so the line keeps the history of each."""
    kept = tokens[1:] if speculates else tokens[1 - taps :]
    if len(kept) > len(line):
        doubt("conv_states", "a sequence has more draft tokens than its cache line can keep for the next step")
        kept = tokens[1 - taps :]
    line[: len(kept)] = kept
