opcheck: 2
name: DequantSwigluQuant
summary: Dequantises a matmul's result, applies SwiGLU, and quantises it again for the next matmul.
doc: On A2 and A3, a call with group_index runs another kernel, with stricter limits.
upstream: ops-nn quant/dequant_swiglu_quant, at v8.5.0, v9.0.0, v9.1.0 and e5c3fa932
releases: [8.5, 9.0, 9.1, 9.2]
socs: [ascend910b, ascend910_93, ascend950]

sizes: {rows: the leading axes, C: columns}

dtypes:
  - {T: int32, TBias: &biases [float32, float16, bfloat16, int32], TGroup: int64, dst_type: int8}
  - {T: [float16, bfloat16], TBias: float32, TGroup: int64, dst_type: int8}
  - T: int32
    TBias: *biases
    TGroup: [int64, int32]
    dst_type: &narrow [int8, hifloat8, float8_e4m3fn, float8_e5m2, float4_e2m1, float4_e1m2]
    socs: [ascend950]
  - {T: [float16, bfloat16], TBias: float32, TGroup: [int64, int32], dst_type: *narrow, socs: [ascend950]}
  # Before ascend950 torch_npu never reads dst_type, so any will do.
  - T: int32
    TBias: *biases
    TGroup: int64
    dst_type: &unread
      [int4, int8, int16, int32, int64, uint8, uint16, uint32, uint64, bool, float16, bfloat16, float32, float64,
       hifloat8, float8_e4m3fn, float8_e5m2, float8_e8m0, float6_e2m3, float6_e3m2, float4_e2m1, float4_e1m2, qint8]
    socs: &a2-a3 [ascend910b, ascend910_93]
    when: level == 'torch'
  - {T: [float16, bfloat16], TBias: float32, TGroup: int64, dst_type: *unread, socs: *a2-a3, when: level == 'torch'}

let:
  grouped: present(group_index)
  groups: prod(group_index.shape[:1]) if grouped else 1
  dynamic: quant_mode == 'dynamic'
  # Before ascend950, torch_npu passes on none of dst_type, round_mode and activate_dim.
  drops_options: level == 'torch' and soc != 'ascend950'
  result_type: int8 if drops_options else dst_type
  asked_dim: -1 if drops_options else activate_dim
  packed: level == 'torch' and bits(result_type) == 4
  split: asked_dim + x.rank if asked_dim < 0 else asked_dim
  halved: "[size // 2 if axis == split else size for axis, size in enumerate(x.shape)]"
  H: C // 2 if split == x.rank - 1 else C
  # What the grouped kernel keeps in the on-chip buffer for each column of y.
  column_bytes: >-
    37 + (8 if T == int32 and present(bias) else 0) + (5 if swiglu_mode == 1 else 0) + (0 if dynamic else 4)
  most_columns: (196352 - 1124) // column_bytes // 32 * 64  # the buffer is 192 KiB, less 256 reserved bytes

inputs:
  x:
    dtype: T
    shape: [...rows, C]
    typical: [{when: T == int32, range: [-2000, 2000]}, {spread: [0.5, 4]}]
  weight_scale:
    doc: For an int32 x, a scale for each column, and for each group.
    optional: true
    dtype: float32
    shape:
      - {when: T != int32, is: [...]}
      - {when: grouped and (soc == 'ascend950' or groups > 1), is: [groups, C]}
      - {when: grouped, any: [[1, C], [C]]}
      - {socs: [ascend950], any: [[C], [1, C], [C, 1]]}
      - any: [[C], [1, C], [C, 1], [1, 1, C]]
    typical: {range: [0.01, 0.05]}
    says: [weight scale shape check failed, The shape size of weight_scale must be equal to, dim of weight_scale must]
  activation_scale:
    doc: For an int32 x, a scale for each row.
    aliases: [activate_scale]  # as older releases of torch_npu spell it
    optional: true
    dtype: float32
    shape: {any: [["...x.shape[:-1]"], [...]]}
    typical: {range: [0.01, 0.05]}
  bias:
    doc: An int32 bias is added before the scales, and any other after them.
    optional: true
    dtype: TBias
    shape:
      - {when: T != int32, is: [...]}
      - {when: grouped and (soc == 'ascend950' or groups > 1), is: [groups, C]}
      - {when: grouped or soc == 'ascend950', any: [[C], [1, C]]}
      - any: [[C], [1, C], [C, 1], [1, 1, C]]
    says: [bias shape check failed, dimension of bias should be]
  quant_scale:
    doc: In static mode it divides the result. In dynamic mode it is a smoothing scale, and multiplies.
    optional: true
    dtype: float32
    shape:
      - {when: grouped and dynamic and (soc == 'ascend950' or groups > 1), is: [groups, H]}
      - {when: grouped and dynamic, any: [[1, H], [H]]}
      - {when: grouped and soc == 'ascend950', any: [[groups, H], [groups], [groups, 1]]}
      - {when: grouped, any: [[groups, H], [groups]]}
      - {when: dynamic and soc == 'ascend950', any: [[H], [1, H]]}
      - {socs: [ascend950], any: [[H], [1], [1, H], [1, 1], []]}
      - any: [[H], [1], [1, H], [1, 1], [], [H, 1], [1, 1, H]]
    typical: [{when: dynamic, range: [0.5, 1.5]}, {range: [0.02, 0.06]}]
    says: [quant scale shape check failed, dim of quant_scale must, the shape of quant_scale must be]
  quant_offset:
    doc: In static mode, added after the division.
    optional: true
    dtype: float32
    shape:
      - {when: dynamic, is: [...]}
      - {when: grouped and soc == 'ascend950', any: [[groups, H], [groups], [groups, 1]]}
      - {when: grouped, any: [[groups, H], [groups]]}
      - {socs: [ascend950], any: [[H], [1], [1, H], [1, 1], []]}
      - any: [[H], [1], [1, H], [1, 1], [], [H, 1], [1, 1, H]]
    typical: {range: [-10, 10]}
    says: [quant offset shape check failed, dim of quant_offset must]
  group_index:
    doc: How many rows each group has (counts, not running totals); or pairs of a group's number and its count.
    optional: true
    dtype: TGroup
    shape: {any: [[_], [_, 2], []]}
    contents:
      - {when: group_index.rank < 2, range: [0, prod(rows)], total: prod(rows)}
    typical:
      - {when: group_index.rank == 2, make: opcheck.reference.activation.swiglu:numbered_counts}

attrs:
  activate_left: {type: bool, default: false, doc: Whether Swish is applied to the first half. Otherwise to the second.}
  quant_mode:
    type: string
    default: static
    choices: [static, dynamic]
    words: {static: static, dynamic: dynamic}
    says: [quant_mode only support, quant_mode should be static or dynamic]
  dst_type:
    type: dtype
    default: int8
    words: {"-1": variant, "28": variant}  # undefined, which is refused; variant stands in, as no tensor has it
    says: [dst_type is illegal, dst_type only support]
  round_mode: {type: string, default: rint, choices: [rint, round, floor, ceil, trunc]}
  activate_dim: {type: int, default: -1, doc: The axis that is cut in two.}
  swiglu_mode:
    doc: 0 is plain. 1 is GPT-OSS's clamped form on alternate columns, and 2 the same on halves. 3 clamps after Swish.
    type: int
    default: 0
    choices: [0, 1, {is: 2, since: 9.2}, {is: 3, since: 9.2}]
    says: [swigluMode only support]
  clamp_limit: {type: float, default: 7.0}
  glu_alpha: {type: float, default: 1.702}
  glu_bias: {type: float, default: 1.0}

outputs:
  y:
    doc: torch_npu returns float4 values in a uint8 tensor, two to a byte.
    dtype: uint8 if packed else result_type
    shape:
      - {when: packed, is: ["...halved[:-1]", H // 2]}
      - is: halved
    standard: quant
    holds: [{when: packed, is: result_type}]
  scale: {dtype: float32, shape: "halved[:-1]", doc: Each row's scale in dynamic mode. Not computed in static mode.}

rules:
  rank-range:
    when: not grouped or soc == 'ascend950' or level == 'torch'
    require: 2 <= x.rank <= 8
    message: "x has {x.rank} axes, but needs from 2 to 8"
    hint: reshape it to rows and columns
    says: [x dim should larger than 1, The shape dim of x can not be less than 2]
    fails: {x: "i32[128]", activation_scale: null}
  dim-in-range:
    require: 0 <= split < x.rank
    message: "activate_dim is {activate_dim}, but x has {x.rank} axes"
    suggest: {activate_dim: -1}
    says: [activateDim must < xShapeRank, activate_dim must be in]
    fails: {activate_dim: 2}
  even-split:
    after: dim-in-range
    require: x.shape[split] % 2 == 0
    message: "axis {split} of x has {x.shape[split]} elements, which do not split in two"
    hint: x holds the gate and the value side by side
    says: [The active axis must be an even number, x last dim should be even, The shape dim of x dim must be even number]
    fails: {example: float-input, with: {x: "f16[4,65]"}}
  clamp-limit-positive:
    when: soc == 'ascend950' or level == 'torch'
    require: clamp_limit > 0
    message: "clamp_limit is {clamp_limit}, but must be above 0"
    suggest: {clamp_limit: 7.0}
    says: [clamp_limit should be positive finite]
    fails: {soc: ascend950, with: {clamp_limit: 0.0}}
  torch-modes:
    socs: [ascend910b, ascend910_93]
    when: level == 'torch'
    require: swiglu_mode <= 2
    message: "swiglu_mode is {swiglu_mode}, but torch_npu takes only 0, 1 and 2"
    hint: call aclnnDequantSwigluQuantV2, which has this mode
    says: [swiglu_mode only support]
    since: 9.2
    fails: {example: torch, with: {swiglu_mode: 3}}
  torch-newer-parameters:
    until: 8.5
    when: level == 'torch'
    require: dst_type == int8 and round_mode == 'rint' and activate_dim == -1
    message: "{api} has no dst_type, round_mode or activate_dim in the torch_npu of CANN 8.5"
    hint: leave them out; it always cuts the last axis, and rounds to the nearest int8
    fails: {example: torch, with: {activate_dim: 1}}

  dropped-options:
    doc: Before ascend950, torch_npu always cuts the last axis, and rounds to the nearest int8.
    socs: [ascend910b, ascend910_93]
    when: level == 'torch'
    since: 9.0
    severity: warning
    example: torch
    rules:
      dst-type-ignored:
        require: dst_type == int8
        message: "on this chip, torch_npu ignores dst_type ({dst_type}) and returns int8"
        hint: leave dst_type out
        fails: {dst_type: float8_e4m3fn}
      round-mode-ignored:
        require: round_mode == 'rint'
        message: "on this chip, torch_npu ignores round_mode ({round_mode}) and rounds to the nearest"
        hint: leave round_mode out
        fails: {round_mode: floor}
      activate-dim-ignored:
        require: activate_dim in (-1, x.rank - 1)
        message: "on this chip, torch_npu ignores activate_dim ({activate_dim}) and cuts the last axis"
        hint: move the axis that is to be cut to the end, and leave activate_dim out
        fails: {activate_dim: 0}

  dequantisation:
    doc: An int32 x is a quantised matmul's sums.
    when: T == int32
    rules:
      needs-weight-scale:
        require: present(weight_scale)
        message: an int32 x needs weight_scale
        says: [weight_scale must be not None]
        fails: {weight_scale: null}
      scale-for-each-row:
        require: >-
          activation_scale.numel == prod(rows)
          or (grouped and soc != 'ascend950' and activation_scale.numel == 0)
        message: "activation_scale has {activation_scale.numel} values, but x has {prod(rows)} rows"
        hint: pass the scale of each token that went into the matmul
        says: [must be equal to the tokens num, activation scale check failed, The shape size of activation_scale should be]
        fails: {activation_scale: "f32[1]"}

  float-input:
    when: T != int32
    example: float-input
    rules:
      nothing-to-dequantise:
        socs: [ascend950]
        require: &no-dequantisation not (present(weight_scale) or present(activation_scale) or present(bias))
        message: "a {T} x is not dequantised, so it takes no weight_scale, activation_scale or bias"
        says: ["must be None when x's datatype is in", bias not support when the type of x]
        fails: {weight_scale: "f32[64]"}
      dequantisation-ignored:
        socs: [ascend910b, ascend910_93]
        severity: warning
        require: *no-dequantisation
        message: "a {T} x is not dequantised: weight_scale, activation_scale and bias are ignored"
        fails: {weight_scale: "f32[64]"}

  static-quantisation:
    when: not dynamic
    example: static
    rules:
      needs-scale:
        when: grouped or soc == 'ascend950'
        require: present(quant_scale)
        message: static quantisation needs quant_scale
        suggest: {quant_mode: "'dynamic'"}
        says: [Quant_scale cann not be none]
        fails: {soc: ascend950, with: {quant_scale: null, quant_offset: null}}
      needs-offset:
        socs: [ascend910b, ascend910_93]
        when: present(quant_scale)
        require: present(quant_offset)
        message: static quantisation needs quant_offset beside quant_scale
        hint: pass zeros of quant_scale's shape, or set quant_mode to dynamic
        fails: {quant_offset: null}
      offset-like-scale:
        # The ungrouped kernel of A2 and A3 reads as many offsets as scales, and ignores the rest.
        require: >-
          quant_offset.numel == quant_scale.numel
          or (quant_scale.numel == 1 and not grouped and soc != 'ascend950')
        message: "quant_offset has {quant_offset.numel} values, but quant_scale has {quant_scale.numel}"
        hint: give both the same shape
        says: [quant offset shape is different from quant scale, must be equal to the shape size of quant_offset]
        fails: {quant_offset: "f32[1]"}

  dynamic-has-no-offset:
    when: dynamic and (grouped or soc == 'ascend950')
    require: not present(quant_offset)
    message: dynamic quantisation takes no quant_offset
    says: [Quant_offset must be None in dynamic quant mode, quant_offset only be supported when static quant]
    fails: {example: experts, with: {quant_offset: "f32[3,64]"}}

  a2-and-a3:
    socs: [ascend910b, ascend910_93]
    rules:
      splits-last-axis:
        after: dim-in-range
        require: split == x.rank - 1
        message: "activate_dim is {activate_dim}, but this chip cuts only the last axis"
        suggest: {activate_dim: -1}
        fails: {activate_dim: 0}
      mode-ignored:
        severity: warning
        when: not grouped
        require: swiglu_mode == 0
        message: "without group_index, this chip ignores swiglu_mode {swiglu_mode} and computes plain SwiGLU"
        hint: pass a group_index that holds the number of rows
        fails: {swiglu_mode: 1}
      offset-ignored:
        severity: warning
        when: dynamic and not grouped
        require: not present(quant_offset)
        message: dynamic quantisation ignores quant_offset
        fails: {quant_offset: "f32[64]"}
      groups:
        when: grouped
        example: experts
        rules:
          grouped-dtype:
            require: T != float16
            message: with group_index, x must be int32 or bfloat16, not float16
            hint: cast x to bfloat16
            fails: {x: "f16[6,128]", weight_scale: null, activation_scale: null}
          columns-aligned:
            after: even-split
            require: C % 64 == 0
            message: "with group_index, x's {C} columns must be a multiple of 64"
            says: [The last dimension of x must be exactly divisible by 64]
            fails: {x: "i32[6,96]", weight_scale: "f32[3,96]", quant_scale: null}
          row-fits-buffer:
            require: C <= most_columns
            message: "with group_index, a row must fit the on-chip buffer: x has {C} columns, and the limit is {most_columns}"
            hint: leave out group_index and call once for each group, or call SwiGlu and DynamicQuant
            says: [Count MaxDim failed, Parameter x of ... has incorrect shape size]
            fails: {x: "i32[6,12288]", weight_scale: "f32[3,12288]", quant_scale: null}
          pairs-are-plain:
            when: group_index.rank == 2
            require: T != bfloat16 and not present(bias) and swiglu_mode == 0
            message: a group_index of pairs needs an int32 x, no bias and swiglu_mode 0
            hint: pass one count for each group
            says: [Group_index must be 1D when the bias is provided, group_index must be 1D]
            fails: {group_index: "i64[3,2]", swiglu_mode: 1}

  ascend950:
    socs: [ascend950]
    rules:
      not-empty:
        require: x.numel > 0 and groups > 0
        message: "x ({x.shape}) and group_index can't be empty"
        hint: skip the call when there are no rows
        says: [of x must be positive, "group_index[0] must be greater than or equal to 1"]
        fails: {x: "i32[0,128]", activation_scale: null}
      two-modes:
        since: 9.2
        require: swiglu_mode <= 1
        message: "swiglu_mode is {swiglu_mode}, but this chip has only 0 and 1"
        fails: {swiglu_mode: 2}
      rounding-suits-dtype:
        when: bits(dst_type) == 8
        require: round_mode == ('round' if dst_type == hifloat8 else 'rint')
        message: "{dst_type} can't be rounded by {round_mode}"
        suggest: {round_mode: "'round' if dst_type == hifloat8 else 'rint'"}
        says: [round_mode only support]
        fails: {round_mode: floor}
      four-bits-in-pairs:
        after: even-split
        when: bits(dst_type) == 4
        require: H % 2 == 0
        message: "{dst_type} values are stored in pairs, but a row of y has {H}"
        says: [The last dim of y must be even]
        fails: {example: float-input, with: {x: "f16[4,66]", dst_type: float4_e2m1}}
      inner-axis:
        after: dim-in-range
        when: split != x.rank - 1
        rules:
          groups-split-last-axis:
            require: not grouped
            message: "with group_index, activate_dim must be the last axis, not {activate_dim}"
            suggest: {activate_dim: -1}
            says: [group_index must be None when activate_dim is not the last dim]
            fails: {example: experts, with: {activate_dim: 0, quant_scale: null}}

unchecked:
  - when: soc == 'ascend950' and surely(split != x.rank - 1 and C > 5120)
    message: whether rows of over 5,120 columns fit the on-chip buffer, when an inner axis is cut, is not worked out
  - when: >-
      soc == 'ascend950' and level == 'torch'
      and surely(swiglu_mode == 1 and dst_type == int8 and round_mode == 'rint' and activate_dim == -1)
    message: >-
      unless dst_type, round_mode or activate_dim is given, if only at its default, torch_npu drops swiglu_mode on
      this chip and computes plain SwiGLU

apis:
  aclnnDequantSwigluQuant:
    signature: >-
      (Tensor x, Tensor? weightScaleOptional, Tensor? activationScaleOptional, Tensor? biasOptional,
      Tensor? quantScaleOptional, Tensor? quantOffsetOptional, Tensor? groupIndexOptional, bool activateLeft,
      str? quantModeOptional, Tensor! yOut, Tensor! scaleOut)
  aclnnDequantSwigluQuantV2:
    signature: >-
      (Tensor x, Tensor? weightScaleOptional, Tensor? activationScaleOptional, Tensor? biasOptional,
      Tensor? quantScaleOptional, Tensor? quantOffsetOptional, Tensor? groupIndexOptional, bool activateLeft,
      str? quantModeOptional, int dstType, str? roundModeOptional, int activateDim, int swigluMode,
      float clampLimit, float gluAlpha, float gluBias, Tensor! yOut, Tensor! scaleOut)
  npu_dequant_swiglu_quant:
    signature: >-
      (Tensor x, *, Tensor? weight_scale=None, Tensor? activation_scale=None, Tensor? bias=None,
      Tensor? quant_scale=None, Tensor? quant_offset=None, Tensor? group_index=None, bool activate_left=False,
      int quant_mode=0, int? dst_type=None, int? round_mode=None, int? activate_dim=None, int swiglu_mode=0,
      float clamp_limit=7.0, float glu_alpha=1.702, float glu_bias=1.0) -> (Tensor, Tensor)
    words:
      quant_mode: {"0": static, "1": dynamic}
      round_mode: {"0": rint, "1": round, "2": floor, "3": ceil, "4": trunc}
      dst_type: {"12": qint8, "16": int4}  # no chip gives these, but only ascend950 refuses them

reference: opcheck.reference.activation.swiglu:dequant_swiglu_quant

examples:
  dynamic:
    call: {x: "i32[4,128]", weight_scale: "f32[128]", activation_scale: "f32[4]", activate_left: true, quant_mode: dynamic}
    gives: {y: "i8[4,64]", scale: "f32[4]"}
  experts:
    call:
      x: "i32[6,128]"
      weight_scale: "f32[3,128]"
      activation_scale: "f32[6,1]"
      quant_scale: "f32[3,64]"
      group_index: "i64[3]"
      quant_mode: dynamic
    gives: {y: "i8[6,64]", scale: "f32[6]"}
  numbered-experts:
    like: experts
    call: {group_index: "i64[3,2]"}
    gives: {y: "i8[6,64]"}
  gpt-oss:
    like: experts
    call: {bias: "bf16[3,128]", swiglu_mode: 1, activate_left: true}
    gives: {y: "i8[6,64]"}
  torch:
    like: experts
    api: npu_dequant_swiglu_quant
    call: {quant_mode: 1, quant_scale: null, activate_left: true}
    gives: {y: "i8[6,64]", scale: "f32[6]"}
  static:
    call: {x: "i32[2,3,128]", weight_scale: "f32[128]", activation_scale: "f32[2,3]", bias: "i32[128]", quant_scale: "f32[64]", quant_offset: "f32[64]"}
    gives: {y: "i8[2,3,64]"}
  float-input:
    call: {x: "f16[4,64]", quant_mode: dynamic}
    gives: {y: "i8[4,32]", scale: "f32[4]"}
  inner-axis-float8:
    soc: ascend950
    call: {x: "bf16[2,6,32]", quant_mode: dynamic, activate_dim: 1, dst_type: float8_e4m3fn}
    gives: {y: "float8_e4m3fn[2,3,32]", scale: "f32[2,3]"}
