opcheck: 2
name: VllmGroupedMatmulSwigluQuant
summary: vLLM Ascend's first matmul of W8A8 MoE experts, fused with a SwiGLU that may be clamped, and quantisation to int8.
doc: It is CANN's GroupedMatmulSwigluQuant, but with a `limited` above 0, gate is at most that and up within ± that.
upstream: vllm-ascend of 2026-08, csrc/gmm/grouped_matmul_swiglu_quant
releases: [8.5, 9.0, 9.1, 9.2]
include: [_swiglu_quant.yaml]

attrs:
  is_enable_weight_assistance_matrix: {}
  dequant_mode: {}
  limited: {type: float, default: 0.0, doc: 0 means no clamp.}

rules:
  limit-not-negative:
    require: limited >= 0
    message: "limited is {limited}; for no clamp, pass 0"
    suggest: {limited: 0.0}
    says: [limited should be non-negative]
    fails: {limited: -1.0}
  no-clamp-for-int4:
    doc: Nothing refuses it, so the result is wrong with no message.
    when: w4
    after: limit-not-negative
    require: limited == 0
    message: "limited is {limited}, but the kernel for int4 weights never clamps"
    hint: if the model needs the clamp, run the matmul and the SwiGLU as separate operators
    fails: {example: w4a8, with: {limited: 7.0}}
  plain-shape:
    doc: The function sizes its result by the weight's third axis.
    when: level == 'torch'
    require: not tiled
    message: "{api} takes only a weight of shape [E, K, N], not one that shows its tiles"
    hint: pass the weight in NZ under its plain shape
    says: [Expected tensor for output to have same size]
    fails: {example: torch, with: {weight: "i8[2,2,2,16,32]"}}

apis:
  torch.ops._C_ascend.grouped_matmul_swiglu_quant_weight_nz:
    signature: >-
      (Tensor x, Tensor weight, Tensor weight_scale, Tensor x_scale, Tensor group_list, *, Tensor? bias=None,
      Tensor? offset=None, float swiglu_limit=0.0) -> (Tensor output, Tensor output_scale, Tensor output_offset)
    with: {weight_assistance_matrix: bias, limited: swiglu_limit}
    ignores: [offset]
    traits: [needs_nz]
    outputs:
      output_offset: {dtype: float32, shape: []}
    returns: [y, y_scale, output_offset]
  torch.ops._C_ascend.grouped_matmul_swiglu_quant: {like: torch.ops._C_ascend.grouped_matmul_swiglu_quant_weight_nz}

reference: opcheck.reference.matmul.swiglu_quant:grouped_matmul_swiglu_quant

examples:
  w8a8: {}
  w4a8: {}
  torch:
    api: torch.ops._C_ascend.grouped_matmul_swiglu_quant_weight_nz
    like: w8a8
    call: {limited: 1.0}
    gives: {y: "i8[6,32]", y_scale: "f32[6]"}
  qwen3-30b-a3b:
    call: {x: "i8[8,2048]", weight: "i8[2,2048,1536]@NZ", weight_scale: "f32[2,1536]", x_scale: "f32[8]", group_list: "i64[2]"}
    gives: {y: "i8[8,768]", y_scale: "f32[8]"}
