opcheck: 2
name: DequantSwigluQuant
summary: Dequantises a matmul's result, applies SwiGLU, and quantises it again for the next matmul.
doc: On A2 and A3, a call with group_index runs another kernel, with stricter limits.
upstream: ops-nn quant/dequant_swiglu_quant, at v8.5.0, v9.0.0, v9.1.0 and e5c3fa932
releases: [8.5, 9.0, 9.1, 9.2]
socs: [ascend910b, ascend910_93, ascend950]
include: [_dequant_swiglu_quant.yaml]

dtypes:
  - {T: int32, TBias: [float32, float16, bfloat16, int32], TGroup: int64, dst_type: int8}
  - {T: [float16, bfloat16], TBias: float32, TGroup: int64, dst_type: int8}
  - T: int32
    TBias: &biases [float32, float16, bfloat16, int32]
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
  by_groups: grouped
  # Before ascend950, torch_npu passes on none of dst_type, round_mode and activate_dim.
  drops_options: level == 'torch' and soc != 'ascend950'
  result_type: int8 if drops_options else dst_type
  asked_dim: -1 if drops_options else activate_dim
  packed: level == 'torch' and bits(result_type) == 4
  most_columns: (196352 - 1124) // column_bytes // 32 * 64  # the buffer is 192 KiB, less 256 reserved bytes

attrs:
  activate_left: {}
  quant_mode: {}
  dst_type: {}
  round_mode: {}
  activate_dim: {}
  swiglu_mode:
    doc: 0 is plain. 1 is GPT-OSS's clamped form on alternate columns, and 2 the same on halves. 3 clamps after Swish.
    choices: [0, 1, {is: 2, since: 9.2}, {is: 3, since: 9.2}]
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
    holds: [{when: packed, is: result_type}]
  scale: {}

rules:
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

examples:
  dynamic: {}
  experts: {}
  numbered-experts: {}
  gpt-oss:
    like: experts
    call: {bias: "bf16[3,128]", swiglu_mode: 1, activate_left: true}
    gives: {y: "i8[6,64]"}
  torch:
    like: experts
    api: npu_dequant_swiglu_quant
    call: {quant_mode: 1, quant_scale: null, activate_left: true}
    gives: {y: "i8[6,64]", scale: "f32[6]"}
  static: {}
  float-input: {}
  inner-axis-float8:
    soc: ascend950
    call: {x: "bf16[2,6,32]", quant_mode: dynamic, activate_dim: 1, dst_type: float8_e4m3fn}
    gives: {y: "float8_e4m3fn[2,3,32]", scale: "f32[2,3]"}
