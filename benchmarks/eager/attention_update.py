"""AttentionUpdate on four chunks of context, for 256 tokens of DeepSeek-V3's 128 heads."""

import torch

from benchmarks.eager import Case, normal

PARTS, ROWS, D = 4, 256 * 128, 128


def merge(lse, go, update_type):
    parts = torch.stack(lse).double()
    output = sum(share[:, None] * part.float() for share, part in zip(parts.softmax(0).float(), go, strict=True))
    return {"output": output.half(), "lse_m": parts.logsumexp(0).float()}


def cases():
    lse, go = [normal(ROWS, dtype=torch.float32) for _ in range(PARTS)], [normal(ROWS, D) for _ in range(PARTS)]
    yield Case("AttentionUpdate", f"{PARTS}x{ROWS}x{D}", {"lse": lse, "go": go, "update_type": 1}, merge)
