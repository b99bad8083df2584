"""The rotary embeddings at the sizes of Qwen3-8B, and InterleaveRope at those of DeepSeek-V3."""

import torch

from benchmarks.eager import Case, normal

S, N, NK, D = 1024, 32, 8, 128


def rotate(x):
    first, second = x.chunk(2, -1)
    return torch.cat([-second, first], -1)


def embed(x, cos, sin):
    x = x.float()
    return (x * cos.float() + rotate(x) * sin.float()).half()


def backward(dy, cos, sin, x):
    dy, x = dy.float(), x.float()
    return {
        "dx": (dy * cos.float() - rotate(dy * sin.float())).half(),
        "dcos": (dy * x).sum(2, keepdim=True).half(),
        "dsin": (dy * rotate(x)).sum(2, keepdim=True).half(),
    }


def query_and_key(query, key, cos, sin):
    return {"query": embed(query, cos, sin), "key": embed(key, cos, sin)}


def interleaved(x, cos, sin):
    return {"y": embed(x.unflatten(-1, (-1, 2)).transpose(-1, -2).flatten(-2), cos, sin)}


def from_table(positions, query, key, cos_sin_cache, head_size):
    cos, sin = (half.repeat(1, 2)[:, None] for half in cos_sin_cache[positions].chunk(2, -1))
    query, key = (embed(x.view(S, -1, head_size), cos, sin).flatten(1) for x in (query, key))
    return {"queryOut": query, "keyOut": key}


def cases():
    sizes, x = f"{S}x{N}x{D}", normal(1, S, N, D)
    table = {"cos": normal(1, S, 1, D).cos(), "sin": normal(1, S, 1, D).sin()}
    yield Case("RotaryPositionEmbedding", sizes, table | {"x": x}, lambda **call: {"y": embed(**call)})
    yield Case("RotaryPositionEmbeddingGrad", sizes, table | {"x": x, "dy": normal(1, S, N, D)}, backward)
    yield Case("ApplyRotaryPosEmb", sizes, table | {"query": x, "key": normal(1, S, NK, D)}, query_and_key)
    call = {"x": normal(1, 128, S, 64), "cos": normal(1, 1, S, 64).cos(), "sin": normal(1, 1, S, 64).sin()}
    yield Case("InterleaveRope", f"128x{S}x64", call, interleaved)
    call = {"positions": torch.randperm(S), "query": normal(S, N * D), "key": normal(S, NK * D), "head_size": D}
    yield Case("npu_mrope", sizes, call | {"cos_sin_cache": normal(S, D).cos()}, from_table)
