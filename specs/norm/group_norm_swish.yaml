opcheck: 2
name: GroupNormSwish
summary: Group normalisation followed by Swish, as in diffusion U-Nets.
releases: [8.5, 9.0, 9.1, 9.2]
include: [_group_norm_swish.yaml]

dtypes:
  - {T: float32, TAffine: float32}
  - {T: float16, TAffine: [float16, float32]}
  - {T: bfloat16, TAffine: [bfloat16, float32]}

inputs:
  x:
    dtype: T
    shape: [N, C, ...spatial]
    typical: {spread: [0.001, 8], view: [N * num_groups, C // num_groups * prod(spatial)], relative_shift: 1}
    says: [inputDims can't be smaller than 2, xDtype should be FP16/BF16/FP32]
  gamma:
    dtype: TAffine
    shape: [C]
    says: [shape of gamma must be the same as channel, dtype of gamma and beta must be consistent, dtype of x is float32]
  beta:
    dtype: TAffine
    shape: [C]
    says: [shape of beta must be the same as channel]

attrs:
  num_groups: {aliases: [group]}
  data_format: {}
  eps: {type: float, default: 1e-5}
  activate_swish: {type: bool, default: true}
  swish_scale: {}

outputs:
  y: {dtype: T, shape: x.shape, aliases: [out]}
  mean: {dtype: TAffine, shape: ["x.shape[0]", num_groups]}
  rstd: {dtype: TAffine, shape: ["x.shape[0]", num_groups], doc: "1 / sqrt(variance + eps)."}

rules:
  documented-rank:
    fails: {x: "f16[2,32,1,1,1,1,1,8,8]"}

  not-empty:
    severity: warning
    doc: The docs forbid an empty x, and tiling does not check.
    require: x.numel > 0
    message: "x is empty ({x.shape}), which the docs forbid"
    hint: skip the call when there is nothing to normalise
    fails: {x: "f16[0,32,8,8]"}

apis:
  aclnnGroupNormSwish:
    signature: >-
      (Tensor x, Tensor gamma, Tensor beta, int numGroups, str? dataFormatOptional, float eps, bool activateSwish,
      float swishScale, Tensor! yOut, Tensor! meanOut, Tensor! rstdOut)
  npu_group_norm_swish:
    signature: >-
      (Tensor input, int num_groups, Tensor weight, Tensor bias, float? eps=1e-5, float? swish_scale=1.0)
      -> (Tensor, Tensor, Tensor)
    with: {x: input, gamma: weight, beta: bias}
    gradient:
      function: npu_group_norm_swish_grad
      with: {grad: y.grad, grad_input_mask: "[true, true, true]"}
      gives: [input, weight, bias]

reference: opcheck.reference.norm.groups:group_norm_swish

examples:
  basic:
    call: {x: "f16[2,32,8,8]", gamma: "f16[32]", beta: "f16[32]", num_groups: 8}
    gives: {y: "f16[2,32,8,8]", mean: "f16[2,8]", rstd: "f16[2,8]"}
  float32-affine:
    doc: The statistics take gamma's dtype, not x's.
    call: {x: "bf16[3,12,7]", gamma: "f32[12]", beta: "f32[12]", num_groups: 4, activate_swish: false}
    gives: {y: "bf16[3,12,7]", mean: "f32[3,4]", rstd: "f32[3,4]"}
