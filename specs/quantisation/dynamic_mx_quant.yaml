opcheck: 2
name: DynamicMxQuant
summary: Quantises to MXFP8 or MXFP4, in which each block along one axis shares a scale that is a power of two.
upstream: ops-nn quant/dynamic_mx_quant, at v8.5.0, v9.0.0, v9.1.0 and e5c3fa932
releases: [8.5, 9.0, 9.1, 9.2]
socs: [ascend950]

dtypes:
  - {T: [float16, bfloat16], dst_type: &narrow [float4_e2m1, float4_e1m2, float8_e4m3fn, float8_e5m2]}
  - {T: float32, dst_type: *narrow, since: 9.1}

let:
  along: axis + x.rank if axis < 0 else axis
  as_bytes: level == 'torch'
  packed: as_bytes and bits(dst_type) == 4
  algorithms:
    - {until: 9.0, is: "(0, 1) if bits(dst_type) == 8 else (0,)"}
    - is: (0, 1) if bits(dst_type) == 8 else (0, 2) if dst_type == float4_e2m1 else (0,)

inputs:
  x: {dtype: T, shape: [...leading, H], says: ["Input x's data type"]}

attrs:
  axis: {type: int, default: -1, doc: The axis that is cut into blocks.}
  round_mode: {type: string, default: rint, choices: [rint, round, floor], says: [invalid round_mode, The value of round_mode must be]}
  dst_type: {type: dtype, default: float4_e2m1, says: ["Output y's data type"]}
  blocksize: {type: int, default: 32}
  scale_alg:
    type: int
    default: 0
    doc: >-
      0 is the OCP standard's scale, which may clip a block's peak. 1 (for float8) and 2 (for float4_e2m1) round the
      scale up, so that the peak fits.
  dst_type_max: {type: float, default: 0.0, since: 9.1, doc: "With scale_alg 2, the most that a peak may become. 0 means 6."}
  max_low_bound: {type: float, default: 0.0, since: 9.2, doc: "With scale_alg 1, the least that counts as a block's peak."}

outputs:
  y:
    doc: torch_npu returns float4 values in a uint8 tensor, two to a byte.
    dtype: uint8 if packed else dst_type
    shape: [...leading, H // 2 if packed else H]
    standard: [{when: dst_type == float4_e1m2, is: exact}, {is: quant}]  # no array holds float4_e1m2, so its bytes are compared
    holds: [{when: packed and dst_type == float4_e2m1, is: dst_type}]
  mxscale:
    doc: The scales of two neighbouring blocks lie along the last axis. torch_npu returns their bytes.
    dtype: uint8 if as_bytes else float8_e8m0
    shape: ["...[ceil_div(size, 2 * blocksize) if at == along else size for at, size in enumerate(x.shape)]", 2]
    standard: exact

rules:
  rank-limit:
    require: x.rank <= 7
    message: "x has {x.rank} axes, and the limit is 7"
    hint: merge leading axes with a reshape
    says: [The shape dim of x must be within the range, Input x rank]
    fails: {x: "f16[1,1,1,1,1,1,4,64]"}
  axis-in-range:
    require: -x.rank <= axis < x.rank
    message: "axis is {axis}, but x has {x.rank} axes"
    suggest: {axis: -1}
    says: [The value of axis must be within the range, The attr axis is invalid, is out of input dimension range]
    fails: {axis: 2}
  block-size:
    require: blocksize in range(32, 1025, 32)
    message: "a block has {blocksize} elements, but needs a multiple of 32 up to 1,024"
    suggest: {blocksize: 32}
    says: [The value of block_size must be, The blocksize, must be divisible by 32 and no greater than 1024]
    fails: {blocksize: 16}
  blocks-of-32:
    since: 9.1
    when: T == float32 or scale_alg == 2
    after: [block-size, algorithm-suits-dtype]
    require: blocksize == 32
    message: "with {'a float32 x' if T == float32 else 'scale_alg 2'}, a block has 32 elements, not {blocksize}"
    suggest: {blocksize: 32}
    says: [parameter block_size must be 32]
    fails: {x: "f32[4,64]", blocksize: 64}
  whole-float32-block:
    since: 9.1
    when: T == float32
    after: [axis-in-range, not-empty]
    require: x.shape[axis] >= 32
    message: "axis {axis} has {x.shape[axis]} elements, but a float32 x needs at least 32 there"
    hint: pad that axis, or cast x to bfloat16
    says: [FP32 input with quantization axis size less than 32 is not supported]
    fails: {x: "f32[4,16]"}
  float8-rounds-to-even:
    when: bits(dst_type) == 8
    require: round_mode == 'rint'
    message: "{dst_type} can't be rounded by {round_mode}"
    suggest: {round_mode: "'rint'"}
    says: [parameter round_mode must be rint, round_mode only support rint]
    fails: {round_mode: floor}
  four-bits-in-pairs:
    when: bits(dst_type) == 4
    require: H % 2 == 0
    message: "{dst_type} values are stored in pairs, but a row has {H}"
    hint: pad the last axis of x to an even length
    says: [the tail axis of x must be an even number, the last axis should be even, The last dim input shape must be divisible by 2]
    fails: {x: "f16[4,33]", dst_type: float4_e2m1}
  algorithm-suits-dtype:
    require: scale_alg in algorithms
    message: "scale_alg is {scale_alg}, but for {dst_type} this release takes only {algorithms}"
    suggest: {scale_alg: 0}
    says: [scale_alg must be, scaleAlg must be set to 0, The scaleAlg]
    fails: {scale_alg: 2}
  peak-range:
    since: 9.1
    require: dst_type_max == 0 or 6 <= dst_type_max <= 12
    message: "dst_type_max is {dst_type_max}, but must be 0, or from 6 to 12"
    suggest: {dst_type_max: 0.0}
    says: [The value of dst_type_max must be within the range]
    fails: {dst_type_max: 448.0}
  low-bound:
    since: 9.2
    require: max_low_bound >= 0 if scale_alg == 1 else max_low_bound == 0
    message: "max_low_bound is {max_low_bound}, but must be 0, or with scale_alg 1 above it"
    suggest: {max_low_bound: 0.0}
    says: [max_low_bound must be]
    fails: {max_low_bound: 0.5}
  not-empty:
    require: x.numel > 0
    message: "x is empty ({x.shape})"
    says: [Failed to find valid tiling split combination]
    hint: skip the call when there is nothing to quantise
    fails: {x: "f16[0,64]"}

apis:
  aclnnDynamicMxQuant:
    signature: >-
      (Tensor x, int axis, str? roundModeOptional, int dstType, int blocksize, int scaleAlg, Tensor! yOut,
      Tensor! mxscaleOut)
  aclnnDynamicMxQuantV2:
    since: 9.1
    signature: >-
      (Tensor x, int axis, str? roundModeOptional, int dstType, int blocksize, int scaleAlg, float dstTypeMax,
      Tensor! yOut, Tensor! mxscaleOut)
  aclnnDynamicMxQuantV3:
    since: 9.2
    signature: >-
      (Tensor x, int axis, str? roundModeOptional, int dstType, int blocksize, int scaleAlg, float dstTypeMax,
      float maxLowBound, Tensor! yOut, Tensor! mxscaleOut)
  npu_dynamic_mx_quant:
    since: 9.0
    signature: >-
      (Tensor input, *, int axis=-1, str round_mode="rint", int dst_type=296, int block_size=32, int? scale_alg=0,
      float dst_type_max=0.0, float max_low_bound=0.0) -> (Tensor, Tensor)
    with: {x: input}
    words: {dst_type: {"45": null}}  # the wrapper halves the last axis only for torch_npu's own float4 types

reference: {function: opcheck.reference.quantisation.blockwise:dynamic_mx_quant, widen: false}

examples:
  basic:
    call: {x: "f16[4,64]", dst_type: float8_e4m3fn}
    gives: {y: "float8_e4m3fn[4,64]", mxscale: "float8_e8m0[4,1,2]"}
  first-axis:
    call: {x: "bf16[70,6]", axis: 0, scale_alg: 2, round_mode: round}
    gives: {y: "float4_e2m1[70,6]", mxscale: "float8_e8m0[2,6,2]"}
  deepseek-v3:
    api: npu_dynamic_mx_quant
    call: {x: "bf16[8,7168]"}
    gives: {y: "u8[8,3584]", mxscale: "u8[8,112,2]"}
