"""Grouping tokens by expert with a routing map, summing them back, and the gradients of both.

In plain mode each token has K slots, one for each of its experts in ascending order, and an index names a slot's
permuted row, or is -1. With `drop_and_pad` each expert has C rows, and an index names a row's token.
"""

from __future__ import annotations

import numpy as np

from opcheck.reference.base import Array, BadContents, Outputs, doubt
from opcheck.reference.moe.rows import NONE, padded, take, weighted_sum


def permute(tokens: Array, routing_map: Array, probs: Array | None, num_out_tokens: int, drop_and_pad: bool) -> Outputs:
    """Copies each token once for each of its experts, ordered by expert and then by token."""
    token_count, expert_count = routing_map.shape
    if drop_and_pad:
        capacity = num_out_tokens // max(expert_count, 1)
        # An expert with too few tokens is filled up with those that did not choose it.
        sorted_indices = np.argsort(routing_map.T == 0, axis=1, kind="stable")[:, :capacity].ravel()
        token, expert = sorted_indices, np.arange(expert_count).repeat(capacity)
    else:
        slots = num_out_tokens // max(token_count, 1)
        slot_expert = _expert_of_each_slot(routing_map, slots)
        used = np.flatnonzero(slot_expert != NONE)
        row_slot = used[np.argsort(slot_expert[used], kind="stable")]
        sorted_indices = np.full(len(slot_expert), NONE)
        sorted_indices[row_slot] = np.arange(len(row_slot))
        token, expert = row_slot // max(slots, 1), slot_expert[row_slot]
    rows = len(sorted_indices)
    return {
        "permute_tokens": padded(tokens[token], rows),
        "permute_probs": None if probs is None else padded(probs[token, expert], rows),
        "sorted_indices": sorted_indices,
        "permute_tokens.unwritten": np.arange(rows)[:, None] >= len(token),
        "permute_probs.unwritten": np.arange(rows) >= len(token),
    }


def permute_grad(
    permuted_token_output_grad: Array,
    permuted_probs_output_grad_optional: Array | None,
    sorted_indices: Array,
    routing_map_optional: Array | None,
    num_experts: int,
    tokens_num: int,
    padded_mode: bool,
) -> Outputs:
    """A token's gradient is the sum of its rows'; that of a row's weight goes back to its token and expert."""
    rows, weights_grad = permuted_token_output_grad, permuted_probs_output_grad_optional
    ones = np.ones(len(rows))
    if not rows.size:
        tokens_grad = np.zeros((tokens_num, rows.shape[1]))
    elif padded_mode:
        order = np.argsort(sorted_indices, kind="stable")
        tokens_grad = _sum_runs(rows, ones, order, np.bincount(sorted_indices, minlength=tokens_num))
    else:
        index = sorted_indices.reshape(tokens_num, -1)
        tokens_grad = _sum_slots(rows, ones.reshape(index.shape), index)
    outputs: Outputs = {"tokens_grad_out": tokens_grad, "tokens_grad_out.unwritten": not rows.size}
    if weights_grad is None or routing_map_optional is None:
        return outputs

    if padded_mode:
        token, expert = sorted_indices, np.arange(num_experts).repeat(len(rows) // num_experts)
        _refuse_repeated_pairs("sorted_indices", token, expert, num_experts)
    else:
        expert, token = np.nonzero(routing_map_optional.T)
        if len(token) > len(rows):
            message = f"routing_map_optional sets {len(token)} entries, but there are only {len(rows)} rows"
            raise BadContents("routing_map_optional", message, "pass the map by which the tokens were permuted")
    probs_grad = np.zeros((tokens_num, num_experts), weights_grad.dtype)
    probs_grad[token, expert] = weights_grad[: len(token)]
    return outputs | {"probs_grad_out_optional": probs_grad, "probs_grad_out_optional.unwritten": not rows.size}


def unpermute(
    permuted_tokens: Array,
    sorted_indices: Array,
    routing_map: Array | None,
    probs: Array | None,
    drop_and_pad: bool,
    restore_shape: list[int],
) -> Outputs:
    """Sums each token's rows, weighted by its probs. In plain mode, where the chip leaves the two index outputs
    unwritten, they hold what the gradient takes."""
    token_count = restore_shape[0] if probs is None else len(probs)
    rows = np.arange(len(sorted_indices))
    weights = np.ones(len(rows))
    if drop_and_pad:
        if probs is not None:
            weights = probs[sorted_indices, rows // _share("sorted_indices", len(rows), probs.shape[1], "experts")]
        out_index = np.argsort(sorted_indices, kind="stable")
        token = sorted_indices[out_index]
        total = _sum_runs(permuted_tokens, weights, out_index, np.bincount(token, minlength=token_count))
    else:
        slots = _share("sorted_indices", len(rows), token_count, "tokens")
        out_index, token = sorted_indices, rows // max(slots, 1)
        if probs is not None and routing_map is not None:
            expert = _expert_of_each_slot(routing_map, slots)
            _doubt_gaps(expert, slots)
            weights = _weights(probs, token, expert)
        total = _sum_slots(permuted_tokens, weights, sorted_indices.reshape(token_count, slots))
    return {
        "unpermuted_tokens": total,
        "out_index": out_index,
        "permute_token_id": token,
        "permute_probs": None if probs is None else weights,
        "out_index.unwritten": not drop_and_pad,
        "permute_token_id.unwritten": not drop_and_pad,
    }


def unpermute_grad(
    unpermuted_tokens_grad: Array,
    out_index: Array,
    permute_token_id: Array,
    routing_map: Array | None,
    permuted_tokens: Array | None,
    probs: Array | None,
    drop_and_pad: bool,
) -> Outputs:
    """A row's gradient is its token's, times its weight; a weight's is the dot product of that token's and the row."""
    rows = len(out_index)
    if drop_and_pad:
        token = permute_token_id
    else:
        slots = _share("out_index", rows, len(unpermuted_tokens_grad), "tokens")
        token = np.arange(rows) // max(slots, 1)
    if probs is None or routing_map is None or permuted_tokens is None:
        grad = _spread(unpermuted_tokens_grad, token, out_index)
        return {"permuted_tokens_grad": grad, "probs_grad": None} | _unnamed_rows(out_index)

    if drop_and_pad:
        expert = out_index // _share("out_index", rows, probs.shape[1], "experts")
        _refuse_repeated_pairs("permute_token_id", token, expert, probs.shape[1])
    else:
        expert = _expert_of_each_slot(routing_map, slots)
        out_index = np.where(expert == NONE, NONE, out_index)
        _refuse_missing_rows(out_index, len(permuted_tokens))
    grad = _spread(unpermuted_tokens_grad, token, out_index)
    used = out_index != NONE
    row, token, expert = out_index[used], token[used], expert[used]
    probs_grad, row_weights = np.zeros_like(probs), np.zeros(rows, grad.dtype)
    dots = np.einsum("rh,rh->r", grad[: len(permuted_tokens)], permuted_tokens[:rows], dtype=probs.dtype)
    probs_grad[token, expert] = dots[row]
    row_weights[row] = probs[token, expert]
    grad *= row_weights[:, None]
    return {"permuted_tokens_grad": grad, "probs_grad": probs_grad} | _unnamed_rows(out_index)


def typical_token_ids(out_index: Array, T: int, E: int, C: int, rng: np.random.Generator) -> Array:
    """A `permute_token_id` for `gen`, in which each expert's C rows hold different tokens."""
    token_ids: Array = np.resize(_tokens_by_expert(T, E, C, rng), len(out_index))[out_index]
    return token_ids


def typical_row_tokens(M: int, tokens_num: int, num_experts: int, rng: np.random.Generator) -> Array:
    """A padded call's `sorted_indices` for `gen`."""
    return np.resize(_tokens_by_expert(tokens_num, num_experts, -(-M // num_experts), rng), M)


def _tokens_by_expert(tokens: int, experts: int, capacity: int, rng: np.random.Generator) -> Array:
    return rng.permuted(np.tile(np.arange(tokens), (experts, 1)), axis=1)[:, :capacity]


def _unnamed_rows(out_index: Array) -> Outputs:
    return {"permuted_tokens_grad.unwritten": ~np.isin(np.arange(len(out_index)), out_index)[:, None]}


def _share(argument: str, rows: int, owners: int, noun: str) -> int:
    """The number of rows that each token or expert has."""
    if rows and (not owners or rows % owners):
        message = f"{argument} has {rows} entries, which {owners} {noun} can't share equally"
        raise BadContents(argument, message, f"give each of the {noun} the same number of entries")
    return rows // max(owners, 1)


def _expert_of_each_slot(routing_map: Array, slots: int) -> Array:
    """[T * K]: each token's experts in ascending order, then NONE for the slots left over."""
    experts = np.full((len(routing_map), slots), NONE)
    if slots:
        chosen = np.count_nonzero(routing_map, axis=1)
        if (crowded := np.flatnonzero(chosen > slots)).size:
            message = f"routing_map[{crowded[0]}] sets {chosen[crowded[0]]} experts, but a token has room for {slots}"
            raise BadContents("routing_map", message, f"set at most {slots} in each row, or use drop_and_pad")
        experts[np.arange(slots) < chosen[:, None]] = np.nonzero(routing_map)[1]
    return experts.ravel()


def _weights(probs: Array, token: Array, expert: Array) -> Array:
    weights, used = np.zeros(len(token), probs.dtype), expert != NONE
    weights[used] = probs[token[used], expert[used]]
    return weights


def _sum_slots(rows: Array, weights: Array, index: Array) -> Array:
    """total[t] = Σⱼ weights[t, j] · rows[index[t, j]]. Not even a NaN counts in a slot that is unused or weighs 0."""
    weights = weights.reshape(index.shape).astype(rows.dtype)
    return weighted_sum(rows, np.where(weights == 0, NONE, index), weights)


def _sum_runs(rows: Array, weights: Array, order: Array, lengths: Array) -> Array:
    """total[t] is the weighted sum of the rows that the t-th run of `order` names."""
    total = np.zeros((len(lengths), rows.shape[1]), rows.dtype)
    starts = np.cumsum(lengths) - lengths
    for length in np.unique(lengths[lengths > 0]):  # runs of one length make one batched product
        tokens = np.flatnonzero(lengths == length)
        index = order[starts[tokens, None] + np.arange(length)]
        total[tokens] = (weights[index].astype(rows.dtype)[:, None] @ rows[index])[:, 0]
    return total


def _spread(tokens: Array, token: Array, row: Array) -> Array:
    """result[row[i]] = tokens[token[i]], and zeros in the rows that no entry names."""
    source, used = np.full(len(row), NONE), row != NONE
    source[row[used]] = token[used]
    return take(tokens, source)


def _doubt_gaps(slot_expert: Array, slots: int) -> None:
    if (gaps := np.flatnonzero(slot_expert == NONE)).size:
        token, chosen = divmod(int(gaps[0]), slots)
        doubt(
            "routing_map",
            f"routing_map[{token}] sets {chosen} experts for {slots} slots; the chip leaves no gap in the weights, "
            "so it gives later tokens the wrong ones",
        )


def _refuse_repeated_pairs(argument: str, token: Array, expert: Array, expert_count: int) -> None:
    pairs = token.astype(np.int64) * expert_count + expert
    order = np.argsort(pairs, kind="stable")
    if (repeats := np.flatnonzero(np.diff(pairs[order]) == 0)).size:
        first, second = order[repeats[0] : repeats[0] + 2]
        raise BadContents(
            argument,
            f"{argument}[{first}] and [{second}] both put token {token[first]} under expert {expert[first]}",
            "give an expert each token at most once: the chip overwrites its gradient, and does not add",
        )


def _refuse_missing_rows(out_index: Array, rows: int) -> None:
    if (beyond := np.flatnonzero(out_index >= rows)).size:
        message = f"out_index[{beyond[0]}] is {out_index[beyond[0]]}, but permuted_tokens has only {rows} rows"
        raise BadContents("out_index", message, f"pass all {len(out_index)} rows, or mark the slot unused with -1")
