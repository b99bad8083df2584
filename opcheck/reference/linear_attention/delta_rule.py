"""The gated delta rule: S ← S · decay, then S ← S + β (v - S k) kᵀ, and the output is scale · S q."""

from __future__ import annotations

from typing import Final

import numpy as np

from opcheck.reference.base import Array, BadContents, Outputs, doubt
from opcheck.tensors.arrays import dtype_of, round_to, widen

_CHUNK: Final = 32
_TOTAL_DECAY: Final = -1e3  # exp of it is 0, and unlike -inf it can be subtracted from itself


def recurrent_gated_delta_rule(
    query: Array,
    key: Array,
    value: Array,
    beta: Array,
    state: Array,
    actual_seq_lengths: Array,
    ssm_state_indices: Array,
    g: Array | None,
    gk: Array | None,
    num_accepted_tokens: Array | None,
    scale_value: float,
    starts_with_offset: bool = False,
) -> Outputs:
    """Token by token. Each token's state is rounded into its slot, but the next token goes on from the exact one."""
    heads, key_size = value.shape[1], key.shape[2]
    work = widen(state[:0]).dtype
    query, key = (np.repeat(widen(each), heads // key.shape[1], axis=1).astype(work) for each in (query, key))
    value, beta = widen(value), widen(beta)
    log_decay = np.zeros((len(key), heads, 1), work)
    for gate, size in ((g, 1), (gk, key_size)):
        if gate is not None:
            log_decay = log_decay + gate.reshape(-1, heads, size)[: len(key)]
    decay = np.exp(log_decay)

    spans = _spans(actual_seq_lengths)[starts_with_offset:]
    _doubt_shared_slots(ssm_state_indices, spans)
    out, new_state = np.zeros(value.shape, work), state.copy()
    for sequence, span in enumerate(spans):
        if not span:
            continue
        memory = widen(state[ssm_state_indices[_resumed_token(span, sequence, num_accepted_tokens)]]).copy()
        for token in span:
            memory *= decay[token, :, None]
            error = value[token] - (memory @ key[token, ..., None])[..., 0]
            memory += np.einsum("hv,hk->hvk", beta[token, :, None] * error, key[token])
            out[token] = (memory @ query[token, ..., None])[..., 0]
            new_state[ssm_state_indices[token]] = round_to(memory, dtype_of(state))
    return {"out": out * scale_value, "out.unwritten": _outside(spans, len(out)), "state": new_state}


def chunk_gated_delta_rule(
    query: Array,
    key: Array,
    value: Array,
    beta: Array,
    initial_state: Array,
    actual_seq_lengths: Array,
    g: Array | None,
    scale_value: float,
) -> Outputs:
    """The same rule for several tokens at a time, which turns it into matrix products."""
    work, group = initial_state.dtype, value.shape[1] // key.shape[1]
    log_decay = np.zeros(beta.shape) if g is None else np.maximum(g, _TOTAL_DECAY)
    out, state = np.zeros(value.shape, work), initial_state.copy()
    spans = _spans(actual_seq_lengths)
    for memory, span in zip(state, spans, strict=True):
        for start in span[::_CHUNK]:
            tokens = slice(start, min(start + _CHUNK, span.stop))
            q, k, v, b = (each[tokens].swapaxes(0, 1).astype(work) for each in (query, key, value, beta))
            found = _advance(memory, np.repeat(q, group, 0), np.repeat(k, group, 0), v, b, log_decay[tokens].T)
            out[tokens] = found.swapaxes(0, 1) * scale_value
    return {"out": out, "out.unwritten": _outside(spans, len(out)), "final_state": state}


def _advance(memory: Array, query: Array, key: Array, value: Array, beta: Array, log_decay: Array) -> Array:
    """Moves `memory` past one chunk, in place, and returns the outputs. Heads come first, then tokens."""
    length = key.shape[1]
    so_far = np.cumsum(log_decay, axis=1)[..., None]
    from_start = np.exp(so_far).astype(memory.dtype)
    between = np.exp(np.where(np.tri(length, dtype=bool), so_far - so_far.swapaxes(1, 2), -np.inf)).astype(memory.dtype)

    # What each token writes, less what the chunk's earlier tokens have already written along its key.
    writes = beta[..., None] * (value - from_start * (key @ memory.swapaxes(1, 2)))
    overlap = beta[..., None] * between * (key @ key.swapaxes(1, 2))
    for token in range(1, length):
        writes[:, token] -= (overlap[:, token, None, :token] @ writes[:, :token])[:, 0]

    out: Array = from_start * (query @ memory.swapaxes(1, 2)) + (between * (query @ key.swapaxes(1, 2))) @ writes
    memory *= from_start[:, -1:]
    memory += writes.swapaxes(1, 2) @ (key * between[:, -1, :, None])
    return out


def _spans(lengths: Array) -> list[range]:
    return [range(end - length, end) for length, end in zip(lengths.tolist(), lengths.cumsum().tolist(), strict=True)]


def _outside(spans: list[range], tokens: int) -> Array:
    positions = np.arange(tokens)[:, None, None]
    return (positions < spans[0].start) | (positions >= spans[-1].stop)


def _resumed_token(span: range, sequence: int, num_accepted_tokens: Array | None) -> int:
    accepted = 1 if num_accepted_tokens is None else int(num_accepted_tokens.flat[sequence])
    if not 1 <= accepted <= len(span):
        message = f"num_accepted_tokens[{sequence}] is {accepted}, but must be from 1 to its {len(span)} tokens"
        raise BadContents("num_accepted_tokens", message, "count from 1, and within each sequence's length")
    return span[accepted - 1]


def _doubt_shared_slots(slots: Array, spans: list[range]) -> None:
    owned = [slot for span in spans for slot in set(slots[span.start : span.stop].tolist())]
    if len(set(owned)) < len(owned):
        doubt("ssm_state_indices", "two sequences share a slot of state, and the chip runs them in no fixed order")
