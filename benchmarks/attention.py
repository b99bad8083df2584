"""FusedInferAttentionScore's reference beside PyTorch: causal, 8 query heads, 2 key/value heads, head size 128."""

from __future__ import annotations

import subprocess
import sys
from pathlib import Path
from typing import Any

import numpy as np

import opcheck
from benchmarks.harness import Result, best_time

HEADS, KV_HEADS, HEAD_SIZE = 8, 2, 128
SCALE = HEAD_SIZE**-0.5


def causal_call(tokens: int) -> dict[str, Any]:
    rng = np.random.default_rng(0)
    query, key, value = (
        rng.standard_normal((1, heads, tokens, HEAD_SIZE), np.float32).astype(np.float16)
        for heads in (HEADS, KV_HEADS, KV_HEADS)
    )
    return {
        "query": query,
        "key": key,
        "value": value,
        "atten_mask": np.triu(np.ones((2048, 2048), bool), 1),
        "num_heads": HEADS,
        "num_key_value_heads": KV_HEADS,
        "input_layout": "BNSD",
        "sparse_mode": 3,
        "scale": SCALE,
    }


def reference(call: dict[str, Any]) -> Any:
    return opcheck.execute("FusedInferAttentionScore", call)["attention_out"]


def peak_mebibytes(tokens: int) -> float:
    """The most resident memory of a new process that makes the inputs and runs the reference."""
    script = f"""
import resource
from benchmarks.attention import causal_call, reference
reference(causal_call({tokens}))
print(resource.getrusage(resource.RUSAGE_SELF).ru_maxrss)"""
    peak = int(subprocess.check_output([sys.executable, "-c", script], cwd=Path(__file__).parent.parent))
    return peak / (2**20 if sys.platform == "darwin" else 2**10)


def run() -> list[Result]:
    memory = peak_mebibytes(8192)  # first: on Linux a child's peak starts from its parent's

    import torch

    tokens = 4096
    call = causal_call(tokens)

    # Each side takes float16, computes in float32, and rounds to float16.
    def widened() -> list[Any]:
        return [torch.from_numpy(call[name]).float() for name in ("query", "key", "value")]

    def golden() -> Any:
        query, key, value = widened()
        key, value = (x.repeat_interleave(HEADS // KV_HEADS, 1) for x in (key, value))
        scores = (query * SCALE) @ key.transpose(-1, -2)
        scores.masked_fill_(torch.ones(tokens, tokens, dtype=torch.bool).triu(1), -torch.inf)
        return (scores.softmax(-1) @ value).half()

    def fused() -> Any:
        return torch.nn.functional.scaled_dot_product_attention(*widened(), is_causal=True, enable_gqa=True).half()

    np.testing.assert_allclose(reference(call), fused().numpy(), rtol=2e-3, atol=1e-4)
    ours, usual, best = best_time(lambda: reference(call), golden, fused)
    work = "causal attention, 4,096 tokens"
    return [
        Result(work, "PyTorch: matmul, mask, softmax, matmul", ours, usual, limit=1 / 2.5),
        Result(work, "PyTorch's fused CPU kernel", ours, best, limit=1.5),
        Result("causal attention, 8,192 tokens: peak memory", "a budget", memory, 1024, limit=1, unit="MiB"),
    ]
