"""Top-k and top-p on Qwen3's vocabulary."""

import torch

from benchmarks.eager import Case, normal

ROWS, VOCABULARY = 32, 151936


def filtered(sorted_value, sorted_indices, p, k):
    kth = sorted_value.gather(1, VOCABULARY - k.long()[:, None])
    kept = sorted_value.masked_fill(sorted_value < kth, -torch.inf)
    dropped = kept.double().softmax(-1).cumsum(-1) <= 1 - p.double()[:, None]
    dropped[:, -1] = False
    return {"out": torch.empty_like(kept).scatter_(1, sorted_indices.long(), kept.masked_fill_(dropped, -torch.inf))}


def cases():
    values, order = normal(ROWS, VOCABULARY, dtype=torch.float32, scale=2).sort()
    filters = {"p": torch.full((ROWS,), 0.95), "k": torch.full((ROWS,), 20).int()}
    call = {"sorted_value": values, "sorted_indices": order.int()} | filters
    yield Case("ApplyTopKTopPWithSorted", f"{ROWS}x{VOCABULARY}", call, filtered)
