opcheck: 2
name: GroupNormSwishGrad
summary: The gradient of GroupNormSwish, from the saved mean and rstd.
doc: >
  When one of its checks fails, upstream's tiling prints a line and reports success, with no cores assigned.
  Nothing is computed, so these are errors here.
releases: [8.5, 9.0, 9.1, 9.2]
include: [_group_norm_swish.yaml]

let:
  # How many elements of an image fit the on-chip buffer of A2 and A3, beside a group's 16-bit weights.
  room: 4069 - align(C // num_groups, 16)

dtypes:
  - {T: [float32, float16, bfloat16]}

inputs:
  dy:
    dtype: T
    shape: [N, C, ...spatial]
    says: [dy shape should be same with x shape, Input dtypeBytes is not same]
  mean:
    dtype: T
    shape: [N, num_groups]
    typical: {from: GroupNormSwish.mean}
    says: ["group_num shuold be same with mean.shape[1]", "mean.shape[0] should be same with N"]
  rstd:
    dtype: T
    shape: [N, num_groups]
    typical: {from: GroupNormSwish.rstd}
    says: [Shape of mean and rstd not same, Dim of mean and rstd should be 2]
  x:
    dtype: T
    shape: [N, C, ...spatial]
    typical: {spread: [0.001, 8], view: [N * num_groups, C // num_groups * prod(spatial)], relative_shift: 1}
  gamma: {dtype: T, shape: [C], says: ["Shape of gamma should be (C,)"]}
  beta: {dtype: T, shape: [C], says: ["Shape of beta should be (C,)"]}

attrs:
  num_groups: {aliases: [group]}
  data_format: {}
  swish_scale: {}
  dgamma_is_require: {type: bool, default: true, doc: "If false, dgamma keeps its shape and holds nothing."}
  dbeta_is_require: {type: bool, default: true, doc: "If false, dbeta keeps its shape and holds nothing."}

outputs:
  dx: {dtype: T, shape: dy.shape, aliases: [grad_x]}
  dgamma: {dtype: T, shape: gamma.shape, aliases: [grad_weight]}
  dbeta: {dtype: T, shape: gamma.shape, aliases: [grad_bias]}

rules:
  documented-rank:
    fails: {dy: "f16[2,32,1,1,1,1,1,8,8]", x: "f16[2,32,1,1,1,1,1,8,8]"}

  not-empty:
    require: N > 0 and C > 0 and all(size > 0 for size in spatial)
    message: "x is empty: {x.shape}"
    hint: skip the call when there is nothing to normalise
    says: [N x G should not be 0, HxW should not be 0]
    fails: {dy: "f16[2,32,8,0]", x: "f16[2,32,8,0]"}

  group-size:
    after: groups-divide-channels
    rules:
      group-fits-buffer:
        require: C // num_groups <= 4000
        message: "each group has {C // num_groups} channels, and the limit is 4000"
        says: [over the operator's current carrying capacity]
        fails: {example: wide-group, with: {dy: "f16[1,4001]", x: "f16[1,4001]", gamma: "f16[4001]", beta: "f16[4001]"}}

      group-nearly-too-wide:
        doc: The docs allow up to 4000, but tiling needs room for a strip of 128 elements, or for exactly one image.
        after: [group-fits-buffer, not-empty]
        socs: [ascend910b, ascend910_93]
        when: T != float32
        require: C // num_groups <= 3936 or room // align(prod(spatial), 16) == 1
        message: "each group has {C // num_groups} channels, but with {T} and {prod(spatial)} elements in a channel, the limit is 3936"
        hint: use more groups, or float32
        says: [mode2UbCapacityEle should not be zero]
        fails: {example: wide-group, with: {dy: "f16[1,4000]", x: "f16[1,4000]", gamma: "f16[4000]", beta: "f16[4000]"}}

apis:
  aclnnGroupNormSwishGrad:
    signature: >-
      (Tensor dy, Tensor mean, Tensor rstd, Tensor x, Tensor gamma, Tensor beta, int numGroups,
      str? dataFormatOptional, float swishScale, bool dgammaIsRequire, bool dbetaIsRequire,
      Tensor! dxOut, Tensor! dgammaOut, Tensor! dbetaOut)
  npu_group_norm_swish_grad:
    signature: >-
      (Tensor grad, Tensor input, int num_groups, Tensor weight, Tensor bias, Tensor mean, Tensor rstd,
      bool[3] grad_input_mask, float? swish_scale=1.0) -> (Tensor, Tensor, Tensor)
    with:
      dy: grad
      x: input
      gamma: weight
      beta: bias
      dgamma_is_require: grad_input_mask[1]
      dbeta_is_require: grad_input_mask[2]

reference: opcheck.reference.norm.groups:group_norm_swish_grad

examples:
  basic:
    call:
      dy: "f16[2,32,8,8]"
      mean: "f16[2,8]"
      rstd: "f16[2,8]"
      x: "f16[2,32,8,8]"
      gamma: "f16[32]"
      beta: "f16[32]"
      num_groups: 8
    gives: {dx: "f16[2,32,8,8]", dgamma: "f16[32]", dbeta: "f16[32]"}
  wide-group:
    doc: One group, and no axes after C.
    call: {dy: "f16[1,96]", mean: "f16[1,1]", rstd: "f16[1,1]", x: "f16[1,96]", gamma: "f16[96]", beta: "f16[96]", num_groups: 1}
    gives: {dx: "f16[1,96]"}
