opcheck: 2
name: MoeGatingTopKBackward
summary: The gradient of the MoE router MoeGatingTopK with respect to its logits, for sigmoid scores.
upstream: ops-transformer 9.1.0 and 5778144 (9.2), moe/moe_gating_top_k_backward
releases: [8.5, 9.0, 9.1, 9.2]
socs: [{is: ascend910b, since: 9.1}, {is: ascend910_93, since: 9.1}, {is: ascend950, since: 9.2}]
sizes: {N: tokens, E: experts, K: chosen experts}
include: [_caveats.yaml]

dtypes:
  - {T: [float16, bfloat16, float32]}

inputs:
  x_norm:
    doc: Every expert's score, which is the forward call's `out`. The chip writes that only with out_flag.
    dtype: float32
    shape: [N, E]
    typical: {range: [0.02, 0.98]}
    says: ["xNorm: Rank must be 2", "xNorm: Unsupported data type"]
  grad_y:
    dtype: T
    shape: [N, K]
    says: ["gradY: Rank must be 2", "gradY: Must match xNorm on dimension 0", "gradY: Unsupported data type"]
  expert_idx:
    dtype: int32
    shape: [N, K]
    contents: {range: [0, E - 1]}
    typical: {make: opcheck.reference.moe.gating:chosen_experts}
    says: ["expertIdx: Rank must be 2", "expertIdx: Must match", "expertIdx: Unsupported data type"]

attrs:
  renorm: {type: int, default: 0, doc: Reserved.}
  norm_type: {type: int, default: 0, words: {softmax: 0, sigmoid: 1}, doc: "As in the forward call. The default does not run."}
  routed_scaling_factor: {type: float, default: 1.0}
  eps: {type: float, default: 1.0e-20}

outputs:
  grad_x: {dtype: T, shape: [N, E]}

rules:
  sigmoid-only:
    require: norm_type == 1
    message: "norm_type is {norm_type}, but only sigmoid scores (1) have a gradient"
    hint: set norm_type to 1 if the router uses sigmoid; train a softmax router with torch.softmax and torch.topk
    says: ["Attr normType: expected"]
    fails: {norm_type: 0}
  expert-limit:
    require: E <= 2048
    message: "{E} experts are over the limit of 2048"
    says: ["xNorm: Dimension 1 (N) must be less than or equal to 2048"]
    fails: {x_norm: "f32[4,4096]"}
  k-within-experts:
    require: 1 <= K <= E
    message: "a token has {K} chosen experts, but needs from 1 to {E}"
    says: ["gradY: Dimension 1 (K) must be in the range"]
    fails: {x_norm: "f32[4,1]"}
  two-experts:
    socs: [ascend950]
    after: k-within-experts
    require: E >= 2
    message: there is only one expert, but this chip needs at least two
    says: ["of this parameter must be within the range [2, 2048]"]
    fails: {x_norm: "f32[4,1]", grad_y: "f16[4,1]", expert_idx: "i32[4,1]"}
  has-tokens:
    socs: [ascend950]
    require: N > 0
    message: there are no tokens
    hint: skip the call when there are no tokens
    says: [x_norm cannot be an empty tensor]
    fails: {x_norm: "f32[0,16]", grad_y: "f16[0,2]", expert_idx: "i32[0,2]"}
  documented-experts:
    socs: [ascend910b, ascend910_93]
    caveat: docs
    after: k-within-experts
    require: E >= 2
    message: there is only one expert
    fails: {x_norm: "f32[4,1]", grad_y: "f16[4,1]", expert_idx: "i32[4,1]"}
  no-tokens:
    socs: [ascend910b, ascend910_93]
    severity: warning
    require: N > 0
    message: there are no tokens, and tiling divides by their share of a core; what the chip does then is not settled
    hint: skip the call when there are no tokens
    fails: {x_norm: "f32[0,16]", grad_y: "f16[0,2]", expert_idx: "i32[0,2]"}

apis:
  aclnnMoeGatingTopKBackward:
    signature: >-
      (Tensor xNorm, Tensor gradY, Tensor expertIdx, int renorm, int normType, float routedScalingFactor, float eps,
      Tensor! out)
  npu_moe_gating_top_k_backward:
    signature: >-
      (Tensor x_norm, Tensor grad_y, Tensor expertIdx, *, int renorm=0, int norm_type=0,
      float routed_scaling_factor=1.0, float eps=1e-20) -> Tensor

reference: {function: opcheck.reference.moe.gating:gating_top_k_backward, widen: false}

examples:
  basic:
    call: {x_norm: "f32[4,16]", grad_y: "f16[4,2]", expert_idx: "i32[4,2]", norm_type: 1}
    gives: {grad_x: "f16[4,16]"}
  deepseek-v3:
    api: npu_moe_gating_top_k_backward
    call: {x_norm: "f32[32,256]", grad_y: "f32[32,8]", expertIdx: "i32[32,8]", norm_type: 1, routed_scaling_factor: 2.5}
    gives: {grad_x: "f32[32,256]"}
