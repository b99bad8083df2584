"""The routing-map operators at the sizes of Qwen3-30B-A3B: 8 of 128 experts, and a hidden size of 2048."""

import torch

from benchmarks.eager import Case, normal

T, H, E, K = 1024, 2048, 128, 8


def permute(tokens, routing_map, probs, num_out_tokens):
    expert, token = routing_map.T.nonzero(as_tuple=True)
    indices = token.argsort(stable=True).int()
    return {"permute_tokens": tokens[token], "permute_probs": probs[token, expert], "sorted_indices": indices}


def unpermute(permuted_tokens, sorted_indices, routing_map, probs):
    weights = probs[routing_map]
    total = weights.float().view(T, 1, K) @ permuted_tokens.float()[sorted_indices].view(T, K, H)
    return {"unpermuted_tokens": total[:, 0].half(), "permute_probs": weights}


def unpermute_grad(unpermuted_tokens_grad, out_index, permute_token_id, routing_map, permuted_tokens, probs):
    g = unpermuted_tokens_grad.float()
    rows, probs_grad = torch.zeros(T * K, H), torch.zeros(T, E)
    rows[out_index] = (g[:, None] * probs.float()[routing_map].view(T, K, 1)).view(T * K, H)
    probs_grad[routing_map] = (permuted_tokens.float()[out_index].view(T, K, H) @ g[..., None]).flatten()
    return {"permuted_tokens_grad": rows.half(), "probs_grad": probs_grad.half()}


def cases():
    sizes = f"{T}x{H}, {K} of {E} experts"
    routing = {"routing_map": torch.rand(T, E).argsort(1) < K, "probs": torch.rand(T, E).half()}
    call = routing | {"tokens": normal(T, H), "num_out_tokens": T * K}
    yield Case("MoeTokenPermuteWithRoutingMap", sizes, call, permute)
    permuted = permute(**call)
    shared, indices = routing | {"permuted_tokens": permuted["permute_tokens"]}, permuted["sorted_indices"]
    yield Case("MoeTokenUnpermuteWithRoutingMap", sizes, shared | {"sorted_indices": indices}, unpermute)
    call = shared | {"unpermuted_tokens_grad": normal(T, H), "out_index": indices, "permute_token_id": indices}
    yield Case("MoeTokenUnpermuteWithRoutingMapGrad", sizes, call, unpermute_grad)
