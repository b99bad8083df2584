opcheck: 2
name: LayerNormV4
summary: Gives each row a mean of 0 and a variance of 1, then weights and shifts it.
upstream: ops-nn norm/layer_norm_v4, at v8.5.0, v9.0.0, v9.1.0 and e5c3fa932
releases: [8.5, 9.0, 9.1, 9.2]

dtypes:
  - {T: float16, TAffine: [float16, float32]}
  - {T: float32, TAffine: float32, socs: [ascend910b, ascend910_93, ascend950]}
  - {T: bfloat16, TAffine: [bfloat16, float32], socs: [ascend910b, ascend910_93, ascend950]}
  - {T: float32, TAffine: float32, socs: [ascend310p], when: level != 'kernel'}  # aclnn runs LayerNormV3 there

let:
  count: normalized_shape.numel
  first: max(x.rank - count, 0)
  normalised: x.shape[first:]
  statistics: "[size if axis < first else 1 for axis, size in enumerate(x.shape)]"
  all_float16: all(not present(t) or t.dtype == float16 for t in (x, gamma, beta))

inputs:
  x: {dtype: T, shape: [...], typical: {spread: [0.001, 8], along: "range(-count, 0)", relative_shift: 1}}
  normalized_shape:
    doc: The sizes of x's last axes, which are normalised together.
    dtype: [int32, int64]
    values: true
    shape: {any: [[_], []]}
    typical: {make: opcheck.reference.norm.last_axes:normalized_sizes}
    says: [Shape of norm_shape should be 1 dimensions]
  gamma:
    optional: true
    dtype: TAffine
    shape: &one-row
      - {when: surely(normalized_shape.values != normalised), is: [...]}
      - {when: 0 < count <= x.rank, is: [...normalised]}
    typical: {spread: 1}
    says: [be equal to weight index]
  beta: {optional: true, dtype: TAffine, shape: *one-row, says: [be equal to bias index], typical: {spread: 1}}

attrs:
  epsilon: {type: float, default: 1e-5, doc: Added to the variance.}

outputs:
  y: {dtype: T, shape: x.shape}
  mean: {dtype: float32, shape: statistics}
  rstd: {dtype: float32, shape: statistics, doc: "1 / sqrt(variance + epsilon)."}

rules:
  rank-limit:
    require: x.rank <= 8
    message: "x has {x.rank} axes, and the limit is 8"
    hint: merge leading axes with a reshape
    says: [cannot be larger than 8 dimensions]
    fails: {x: "f16[1,1,1,1,1,1,2,3,32]"}
  axis-count:
    require: 1 <= count <= x.rank
    message: "normalized_shape has {count} entries, but needs from 1 to x's {x.rank}"
    suggest: {normalized_shape: "x.shape[-1:]"}
    says: [norm_shape_len must be <= xshape rank, normalizedShape len, the number of elements of input normalized_shape]
    fails: {normalized_shape: [1, 2, 3, 32]}
  ends-like-x:
    after: axis-count
    require: normalized_shape.values == normalised
    message: "normalized_shape is {normalized_shape.values}, but x ends in {normalised}"
    suggest: {normalized_shape: normalised}
    says: [be equal to input index]
    fails: {normalized_shape: [16]}
  not-empty:
    when: level == 'kernel'
    require: x.numel > 0
    message: "x is empty ({x.shape})"
    hint: skip the call, or make it through aclnnLayerNorm, which returns at once
    says: [colSize must be greater than 0, rowSize must be greater than 0]
    fails: {x: "f16[0,3,32]"}
  weights-together:
    doc: aclnn fills in the one that is missing.
    until: 8.5
    when: level == 'kernel'
    require: present(gamma) == present(beta)
    message: "{'gamma is given without beta' if present(gamma) else 'beta is given without gamma'}"
    hint: give both, with ones for gamma or zeros for beta
    says: [gamma and beta cannot be passed individually]
    fails: {beta: null}
  impl-mode:
    doc: aclnnLayerNormWithImplMode chooses between precision (0), speed (1) and float16 throughout (2).
    example: impl-mode
    rules:
      impl-mode-range:
        require: implMode in (0, 1, 2)
        message: "implMode is {implMode}, but must be 0, 1 or 2"
        hint: pass 0, which is the most precise
        says: [Expected implMode to be in]
        fails: {implMode: 3}
      impl-mode-float16:
        when: implMode == 2
        require: all_float16
        message: implMode 2 computes in float16, so x, gamma and beta must all be float16
        hint: pass 0, which takes every dtype
        says: [KEEP_FP16 only support all input dtype float16]
        fails: {implMode: 2, gamma: "f32[32]", beta: null}

unchecked:
  - socs: [ascend310p]
    when: level == 'kernel'
    message: this chip has kernels for only some row lengths, which are not recorded

drift:
  dtypes: normalized_shape is a host array that aclnn converts, so either integer dtype is taken on every chip

apis:
  aclnnLayerNorm:
    signature: >-
      (Tensor input, int[] normalizedShape, Tensor? weightOptional, Tensor? biasOptional, float eps, Tensor! out,
      Tensor!? meanOutOptional, Tensor!? rstdOutOptional)
    with: {x: input, gamma: weightOptional, beta: biasOptional, epsilon: eps}
  aclnnFastLayerNorm: {like: aclnnLayerNorm, since: 9.0}
  aclnnLayerNormWithImplMode:
    like: aclnnLayerNorm
    signature: >-
      (Tensor input, int[] normalizedShape, Tensor? weightOptional, Tensor? biasOptional, float eps, Tensor! out,
      Tensor!? meanOutOptional, Tensor!? rstdOutOptional, int implMode=0)
    ignores: [implMode]
    unchecked:
      - {when: implMode == 1 or implMode == 2 and all_float16, message: the modes that trade precision for speed are not modelled}
  torch.native_layer_norm:
    signature: >-
      (Tensor input, SymInt[] normalized_shape, Tensor? weight, Tensor? bias, float eps) -> (Tensor, Tensor, Tensor)
    with: &torch-names {x: input, gamma: weight, beta: bias, epsilon: eps}
    outputs:  # with no rows, torch_npu gives the statistics one axis
      mean: &no-rows {when: "surely(0 in x.shape[:first])", dtype: float32, shape: [0]}
      rstd: *no-rows
  torch.layer_norm:
    signature: >-
      (Tensor input, SymInt[] normalized_shape, Tensor? weight=None, Tensor? bias=None, float eps=1e-05,
      bool cudnn_enable=True) -> Tensor
    with: *torch-names
    ignores: [cudnn_enable]
    returns: [y]

reference: opcheck.reference.norm.last_axes:layer_norm

examples:
  basic:
    call: {x: "f16[2,3,32]", normalized_shape: [32], gamma: "f16[32]", beta: "f16[32]"}
    gives: {y: "f16[2,3,32]", mean: "f32[2,3,1]", rstd: "f32[2,3,1]"}
  two-axes:
    call: {x: "bf16[3,4,16]", normalized_shape: [4, 16], gamma: "f32[4,16]"}
    gives: {y: "bf16[3,4,16]", mean: "f32[3,1,1]", rstd: "f32[3,1,1]"}
  no-weights:
    call: {x: "f32[5,24]", normalized_shape: [24]}
    gives: {y: "f32[5,24]", mean: "f32[5,1]"}
  impl-mode:
    api: aclnnLayerNormWithImplMode
    like: basic
    call: {implMode: 0}
