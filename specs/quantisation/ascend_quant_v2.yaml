opcheck: 2
name: AscendQuantV2
summary: "Static quantisation: rounds x · scale + offset."
upstream: ops-nn quant/ascend_quant_v2, at v8.5.0, v9.0.0, v9.1.0 and e5c3fa932
releases: [8.5, 9.0, 9.1, 9.2]
include: [_narrow_result.yaml]

dtypes:
  - {T: [float16, float32], dst_type: int8}
  - {T: &floats [float16, bfloat16, float32], dst_type: [int8, int4], socs: &newer [ascend910b, ascend910_93, ascend950]}
  - {T: *floats, dst_type: int32, socs: *newer, when: level != 'kernel'}
  - {T: *floats, dst_type: [hifloat8, float8_e4m3fn, float8_e5m2], socs: [ascend950]}

let:
  # torch_npu takes any axis from -1 up as the last, and so does ascend310p's tiling with any axis at all.
  asked_axis: -1 if (level == 'torch' and axis >= -1) or (level == 'kernel' and soc == 'ascend310p') else axis
  axis_count: max(x.rank, 1)
  along: asked_axis + axis_count if asked_axis < 0 else asked_axis
  axis_is_allowed: max(axis_count - 2, 0) <= along < axis_count
  channels: prod(x.shape[along:along + 1])
  ones: "[1 for size in x.shape]"
  upright: "[size if index == along else 1 for index, size in enumerate(x.shape)]"

inputs:
  x: {dtype: T, shape: [...], formats: [ND], typical: {spread: [0.125, 1]}}
  scale:
    doc: Multiplies x. One value, or one for each position along axis.
    dtype:
      - {when: level != 'kernel' and T == float32, is: [float32, float16, bfloat16]}  # aclnn casts it
      - is: T
    shape:
      - {when: surely(not axis_is_allowed), is: [...]}
      - {when: level == 'kernel', any: [[channels], [1], [...upright], [...ones], []]}
      - any: [[channels], [1], [...upright], [...ones]]
    typical: [{when: sqrt_mode, range: [2, 10]}, {when: dst_type == int8, range: [20, 120]}, {range: [2, 7]}]
    says:
      - x and scale is invalid
      - compatible with scale
      - scale dimNum must be same as x dimNum or 1
      - should be same as x dim
      - The shape dim of scale/offset must be the same as x
      - of scale/offset must be equal to shape
      - The shape size of scale/offset should be equal to
      - of x must be same as scale and offset
      - all dimensions except the dimension specified by axis should be 1
      - scale and offset not support scalar
  offset:
    optional: true
    dtype: scale.dtype
    shape:
      - {when: scale.rank <= 1 and scale.numel == 1, any: [[...scale.shape], [1], []]}
      - is: [...scale.shape]
    typical: {range: [-3, 3]}
    says: [The shapes of scale and offset must be the same, dim of scale must be the same as dim of offset]

attrs:
  sqrt_mode: {type: bool, default: false, doc: Whether scale multiplies twice.}
  round_mode:
    doc: round takes a tie to the even neighbour.
    type: string
    default: round
    choices: [round, floor, ceil, trunc, hybrid]
    says: [The value of round_mode must be in]
  dst_type:
    type: dtype
    default: int8
    words: {"-1": variant, "28": variant}  # undefined, which is refused; variant stands in, as no tensor has it
    says: [Parameter dst_type of AscendQuantV2 has incorrect dtype]
  axis: {type: int, default: -1, doc: The axis along which scale and offset run.}

rules:
  int4-in-pairs: {fails: {x: "f16[4,33]", scale: "f16[33]", dst_type: int4}}
  int4-in-eights: {fails: {example: packed, with: {x: "f16[4,36]", scale: "f16[36]"}}}
  rank-range:
    when: level != 'kernel'
    require: (0 if api == 'aclnnAscendQuant' else 1) <= x.rank <= 8
    message: "x has {x.rank} axes, but needs from 1 to 8"
    hint: reshape it to rows and columns
    says: [input x not support scalar, cannot be larger than 8 dimensions]
    fails: {example: packed, with: {x: "f16[1,1,1,1,1,1,1,4,32]"}}
  one-of-last-two-axes:
    require: axis_is_allowed
    message: "axis is {axis}, but must be one of the last two of x's {x.rank}"
    suggest: {axis: -1}
    says: [must be one of last two dimensions, "axis can't exceed the dimension of x", The value of axis must be within the range]
    fails: {axis: 2}
  last-axis:
    socs: [ascend310p]
    after: one-of-last-two-axes
    require: along == axis_count - 1
    message: "axis is {axis}, but this chip scales only along the last"
    suggest: {axis: -1}
    says: [axis only support the last dimension in 310P]
    fails: {example: packed, with: {scale: "f16[4]", axis: -2, dst_type: int8}}
  rounding-suits-dtype:
    require: >-
      round_mode == 'round'
      or (dst_type == hifloat8 if round_mode == 'hybrid' else not is_float(dst_type))
    message: "{dst_type} can't be rounded by {round_mode}"
    suggest: {round_mode: "'round'"}
    says: [check roundMode failed]
    fails: {round_mode: hybrid}
  not-empty:
    socs: [ascend950]
    when: level == 'kernel'
    require: x.numel > 0
    message: "x is empty ({x.shape})"
    hint: skip the call, or make it through aclnnAscendQuantV3, which returns at once
    says: [x does not support empty tensor]
    fails: {x: "f16[0,32]"}

apis:
  aclnnAscendQuant:
    signature: (Tensor x, Tensor scale, Tensor? offset, bool sqrtMode, str roundMode, int dstType, Tensor! y)
  aclnnAscendQuantV3:
    signature: (Tensor x, Tensor scale, Tensor? offset, bool sqrtMode, str roundMode, int dstType, int axis, Tensor! y)
  npu_quantize:
    signature: (Tensor self, Tensor scales, Tensor? zero_points, int dtype, int axis=1, bool div_mode=True) -> Tensor
    with: {x: self, scale: scales, offset: zero_points, dst_type: dtype}
    runs: [{when: div_mode, is: Quantize}]
    # torch.quint4x2 and int32 give packed int4. torch_npu.int4 fails: PyTorch has no dtype to hold the result.
    choices: {dtype: [1, 3, 12, 16, 23, 24, 258, 259, 290, 291, 292]}
    words: {dtype: {"12": int8, "16": int4}}

reference: opcheck.reference.quantisation:ascend_quant

examples:
  by-channel:
    call: {x: "f16[4,32]", scale: "f16[32]"}
    gives: {y: "i8[4,32]"}
  by-head:
    call: {x: "bf16[2,4,16]", scale: "bf16[1,4,1]", offset: "bf16[1,4,1]", axis: -2, round_mode: floor}
    gives: {y: "i8[2,4,16]"}
  one-scale:
    call: {x: "f32[3,8]", scale: "f32[1]", offset: "f32[1]", sqrt_mode: true, dst_type: int4}
    gives: {y: "i4[3,8]"}
  packed:
    api: aclnnAscendQuantV3
    call: {x: "f16[4,32]", scale: "f16[32]", dst_type: int32}
    gives: {y: "i32[4,4]"}
