"""An expert-parallel layer's exchanges and fused matmuls, with the widths of Qwen3-30B-A3B."""

import torch

import opcheck
from benchmarks.eager import Case, normal

EP, EXPERTS, TOKENS, K, H, INNER = 4, 128, 64, 8, 2048, 768
LOCAL, ROOM = EXPERTS // EP, EP * TOKENS * K
GROUP = {"group_ep": "ep", "ep_world_size": EP, "ep_rank_id": 0, "moe_expert_num": EXPERTS}


def whole_numbers(*shape):
    return torch.randint(-128, 128, shape, dtype=torch.int8)


def quantised(rows):
    scale = rows.abs().amax(-1) / 127
    return (rows / scale[:, None]).round().to(torch.int8), scale


def slots_by_rank(expert_ids):
    ids = torch.stack(expert_ids).flatten()
    return ids.argsort(stable=True).split(torch.bincount(ids // LOCAL, minlength=EP).tolist())


def dispatch(x, expert_ids, **_):
    tokens = torch.cat(x)
    expand_x, scales = torch.zeros(EP, ROOM, H, dtype=torch.int8), torch.zeros(EP, ROOM)
    for rank, slots in enumerate(slots_by_rank(expert_ids)):
        expand_x[rank, : len(slots)], scales[rank, : len(slots)] = quantised(tokens[slots // K].float())
    return {"expand_x": expand_x, "dynamic_scales": scales}


def combine(expand_x, expert_ids, expert_scales, **_):
    """Like the reference, it first joins the ranks' tensors into one."""
    weights, x = torch.stack(expert_scales).flatten(), torch.zeros(EP * TOKENS, H)
    for rows, slots in zip(torch.stack(expand_x), slots_by_rank(expert_ids), strict=True):
        x.index_add_(0, slots // K, rows[: len(slots)].float() * weights[slots, None])
    return {"x": x.bfloat16().view(EP, TOKENS, H)}


def re_routing(tokens, expert_token_num_per_rank):
    experts = torch.arange(LOCAL).repeat(EP).repeat_interleave(expert_token_num_per_rank.flatten())
    order = experts.argsort(stable=True)
    return {"permute_tokens": tokens[order], "permute_token_idx": order}


def init_routing(x, row_idx, expert_idx, **_):
    experts, order = expert_idx.flatten().sort(stable=True)
    numbers = row_idx.flatten()[order]
    return {"expanded_x": x[numbers % len(x)], "expanded_row_idx": numbers.argsort(), "expanded_expert_idx": experts}


def permute_grad(permuted_output_grad, sorted_indices, **_):
    return {"input_grad": permuted_output_grad[sorted_indices].view(-1, K, H).float().sum(1).half()}


def unpermute_grad(permuted_tokens, unpermuted_tokens_grad, sorted_indices, probs):
    grad, rows = unpermuted_tokens_grad.float()[:, None], torch.empty_like(permuted_tokens)
    rows[sorted_indices] = (grad * probs[..., None]).view(-1, H).half()
    return {"permuted_tokens_grad": rows, "probs_grad": (permuted_tokens[sorted_indices].view(-1, K, H) * grad).sum(-1)}


def permute_with_map_grad(permuted_token_output_grad, sorted_indices, **_):
    return {"tokens_grad_out": permute_grad(permuted_token_output_grad, sorted_indices)["input_grad"]}


def swiglu_quant(x, weight, weight_scale, x_scale, group_list):
    matrices = weight.permute(0, 2, 3, 1, 4).reshape(len(weight), H, 2 * INNER)
    groups = zip(x.tensor_split(group_list[:-1]), matrices, weight_scale, strict=True)
    both = torch.cat([rows.float() @ matrix.float() * scale for rows, matrix, scale in groups]) * x_scale[:, None]
    gate, up = both.chunk(2, -1)
    return dict(zip(("y", "y_scale"), quantised(torch.nn.functional.silu(gate) * up), strict=True))


def all_reduce(x1, x2, **_):
    total = sum(rows.float() @ weight.float() for rows, weight in zip(x1, x2, strict=True))
    return {"y": total.half().repeat(EP, 1, 1)}


def cases():
    def per_rank(make):
        return opcheck.PerRank(make() for _ in range(EP))

    sizes = f"{EP} ranks, {TOKENS}x{H} to {K} of {EXPERTS} experts"
    routed = GROUP | {"expert_ids": per_rank(lambda: torch.rand(TOKENS, EXPERTS).topk(K).indices.int())}
    call = routed | {"x": per_rank(lambda: normal(TOKENS, H))}
    yield Case("MoeDistributeDispatchV2", sizes, call | {"quant_mode": 2}, dispatch)
    sent = opcheck.execute("MoeDistributeDispatchV2", call)
    call = routed | {
        "expand_x": per_rank(lambda: normal(ROOM, H, dtype=torch.bfloat16)),
        "assist_info_for_combine": sent["assist_info_for_combine"],
        "ep_send_counts": sent["ep_recv_count"],
        "expert_scales": per_rank(lambda: torch.rand(TOKENS, K)),
    }
    yield Case("MoeDistributeCombineV2", sizes, call, combine)

    counts = torch.bincount(torch.randint(EP * LOCAL, (8192,)), minlength=EP * LOCAL).view(EP, LOCAL)
    yield Case(
        "MoeReRouting", f"8192x{H}", {"tokens": normal(8192, H), "expert_token_num_per_rank": counts}, re_routing
    )
    call = {
        "x": normal(1024, H),
        "row_idx": torch.arange(1024 * K).view(K, -1).T.contiguous().int(),
        "expert_idx": torch.rand(1024, EXPERTS).topk(K).indices.int(),
        "active_num": 1024,
    }
    yield Case("MoeInitRouting", f"1024x{H} to {K} of {EXPERTS} experts", call, init_routing)

    sizes, rows = f"1024x{H}, {K} experts each", normal(1024 * K, H)
    order = {"sorted_indices": torch.randperm(1024 * K).int()}
    yield Case("MoeTokenPermuteGrad", sizes, order | {"permuted_output_grad": rows, "num_topk": K}, permute_grad)
    call = order | {"permuted_tokens": rows, "unpermuted_tokens_grad": normal(1024, H), "probs": torch.rand(1024, K)}
    yield Case("MoeTokenUnpermuteGrad", sizes, call, unpermute_grad)
    call = order | {"permuted_token_output_grad": rows, "num_experts": EXPERTS, "tokens_num": 1024}
    yield Case("MoeTokenPermuteWithRoutingMapGrad", sizes, call, permute_with_map_grad)

    call = {
        "x": whole_numbers(512, H),
        "weight": whole_numbers(8, 2 * INNER // 32, H // 16, 16, 32),
        "weight_scale": torch.rand(8, 2 * INNER) / 2000,
        "x_scale": torch.rand(512) / 100 + 0.005,
        "group_list": torch.arange(1, 9) * 64,
    }
    yield Case("npu_grouped_matmul_swiglu_quant", f"512 tokens, 8 experts of {H}x{2 * INNER}", call, swiglu_quant)
    call = {"x1": per_rank(lambda: normal(512, 1024)), "x2": per_rank(lambda: normal(1024, H, scale=0.02))}
    yield Case("MatmulAllReduce", f"{EP} ranks, 512x1024x{H}", call | {"group": "tp", "rank_size": EP}, all_reduce)
