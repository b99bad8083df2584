opcheck: 2
name: AddRmsNormQuant
summary: AddRmsNorm, then one or two static quantisations of its result.
doc: Except on ascend950, tiling checks no shape, and the kernel reads past the end of an input that is too short.
upstream: ops-nn norm/add_rms_norm_quant, at v8.5.0, v9.0.0, v9.1.0 and e5c3fa932
releases: [8.5, 9.0, 9.1, 9.2]
include: [_add_rms_norm.yaml]

dtypes:
  - {T: float16, TScale: float32, TZero: int32, dst_type: int8}
  - {T: bfloat16, TScale: bfloat16, TZero: bfloat16, dst_type: int8, socs: &a2 [ascend910b, ascend910_93]}
  - {T: bfloat16, TScale: float32, TZero: int32, dst_type: int8, socs: *a2}
  - {T: [float16, bfloat16], TScale: float32, TZero: [int32, float32], dst_type: &eight-bits [int8, hifloat8, float8_e4m3fn, float8_e5m2], socs: [ascend950]}
  - {T: float32, TScale: float32, TZero: float32, dst_type: *eight-bits, socs: [ascend950]}
  - {T: float16, TScale: float16, TZero: float16, dst_type: *eight-bits, socs: [ascend950]}
  - {T: bfloat16, TScale: bfloat16, TZero: bfloat16, dst_type: *eight-bits, socs: [ascend950]}

let:
  ones: null
  width: prod(normalised)
  # aclnnAddRmsNormQuantV2, which torch_npu calls where it exists, widens the first quantisation's inputs, and checks shapes.
  calls_v2: false
  through_v2: calls_v2 and soc != 'ascend950'
  widens_scales: through_v2 and scales1.dtype == float16 and T != float32
  per_tensor: >-
    div_mode and not present(scales2) and not present(zero_points2)
    and present(zero_points1) and scales1.shape == (1,) and zero_points1.shape == (1,)

inputs:
  x1: {}
  x2: {}
  gamma: {}
  scales1:
    doc: One for each weight of gamma. A single scale is not broadcast.
    dtype:
      - {when: widens_scales, is: float16}
      - is: TScale
    shape: {any: [[...normalised], [...]]}
    typical: &scales [{when: div_mode, range: [0.01, 0.03]}, {range: [30, 100]}]
    says: [The dtype of scales1 must be fp32, The dtype of scales1 should be fp32]
  scales2:
    optional: true
    dtype: TScale
    shape: &like-scales1
      - {socs: [ascend950], is: [...scales1.shape]}
      - {when: through_v2, any: [[...normalised], [...scales1.shape]]}
      - any: [[...normalised], [width], [1, width], [...scales1.shape]]
    typical: *scales
    says: [The dtypes of scales1 and scales2 should be the same]
  zero_points1:
    optional: true
    dtype:
      - {when: through_v2 and zero_points1.dtype == int8, is: int8}
      - is: TZero
    shape: *like-scales1
    typical: {range: [-10, 10]}
    says: [The dtype of zero_points1 or zero_points2 should be]
  zero_points2: {optional: true, dtype: TZero, shape: *like-scales1, typical: {range: [-10, 10]}}
  beta:
    optional: true
    dtype: T
    shape:
      - {when: through_v2 or soc == 'ascend950', is: [...normalised]}
      - any: [[...normalised], [width], [1, width]]
    says: [The dtypes of x1 and beta should be the same]

attrs:
  axis: {type: int, default: -1, doc: Never read.}
  epsilon: {type: float, default: 1e-6, doc: Added to the mean square.}
  div_mode: {type: bool, default: true, doc: Whether the scales divide. Otherwise they multiply.}
  dst_type: {type: dtype, default: int8, says: [attr dst_type only support]}

outputs:
  y1: {dtype: dst_type, shape: x1.shape, standard: quant, rounded_to: T}
  y2:
    doc: Without scales2, upstream leaves a placeholder here that it never writes.
    when: present(scales2)
    dtype: dst_type
    shape: x1.shape
    standard: quant
    rounded_to: T
  x: {dtype: T, shape: x1.shape, doc: x1 + x2.}

rules:
  short-rows: {after: v2-row-length, fails: {x1: "f16[4,8]", x2: "f16[4,8]", gamma: "f16[8]", scales1: "f32[8]"}}
  scale-for-each-weight:
    require: scales1.numel == width
    message: "scales1 has {scales1.numel} values, but a row has {width}"
    hint: pass one for each weight of gamma, repeating a single scale
    says: [Shape Numel check invalid]
    fails: {scales1: "f32[1]"}
  scales-end-like-gamma:
    socs: [ascend950]
    after: scale-for-each-weight
    require: scales1.shape[-1:] == normalised[-1:]
    message: "scales1 is {scales1.shape}, but must end in the same size as gamma, {gamma.shape}"
    hint: give scales1 the shape of gamma
    fails: {scales1: "f32[32,1]"}
  rows-not-empty:
    socs: [ascend950]
    when: level == 'kernel'
    require: width > 0
    message: "the rows are empty (gamma is {gamma.shape})"
    hint: skip the call, or make it through aclnnAddRmsNormQuant, which returns at once
    says: [The shape size of gamma should be greater than 0]
    fails: {x1: "f16[4,0]", x2: "f16[4,0]", gamma: "f16[0]", scales1: "f32[0]"}
  second-zero-points-need-scales:
    doc: Tiling then writes y2, which InferShape leaves a placeholder. The APIs pass a full one.
    socs: [ascend950]
    when: level == 'kernel' and present(zero_points2)
    require: present(scales2)
    message: zero_points2 is given without scales2
    says: [The input shape relationship is invalid]
    fails: {zero_points2: "i32[32]"}
  second-zero-points-unused:
    severity: warning
    after: second-zero-points-need-scales
    when: present(zero_points2)
    require: present(scales2)
    message: zero_points2 is ignored without scales2
    fails: {soc: ascend910b, with: {zero_points2: "i32[32]"}}
  last-axis:
    severity: warning
    when: level != 'torch'
    require: axis in (-1, x1.rank - 1)
    message: "axis is {axis}, but is ignored: the scales always run along gamma's axes"
    fails: {axis: 0}
  v2-api:
    when: through_v2
    example: torch
    rules:
      scales-like-gamma:
        after: scale-for-each-weight
        require: scales1.shape == normalised
        message: "scales1 is {scales1.shape}, but aclnnAddRmsNormQuantV2 needs gamma's shape, {normalised}"
        hint: reshape the scales and zero points like gamma
        fails: {scales1: "f32[1,32]"}
      v2-row-length:
        socs: [ascend310p]
        require: width >= 32 or x1.numel == 0
        message: "a row has {width} elements, but aclnnAddRmsNormQuantV2 needs at least 32 on this chip"
        says: [The gamma tensor's size ... is smaller than]
        fails: {x1: "f16[4,16]", x2: "f16[4,16]", gamma: "f16[16]", scales1: "f32[16]", zero_points1: null}
  torch-npu:
    when: level == 'torch'
    example: torch
    rules:
      torch-last-axis:
        require: axis == -1
        message: "axis is {axis}, but torch_npu takes only -1"
        suggest: {axis: -1}
        says: [axis only support -1]
        fails: {axis: 1}

kernel:
  waives: [second-zero-points-need-scales]

apis:
  aclnnAddRmsNormQuant:
    signature: >-
      (Tensor x1, Tensor x2, Tensor gamma, Tensor scales1, Tensor? scales2Optional, Tensor? zeroPoints1Optional,
      Tensor? zeroPoints2Optional, int axis, float epsilon, bool divMode, Tensor! y1Out, Tensor! y2Out, Tensor! xOut)
    with: {dst_type: y1Out.dtype}
  aclnnAddRmsNormQuantV2:
    like: aclnnAddRmsNormQuant
    signature: >-
      (Tensor x1, Tensor x2, Tensor gamma, Tensor scales1, Tensor? scales2Optional, Tensor? zeroPoints1Optional,
      Tensor? zeroPoints2Optional, Tensor? betaOptional, int axis, float epsilon, bool divMode, Tensor! y1Out,
      Tensor! y2Out, Tensor!? xOut, Tensor!? rmsNormOut)
    traits: [calls_v2]
    returns: [y1, y2, x, null]
    outputs: &full-y2  # even without scales2, y2 must be like y1
      y2: {dtype: dst_type, shape: x1.shape}
    runs:
      - {when: soc == 'ascend950' or present(rmsNormOut) or (present(beta) and per_tensor), is: AddRmsNormQuantV2}
  npu_add_rms_norm_quant:
    signature: >-
      (Tensor x1, Tensor x2, Tensor gamma, Tensor scales1, Tensor? zero_points1, Tensor? beta=None,
      Tensor? scales2=None, Tensor? zero_points2=None, *, int axis=-1, float epsilon=1e-06, bool div_mode=True,
      int? dst_type=None) -> (Tensor, Tensor, Tensor)
    traits: [calls_v2]
    outputs: *full-y2
    runs:
      - {when: present(beta) and (soc == 'ascend950' or per_tensor), is: AddRmsNormQuantV2}

reference: opcheck.reference.norm.last_axes:add_rms_norm_quant

examples:
  basic:
    call: {x1: "f16[4,32]", x2: "f16[4,32]", gamma: "f16[32]", scales1: "f32[32]"}
    gives: {y1: "i8[4,32]", y2: null, x: "f16[4,32]"}
  two-quantisations:
    call:
      x1: "bf16[2,3,32]"
      x2: "bf16[2,3,32]"
      gamma: "bf16[32]"
      scales1: "bf16[32]"
      scales2: "bf16[32]"
      zero_points1: "bf16[32]"
      zero_points2: "bf16[32]"
      beta: "bf16[32]"
      div_mode: false
    gives: {y1: "i8[2,3,32]", y2: "i8[2,3,32]", x: "bf16[2,3,32]"}
  float8:
    like: basic
    soc: ascend950
    call: {dst_type: float8_e4m3fn}
    gives: {y1: "float8_e4m3fn[4,32]"}
  torch:
    like: basic
    api: npu_add_rms_norm_quant
    call: {zero_points1: "i32[32]"}
    gives: {y1: "i8[4,32]"}
