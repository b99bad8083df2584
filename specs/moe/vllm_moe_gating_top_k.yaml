opcheck: 2
name: VllmMoeGatingTopK
summary: vLLM Ascend's MoE router, which picks each token's top k experts and can renormalise softmax weights on any release.
doc: It is registered as MoeGatingTopK, and hides CANN's operator of that name in a process that loads it.
upstream: vllm-ascend of 2026-08, csrc/moe/moe_gating_top_k
releases: [8.5, 9.0, 9.1, 9.2]
socs: [ascend910b, ascend910_93]
include: [_gating_top_k.yaml]

apis:
  torch.ops._C_ascend.moe_gating_top_k:
    signature: >-
      (Tensor x, int k, int k_group, int group_count, int group_select_mode, int renorm, int norm_type, bool out_flag,
      float routed_scaling_factor, float eps, Tensor? bias_opt=None) -> (Tensor y, Tensor expert_idx, Tensor out)
    with: {bias: bias_opt}
    unchecked: [{socs: [ascend950], message: "vLLM Ascend does not build it for this chip, so CANN's MoeGatingTopK runs"}]

examples:
  softmax: {}
  grouped: {}
  qwen3-moe:
    doc: Qwen3-235B-A22B's router.
    api: torch.ops._C_ascend.moe_gating_top_k
    call:
      x: "f32[32,128]"
      k: 8
      k_group: 1
      group_count: 1
      group_select_mode: 1
      renorm: 1
      norm_type: 0
      out_flag: false
      routed_scaling_factor: 1.0
      eps: 1.0e-20
    gives: {y: "f32[32,8]", expert_idx: "i32[32,8]", out: "f32[32,128]"}
