import numpy as np

from tests.kernels.chip import exp, simulates, through, wide, without_tail

BLOCK = 512
HEADS = "num_heads=4 num_key_value_heads=2 input_layout=BNSD scale=0.0884"
RIGHT = ("plain", "weights in 16 bits")
WRONG = (
    *("scale 10% off", "ignores the query", "heads interleaved", "last block dropped", "never rescales"),
    *("last key dropped", "zeros", "padding attends"),
)


def for_each_head(tensor, heads, how):
    group = heads // tensor.shape[1]
    return np.tile(tensor, (1, group, 1, 1)) if how == "heads interleaved" else np.repeat(tensor, group, 1)


def flash(query, key, value, scale, hidden, how, dtype):
    """The online softmax, over blocks of keys. Gives the output, and each row's greatest score and sum."""
    key, value = (for_each_head(tensor, query.shape[1], how) for tensor in (key, value))
    scale = np.float32(scale * {"scale 10% off": 1.1, "ignores the query": 0}.get(how, 1))
    keys = key.shape[2]
    keys = {"last block dropped": (keys - 1) // 128 * 128, "last key dropped": keys - 1}.get(how) or keys
    peak, total, out = np.float32(-1e30), 0, 0
    for start in range(0, keys, BLOCK):
        block = slice(start, min(start + BLOCK, keys))
        scores = query @ key[:, :, block].swapaxes(-1, -2) * scale
        if how == "scores in 16 bits":  # the fast mode, which inner_precise=1 asks for
            scores = through(through(scores / scale, dtype) * through(scale, dtype), dtype)
        if hidden is not None:
            scores = np.where(hidden[..., block], np.float32(-3e38), scores)
        new_peak = np.maximum(peak, scores.max(-1, keepdims=True))
        weights, carried = exp(scores - new_peak), 1 if how == "never rescales" else np.exp(peak - new_peak)
        total = total * carried + weights.sum(-1, keepdims=True)
        out = out * carried + (weights if how == "plain" else through(weights, dtype)) @ value[:, :, block]
        peak = new_peak
    if how == "padding attends":
        total += (-keys % 128) * np.exp(-peak)
    return (out / np.maximum(total, 1e-30) * (how != "zeros")).astype(dtype), peak, total


def joined(tensors):
    return wide(np.concatenate(tensors))


@simulates(
    "FusedInferAttentionScore",
    f"query=2x4x1x128:bf16 key=2x2x4170x128:bf16 value=2x2x4170x128:bf16 {HEADS}",
    pins="input_layout=BNSD key=bf16[-1,-1,-1,-1]",
    right=RIGHT,
    wrong=WRONG,
)
def decode(query, key, value, scale, num_heads, num_key_value_heads, input_layout, how):
    return flash(wide(query), joined(key), joined(value), scale, None, how, query.dtype)[0]


@simulates(
    "FusedInferAttentionScore",
    f"query=1x4x390x128:f16 key=1x2x390x128:f16 value=1x2x390x128:f16 atten_mask=2048x2048:bool sparse_mode=3 {HEADS}",
    pins=None,
    right=(*RIGHT, "scores in 16 bits"),
    wrong=("scale 10% off", "sees the next key", "hides the diagonal", "last queries unwritten", "one row unmasked"),
)
def causal_prefill(query, key, value, scale, how):
    hidden = np.triu(
        np.ones((query.shape[2],) * 2, bool), {"sees the next key": 2, "hides the diagonal": 0}.get(how, 1)
    )
    if how == "one row unmasked":
        hidden[256] = False
    out = flash(wide(query), joined(key), joined(value), scale, hidden, how, query.dtype)[0]
    return without_tail(out, 2, 128) if how == "last queries unwritten" else out


@simulates(
    "FusedInferAttentionScore",
    "query=2x4x1x128:f16 key=2x2x1030x128:i8 value=2x2x1030x128:i8 key_antiquant_scale=1x256:f16 "
    f"value_antiquant_scale=1x256:f16 {HEADS}",
    pins=None,
    right=("plain", "weights in 16 bits", "cache in 16 bits"),
    wrong=("scales swapped", "first head's scales", "last block dropped"),
)
def int8_cache(query, key, value, key_antiquant_scale, value_antiquant_scale, scale, how):
    scales = [wide(each).reshape(2, 1, -1) for each in (key_antiquant_scale, value_antiquant_scale)]
    scales = {"scales swapped": scales[::-1], "first head's scales": [each[:1] for each in scales]}.get(how, scales)
    key, value = joined(key) * scales[0], joined(value) * scales[1]
    if how == "cache in 16 bits":
        key, value = through(key, query.dtype), through(value, query.dtype)
    return flash(wide(query), key, value, scale, None, how, query.dtype)[0]


TRAINING = (
    "query=1x4x200x64:bf16 key=1x2x600x64:bf16 value=1x2x600x64:bf16 head_num=4 input_layout=BNSD scale_value=0.125"
)


@simulates(
    "FlashAttentionScore",
    TRAINING,
    pins="input_layout=BNSD",
    right=RIGHT,
    wrong=("never rescales", "maximum without the scale", "padding attends"),
)
def training(query, key, value, scale_value, how):
    out, peak, total = flash(wide(query), wide(key), wide(value), scale_value, None, how, query.dtype)
    peak = peak / np.float32(scale_value) if how == "maximum without the scale" else peak
    return {"attention_out": out, "softmax_max": peak.repeat(8, -1), "softmax_sum": total.repeat(8, -1)}


@simulates(
    "FlashAttentionScoreGrad",
    f"{TRAINING} dy=1x4x200x64:bf16 softmax_max=1x4x200x8:f32 softmax_sum=1x4x200x8:f32 attention_in=1x4x200x64:bf16",
    pins="input_layout=BNSD",
    right=RIGHT,
    wrong=("no row term", "dk without the scale", "one head of a group", "last query left out"),
)
def training_grad(query, key, value, dy, softmax_max, softmax_sum, attention_in, scale_value, how):
    dtype, heads, scale = query.dtype, query.shape[1], np.float32(scale_value)
    q, upstream = wide(query), wide(dy)
    k, v = (for_each_head(wide(tensor), heads, how) for tensor in (key, value))
    weights = exp(q @ k.swapaxes(-1, -2) * scale - softmax_max[..., :1]) / softmax_sum[..., :1]
    row_term = (upstream * wide(attention_in)).sum(-1, keepdims=True) * (how != "no row term")
    slopes = weights * (upstream @ v.swapaxes(-1, -2) - row_term)
    if how != "plain":
        weights, slopes = through(weights, dtype), through(slopes, dtype)
    dq = slopes @ k * scale
    if how == "last query left out":
        weights[:, :, -1] = slopes[:, :, -1] = 0

    def over_group(gradient):
        grouped = gradient.reshape(len(key), key.shape[1], -1, *gradient.shape[2:])
        return (grouped[:, :, 0] if how == "one head of a group" else grouped.sum(2)).astype(dtype)

    dk = over_group(slopes.swapaxes(-1, -2) @ q * (1 if how == "dk without the scale" else scale))
    return {"dq": dq.astype(dtype), "dk": dk, "dv": over_group(weights.swapaxes(-1, -2) @ upstream)}
