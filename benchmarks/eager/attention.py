"""Causal attention with Qwen3's heads: a training step of 1024 tokens, a prompt, and a step of decoding."""

import torch

from benchmarks.eager import Case, normal

HEADS, KV_HEADS, HEAD_SIZE, TOKENS = 16, 8, 128, 1024
SCALE = HEAD_SIZE**-0.5


def grouped(x):
    """[B, N, S, ·] as [B, Nkv, G·S, ·]."""
    return x.float().reshape(len(x), KV_HEADS, -1, x.shape[-1])


def scores_of(query, key, atten_mask):
    scores = ((grouped(query) * SCALE) @ key.float().mT).view(*query.shape[:3], -1)
    return scores if atten_mask is None else scores.masked_fill_(atten_mask[:TOKENS, :TOKENS], -torch.inf)


def inference(query, key, value, atten_mask=None, **_):
    weights = scores_of(query, key, atten_mask).softmax(-1)
    return {"attention_out": (grouped(weights) @ value.float()).view(query.shape).half()}


def forward(query, key, value, atten_mask, **_):
    scores = scores_of(query, key, atten_mask)
    largest = scores.amax(-1, keepdim=True)
    weights = scores.sub_(largest).exp_()
    total = weights.sum(-1, keepdim=True)
    return {
        "softmax_max": largest.repeat(1, 1, 1, 8),
        "softmax_sum": total.repeat(1, 1, 1, 8),
        "attention_out": ((grouped(weights) @ value.float()).view(query.shape) / total).half(),
    }


def backward(query, key, value, atten_mask, dy, softmax_max, softmax_sum, attention_in, **_):
    p = grouped(scores_of(query, key, atten_mask).sub_(softmax_max[..., :1]).exp_().div_(softmax_sum[..., :1]))
    dy = grouped(dy)
    ds = (dy @ value.float().mT).sub_((dy * grouped(attention_in)).sum(-1, keepdim=True)).mul_(p)
    return {
        "dq": (ds @ key.float() * SCALE).view(query.shape).half(),
        "dk": (ds.mT @ grouped(query) * SCALE).half(),
        "dv": (p.mT @ dy).half(),
    }


def tensors(batch, rows):
    key, value = (normal(batch, KV_HEADS, TOKENS, HEAD_SIZE) for _ in range(2))
    query = normal(batch, HEADS, rows, HEAD_SIZE)
    return {"query": query, "key": key, "value": value, "input_layout": "BNSD", "scale_value": SCALE}


def cases():
    sizes = f"{HEADS}x{TOKENS}x{HEAD_SIZE}"
    causal = tensors(1, TOKENS) | {"atten_mask": torch.ones(2048, 2048, dtype=torch.bool).triu(1), "sparse_mode": 3}
    yield Case("FlashAttentionScore", sizes, causal | {"head_num": HEADS}, forward)
    saved = forward(**causal)
    saved |= {"attention_in": saved.pop("attention_out"), "dy": normal(1, HEADS, TOKENS, HEAD_SIZE)}
    yield Case("FlashAttentionScoreGrad", sizes, causal | saved | {"head_num": HEADS}, backward)
    heads = {"num_heads": HEADS, "num_key_value_heads": KV_HEADS}
    yield Case("PromptFlashAttention", sizes, causal | heads, inference)
    yield Case("IncreFlashAttention", f"8x{sizes}", tensors(8, 1) | heads, inference)
