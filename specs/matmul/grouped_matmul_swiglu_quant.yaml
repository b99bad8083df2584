opcheck: 2
name: GroupedMatmulSwigluQuant
summary: The first matmul of W8A8 or W4A8 MoE experts, fused with SwiGLU and quantisation to int8 for each token.
doc: >-
  For each expert's rows, (gate, up) = x @ weight · weight_scale · x_scale. Then y · y_scale = silu(gate) · up, where
  y_scale takes the row's greatest magnitude to 127.
upstream: ops-transformer v8.5.0, v9.0.0, 9.1.0 and 5778144 (9.2), gmm/grouped_matmul_swiglu_quant
releases: [8.5, 9.0, 9.1, 9.2]
include: [_swiglu_quant.yaml]

apis:
  aclnnGroupedMatmulSwigluQuant:
    signature: >-
      (Tensor x, Tensor weight, Tensor? bias, Tensor? offset, Tensor weightScale, Tensor xScale, Tensor groupList,
      Tensor! output, Tensor! outputScale, Tensor!? outputOffset)
    with: {weight_assistance_matrix: bias}
    ignores: [offset, outputOffset]
    returns: [y, y_scale, null]
  aclnnGroupedMatmulSwigluQuantWeightNZ: {like: aclnnGroupedMatmulSwigluQuant, traits: [needs_nz]}
  npu_grouped_matmul_swiglu_quant:
    signature: >-
      (Tensor x, Tensor weight, Tensor group_list, Tensor weight_scale, Tensor x_scale, *, Tensor? bias=None,
      Tensor? offset=None) -> (Tensor, Tensor, Tensor)
    with: {weight_assistance_matrix: bias}
    ignores: [offset]
    traits: [needs_nz]
    outputs:
      output_offset: {dtype: float32, shape: []}
    returns: [y, y_scale, output_offset]

reference: opcheck.reference.matmul.swiglu_quant:grouped_matmul_swiglu_quant

examples:
  w8a8: {}
  w4a8: {}
  torch:
    doc: The weight shows its tiles.
    api: npu_grouped_matmul_swiglu_quant
    like: w8a8
    call: {weight: "i8[2,2,2,16,32]"}
    gives: {y: "i8[6,32]", y_scale: "f32[6]"}
  qwen3-30b-a3b:
    call: {x: "i8[8,2048]", weight: "i8[2,2048,1536]@NZ", weight_scale: "f32[2,1536]", x_scale: "f32[8]", group_list: "i64[2]"}
    gives: {y: "i8[8,768]", y_scale: "f32[8]"}
