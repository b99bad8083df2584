opcheck: 2
name: TransposeBatchMatMul
summary: A batched matmul that reads and writes tokens first, as MLA's absorbed projections need for each head.
upstream: ops-nn v8.5.0, v9.0.0, v9.1.0 and master of August 2026 (9.2), matmul/transpose_batch_mat_mul
releases: [8.5, 9.0, 9.1, 9.2]
include: [_caveats.yaml]
socs: [ascend910b, ascend910_93, ascend950]
sizes: {B: batches, M: rows, K: summed features, N: columns}

let:
  rows_first: perm_x1 == [1, 0, 2]
  transposed: perm_x2 == [0, 2, 1]
  nz: x2.format == 'NZ'
  plain: not present(scale) and batch_split_factor == 1
  multiple: [{until: 8.5, is: 128}, {is: 16}]
  # torch_npu allocates the result like its input, so aclnn casts an int8 one.
  result_dtype: out.dtype if level == 'aclnn' and present(out) else int8 if present(scale) and level != 'torch' else T
  needs_nz: false

dtypes:
  - {T: [float16, bfloat16, float32]}

inputs:
  x1:
    dtype: T
    shape:
      - {when: rows_first, is: [M, B, K]}
      - {when: "perm_x1 == [0, 1, 2]", is: [B, M, K]}
    says: [x1 not implemented for, The dims of the two inputs should be 3, Failed to transpose shape of x1]
  x2:
    dtype: T
    formats: [ND, NZ]
    shape:
      - {when: transposed, is: [B, N, K]}
      - {when: "perm_x2 == [0, 1, 2]", is: [B, K, N]}
    says: [The k-axis of the two inputs are different, batch must be equal, Failed to transpose shape of x2, and x2's dtype]
  bias: {dtype: [float16, bfloat16, float32], optional: true}
  scale:
    doc: A scale and an offset for each column of each batch, packed by npu_trans_quant_param. The result is then int8.
    dtype: [int64, uint64]
    optional: true
    shape: [B * N]
    typical: {make: "opcheck.reference.matmul.transposed:typical_scale"}
    says: [the length of the first dim of scale, scale not implemented for]

attrs:
  perm_x1: {type: list_int, default: [], doc: "[1, 0, 2] for an x1 of [M, B, K]; [0, 1, 2] for [B, M, K]."}
  perm_x2: {type: list_int, default: [], doc: "[0, 1, 2] for an x2 of [B, K, N]; [0, 2, 1] for [B, N, K]."}
  perm_y: {type: list_int, default: [], doc: "Always [1, 0, 2]."}
  enable_hf32: {type: bool, default: false}
  batch_split_factor: {type: int, default: 1, doc: "Cuts the batches into so many groups, which become the first axis of y."}

outputs:
  y:
    dtype: result_dtype
    shape:
      - {when: present(scale), is: [M, 1, B * N]}
      - {when: batch_split_factor > 1, is: [batch_split_factor, M, B * N // batch_split_factor]}
      - is: [M, B, N]
    standard: [{when: present(scale), is: quant}]

rules:
  x1-order:
    require: perm_x1 in ([0, 1, 2], [1, 0, 2])
    message: "perm_x1 is {perm_x1}, but must be [0, 1, 2] or [1, 0, 2]"
    suggest: {perm_x1: "[0, 1, 2] if x1.shape[0] == x2.shape[0] else [1, 0, 2]"}
    says: [the perm of x1 should be, perm_x1 should be, The perm parameter must be three-dimensional]
    fails: {perm_x1: [0, 2, 1]}
  x2-order:
    require: perm_x2 in ([0, 1, 2], [0, 2, 1])
    message: "perm_x2 is {perm_x2}, but must be [0, 1, 2] or [0, 2, 1]"
    suggest: {perm_x2: "[0, 1, 2]"}
    says: [the perm of x2 should be, perm_x2 should be]
    fails: {perm_x2: [1, 0, 2]}
  y-order:
    require: perm_y == [1, 0, 2]
    message: "perm_y is {perm_y}, but must be [1, 0, 2]"
    suggest: {perm_y: "[1, 0, 2]"}
    says: [the perm of y should be, perm_y should]
    fails: {perm_y: [0, 1, 2]}
  no-bias:
    require: not present(bias)
    message: the def file has a bias, but aclnn refuses one
    hint: add it to the result
    says: [The bias is not support in TBMM]
    fails: {bias: "f16[128]"}
  not-empty:
    require: x1.numel > 0 and x2.numel > 0
    message: "x1 is {x1.shape} and x2 is {x2.shape}, but neither may be empty"
    hint: skip the call when there are no rows
    says: [do not support empty tensor]
    fails: {x1: "f16[0,2,128]"}
  split-divides:
    require: batch_split_factor > 0 and B % batch_split_factor == 0
    message: "batch_split_factor is {batch_split_factor}, but must divide the {B} batches"
    says: [should be factor of batch, batch_split_factor is not supported, should be greater than 0]
    fails: {batch_split_factor: 3}
  result-dtype:
    when: level == 'aclnn'
    require: out.dtype in ((float16, bfloat16, int8) if nz else (float16, bfloat16, float32, int8))
    message: "{api} can't cast its result to {out.dtype}"
    hint: allocate out like x1, or as int8 with a scale
    says: [out not implemented for]
    fails: {api: aclnnTransposeBatchMatMul, with: {out: "i32[4,2,128]"}}
  math-type:
    when: level == 'aclnn' and present(cubeMathType)
    require: cubeMathType in (0, 1, 2, 3, 4) or (cubeMathType == -1 and soc != 'ascend950')
    message: "cubeMathType is {cubeMathType}, but must be from 0 to 4"
    hint: 0 keeps the inputs' precision
    says: [Unsupported cubeMathType]
    fails: {api: aclnnTransposeBatchMatMul, with: {cubeMathType: 5}}

  quantised-result:
    doc: With a scale, the result is rounded to int8.
    when: present(scale)
    example: int8-result
    rules:
      scale-needs-float16:
        require: x1.dtype == float16
        message: "a scale needs float16 inputs, not {T}"
        hint: cast x1 and x2 to float16, or quantise the result apart
        says: [only supported FLOAT16 when the scale takes effect, x1 not implemented for]
        fails: {x1: "bf16[4,2,128]", x2: "bf16[2,128,128]"}
      scale-excludes-split:
        after: split-divides
        require: batch_split_factor == 1
        message: "with a scale, batch_split_factor must be 1, not {batch_split_factor}"
        says: [should be 1 when the scale is not null]
        fails: {batch_split_factor: 2}
      scale-of-older-releases:
        socs: [ascend950]
        until: 8.5
        require: not present(scale)
        message: this release takes no scale on this chip
        fails: {}

  nz-weight:
    doc: x2 may be stored as NZ, through aclnnTransposeBatchMatMulWeightNz.
    example: nz
    rules:
      nz-only-for-x2:
        require: x1.format != 'NZ'
        message: only x2 may be NZ, not x1
        hint: convert x1 to ND, with npu_format_cast
        says: [Format of x1 or out can not be FORMAT_FRACTAL_NZ]
        fails: {x1: "f16[4,2,128]@NZ"}
      nz-of-older-releases:
        until: 9.0
        require: x2.format != 'NZ'
        message: this release has no function for an NZ x2
        hint: keep x2 as ND
        fails: {}
      function-fits-format:
        doc: The plain function relabels an NZ x2 as ND, and so reads it in the wrong order.
        since: 9.1
        when: level == 'aclnn'
        require: (x2.format == 'NZ') == needs_nz
        message: "x2 is {x2.format}, which {api} does not take"
        hint: call aclnnTransposeBatchMatMulWeightNz for NZ, and aclnnTransposeBatchMatMul for ND
        says: [Format of x2 must be FRACTAL_NZ]
        fails: {api: aclnnTransposeBatchMatMul, with: {}}
      nz-matrix:
        since: 9.1
        when: nz
        require: x2.dtype != float32 and K != 1 and N != 1
        message: "an NZ x2 must be float16 or bfloat16, with no matrix axis of 1, not {T}{x2.shape}"
        hint: keep x2 as ND
        says: [The k-axis or n-axis can not be 1 when the format is nz, x1 not implemented for]
        fails: {x1: "f32[4,2,128]", x2: "f32[2,128,128]@NZ"}
      nz-on-atlas:
        socs: [ascend910b, ascend910_93]
        since: 9.1
        when: nz
        rules:
          nz-layout:
            doc: A transposed x2, or a row of x1 of 65536 or more, goes unchecked to a kernel that reads ND.
            after: [x1-order, x2-order, split-divides]
            require: perm_x1 == [1, 0, 2] and perm_x2 == [0, 1, 2] and batch_split_factor == 1 and B * K < 65536
            message: "an NZ x2 needs perm_x1 [1, 0, 2], perm_x2 [0, 1, 2], no split, and fewer than 65536 features in a row of x1"
            hint: keep x2 as ND
            says: [The current attrs is not support weightNZ]
            fails: {x1: "f16[2,4,128]", perm_x1: [0, 1, 2]}
          nz-result:
            after: [result-dtype, scale-needs-float16]
            require: result_dtype == x2.dtype
            message: "with an NZ x2, the result must be {T} like the inputs, not {result_dtype}"
            hint: keep x2 as ND
            says: [are not equal in DAV_2201]
            fails: {scale: "i64[256]"}
          nz-whole-tiles:
            caveat: docs
            after: nz-matrix
            require: K % 16 == 0 and N % 16 == 0
            message: "the NZ matrices are {K} by {N}, which are not both multiples of 16"
            hint: keep x2 as ND
            fails: {x2: "f16[2,128,24]@NZ"}

  atlas:
    doc: The limits of Atlas A2 and A3, whose copies take strides of 16 bits.
    socs: [ascend910b, ascend910_93]
    after: [x1-order, x2-order]
    rules:
      batches-and-columns:
        require: B < 65536 and N < 65536
        message: "x2 has {B} batches of {N} columns, but each count must be under 65536"
        hint: split the call
        says: [Batch and N should be less than 65536]
        fails: {x2: "f16[2,128,65536]"}
      summed-axis:
        when: not rows_first
        require: K < 65536
        message: "x1 has {K} features to sum, but must have fewer than 65536"
        hint: split the sum
        says: [K should be less than 65536]
        fails: {x1: "f16[2,4,65536]", x2: "f16[2,65536,128]", perm_x1: [0, 1, 2]}
      scale-count:
        when: present(scale)
        require: B * N < 65536
        message: "{B} batches of {N} columns need {B * N} scales, but there must be fewer than 65536"
        hint: split the batches over several calls
        says: [batch mul N should be less than 65536]
        fails: {x2: "f16[2,128,32768]", scale: "i64[65536]"}
      long-rows:
        since: 9.1
        when: rows_first and (not plain or enable_hf32)
        require: B * K < 65536
        message: "a row of x1 has {B} × {K} features, but must have fewer than 65536 with a scale, a split or HF32"
        hint: split the batches over several calls
        says: [When x1 is transposed, only support shape inner axis]
        fails: {x1: "f16[4,2,32768]", x2: "f16[2,32768,128]", batch_split_factor: 2}
      transposed-x2:
        since: 9.1
        when: transposed
        require: perm_x1 == [1, 0, 2] and not present(scale) and batch_split_factor == 1
        message: "perm_x2 [0, 2, 1] needs perm_x1 [1, 0, 2], no scale and no split"
        hint: transpose x2 once, and use perm_x2 [0, 1, 2]
        says: [When x2 is transposed]
        fails: {perm_x2: [0, 2, 1], batch_split_factor: 2}
      older-releases:
        until: 9.0
        rules:
          upright-x2:
            require: perm_x2 == [0, 1, 2]
            message: "this release takes only perm_x2 [0, 1, 2] on this chip"
            hint: transpose x2 once
            says: [perm_x2 should be]
            fails: {perm_x2: [0, 2, 1]}
          short-rows:
            when: rows_first
            require: B * K < 65536
            message: "a row of x1 has {B} × {K} features, but this release needs fewer than 65536"
            hint: "give x1 as [B, M, K], with perm_x1 [0, 1, 2]"
            says: [only support shape inner axis]
            fails: {x1: "f16[4,2,32768]", x2: "f16[2,32768,128]"}
          aligned-matrices:
            require: K % multiple == 0 and N % multiple == 0
            message: "the matrices of x2 are {K} by {N}, but this release needs multiples of {multiple}"
            hint: pad them with zeros
            fails: {x2: "f16[2,128,24]"}

apis:
  aclnnTransposeBatchMatMul:
    signature: >-
      (Tensor x1, Tensor x2, Tensor? bias, Tensor? scale, int[] permX1, int[] permX2, int[] permY, int cubeMathType,
      int batchSplitFactor, Tensor! out)
    with: {enable_hf32: present(cubeMathType) and cubeMathType == 3}
    ignores: [cubeMathType]
  aclnnTransposeBatchMatMulWeightNz:
    since: 9.1
    like: aclnnTransposeBatchMatMul
    traits: [needs_nz]
  npu_transpose_batchmatmul:
    signature: >-
      (Tensor input, Tensor weight, *, Tensor? bias=None, Tensor? scale=None, int[]? perm_x1=None, int[]? perm_x2=None,
      int[]? perm_y=None, int? batch_split_factor=1) -> Tensor
    with: {x1: input, x2: weight, perm_x1: "[0, 1, 2]", perm_x2: "[0, 1, 2]", perm_y: "[1, 0, 2]"}

reference: opcheck.reference.matmul.transposed:transpose_batch_matmul

examples:
  rows-first:
    call: {x1: "f16[4,2,128]", x2: "f16[2,128,128]", perm_x1: [1, 0, 2], perm_x2: [0, 1, 2], perm_y: [1, 0, 2]}
    gives: {y: "f16[4,2,128]"}
  split:
    like: rows-first
    call: {batch_split_factor: 2}
    gives: {y: "f16[2,4,128]"}
  int8-result:
    like: rows-first
    call: {scale: "i64[256]"}
    gives: {y: "i8[4,1,256]"}
  nz:
    like: rows-first
    call: {x2: "f16[2,128,128]@NZ"}
  deepseek-v3:
    doc: Takes attention's output for 16 heads from the latent to the values.
    api: npu_transpose_batchmatmul
    call: {input: "bf16[16,8,512]", weight: "bf16[16,512,128]"}
    gives: {y: "bf16[8,16,128]"}
