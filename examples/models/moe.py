"""Runs tokens through MoE layers. `--large` gives them DeepSeek-V3's sizes, for `--shapes-only`."""

import sys

import torch
import torch_npu

IS_LARGE = "--large" in sys.argv
LAYERS, TOKENS, HIDDEN, INNER, EXPERTS, CHOSEN = (58, 4096, 7168, 2048, 256, 8) if IS_LARGE else (2, 32, 64, 32, 8, 2)


def weight(*shape: int) -> torch.Tensor:
    return torch.randn(shape, dtype=torch.bfloat16, device="npu") * shape[-2] ** -0.5


def by_expert(rows: torch.Tensor, weights: torch.Tensor, counts: torch.Tensor) -> torch.Tensor:
    options = {"split_item": 2, "group_type": 0, "group_list_type": 1}
    return torch_npu.npu_grouped_matmul([rows], [weights], group_list=counts, **options)[0]


def moe_layer(x: torch.Tensor) -> tuple[torch.Tensor, torch.Tensor]:
    shares, experts, _ = torch_npu.npu_moe_gating_top_k_softmax(x @ weight(HIDDEN, EXPERTS), k=CHOSEN)
    rows, places, counts, _ = torch_npu.npu_moe_init_routing_v2(
        x,
        experts,
        active_num=TOKENS * CHOSEN,
        expert_num=EXPERTS,
        active_expert_range=[0, EXPERTS],
        expert_tokens_num_type=1,
        expert_tokens_num_flag=True,
    )
    rows = torch_npu.npu_swiglu(by_expert(rows, weight(EXPERTS, HIDDEN, 2 * INNER), counts))
    rows = by_expert(rows, weight(EXPERTS, INNER, HIDDEN), counts)
    return torch_npu.npu_moe_finalize_routing(rows, x, None, None, shares, places, None, drop_pad_mode=2), counts


torch.manual_seed(0)
x = torch.randn(TOKENS, HIDDEN, dtype=torch.bfloat16, device="npu")
for _ in range(LAYERS):
    x, counts = moe_layer(x)
print(f"{tuple(x.shape)}; the first experts of the last layer got {counts[:8].tolist()} tokens")
