opcheck: 2
name: QuantBatchMatmulV3
summary: A matmul of quantised inputs, scaled by channel and by token, as in a W8A8 linear layer.
doc: >
  y = (x1 @ x2 + bias) * scale * pertoken_scale + offset, for an int32 bias; a floating-point bias is added last.
  An int32 result is not scaled. A 64-bit scale holds a float32 scale and an offset, as TransQuantParam packs them.
  On ascend950, float8 and float4 may have MX scales: a power of two for each 32 elements of K, stored in pairs.
  Floats of 8 bits may have float32 scales by block: 128 by 128 for x2, and 1 or 128 rows by 128 for x1.
upstream: ops-nn matmul/quant_batch_matmul_v3, at v8.5.0, v9.0.0, v9.1.0 and e5c3fa932
releases: [8.5, 9.0, 9.1, 9.2]
include: [_transposes.yaml, _quant_functions.yaml]

sizes: {M: tokens, N: channels}

let:
  stated1: transpose_x1
  stated2: transpose_x2
  from_torch: level == 'torch'
  takes_groups: level != 'kernel' and api not in ('aclnnQuantMatmulV3', 'aclnnQuantMatmulV4')
  # An API takes a transposed view for a transposed tensor. Shapes do not show that, except where int4 is packed.
  packed_along_k: level != 'kernel' and not transpose_x2 and surely(x2.packed and x2.shape[-2] * 8 == x1.shape[-1])
  inner1: min(M, K) if level != 'kernel' else x1.shape[-1]
  inner2: min(K, N) if level != 'kernel' else x2.shape[-1]
  long_axes_allowed: >-
    soc != 'ascend310p' and T == int8 and TScale in (float32, bfloat16) and present(pertoken_scale) and scale.rank == 1
  takes_long_axes: [{until: 9.0, is: "False"}, {is: long_axes_allowed}]
  floats: surely(x1.dtype in (float8_e4m3fn, float8_e5m2, hifloat8, float4_e2m1, uint8))
  batch: broadcast(x1.shape[:-2], x2.shape[:-2])
  mx: >-
    not surely(not is_float(x1.dtype))
    and surely(x1.dtype == float4_e2m1 or scale.dtype == float8_e8m0 or present(pertoken_scale) and pertoken_scale.dtype == float8_e8m0)
  mx_pairs: ceil_div(K, 64)
  mx_batch1: [{until: 9.1, is: "()"}, {is: "x1.shape[:-2]"}]  # before 9.2, all batches share their scales
  mx_batch2: [{until: 9.1, is: "()"}, {is: "x2.shape[:-2]"}]
  # With an axis of size 1, strides do not show whether the scale is transposed, so either order passes.
  mx_either_order: [{until: 9.0, is: "False"}, {is: "surely(1 in (N, mx_pairs))"}]
  # aclnn works out a block size of 0 from the scales' shapes, and from 9.2 so does tiling.
  infers_blocks: [{until: 9.1, is: level != 'kernel'}, {is: "True"}]
  blockwise: floats and not mx and surely(present(pertoken_scale) and pertoken_scale.rank > 1)
  scaled_rows: pertoken_scale.shape[-1 if flip1 else -2]
  # Tiling works out a block size of 0 too, but takes a batch axis for the matrix's.
  infers_from1: level != 'kernel' or x1.rank == 2
  infers_from2: level != 'kernel' or x2.rank == 2
  block_rows: block_sizes[0] or (M // scaled_rows if infers_from1 and scaled_rows > 0 and M % scaled_rows == 0 else 0)
  # Which floats of 8 bits may have their weight in NZ, without MX scales.
  float8_takes_nz:
    - {until: 9.0, is: "False"}
    - {until: 9.1, is: not present(pertoken_scale)}
    - is: not present(pertoken_scale) or not flip1 and (blockwise or pertoken_scale.shape[0] == M)
  takes_int4_nz: [{socs: [ascend950], is: "False"}, {until: 8.5, is: "False"}, {is: "True"}]
  mx_nz_dtypes: [{until: 9.0, is: "(float8_e4m3fn,)"}, {is: "(float8_e4m3fn, float4_e2m1)"}]

dtypes:
  - {when: not present(pertoken_scale), T: int8, TX2: int8, TScale: [uint64, int64], TBias: int32, dtype: [float16, int8]}
  - {when: present(pertoken_scale), socs: &newer [ascend910b, ascend910_93, ascend950], T: int8, TX2: int8, TScale: float32, TBias: int32, dtype: float16}
  - {when: present(pertoken_scale), socs: [ascend310p], since: 9.0, T: int8, TX2: int8, TScale: float32, TBias: int32, dtype: float16}
  # torch_npu packs a float32 scale into 64 bits first.
  - when: level == 'torch' and not present(pertoken_scale)
    T: int8
    TX2: int8
    TScale: float32
    TBias: int32
    dtype: [float16, int8]
  - when: level == 'torch' and not present(pertoken_scale)
    socs: *newer
    T: int4
    TX2: int4
    TScale: float32
    TBias: int32
    dtype: float16
  - {socs: *newer, T: int8, TX2: int8, TScale: [bfloat16, float32], TBias: [int32, bfloat16, float32], dtype: bfloat16}
  - {socs: *newer, when: present(pertoken_scale), T: int8, TX2: int8, TScale: float32, TBias: [float16, float32], dtype: float16}
  - {socs: *newer, when: not present(pertoken_scale), T: int8, TX2: int8, TScale: [float32, bfloat16], TBias: int32, dtype: int32}
  - {socs: *newer, when: not present(pertoken_scale), T: int4, TX2: int4, TScale: [uint64, int64], TBias: int32, dtype: float16}
  - {socs: *newer, when: present(pertoken_scale), T: int4, TX2: int4, TScale: float32, TBias: [int32, float16, float32], dtype: float16}
  - {socs: *newer, when: present(pertoken_scale), T: int4, TX2: int4, TScale: [bfloat16, float32], TBias: [int32, bfloat16, float32], dtype: bfloat16}
  - {socs: [ascend950], when: not present(pertoken_scale), T: int8, TX2: int8, TScale: [uint64, int64], TBias: int32, dtype: bfloat16}
  - {socs: [ascend950], when: not present(pertoken_scale), T: int8, TX2: int8, TScale: uint64, TBias: int32, dtype: int32}
  - socs: [ascend950]
    T: [float8_e4m3fn, float8_e5m2]
    TX2: [float8_e4m3fn, float8_e5m2]
    TScale: [float32, uint64, int64, float8_e8m0]
    TBias: float32
    dtype: [float16, bfloat16, float32]
  - {socs: [ascend950], T: hifloat8, TX2: hifloat8, TScale: [float32, uint64, int64], TBias: float32, dtype: [float16, bfloat16, float32]}
  - {socs: [ascend950], T: float4_e2m1, TX2: float4_e2m1, TScale: float8_e8m0, TBias: float32, dtype: [float16, bfloat16, float32]}

drift:
  dtypes: aclnn and tiling allow fewer combinations than are registered, depending on pertoken_scale

inputs:
  x1:
    dtype: T
    unpack: true
    formats: [ND, NZ]
    shape:
      - {when: flip1, is: [..., K, M]}
      - is: [..., M, K]
    says: [Input dtype should be INT, dtype should be same]
  x2:
    dtype: TX2
    unpack: true
    formats: [ND, NZ]
    shape:
      - {when: packed_along_k, is: [..., K / 8, 8 * N]}
      - {when: flip2, is: [..., N, K]}
      - is: [..., K, N]
    says: [k dim should be same, The size of k dimension in, The k-axis of a]
  scale:
    dtype: TScale
    shape:
      - {when: mx and mx_either_order, any: [[...mx_batch2, N, mx_pairs, 2], [...mx_batch2, mx_pairs, N, 2]]}
      - {when: mx and flip2, is: [...mx_batch2, N, mx_pairs, 2]}
      - {when: mx, is: [...mx_batch2, mx_pairs, N, 2]}
      - {when: blockwise, is: ["...x2.shape[:-2]", "ceil_div(x2.shape[-2], 128)", "ceil_div(x2.shape[-1], 128)"]}
      - {when: floats, is: [N | 1]}
      - any: [[N | 1], [N | 1, 1]]
    doc: For each channel, or one for all. The kernel would read only the first element of a [1, N] scale.
    typical:
      - {when: "TScale in (uint64, int64)", make: "opcheck.reference.matmul.scales:packed_scale_and_offset"}
      - {when: mx, range: [0.25, 2]}
      - {range: [0.0005, 0.002]}
    says:
      - Scale last dim should equal to
      - The scale dimension size should equal to
      - scale dtype should
      - Tensor scale not implemented for
      - the k dimension of scale must be equal to
      - the n dimension of scale must be equal to
      - The scale shape check failed
  offset:
    dtype: float32
    shape: [N | 1]
    optional: true
    typical: {range: [-5, 5]}
    says: [Offset 1st dim should equal to]
  bias:
    dtype: TBias
    shape: {any: [[N], [_, 1, N]]}
    optional: true
    says: [Bias dim-num should equal, Bias 1st dim should be equal to, The bias dimension should equal, bias dtype should]
  pertoken_scale:
    dtype: float8_e8m0 if TScale == float8_e8m0 else float32
    shape:
      - {when: mx and flip1, is: [...mx_batch1, mx_pairs, M, 2]}
      - {when: mx, is: [...mx_batch1, M, mx_pairs, 2]}
      - {when: blockwise and flip1, is: ["...x1.shape[:-2]", "ceil_div(K, 128)", "ceil_div(M, 128) | M"]}
      - {when: blockwise, is: ["...x1.shape[:-2]", "ceil_div(M, 128) | M", "ceil_div(K, 128)"]}
      - {when: is_float(T), is: [M | 1]}
      - is: [M]
    optional: true
    doc: One for each row of x1's last two axes; all batches share them.
    typical: {range: [0.5, 1.5]}
    says: [The pertoken dimension should equal to, PertokenScaleOptional 1st dim should be, PertokenScale 1st dim should be equal to, The pertoken shape should be equal to, The perTokenScale shape check failed]

attrs:
  dtype: {type: dtype, doc: The result's dtype., says: [out dtype should be, Output dtype should be]}
  transpose_x1: {type: bool, default: false}
  transpose_x2: {type: bool, default: false}
  group_size: {type: int, default: 0, doc: "Block sizes along M, N and K, 16 bits each, for scales by block."}

outputs:
  y:
    dtype: dtype
    shape: [...batch, M, N]
    standard:
      - {when: dtype == int8, is: quant}

rules:
  rank-limit:
    require: max(x1.rank, x2.rank) <= 6
    message: "x1 has {x1.rank} axes and x2 has {x2.rank}, but the limit is 6"
    hint: merge some batch axes with reshape
    says: [must be in the range of]
    fails: {x1: "i8[1,1,1,1,2,4,64]"}

  batches-broadcast:
    require: broadcastable(x1.shape[:-2], x2.shape[:-2])
    message: "the batch axes {x1.shape[:-2]} of x1 and {x2.shape[:-2]} of x2 do not broadcast"
    hint: on each batch axis the sizes must be equal, or one of them 1
    says: [are not supported for broadcasting, Batch dimension can not be broadcasted]
    fails: {x1: "i8[2,4,64]", x2: "i8[3,64,32]"}

  not-empty:
    require: x1.numel > 0 and x2.numel > 0 or soc == 'ascend950' and level != 'kernel' and (M == 0 or N == 0 and x2.format != 'NZ')
    message: "x1 is {x1.shape} and x2 is {x2.shape}, but neither may be empty"
    hint: skip the call when there are no tokens
    says: [not support to process empty tensor, Shape must be within the range]
    fails: {x2: "i8[0,64,32]"}

  size-limit:
    require: max(M, K, N) < 2**31
    message: "M, K and N are {M}, {K} and {N}, but each must fit in int32"
    hint: split the matmul
    fails: {x1: "i8[2147483648,64]", pertoken_scale: "f32[2147483648]"}

  bias-batches:
    when: bias.rank == 3
    require: bias.shape[:1] == batch
    message: "bias has the batch axes {bias.shape[:1]}, but the result has {batch}"
    hint: give a bias of shape [N]
    says: [infered out batch dim, dimension size should equal to batchC]
    fails: {bias: "i32[2,1,32]"}

  offset-needs-int8:
    when: present(offset) and (mx or not from_torch)
    require: dtype == int8
    message: "offset applies to an int8 result, but dtype is {dtype}"
    says: [Offset only exists when out dtype is]
    fails: {offset: "f32[32]"}

  nz-not-a-vector:
    when: x2.format == 'NZ'
    require: K != 1 and N != 1
    message: "an NZ weight needs K and N above 1, but they are {K} and {N}"
    hint: keep this weight in ND
    says: [n or k cannot be]
    fails: {x1: "i8[4,1]", x2: "i8[1,32]@NZ"}

  nz-given: {fails: {example: weight-nz, with: {x2: "i8[64,32]"}}}

  unused-parameters:
    doc: These serve QuantBatchMatmulV4. An empty tensor stands for none.
    require: not any(present(t) and t.numel > 0 for t in (yScale, x1Offset, yOffset))
    message: "{api} takes no yScale, x1Offset or yOffset with {T} and {TX2}"
    hint: leave them out
    fails: {example: aclnn, with: {yOffset: "f32[32]"}}

  torch-unused-scale:
    after: [torch-newer-parameters]
    require: y_scale.numel == 0
    message: "{api} takes no y_scale with {T} and {TX2}"
    hint: leave it out
    fails: {example: torch, with: {y_scale: "i64[1,32]"}}

  nz-needs-its-function:
    when: api == 'aclnnQuantMatmulV5'
    socs: [ascend950]
    require: x2.format != 'NZ'
    message: "on {soc}, {api} does not take x2 in NZ"
    hint: call aclnnQuantMatmulWeightNz
    fails: {example: aclnn, soc: ascend950, with: {x2: "i8[64,32]@NZ"}}

  nz-activations:
    when: x1.format == 'NZ'
    socs: [ascend910b, ascend910_93]
    require: level == 'kernel' and x2.format == 'NZ' and T == int8 and dtype != int8
    message: x1 may be in NZ only in the kernel itself, with an int8 weight in NZ and a result that is not int8
    hint: cast x1 to ND
    says: [X1 format should be ND, x1 format should be ND, x1 only support ND format]
    fails: {x1: "i8[4,64]@NZ"}

  column-of-scales:
    when: scale.rank == 2 and not is_float(T)
    socs: [ascend910b, ascend910_93, ascend310p]
    require: x2.rank == 2
    message: "scale is {scale.shape}, but with a batch of weights it must have one axis"
    hint: flatten it
    fails: {x2: "i8[2,64,32]", scale: "f32[32,1]"}

  ascend950-without-mx:
    doc: What ascend950 asks of every call without MX scales.
    socs: [ascend950]
    when: not mx
    rules:
      activations-in-nd:
        require: x1.format != 'NZ'
        message: "on {soc}, x1 may not be in NZ"
        hint: cast x1 to ND
        fails: {x1: "i8[4,64]@NZ"}
      no-group-size:
        when: level != 'kernel' and not blockwise
        after: [three-group-sizes]
        require: group_size == 0
        message: "the block sizes are {block_sizes}, but scales by channel, token or tensor take none"
        suggest: {group_size: 0}
        says: [groupSize must be 0]
        fails: {example: aclnn, with: {group_size: 128}}

  int4-on-ascend950:
    socs: [ascend950]
    until: 9.0
    require: T != int4
    message: "{soc} does not multiply int4 by int4"
    hint: quantise to int8
    fails: {example: int4, soc: ascend950, with: {}}

  inference-card:
    doc: The kernel on the inference card reads x2 as [N, K]. aclnn transposes an ND weight for it, but not one in NZ.
    socs: [ascend310p]
    rules:
      weight-transposed:
        when: level == 'kernel'
        require: flip2 and not flip1
        message: "{soc} takes x1 only as [M, K], and x2 only as [N, K] with transpose_x2"
        hint: store the weight as [N, K] before casting it to NZ; aclnn transposes only an ND weight itself
        says: [This platform only support output transpose_x]
        fails: {example: requantised, soc: ascend310p, with: {x2: "i8[64,32]@NZ"}}
      same-batches:
        when: present(pertoken_scale)
        after: [batches-broadcast]
        require: x1.shape[:-2] == x2.shape[:-2]
        message: "with pertoken_scale, {soc} does not broadcast the batch axes {x1.shape[:-2]} and {x2.shape[:-2]}"
        hint: fold x1's batch axes into its rows, and pertoken_scale's with them
        says: [x1 and x2 must have same batch]
        fails: {soc: ascend310p, with: {x1: "i8[2,4,64]", x2: "i8[32,64]@NZ", transpose_x2: true}}

  long-axes:
    doc: The innermost axis of each input is limited to 65535.
    socs: [ascend910b, ascend910_93, ascend310p]
    when: max(M, K, N) > 65535
    rules:
      inner-axis-limit:
        when: not long_axes_allowed
        require: max(inner1, inner2) <= 65535
        message: "x1 is {x1.shape} and x2 is {x2.shape}, but an innermost axis may be at most 65535"
        hint: store the long axis first and set the transpose attribute, or split the matmul
        says: [last dim is larger than, should not be larger than]
        fails: {example: requantised, with: {x2: "i8[64,65536]", scale: "u64[1]", offset: null}}
      inner-axis-of-older-releases:
        when: long_axes_allowed
        until: 9.0
        require: max(inner1, inner2) <= 65535
        message: "x1 is {x1.shape} and x2 is {x2.shape}, but an innermost axis may be at most 65535"
        hint: store the long axis first and transpose it in the call, or split the weight
        says: [last dim is larger than, should not be larger than]
        fails: {x2: "i8[64,65536]", scale: "f32[1]"}
      long-axis-needs-view:
        when: level != 'kernel' and not takes_long_axes
        severity: warning
        after: [inner-axis-limit, inner-axis-of-older-releases]
        require: max(x1.shape[-1], x2.shape[-1]) <= 65535
        message: "x1 is {x1.shape} and x2 is {x2.shape}; a last axis above 65535 passes only in a transposed view"
        hint: store the tensor transposed, and pass its .t()
        fails: {example: torch, with: {x2: "i8[64,65536]", scale: "bf16[1]"}}

  int4-inputs:
    doc: Both inputs are int4, perhaps carried eight to an int32.
    when: T == int4
    socs: [ascend910b, ascend910_93, ascend950]
    example: int4
    rules:
      int4-layout:
        require: not transpose_x1 and x2.rank == 2 and (not present(bias) or bias.rank == 1)
        message: int4 takes an x1 that is not transposed, an x2 of two axes and a bias of one
        hint: share one weight and one bias among the batches, and store x1 as [M, K]
        says: [should be false in, should be 2-d in, Bias should be 1-d in]
        fails: {x2: "i4[2,32,64]"}
      int4-nz:
        when: not takes_int4_nz
        require: x2.format != 'NZ'
        message: there is no kernel for an int4 weight in NZ
        hint: keep this weight in ND
        fails: {cann: 8.5, with: {x2: "i32[32,8]@NZ"}}
      int4-whole-bytes:
        require: K % 2 == 0 and (transpose_x2 or level != 'kernel' or N % 2 == 0)
        message: "x1 is {x1.shape} and x2 is {x2.shape}, but int4 needs even last axes"
        says: [should be a positive even number, has to be a positive even number]
        fails: {x1: "i4[4,63]", x2: "i4[32,63]"}

  mx-scales:
    doc: float8 or float4 inputs, each with a float8_e8m0 scale for every 32 elements of K.
    when: mx
    socs: [ascend950]
    example: mxfp8
    rules:
      mx-scales-given:
        require: present(pertoken_scale)
        message: MX scales need pertoken_scale too, for x1
        hint: "give x1's scales as float8_e8m0, of shape {(mx_pairs, M, 2) if flip1 else (M, mx_pairs, 2)}"
        says: [pertokenScale can not be null, The pertokenScale is required input]
        fails: {pertoken_scale: null}
      mx-group-size:
        doc: Worked out from the shapes, the size along K is 32 only if K is a multiple of 64.
        after: [three-group-sizes]
        require: >-
          block_sizes[0] in (0, 1) and block_sizes[1] in (0, 1)
          and (block_sizes[2] == 32 or block_sizes[2] == 0 and infers_blocks and K % 64 == 0)
        message: "the block sizes are {block_sizes}, but with K = {K}, MX scales need [1, 1, 32]"
        suggest: {group_size: 65536**2 + 65536 + 32}
        says: ["[groupSizeM, groupSizeN, groupSizeK] must be", "should be [1, 1, 32]", can not be inferred]
        fails: {group_size: 64}
      mx-formats:
        require: x1.format != 'NZ' and (x2.format != 'NZ' or T == TX2 and T in mx_nz_dtypes)
        message: "x1 is {T} in {x1.format} and x2 is {TX2} in {x2.format}, but only x2 may be in NZ, and only if both are one of {mx_nz_dtypes}"
        hint: keep both in ND
        says: [when the format of x2 is FRACTAL_NZ, When format of x2 is FRACTAL_NZ]
        fails: {x2: "float8_e5m2[128,32]@NZ"}
      mx-float4:
        when: T == float4_e2m1
        example: mxfp4
        rules:
          mx-float4-pairs:
            require: x1.shape[-1] % 2 == 0 and x2.shape[-1] % 2 == 0 or level != 'kernel' and (K % 2 == 0 or M % 2 == 0 and N % 2 == 0)
            message: "x1 is {x1.shape} and x2 is {x2.shape}, but float4 needs even innermost axes"
            hint: pad them to even sizes
            says: [the inner axis of x1 and x2 must be an even number, is not even]
            fails: {x1: "float4_e2m1[4,127]", x2: "float4_e2m1[32,127]"}
          mx-float4-transposes:
            doc: Behind an API, x2 and its scale may be transposed views instead.
            until: 9.0
            when: level == 'kernel'
            require: flip2 and not flip1
            message: float4 takes x1 only as [M, K], and x2 only as [N, K] with transpose_x2
            hint: store both with K as the last axis, and their scales likewise
            says: [only support trans_a false and trans_b true]
            fails: {x2: "float4_e2m1[128,32]", scale: "float8_e8m0[2,32,2]", transpose_x2: false}
          mx-float4-depth:
            since: 9.1
            require: K > 2
            message: "K is {K}, but float4 needs more than 2"
            says: [the K dimension must be greater than 2]
            fails: {x1: "float4_e2m1[4,2]", x2: "float4_e2m1[32,2]", scale: "float8_e8m0[32,1,2]", pertoken_scale: "float8_e8m0[4,1,2]"}
          mx-float4-whole-pairs:
            until: 9.0
            after: [mx-float4-pairs]
            require: ceil_div(K, 32) % 2 == 0 and (level == 'kernel' or K % 2 == 0)
            message: "K is {K}, which makes {ceil_div(K, 32)} blocks of 32, but float4 needs an even K and an even number of blocks"
            hint: pad K to a multiple of 64
            fails: {x1: "float4_e2m1[4,96]", x2: "float4_e2m1[32,96]"}

  float8-inputs:
    doc: Floats of 8 bits without MX scales. They have a packed 64-bit scale alone, or two of float32.
    when: floats and not mx
    socs: [ascend950]
    example: float8-blocks
    rules:
      float8-scale-dtype:
        require: is_float(TScale) == present(pertoken_scale) or level == 'torch' and not present(pertoken_scale)
        message: >-
          scale is {TScale}, but {T} inputs take float32 beside pertoken_scale, and a packed 64-bit scale without it
        suggest: {scale: float32 if present(pertoken_scale) else uint64}
        says: [the dtypes of pertokenScale and scale must be the same, the dtype of scale must be UINT64/INT64]
        fails: {scale: "f32[256]", pertoken_scale: null, group_size: 0}
      float8-takes-no-offset:
        after: [offset-needs-int8]
        require: not present(offset) or level == 'torch' and not present(pertoken_scale)
        message: "{T} inputs take no offset"
        says: [offset must be null]
        fails: {example: torch-float8-blocks, with: {offset: "f32[256]"}}
      float8-nz:
        when: x2.format == 'NZ'
        require: T == TX2 and T != float8_e5m2 and float8_takes_nz
        message: "x2 can't be in NZ in this call of {T} and {TX2}"
        hint: >-
          keep it in ND. NZ needs both inputs in float8_e4m3fn or hifloat8, and CANN 9.1; with pertoken_scale, CANN 9.2,
          an x1 that is not transposed, and scales for each of its rows or blocks
        says: [when the format of x2 is FRACTAL_NZ, When format of x2 is FRACTAL_NZ]
        fails: {x2: "float8_e5m2[384,256]@NZ"}
      float8-single-scale-takes-no-bias:
        until: 9.1
        when: present(bias) and not blockwise
        require: not (pertoken_scale.shape[0] == 1 and M != 1 and scale.shape[0] != 1)
        message: with one scale for all of x1 and one for each channel of x2, there may be no bias
        hint: repeat pertoken_scale for each row, or use CANN 9.2
        says: [Input bias is unsupported, "m and n are not 1, bias must be null"]
        fails: {scale: "f32[256]", pertoken_scale: "f32[1]", bias: "f32[256]", group_size: 0}
      block-sizes:
        doc: A size of 0 is worked out from the shapes, if it divides its axis.
        when: blockwise
        after: [three-group-sizes]
        require: >-
          block_rows in (1, 128) and ceil_div(M, block_rows) == scaled_rows
          and (block_sizes[1] == 128 or block_sizes[1] == 0 and infers_from2 and N % 128 == 0)
          and (block_sizes[2] == 128 or block_sizes[2] == 0 and infers_from1 and K % 128 == 0)
        message: "the block sizes are {block_sizes}, but these scales need [{1 if scaled_rows == M else 128}, 128, 128]"
        suggest: {group_size: (1 if scaled_rows == M else 128) * 65536**2 + 128 * 65536 + 128}
        says: [groupSizeM must be 128 or 1, groupSizeK must be 128, groupSizeN must be 128]
        fails: {group_size: 64}
      blocks-take-no-bias:
        when: blockwise
        require: not present(bias)
        message: scales by block take no bias
        hint: leave it out, and add it to the result
        says: ["G-B or B-B, bias must be null"]
        fails: {bias: "f32[256]"}

unchecked:
  - when: takes_groups and not floats and not mx and surely(scale.rank > 1 and pertoken_scale.rank > 1 and scale.shape[0] > 1)
    message: scales by group or block are not modelled for integer inputs
    waives: all
  - when: level != 'kernel' and soc != 'ascend950' and not mx and surely(group_size != 0)
    message: which group sizes go with which scales is not modelled
  - when: not floats and surely(scale.rank > 1)
    socs: [ascend950]
    message: scales by group or block are not modelled
    waives: all
  - {when: not floats, socs: [ascend950], until: 8.5, message: this chip's limits on sizes and formats are not recorded}
  # Only ascend950 takes these dtypes, so it keeps its say when no chip is named: hence no `socs`.
  - when: soc == 'ascend950' and surely(x1.dtype == uint8)
    message: dtypes carried in uint8 are not modelled
    waives: all
  - when: soc == 'ascend950' and floats and not mx
    until: 8.5
    message: the limits on sizes and formats for floating-point inputs are not recorded

apis:
  aclnnQuantMatmulV3:
    signature: >-
      (Tensor x1, Tensor x2, Tensor scale, Tensor? offset, Tensor? bias, bool transposeX1, bool transposeX2,
      Tensor! out)
    with: {dtype: out.dtype}
  aclnnQuantMatmulV4:
    like: aclnnQuantMatmulV3
    signature: >-
      (Tensor x1, Tensor x2, Tensor scale, Tensor? offset, Tensor? pertokenScaleOptional, Tensor? bias,
      bool transposeX1, bool transposeX2, Tensor! out)
  aclnnQuantMatmulV5:
    with: {pertoken_scale: x1Scale, scale: x2Scale, offset: x2Offset}
    ignores: [yScale, x1Offset, yOffset]
  npu_quant_matmul:
    ignores: [y_scale]

reference: opcheck.reference.matmul.products:quant_batch_matmul

examples:
  per-token:
    call: {x1: "i8[4,64]", x2: "i8[64,32]", scale: "f32[32]", pertoken_scale: "f32[4]", dtype: float16}
    gives: {y: "f16[4,32]"}
  nz-with-bias:
    call: {x1: "i8[4,64]", x2: "i8[32,64]@NZ", scale: "bf16[32]", bias: "bf16[32]", dtype: bfloat16, transpose_x2: true}
    gives: {y: "bf16[4,32]"}
  requantised:
    call: {x1: "i8[4,64]", x2: "i8[64,32]", scale: "u64[32]", offset: "f32[32]", dtype: int8}
    gives: {y: "i8[4,32]"}
  batched-sums:
    call: {x1: "i8[2,64,4]", x2: "i8[2,64,32]", scale: "f32[1]", bias: "i32[2,1,32]", dtype: int32, transpose_x1: true}
    gives: {y: "i32[2,4,32]"}
  int4:
    doc: Each int32 carries eight int4 values, so K is 64.
    call: {x1: "i32[4,8]", x2: "i32[32,8]", scale: "u64[32]", dtype: float16, transpose_x2: true}
    gives: {y: "f16[4,32]"}
  mxfp8:
    soc: ascend950
    doc: The block sizes are 1, 1 and 32.
    call: {x1: "float8_e4m3fn[4,128]", x2: "float8_e4m3fn[128,32]", scale: "float8_e8m0[2,32,2]", pertoken_scale: "float8_e8m0[4,2,2]", dtype: bfloat16, group_size: 4295032864}
    gives: {y: "bf16[4,32]"}
  mxfp4:
    doc: The scale is transposed with x2.
    like: mxfp8
    soc: ascend950
    call: {x1: "float4_e2m1[4,128]", x2: "float4_e2m1[32,128]", scale: "float8_e8m0[32,2,2]", bias: "f32[32]", transpose_x2: true}
    gives: {y: "bf16[4,32]"}
  float8-blocks:
    soc: ascend950
    doc: The block sizes are 1, 128 and 128, as DeepSeek-V3's weights have them.
    call: {x1: "float8_e4m3fn[4,384]", x2: "float8_e4m3fn[384,256]", scale: "f32[3,2]", pertoken_scale: "f32[4,3]", dtype: bfloat16, group_size: 4303356032}
    gives: {y: "bf16[4,256]"}
  torch-float8-blocks:
    api: npu_quant_matmul
    soc: ascend950
    call: {x1: "float8_e4m3fn[4,384]", x2: "float8_e4m3fn[384,256]", scale: "f32[3,2]", pertoken_scale: "f32[4,3]", output_dtype: torch.bfloat16, group_sizes: [1, 128, 128]}
    gives: {y: "bf16[4,256]"}
  torch:
    api: npu_quant_matmul
    call: {x1: "i8[2,4,64]", x2: "i8[64,32]", scale: "bf16[32]", output_dtype: torch.bfloat16}
    gives: {y: "bf16[2,4,32]"}
  aclnn:
    api: aclnnQuantMatmulV5
    call: {x1: "i8[4,64]", x2: "i8[64,32]", scale: "bf16[32]", out: "bf16[4,32]"}
    gives: {y: "bf16[4,32]"}
  weight-nz:
    api: aclnnQuantMatmulWeightNz
    like: aclnn
    call: {x2: "i8[64,32]@NZ"}
