opcheck: 2
name: AddRmsNormDynamicQuant
summary: AddRmsNorm, then one or two quantisations of its result, with a scale for each row.
doc: Atlas A2 and A3 check neither the sizes of x2 nor the shape of beta, and read past the end of one that is too short.
upstream: ops-nn norm/add_rms_norm_dynamic_quant, at v8.5.0, v9.0.0, v9.1.0 and e5c3fa932
releases: [8.5, 9.0, 9.1, 9.2]
socs: [ascend910b, ascend910_93, ascend950]
include: [_caveats.yaml]
sizes: {rows: the leading axes, H: columns}

dtypes:
  - {T: &halves [float16, bfloat16], dst_type: int8}
  - {T: *halves, dst_type: int4, socs: &a2-a3 [ascend910b, ascend910_93], since: 9.0}
  - {T: *halves, dst_type: int32, socs: *a2-a3, since: 9.0, when: level == 'aclnn'}
  - {T: *halves, dst_type: [hifloat8, float8_e4m3fn, float8_e5m2], socs: [ascend950]}
  - {T: *halves, dst_type: int4, socs: [ascend950], since: 9.2}
  - {T: *halves, dst_type: int32, socs: [ascend950], since: 9.2, when: level == 'aclnn'}

let:
  masked: len(output_mask) == 2
  first: not masked or output_mask[0]
  second: output_mask[1] if masked else present(smooth_scale1) and present(smooth_scale2)
  packed: dst_type == int32 or (dst_type == int4 and level == 'torch')
  result_type: int32 if packed else dst_type
  result_shape: rows + (H // 8 if packed else H,)
  first_api: false
  checks_rank: [{socs: [ascend950], since: 9.2, is: true}, {is: level == 'torch'}]

inputs:
  x1: {dtype: T, shape: [...rows, H], typical: {spread: [0.001, 8]}}
  x2:
    doc: The residual. It is not broadcast.
    dtype: T
    shape: [...rows, H]
    typical: {spread: [0.001, 8]}
    says: [The shape dims of x1 and x2 should be equal, Input x1/x2 shape dims not equal, The shape of x1 and x2 must be the same]
  gamma:
    dtype: T
    shape: [H]
    typical: {spread: 1}
    says: [consistent with the last dimension of x1, gamma shape dims not equal to 1, gamma must be 1D]
  smooth_scale1:
    doc: Multiplies each column before the first quantisation.
    optional: true
    dtype: T
    shape: [H]
    typical: {range: [0.5, 1.5]}
    says: [The shapes of smoothScale1 and gamma should be the same, GammaShape is not same to smooth1Shape, smoothScale1Optional not implemented for]
  smooth_scale2:
    doc: The same, for the second.
    optional: true
    dtype: T
    shape: [H]
    typical: {range: [0.5, 1.5]}
    says: [The shapes of smoothScale2 and gamma should be the same, GammaShape is not same to smooth2Shape, smoothScale2Optional not implemented for]
  beta:
    doc: Added after gamma.
    optional: true
    dtype: T
    shape:
      - {socs: [ascend950], is: [H]}
      - any: [[H], [1, H]]
    typical: {spread: 1}
    says: [The dtypes of gamma and beta should be the same, beta must be 1D]

attrs:
  epsilon: {type: float, default: 1e-6, doc: Added to the mean square.}
  output_mask:
    type: list_bool
    default: []
    doc: Which of the two quantisations are made. Without it, the first is, and the second if both smooth scales are given.
  dst_type: {type: dtype, default: int8, says: [attr dst_type only support, The dtypes of y1 and y2 should be]}

outputs:
  y1:
    doc: With an API's dtype of int32, or torch.quint4x2, each int32 holds eight int4 values.
    when: first
    dtype: result_type
    shape: result_shape
    standard: quant
    rounded_to: T
    holds: [{when: packed, is: int4}]
  y2: {when: second, dtype: result_type, shape: result_shape, standard: quant, rounded_to: T, holds: [{when: packed, is: int4}]}
  x: {dtype: T, shape: x1.shape, doc: x1 + x2.}
  scale1: {when: first, dtype: float32, shape: [...rows], rounded_to: T}
  scale2: {when: second, dtype: float32, shape: [...rows], rounded_to: T}

rules:
  rank-range:
    when: checks_rank or (soc == 'ascend950' and x1.rank != 1)
    require: 2 <= x1.rank <= 8
    message: "x1 has {x1.rank} axes, but needs from 2 to 8"
    hint: reshape x1 and x2 to rows and columns
    says: [The x1 should be in 2~8D, The shape dims of x1 and x2 should be in range, The shape dims of x1 and x2 should not be greater than 8]
    fails: {example: torch, with: {x1: "f16[32]", x2: "f16[32]"}}
  documented-rank:
    caveat: docs
    after: rank-range
    require: 2 <= x1.rank <= 8
    message: "x1 has {x1.rank} axes, which is not from 2 to 8"
    hint: reshape x1 and x2 to rows and columns
    fails: {soc: ascend910b, with: {x1: "f16[32]", x2: "f16[32]"}}
  epsilon-positive:
    socs: *a2-a3
    require: epsilon > 0
    message: "epsilon is {epsilon}, but must be above 0"
    suggest: {epsilon: 1e-6}
    says: [Epsilon less or equal than, epsilon ... greater than zero]
    fails: {epsilon: 0.0}
  epsilon-not-negative:
    socs: [ascend950]
    severity: warning
    require: epsilon >= 0
    message: "epsilon is {epsilon}, which makes a row of small values NaN"
    suggest: {epsilon: 1e-6}
    fails: {epsilon: -1e-6}
  not-empty:
    severity: warning
    when: level == 'kernel'
    require: x1.numel > 0
    message: "x1 is empty ({x1.shape}), which aclnn never passes to the kernel"
    hint: skip the call, or make it through aclnnAddRmsNormDynamicQuantV2, which returns at once
    fails: {x1: "f16[0,32]", x2: "f16[0,32]"}
  int4-in-pairs:
    when: dst_type == int4 and not packed
    require: H % 2 == 0
    message: "int4 values are stored in pairs, but a row has {H}"
    says: [the last dimension of x1 must be even]
    fails: {x1: "f16[4,33]", x2: "f16[4,33]", gamma: "f16[33]", dst_type: int4}
  int4-in-eights:
    when: packed
    require: H % 8 == 0
    message: "int4 values are packed eight to an int32, but a row has {H}"
    says: [must be divisible by 8 if y dtype is, output last dim must be 1/8 of input last dim]
    fails: {example: packed, with: {x1: "f16[4,36]", x2: "f16[4,36]", gamma: "f16[36]"}}
  first-api-bytes:
    when: first_api
    require: bits(dst_type) == 8
    message: "{api} can't give {dst_type}"
    hint: call aclnnAddRmsNormDynamicQuantV2
    fails: {api: aclnnAddRmsNormDynamicQuant, soc: ascend910b, with: {dst_type: int4}}
  second-api-integers:
    socs: [ascend950]
    until: 9.0
    when: level != 'kernel' and not first_api
    require: not is_float(dst_type)
    message: "this release's {api} can't give {dst_type}"
    hint: call aclnnAddRmsNormDynamicQuant
    fails: {example: torch, with: {y_dtype: torch.float8_e4m3fn}}

  choice-of-outputs:
    doc: output_mask, or else the smooth scales, say which quantisations are made.
    rules:
      mask-of-two:
        require: len(output_mask) in (0, 2)
        message: "output_mask has {len(output_mask)} entries, but needs one for each of the two quantisations"
        suggest: {output_mask: "[True, present(smooth_scale2)]"}
        says: [The length of outputMask must be 2, "When output_mask is not NULL, the array size must be"]
        fails: {output_mask: [true]}
      some-output:
        when: masked
        require: any(output_mask)
        message: output_mask turns both quantisations off
        suggest: {output_mask: "[True, present(smooth_scale2)]"}
        says: ["Do not support both outputMask[0] and outputMask[1] are False", at least one of y1 and y2 must be output]
        fails: {output_mask: [false, false]}
      first-smoothing-used:
        when: masked and present(smooth_scale1)
        after: some-output
        require: output_mask[0]
        message: smooth_scale1 is given, but output_mask turns the first quantisation off
        suggest: {output_mask: "[True, output_mask[1]]"}
        says: ["SmoothScale1Optional is not nullptr but outputMask[0] is False"]
        fails: {smooth_scale1: "f16[32]", output_mask: [false, true]}
      second-smoothing-used:
        when: masked and present(smooth_scale2)
        after: some-output
        require: output_mask[1]
        message: smooth_scale2 is given, but output_mask turns the second quantisation off
        suggest: {output_mask: "[output_mask[0], True]"}
        says: ["SmoothScale2Optional is not nullptr but outputMask[1] is False"]
        fails: {example: two-quantisations, with: {output_mask: [true, false]}}
      second-needs-first:
        when: len(output_mask) == 0 and present(smooth_scale2)
        require: present(smooth_scale1)
        message: without output_mask, smooth_scale2 needs smooth_scale1
        hint: pass a single smooth scale as smooth_scale1
        says: [it is not supported only smoothScale2Optional without, Smooth2 exist but smooth1 not exist, smoothScale2 requires smoothScale1]
        fails: {smooth_scale2: "f16[32]"}
      mask-ignored:
        socs: [ascend950]
        until: 9.1
        when: masked and output_mask[1]
        require: present(smooth_scale1) and present(smooth_scale2)
        message: output_mask asks for y2, but in this release this chip makes it only if both smooth scales are given
        hint: pass ones for a smooth scale that you lack
        says: [When y2Out is an invalid output, "When input smoothScale2, must input smoothScale1"]
        fails: {output_mask: [true, true]}
      mask-in-a-graph:
        doc: InferShape does not read output_mask in these releases. The APIs do not run it.
        socs: *a2-a3
        until: 9.1
        when: level == 'kernel' and masked and output_mask[1]
        rules:
          graph-needs-first:
            when: present(smooth_scale2)
            require: present(smooth_scale1)
            message: in a graph, smooth_scale2 needs smooth_scale1 even with output_mask
            hint: pass ones as smooth_scale1, or call aclnnAddRmsNormDynamicQuantV2
            says: [Not support only have scale2]
            fails: {smooth_scale2: "f16[32]", output_mask: [false, true]}
          graph-sizes-second:
            severity: warning
            require: present(smooth_scale2)
            message: output_mask asks for y2, but without smooth_scale2 a graph makes room for only one element of it
            hint: pass ones for the smooth scales, or call aclnnAddRmsNormDynamicQuantV2
            fails: {output_mask: [true, true]}

  no-gap-in-optionals:
    doc: Tiling finds their dtypes by counting the inputs that were given. This came in master of August 2026, and may not reach the release.
    socs: *a2-a3
    since: 9.2
    severity: warning
    when: present(beta) or present(smooth_scale2)
    after: [choice-of-outputs]
    require: present(smooth_scale1) and present(smooth_scale2)
    message: "with {'beta' if present(beta) else 'smooth_scale2'} but no {'smooth_scale2' if present(smooth_scale1) else 'smooth_scale1'}, the tiling of 9.2's development version crashes"
    hint: pass ones for the smooth scales that you lack, and turn both quantisations on
    fails: {beta: "f16[32]"}

kernel:
  waives: [graph-needs-first]

apis:
  aclnnAddRmsNormDynamicQuant:
    signature: >-
      (Tensor x1, Tensor x2, Tensor gamma, Tensor? smoothScale1Optional, Tensor? smoothScale2Optional, float epsilon,
      Tensor! y1Out, Tensor! y2Out, Tensor! xOut, Tensor! scale1Out, Tensor! scale2Out)
    with: {dst_type: y1Out.dtype}
    traits: [first_api]
  aclnnAddRmsNormDynamicQuantV2:
    signature: >-
      (Tensor x1, Tensor x2, Tensor gamma, Tensor? smoothScale1Optional, Tensor? smoothScale2Optional,
      Tensor? betaOptional, float epsilon, bool[]? outputMask, Tensor! y1Out, Tensor! y2Out, Tensor! xOut,
      Tensor! scale1Out, Tensor! scale2Out)
    with: {dst_type: y1Out.dtype}
  npu_add_rms_norm_dynamic_quant:
    signature: >-
      (Tensor x1, Tensor x2, Tensor gamma, *, Tensor? smooth_scale1=None, Tensor? smooth_scale2=None,
      Tensor? beta=None, float epsilon=1e-6, bool[2]? output_mask=None, int? y_dtype=None)
      -> (Tensor, Tensor, Tensor, Tensor, Tensor)
    with: {dst_type: y_dtype}
    words: {y_dtype: {"16": int4}}
    outputs:
      y1: {dtype: result_type, shape: []}
      y2: {dtype: result_type, shape: []}
      scale1: {dtype: float32, shape: []}
      scale2: {dtype: float32, shape: []}

reference: opcheck.reference.norm.last_axes:add_rms_norm_dynamic_quant

examples:
  basic:
    call: {x1: "f16[4,32]", x2: "f16[4,32]", gamma: "f16[32]"}
    gives: {y1: "i8[4,32]", y2: null, x: "f16[4,32]", scale1: "f32[4]", scale2: null}
  two-quantisations:
    call:
      x1: "bf16[2,3,32]"
      x2: "bf16[2,3,32]"
      gamma: "bf16[32]"
      smooth_scale1: "bf16[32]"
      smooth_scale2: "bf16[32]"
      beta: "bf16[32]"
    gives: {y1: "i8[2,3,32]", y2: "i8[2,3,32]", scale2: "f32[2,3]"}
  float8:
    like: basic
    soc: ascend950
    call: {dst_type: float8_e4m3fn}
    gives: {y1: "float8_e4m3fn[4,32]"}
  torch:
    like: basic
    api: npu_add_rms_norm_dynamic_quant
    gives: {y1: "i8[4,32]", y2: "i8[]", scale2: "f32[]"}
  packed:
    like: torch
    call: {y_dtype: torch.quint4x2, output_mask: [true, false]}
    gives: {y1: "i32[4,4]"}
  deepseek-v3:
    api: npu_add_rms_norm_dynamic_quant
    call: {x1: "bf16[8,7168]", x2: "bf16[8,7168]", gamma: "bf16[7168]", output_mask: [true, false]}
    gives: {y1: "i8[8,7168]", x: "bf16[8,7168]", scale1: "f32[8]"}
