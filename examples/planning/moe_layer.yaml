# One rank's share of an MoE layer, as it decodes one token for each of `batch` requests. EP ranks split the experts.
# EP and batch come from --over. The other names come from the model's config.
# A rank has room for the most rows that can reach it: every token of every rank, once for each expert that it may pick.

- id: router
  op: npu_moe_gating_top_k_softmax
  inputs:
    x: dtype[batch, num_experts]
  attrs:
    k: num_experts_per_tok

- id: dispatch
  op: npu_moe_distribute_dispatch_v2
  inputs:
    x: dtype[batch, hidden_size]
    expert_ids: int32[batch, num_experts_per_tok]
  attrs: &group
    group_ep: experts
    ep_world_size: EP
    ep_rank_id: 0
    moe_expert_num: num_experts

- id: gate-up
  op: GroupedMatmul
  inputs:
    x: &rows dtype[batch * EP * min(num_experts/EP, num_experts_per_tok), hidden_size]
    weight: dtype[num_experts/EP, hidden_size, 2 * moe_intermediate_size]
    group_list: &counts even_split(batch * num_experts_per_tok, num_experts/EP)
  attrs: &by-counts
    group_type: 0
    group_list_type: 1
    split_item: 3

- id: swiglu
  op: npu_swiglu
  inputs:
    self: dtype[batch * EP * min(num_experts/EP, num_experts_per_tok), 2 * moe_intermediate_size]

- id: down
  op: GroupedMatmul
  inputs:
    x: dtype[batch * EP * min(num_experts/EP, num_experts_per_tok), moe_intermediate_size]
    weight: dtype[num_experts/EP, moe_intermediate_size, hidden_size]
    group_list: *counts
  attrs: *by-counts

- id: combine
  op: npu_moe_distribute_combine_v2
  inputs:
    expand_x: *rows
    expert_ids: int32[batch, num_experts_per_tok]
    expert_scales: float32[batch, num_experts_per_tok]
    assist_info_for_combine: int32[128 * batch * EP * min(num_experts/EP, num_experts_per_tok)]
    ep_send_counts: int32[num_experts]
  attrs: *group
