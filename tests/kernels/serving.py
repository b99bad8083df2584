import numpy as np

from tests.kernels.attention import flash
from tests.kernels.chip import exp, simulates, through, tiled_sum, wide


@simulates(
    "ScatterPaKvCache",
    "key=37x8x128:bf16 value=37x8x128:bf16 key_cache=6x128x8x128:bf16 value_cache=6x128x8x128:bf16 slot_mapping=37:i32",
    pins=None,
    wrong=("last token dropped", "slots off by one", "key in both"),
)
def cache_write(key, value, key_cache, value_cache, slot_mapping, how):
    slots = slot_mapping - (how == "slots off by one")
    count = len(slots) - (how == "last token dropped")
    for cache, rows in ((key_cache, key), (value_cache, key if how == "key in both" else value)):
        cache.reshape(-1, *rows.shape[1:])[slots[:count]] = rows[:count]
    return {"key_cache": key_cache, "value_cache": value_cache}


@simulates(
    "SparseFlashAttention",
    "query=1x2x8x512:bf16 key=1x600x1x512:bf16 value=1x600x1x512:bf16 sparse_indices=1x2x1x256:i32"
    " query_rope=1x2x8x64:bf16 key_rope=1x600x1x64:bf16 scale_value=0.0417 attention_mode=2",
    pins=None,
    right=("plain", "weights in 16 bits"),
    wrong=("no rotary part", "the first keys", "scale 10% off", "last block dropped"),
)
def sparse_attention(query, key, sparse_indices, query_rope, key_rope, scale_value, value, how):
    queries = wide(np.concatenate([query, query_rope * (how != "no rotary part")], -1))[0]
    keys, out = wide(np.concatenate([key, key_rope], -1))[0, :, 0], np.empty_like(query)
    for token, chosen in enumerate(sparse_indices[0, :, 0]):
        chosen = np.arange(len(chosen)) if how == "the first keys" else chosen
        chosen = chosen[(chosen >= 0) & (chosen <= len(keys) - len(queries) + token)]
        operands = queries[token, None, :, None], keys[None, None, chosen], wide(value)[:, None, chosen, 0]
        out[0, token] = flash(*operands, scale_value, None, how, query.dtype)[0][0, :, 0]
    return {"attention_out": out}


@simulates(
    "RecurrentGatedDeltaRule",
    "query=8x4x128:bf16 key=8x4x128:bf16 value=8x4x128:bf16 beta=8x4:bf16 state=10x4x128x128:bf16"
    " actual_seq_lengths=4:i32 ssm_state_indices=8:i32 g=8x4:f32 scale_value=0.0884",
    pins=None,
    right=("plain", "state in 16 bits"),
    wrong=("no decay", "no delta", "reads before it writes", "state not stored"),
)
def delta_rule(query, key, value, beta, state, actual_seq_lengths, ssm_state_indices, g, scale_value, how):
    out, ends = np.zeros(value.shape, np.float32), actual_seq_lengths.cumsum()
    for tokens in filter(None, map(range, ends - actual_seq_lengths, ends)):
        memory = wide(state[ssm_state_indices[tokens[0]]])
        for token in tokens:
            q, k = wide(query[token])[:, None], wide(key[token])[:, None]
            before = memory = memory * (1 if how == "no decay" else exp(g[token])[:, None, None])
            error = wide(value[token])[..., None] - tiled_sum(memory * k) * (how != "no delta")
            memory = memory + wide(beta[token])[:, None, None] * error * k
            memory = through(memory, state.dtype) if how == "state in 16 bits" else memory
            out[token] = tiled_sum((before if how == "reads before it writes" else memory) * q)[..., 0]
            if how != "state not stored":
                state[ssm_state_indices[token]] = memory
    return {"out": (out * scale_value).astype(value.dtype), "state": state}


@simulates(
    "ApplyTopKTopPWithSorted",
    "sorted_value=8x4096:f32 sorted_indices=8x4096:i32 p=8:f32 k=8:i32",
    pins=None,
    wrong=("no top-p", "p for 1 - p", "left sorted"),
)
def top_k_top_p(sorted_value, sorted_indices, p, k, how):
    least = np.take_along_axis(sorted_value, sorted_value.shape[1] - k[:, None], 1)
    logits = np.where(sorted_value < least, -np.inf, sorted_value)
    weights = exp(logits - logits[:, -1:])
    is_dropped = (weights / tiled_sum(weights)).cumsum(1) <= (p if how == "p for 1 - p" else 1 - p)[:, None]
    logits[:, :-1][is_dropped[:, :-1] & (how != "no top-p")] = -np.inf
    return logits if how == "left sorted" else np.take_along_axis(logits, sorted_indices.argsort(1), 1)
