# What CANN's DequantSwigluQuant and vLLM Ascend's share. The including spec defines `asked_dim`; `by_groups`, whether
# the call goes to the grouped kernel; and `most_columns`, the longest row that fits that kernel's buffer.
sizes: {rows: the leading axes, C: columns}

let:
  grouped: present(group_index)
  groups: prod(group_index.shape[:1]) if grouped else 1
  cause: "'group_index' if grouped else 'swiglu_mode 1'"
  dynamic: quant_mode == 'dynamic'
  split: asked_dim + x.rank if asked_dim < 0 else asked_dim
  halved: "[size // 2 if axis == split else size for axis, size in enumerate(x.shape)]"
  H: C // 2 if split == x.rank - 1 else C
  # What the grouped kernel keeps in the on-chip buffer for each column of y.
  column_bytes: >-
    37 + (8 if T == int32 and present(bias) else 0) + (5 if swiglu_mode == 1 else 0) + (0 if dynamic else 4)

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
      - {when: by_groups and (soc == 'ascend950' or groups > 1), is: [groups, C]}
      - {when: by_groups, any: [[1, C], [C]]}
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
      - {when: by_groups and (soc == 'ascend950' or groups > 1), is: [groups, C]}
      - {when: by_groups or soc == 'ascend950', any: [[C], [1, C]]}
      - any: [[C], [1, C], [C, 1], [1, 1, C]]
    says: [bias shape check failed, dimension of bias should be]
  quant_scale:
    doc: In static mode it divides the result. In dynamic mode it is a smoothing scale, and multiplies.
    optional: true
    dtype: float32
    shape:
      - {when: by_groups and dynamic and (soc == 'ascend950' or groups > 1), is: [groups, H]}
      - {when: by_groups and dynamic, any: [[1, H], [H]]}
      - {when: by_groups and soc == 'ascend950', any: [[groups, H], [groups], [groups, 1]]}
      - {when: by_groups, any: [[groups, H], [groups]]}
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
      - {when: by_groups and soc == 'ascend950', any: [[groups, H], [groups], [groups, 1]]}
      - {when: by_groups, any: [[groups, H], [groups]]}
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
  swiglu_mode: {type: int, default: 0, says: [swigluMode only support]}

outputs:
  y: {dtype: int8, shape: halved, standard: quant}
  scale: {dtype: float32, shape: "halved[:-1]", doc: Each row's scale in dynamic mode. Not computed in static mode.}

rules:
  rank-range:
    when: not by_groups or soc == 'ascend950' or level == 'torch'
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
          or (by_groups and soc != 'ascend950' and activation_scale.numel == 0)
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
        when: by_groups or soc == 'ascend950'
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
          or (quant_scale.numel == 1 and not by_groups and soc != 'ascend950')
        message: "quant_offset has {quant_offset.numel} values, but quant_scale has {quant_scale.numel}"
        hint: give both the same shape
        says: [quant offset shape is different from quant scale, must be equal to the shape size of quant_offset]
        fails: {quant_offset: "f32[1]"}

  dynamic-has-no-offset:
    when: dynamic and (by_groups or soc == 'ascend950')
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
        when: not by_groups
        require: swiglu_mode == 0
        message: "without group_index, this chip ignores swiglu_mode {swiglu_mode} and computes plain SwiGLU"
        hint: pass a group_index that holds the number of rows
        fails: {swiglu_mode: 1}
      offset-ignored:
        severity: warning
        when: dynamic and not by_groups
        require: not present(quant_offset)
        message: dynamic quantisation ignores quant_offset
        fails: {quant_offset: "f32[64]"}
      groups:
        when: by_groups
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
            message: "with {cause}, x's {C} columns must be a multiple of 64"
            says: [The last dimension of x must be exactly divisible by 64]
            fails: {x: "i32[6,96]", weight_scale: "f32[3,96]", quant_scale: null}
          row-fits-buffer:
            require: C <= most_columns
            message: "with {cause}, a row must fit the on-chip buffer: x has {C} columns, and the limit is {most_columns}"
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
  static:
    call: {x: "i32[2,3,128]", weight_scale: "f32[128]", activation_scale: "f32[2,3]", bias: "i32[128]", quant_scale: "f32[64]", quant_offset: "f32[64]"}
    gives: {y: "i8[2,3,64]"}
  float-input:
    call: {x: "f16[4,64]", quant_mode: dynamic}
    gives: {y: "i8[4,32]", scale: "f32[4]"}
