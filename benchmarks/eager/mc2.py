"""Both halves of an expert layer on 2 x 2 ranks, with the matrices of Qwen3-30B-A3B. H is cut over tp."""

import torch

import opcheck
from benchmarks.eager import Case, normal

EP, TP, LOCAL, C, H, M = 2, 2, 4, 128, 2048, 768
GRID = {"group_ep": "ep", "group_tp": "tp", "ep_world_size": EP, "tp_world_size": TP}


def per_rank(*shape, scale=1.0):
    return opcheck.PerRank(normal(*shape, scale=scale) for _ in range(EP * TP))


def on_grid(tensors):
    return torch.stack(tensors).float().unflatten(0, (EP, TP))


def gather_matmul(x, weight, **_):
    blocks = on_grid(x).view(EP, TP, EP, LOCAL, C, H // TP)
    tokens = blocks.permute(2, 3, 0, 4, 1, 5).reshape(EP, 1, LOCAL, EP * C, H)
    return {"y1": torch.nn.functional.silu(tokens @ on_grid(weight)).half().flatten(0, 1)}


def matmul_scatter(x, weight, **_):
    total = (on_grid(x) @ on_grid(weight)).sum(1).view(EP, LOCAL, EP, C, TP, H // TP)
    return {"y": total.permute(2, 4, 0, 1, 3, 5).reshape(EP * TP, EP * LOCAL, C, H // TP).half()}


def cases():
    sizes = f"{EP}x{TP} ranks, {EP * LOCAL} experts of {H}x{M}"
    call = {"x": per_rank(EP * LOCAL, C, H // TP), "weight": per_rank(LOCAL, H, M // TP, scale=0.02), "act_type": 2}
    yield Case("AlltoAllAllGatherBatchMatMul", sizes, GRID | call, gather_matmul)
    call = {"x": per_rank(LOCAL, EP * C, M // TP), "weight": per_rank(LOCAL, M // TP, H, scale=0.02)}
    yield Case("BatchMatMulReduceScatterAlltoAll", sizes, GRID | call, matmul_scatter)
