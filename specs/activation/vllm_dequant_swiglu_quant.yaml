opcheck: 2
name: VllmDequantSwigluQuant
summary: vLLM Ascend's DequantSwigluQuant, for MoE experts, whose clamped SwiGLU works on halves and needs no groups.
doc: >-
  It is registered as DequantSwigluQuant, and hides CANN's operator of that name in a process that loads it. A call with
  group_index, or with an int32 x and swiglu_mode 1, runs a kernel with stricter limits.
upstream: vllm-ascend of 2026-08, csrc/moe/dequant_swiglu_quant
releases: [8.5, 9.0, 9.1, 9.2]
socs: [ascend910b, ascend910_93]
include: [_dequant_swiglu_quant.yaml]

dtypes:
  - {T: int32, TBias: [float32, float16, bfloat16, int32], TGroup: int64, dst_type: int8}
  - {T: [float16, bfloat16], TBias: float32, TGroup: int64, dst_type: int8}

let:
  asked_dim: activate_dim
  by_groups: grouped or (T == int32 and swiglu_mode == 1)
  most_columns: (196352 - 1380) // column_bytes // 32 * 64  # it sets 256 more bytes aside than CANN's does
  # In the terms of CANN's operator.
  glu_form: 2 if by_groups and swiglu_mode == 1 else 0
  clamps: clamp_limit > 0

attrs:
  activate_left: {}
  quant_mode: {}
  dst_type: {}
  round_mode: {}
  activate_dim: {}
  swiglu_mode: {choices: [0, 1], doc: "0 is plain. 1 clamps both halves, and applies glu_alpha and glu_bias."}
  clamp_limit: {type: float, default: 0.0, doc: 0 means no clamp.}
  glu_alpha: {type: float, default: 1.0}
  glu_bias: {type: float, default: 0.0}

rules:
  nothing-to-dequantise: null
  needs-scale: {fails: {swiglu_mode: 1, quant_scale: null, quant_offset: null, weight_scale: "f32[1,128]"}}
  mode-ignored:
    message: "with a {T} x and no group_index, swiglu_mode {swiglu_mode} is ignored and plain SwiGLU is computed"
    fails: {example: float-input, with: {swiglu_mode: 1}}
  row-fits-buffer: {hint: "leave out group_index and use swiglu_mode 0, or call SwiGlu and DynamicQuant"}
  has-columns:
    doc: With no rows either, both outputs are empty, and aclnn returns before tiling.
    when: prod(rows) > 0 and (by_groups or (dynamic and T != int32))
    require: C > 0
    message: "the rows of x are empty ({x.shape}), and tiling divides by their length"
    hint: skip the call when there is nothing to quantise
    fails: {example: float-input, with: {x: "f16[4,0]"}}
  not-empty:
    severity: warning
    after: has-columns
    when: by_groups
    require: x.numel > 0
    message: "x is empty ({x.shape}), so aclnn does nothing; in a graph, tiling divides by zero"
    hint: skip the call when there are no rows
    fails: {example: clamped, with: {x: "i32[0,128]", activation_scale: null}}
  clamp-limit-not-negative:
    when: by_groups or level == 'torch'
    require: clamp_limit >= 0
    message: "clamp_limit is {clamp_limit}, but can't be negative"
    suggest: {clamp_limit: 0.0}
    says: [clamp_limit should be non-negative, clamp_limit should be positive finite]
    fails: {example: experts, with: {clamp_limit: -1.0}}

apis:
  torch.ops._C_ascend.npu_dequant_swiglu_quant:
    signature: >-
      (Tensor x, *, Tensor? weight_scale=None, Tensor? activation_scale=None, Tensor? bias=None,
      Tensor? quant_scale=None, Tensor? quant_offset=None, Tensor? group_index=None, bool activate_left=True,
      int quant_mode=0, int swiglu_mode=0, float clamp_limit=0.0, float glu_alpha=1.0, float glu_bias=0.0)
      -> (Tensor y, Tensor scale)
    words: {quant_mode: {"0": static, "1": dynamic}}
    unchecked: [{socs: [ascend950], message: "vLLM Ascend does not build it for this chip, so CANN's DequantSwigluQuant runs"}]

examples:
  dynamic: {}
  experts: {}
  numbered-experts: {}
  static: {}
  float-input: {}
  clamped:
    like: dynamic
    call: {swiglu_mode: 1, clamp_limit: 1.5, glu_alpha: 1.702, glu_bias: 1.0}
    gives: {y: "i8[4,64]"}
  deepseek-v3:
    doc: The shared expert.
    api: torch.ops._C_ascend.npu_dequant_swiglu_quant
    call: {x: "i32[32,4096]", weight_scale: "f32[4096]", activation_scale: "f32[32]", quant_mode: 1, swiglu_mode: 1}
    gives: {y: "i8[32,2048]", scale: "f32[32]"}
