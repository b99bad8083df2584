"""Gating and routing at the sizes of Qwen3-30B-A3B, and grouped gating at those of DeepSeek-V3."""

import torch

from benchmarks.eager import Case, normal

N, H, E, K = 1024, 2048, 128, 8


def grouped_gating(x, bias, k, k_group, group_count, **_):
    scores = x.double().sigmoid()
    groups = (scores + bias.double()).unflatten(1, (group_count, -1))
    best = groups.topk(2).values.sum(-1).topk(k_group).indices
    kept = torch.zeros(groups.shape[:2], dtype=torch.bool).scatter_(1, best, True)
    experts = groups.masked_fill(~kept[..., None], -torch.inf).flatten(1).topk(k).indices
    y = scores.gather(1, experts)
    return {"y": (y / y.sum(1, keepdim=True)).float(), "expert_idx": experts.int(), "out": scores.float()}


def softmax_gating(x, k):
    y, experts = x.double().softmax(-1).topk(k)
    return {"y": y.float(), "expert_idx": experts.int()}


def permute(tokens, indices):
    order = indices.flatten().argsort(stable=True)
    return {"permute_tokens": tokens[order // K], "sorted_indices": order.argsort().int()}


def route(x, expert_idx, **_):
    rows, row_idx = permute(x, expert_idx).values()
    counts = expert_idx.flatten().bincount(minlength=E)
    return {"expanded_x": rows, "expanded_row_idx": row_idx, "expert_tokens_count_or_cumsum": counts}


def route_and_quantise(x, expert_idx, **_):
    scale = x.float().abs().amax(1) / 127
    routed = route((x.float() / scale[:, None]).round().to(torch.int8), expert_idx)
    return routed | {"expanded_scale": permute(scale, expert_idx)["permute_tokens"]}


def combine(rows, index, weights):
    return (weights.float().view(N, 1, K) @ rows.float()[index].view(N, K, H))[:, 0]


def unpermute(permuted_tokens, sorted_indices, probs):
    return {"unpermuted_tokens": combine(permuted_tokens, sorted_indices, probs).half()}


def finalize(expanded_x, expanded_row_idx, x1, scales, **_):
    return {"y": (x1.float() + combine(expanded_x, expanded_row_idx, scales)).half()}


def gating_backward(x_norm, grad_y, expert_idx, norm_type):
    scores, index, grad = x_norm.double(), expert_idx.long(), grad_y.double()
    chosen = scores.gather(1, index)
    total = chosen.sum(1, keepdim=True)
    grad = (grad - (grad * chosen).sum(1, keepdim=True) / total) / total
    return {"grad_x": torch.zeros_like(scores).scatter_add_(1, index, grad * chosen * (1 - chosen)).float()}


def cases():
    logits = {"x": normal(16384, 256, dtype=torch.float32), "k": K}
    groups = {"k_group": 4, "group_count": 8, "group_select_mode": 1, "norm_type": 1}
    bias = normal(256, dtype=torch.float32, scale=0.1)
    yield Case("MoeGatingTopK", f"16384x256, top {K}", logits | groups | {"bias": bias}, grouped_gating)
    yield Case("MoeGatingTopKSoftmax", f"16384x256, top {K}", logits, softmax_gating)
    scores = logits["x"].sigmoid()
    routed = {"x_norm": scores, "grad_y": torch.randn(16384, K), "expert_idx": scores.topk(K).indices.int()}
    yield Case("MoeGatingTopKBackward", f"16384x256, top {K}", routed | {"norm_type": 1}, gating_backward)

    sizes, x, experts = f"{N}x{H}, {K} of {E} experts", normal(N, H), torch.rand(N, E).topk(K).indices.int()
    yield Case("MoeTokenPermute", sizes, {"tokens": x, "indices": experts}, permute)
    routing = {"x": x, "expert_idx": experts, "expert_num": E}
    yield Case("MoeInitRoutingV2", sizes, routing | {"expert_tokens_count_or_cumsum_flag": 2}, route)
    counted = {"expert_tokens_num_flag": True, "expert_tokens_num_type": 1, "active_expert_range": [0, E]}
    yield Case("MoeInitRoutingV3", sizes, routing | counted | {"quant_mode": 1}, route_and_quantise)

    (rows, index), weights = permute(x, experts).values(), torch.rand(N, K).half()
    call = {"permuted_tokens": rows, "sorted_indices": index, "probs": weights}
    yield Case("MoeTokenUnpermute", sizes, call, unpermute)
    call = {"expanded_x": rows, "expanded_row_idx": index, "x1": x, "scales": weights, "drop_pad_mode": 2}
    yield Case("MoeFinalizeRoutingV2", sizes, call, finalize)
