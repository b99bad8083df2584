opcheck: 2
name: DynamicBlockQuant
summary: Quantises a matrix to 8 bits with a scale for each block, as for the KV cache of sparse attention.
upstream: ops-nn quant/dynamic_block_quant, at v8.5.0, v9.0.0, v9.1.0 and e5c3fa932
releases: [8.5, 9.0, 9.1, 9.2]
socs: [ascend910b, ascend910_93, ascend950]
sizes: {batch: the batch axis, M: rows, N: columns}

dtypes:
  - {T: [float16, bfloat16], dst_type: int8, socs: &a2-a3 [ascend910b, ascend910_93]}
  - {T: [float16, bfloat16], dst_type: [float8_e5m2, float8_e4m3fn, hifloat8], socs: [ascend950]}
  - {T: [float16, bfloat16, float32], dst_type: [float8_e5m2, float8_e4m3fn, hifloat8, int8], socs: [ascend950], since: 9.2}

let:
  heights:
    - {socs: *a2-a3, is: "(1,)"}
    - {until: 8.5, is: "(1, 128)"}
    - {until: 9.1, is: "(1, 128, 256, 512)"}
    - is: (1, 64, 128, 256, 512)
  widths:
    - {socs: *a2-a3, is: "(128,)"}
    - {until: 8.5, is: "(128,)"}
    - is: (64, 128, 192, 256)
  most_axes: [{socs: [ascend950], until: 9.0, is: 2}, {is: 3}]

inputs:
  x: {dtype: T, shape: [...batch, M, N], says: [The dtype of x must be, Input x dtype only support]}

attrs:
  min_scale: {type: float, default: 0.0, doc: "If above 0, the least factor by which x is multiplied: no scale exceeds 1 / min_scale."}
  round_mode: {type: string, default: rint}
  dst_type: {type: dtype, default: float8_e5m2, says: [invalid dst_type, The dtype of dst_type must be, Output y dtype only support]}
  row_block_size: {type: int, default: 1}
  col_block_size: {type: int, default: 128}
  dst_type_max: {type: float, default: 0.0, since: 9.1, doc: "For hifloat8, the value that a block's peak becomes. 0 means the dtype's limit."}

outputs:
  y: {dtype: dst_type, shape: x.shape, standard: quant}
  scale: {dtype: float32, shape: [...batch, "ceil_div(M, row_block_size)", "ceil_div(N, col_block_size)"]}

rules:
  rank-limit:
    require: x.rank <= most_axes
    message: "x has {x.rank} axes, and the limit is {most_axes}"
    hint: merge leading axes with a reshape
    says: [The shape dim of x must be 2 or 3, x must be 2 or 3 dimensional, The shape dim of x must be within the range]
    fails: {x: "f16[1,1,4,256]"}
  graph:
    doc: InferShape, which the APIs do not run, mishandles a batch.
    when: level == 'kernel' and x.rank == 3
    after: [rank-limit, block-height, block-width]
    rules:
      matrix-in-a-graph:
        until: 9.0
        socs: *a2-a3
        require: len(batch) == 0
        message: in a graph, this release takes an x of only two axes
        hint: merge the first two axes, or call aclnnDynamicBlockQuant
        says: [only support input dim num is 2]
        fails: {x: "f16[2,4,256]"}
      batch-in-a-graph:
        since: 9.1
        require: ceil_div(batch[0], col_block_size) == ceil_div(N, col_block_size)
        message: >-
          in a graph, scale gets {ceil_div(batch[0], col_block_size)} columns, counted from x's first axis, but tiling
          needs {ceil_div(N, col_block_size)}
        hint: merge the first two axes, or call aclnnDynamicBlockQuant
        says: [The shape of scale must be]
        fails: {x: "f16[2,4,256]"}
  block-height:
    require: row_block_size in heights
    message: "row_block_size is {row_block_size}, but this chip and release take only {heights}"
    suggest: {row_block_size: 1}
    says: [The row_block_size is, The value of row_block_size must be, row_block_size of ... has incorrect value]
    fails: {row_block_size: 2}
  block-width:
    require: col_block_size in widths
    message: "col_block_size is {col_block_size}, but this chip and release take only {widths}"
    suggest: {col_block_size: 128}
    says: [The col_block_size is, The value of col_block_size must be, col_block_size of ... has incorrect value]
    fails: {col_block_size: 32}
  min-scale-not-negative:
    require: min_scale >= 0
    message: "min_scale is {min_scale}, but can't be negative"
    suggest: {min_scale: 0.0}
    says: [min_scale should be greater or equal than 0, The value of min_scale must be greater than or equal to 0]
    fails: {min_scale: -1.0}
  peak-suits-dtype:
    since: 9.1
    require: dst_type_max in ((0, 15, 56, 224, 32768) if dst_type == hifloat8 else (0,))
    message: "dst_type_max is {dst_type_max}, but must be 0, or for hifloat8 one of 15, 56, 224 and 32768"
    suggest: {dst_type_max: 0.0}
    says: [The value of dst_type_max must be, parameter dst_type_max must be 0.0]
    fails: {dst_type_max: 15.0}
  rounding-suits-dtype:
    socs: [ascend950]
    require: round_mode == ('round' if dst_type == hifloat8 else 'rint')
    message: "{dst_type} can't be rounded by {round_mode}"
    suggest: {round_mode: "'round' if dst_type == hifloat8 else 'rint'"}
    says: [invalid round_mode, parameter round_mode must be]
    fails: {round_mode: floor}
  round-mode-ignored:
    socs: *a2-a3
    severity: warning
    require: round_mode == 'rint'
    message: "this chip ignores round_mode ({round_mode}) and rounds to the nearest"
    hint: leave round_mode out
    fails: {round_mode: floor}
  has-columns:
    socs: [ascend950]
    require: N > 0
    message: "the rows of x are empty ({x.shape}), and tiling crashes on that"
    hint: skip the call when there is nothing to quantise
    fails: {x: "f16[4,0]"}
  not-empty:
    severity: warning
    after: has-columns
    require: x.numel > 0
    message: "x is empty ({x.shape}), and tiling gives it no core; what the chip does then is not settled"
    hint: skip the call when there is nothing to quantise
    fails: {x: "f16[0,256]"}

kernel:
  waives: [graph]

apis:
  aclnnDynamicBlockQuant:
    signature: >-
      (Tensor x, float minScale, str? roundModeOptional, int dstType, int rowBlockSize, int colBlockSize, Tensor! yOut,
      Tensor! scaleOut)
  aclnnDynamicBlockQuantV2:
    since: 9.1
    signature: >-
      (Tensor x, float minScale, str? roundModeOptional, int dstType, int rowBlockSize, int colBlockSize,
      float dstTypeMax, Tensor! yOut, Tensor! scaleOut)
  npu_dynamic_block_quant:
    signature: >-
      (Tensor x, *, float min_scale=0.0, str round_mode="rint", int dst_type=1, int row_block_size=1,
      int col_block_size=128, float dst_type_max=0.0) -> (Tensor y, Tensor scale)

reference: {function: opcheck.reference.quantisation.blockwise:dynamic_block_quant, widen: false}

examples:
  basic:
    call: {x: "f16[4,256]", dst_type: int8}
    gives: {y: "i8[4,256]", scale: "f32[4,2]"}
  tiles:
    soc: ascend950
    call: {x: "bf16[130,70]", dst_type: float8_e4m3fn, row_block_size: 128, col_block_size: 64, min_scale: 40.0}
    gives: {y: "float8_e4m3fn[130,70]", scale: "f32[2,2]"}
  deepseek-v3-2:
    doc: The latent vectors of the 8-bit KV cache.
    api: npu_dynamic_block_quant
    call: {x: "bf16[32,1,512]"}
    gives: {y: "i8[32,1,512]", scale: "f32[32,1,4]"}
