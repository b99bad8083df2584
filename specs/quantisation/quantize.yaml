opcheck: 2
name: Quantize
summary: "Static quantisation by division: rounds x / scales + zero_points."
doc: >-
  A tie goes to the even neighbour, and a result out of range saturates. The zero point is added before rounding, so a
  tie can fall one step away from torch.quantize_per_channel's. A torch_npu call is judged with jit_compile off,
  which is the default on every chip but ascend310p.
upstream: ops-nn quant/quantize, at v8.5.0, v9.0.0, v9.1.0 and e5c3fa932
releases: [8.5, 9.0, 9.1, 9.2]
include: [_caveats.yaml]

sizes: {N: scales}

drift:
  dtype: The def file holds it as a string, such as torch.qint8. Those strings are words here.
  socs: The def file has only ascend950. The other chips' kernels ship with CANN, and aclnn lists their dtypes.
  dtypes: aclnn also takes float16 scales, which it casts to float32.

# aclnn's docs ask that a 16-bit x have scales of its own dtype, and bar float32 on ascend310p. Neither is a rule here:
# upstream's tests break the first, and both aclnn's code and torch_npu's docs allow the second.
dtypes:
  - {T: [float16, float32], TScale: float32, TZero: &whole [int8, uint8, int32], dtype: *whole}
  - {T: [float16, float32], TScale: float16, TZero: *whole, dtype: *whole, when: level != 'kernel'}
  - {T: bfloat16, TScale: float32, TZero: *whole, dtype: *whole, socs: &a2-a3 [ascend910b, ascend910_93]}
  - {T: bfloat16, TScale: float16, TZero: *whole, dtype: *whole, socs: *a2-a3, when: level != 'kernel'}
  - {T: bfloat16, TScale: bfloat16, TZero: bfloat16, dtype: *whole, socs: *a2-a3}
  - T: &floats [float16, bfloat16, float32]
    TScale: float32
    TZero: &offsets [int8, uint8, int32, float32]
    dtype: &results [int8, uint8, int32, hifloat8, float8_e4m3fn, float8_e5m2]
    socs: [ascend950]
  - {T: *floats, TScale: float16, TZero: *offsets, dtype: *results, socs: [ascend950], when: level != 'kernel'}
  - {T: bfloat16, TScale: bfloat16, TZero: bfloat16, dtype: *results, socs: [ascend950]}

let:
  axis_is_in_range: -x.rank <= axis < x.rank
  along: axis + x.rank if axis < 0 else axis
  channels: prod(x.shape[along:along + 1])
  one_scale: scales.rank <= 1 and scales.numel == 1
  ones: "[1 for size in x.shape]"
  upright: "[size if index == along else 1 for index, size in enumerate(x.shape)]"

inputs:
  x: {dtype: T, shape: [...], formats: [ND], typical: {spread: [0.125, 2]}}
  scales:
    doc: >-
      Divides x. One value, or one for each position along axis. The graph operator also takes them in x's rank,
      with every other size 1.
    dtype: TScale
    shape:
      - {when: level != 'kernel', is: [N]}
      - {when: surely(not axis_is_in_range), is: [...]}
      - any: [[N], [...upright], [...ones], []]
    formats: [ND]
    typical: {range: [0.01, 0.05]}
    says:
      - Input scales shape only support 1 dimension
      - Scales' dim should be equal to 1
      - The shape dim of scales must be 1 or the shape dim of x
      - of scales must be equal to dim[axis] of x or 1
      - The values of all axes except for axis_ must be 1
  zero_points:
    doc: Added to the quotient.
    optional: true
    dtype: TZero
    shape:
      - {when: level == 'kernel' and one_scale, any: [[1], []]}
      - is: [...scales.shape]
    formats: [ND]
    typical: [{when: dtype == uint8, range: [100, 127]}, {when: TZero == uint8, range: [0, 5]}, {range: [-5, 5]}]
    says:
      - Input zeroPoints shape only support 1 dimension
      - Scales size should be equal to zeroPoints size
      - Zero points' dim should be equal to 1
      - Scales' size should be equal to zero points' size
      - The shapes of scales and zero_points must be the same

attrs:
  dtype:
    doc: The result's dtype. An int32 holds one value, and not eight packed ones.
    type: dtype
    words: {torch.qint8: int8, torch.quint8: uint8, torch.qint32: int32, qint8: int8, quint8: uint8, qint32: int32}
    says: ["Param (dtype) must be Int8, UInt8, Int32"]
  axis: {type: int, default: 1, doc: The axis along which scales and zero_points run. One scale needs none.}

outputs:
  y: {dtype: dtype, shape: x.shape, standard: quant, doc: torch_npu returns hifloat8 values in a uint8 tensor.}

rules:
  axis-range:
    require: axis_is_in_range or one_scale
    message: "axis is {axis}, but x has rank {x.rank}; only one scale, of shape [1], can do without an axis"
    suggest: {axis: -1}
    says: [Axis out of range, The value of axis must be within the range, "Axis should be in range [-rank(x)"]
    fails: {axis: 2}
  scale-per-channel:
    when: scales.rank == 1
    after: axis-range
    require: one_scale or scales.numel == channels
    message: "there are {scales.numel} scales, but axis {axis} of x needs {channels}, or one for all"
    suggest: {axis: -1}
    says: [The size of scales must equal to 1 or the specified dimension of x]
    fails: {scales: "f32[4]"}
  rank-limit:
    when: level != 'kernel'
    require: x.rank <= 8
    message: "x has {x.rank} axes, but may have at most 8"
    hint: merge the axes before the scaled one, or those after it
    says: [cannot be larger than 8 dimensions]
    fails: {example: one-scale, with: {x: "f32[1,1,1,1,1,1,1,4,32]"}}
  not-scalar:
    when: level != 'kernel'
    after: axis-range
    caveat: docs
    require: x.rank >= 1
    message: "x has {x.rank} axes, but should have from 1 to 8"
    hint: give x the shape [1]
    fails: {example: one-scale, with: {x: "f32[]"}}
  plain-formats:
    doc: aclnn refuses every private format, and torch_npu does not convert one for it.
    when: level != 'kernel'
    example: one-scale
    rules:
      plain-format:
        require: x.format == scales.format == 'ND'
        message: "{api} takes no private format, but x is {x.format} and scales is {scales.format}"
        hint: convert to ND first, with npu_format_cast
        says: ["Format of x, scales or out only support ND"]
        fails: {x: "f32[16,16]@NZ"}
      plain-zero-points:
        require: zero_points.format == 'ND'
        message: "{api} takes no private format, but zero_points is {zero_points.format}"
        hint: convert to ND first, with npu_format_cast
        says: [Format of zeroPoints only support ND]
        fails: {zero_points: "i32[1]@NZ"}
  compiled-needs-every-scale:
    doc: With jit_compile on, torch_npu goes round aclnn, and makes stricter checks of its own.
    socs: [ascend310p]
    when: level == 'torch' and one_scale
    severity: warning
    require: axis_is_in_range and channels == 1
    message: "with jit_compile on, this chip's default, one scale is refused unless axis {axis} of {x.shape} has size 1"
    hint: repeat the scale along an axis of x, or call torch.npu.set_compile_mode(jit_compile=False)
    says: [Length of scales must equal to the specified dimension]
    fails: {example: torch, with: {scales: "f32[1]", zero_points: null}}

unchecked:
  - socs: [ascend310p]
    when: level == 'torch'
    message: >-
      with jit_compile on, this chip's default, torch_npu goes round aclnn: float16 scales are not cast, and any dtype
      but torch.qint8 and torch.quint8 gives an int32 tensor
    waives: [plain-formats]
  - when: level == 'kernel' and surely(dtype == int32)
    message: in a graph, InferDataType gives uint32 for torch.qint32, which no kernel takes; aclnn does not ask it
  - when: level == 'kernel' and surely(x.numel == 0 or x.rank > 8)
    message: aclnn never passes on an empty x or one of over 8 axes, and what the graph operator does with one is not known
  - when: level == 'kernel' and soc != 'ascend950' and surely(scales.rank == 0 or x.rank == 0)
    message: this chip's kernel is not in the sources, and the docs don't say whether it takes a scalar

apis:
  aclnnQuantize:
    signature: (Tensor x, Tensor scales, Tensor? zeroPoints, ScalarType dtype, int axis, Tensor! out)
  npu_quantize:
    signature: (Tensor self, Tensor scales, Tensor? zero_points, int dtype, int axis=1, bool div_mode=True) -> Tensor
    with: {x: self}
    runs: [{when: not div_mode, is: AscendQuantV2}]
    # PyTorch's plain and quantised integers, and its float8; of torch_npu's own dtypes, only hifloat8.
    choices: {dtype: [0, 1, 3, 12, 13, 14, 23, 24, 290]}
    words: {dtype: {"12": int8, "13": uint8, "14": int32}}

reference: opcheck.reference.quantisation:quantize

examples:
  by-channel:
    call: {x: "f16[4,32]", scales: "f32[32]", dtype: torch.qint8}
    gives: {y: "i8[4,32]"}
  by-head:
    doc: The form in which aclnn passes its arguments on.
    call: {x: "bf16[2,4,16]", scales: "bf16[1,4,1]", zero_points: "bf16[1,4,1]", dtype: torch.quint8}
    gives: {y: "u8[2,4,16]"}
  one-scale:
    api: aclnnQuantize
    call: {x: "f32[24]", scales: "f16[1]", zero_points: "i32[1]", dtype: int32, axis: 0}
    gives: {y: "i32[24]"}
  torch:
    api: npu_quantize
    call: {input: "f32[3,3]", scales: "f32[3]", zero_points: "i8[3]", dtype: torch.qint8}
    gives: {y: "i8[3,3]"}
  float8:
    soc: ascend950
    api: aclnnQuantize
    call: {x: "bf16[4,32]", scales: "f32[4]", zero_points: "f32[4]", dtype: float8_e4m3fn, axis: -2}
    gives: {y: "float8_e4m3fn[4,32]"}
