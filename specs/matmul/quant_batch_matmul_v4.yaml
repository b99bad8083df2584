opcheck: 2
name: QuantBatchMatmulV4
summary: A matmul of 8-bit activations and a 4-bit weight, as in a W4A8 linear layer.
doc: >
  With int8 and int4, y = ((x1 - 8) @ (x2 * x2_scale) + y_offset) * x1_scale. The kernel shifts x1 to split it into two
  int4 halves, so y_offset must hold 8 * x2 * x2_scale, summed over K. On ascend950, float8 and float4 take MX scales.
upstream: ops-nn matmul/quant_batch_matmul_v4, at v8.5.0, v9.0.0, v9.1.0 and e5c3fa932
releases: [8.5, 9.0, 9.1, 9.2]
socs: [ascend910b, ascend910_93, ascend950]
include: [_quant_functions.yaml]

sizes: {M: tokens, N: channels}

let:
  a8w4: T == int8 and TX2 == int4
  mx: T == float8_e4m3fn and TX2 == float4_e2m1 and present(x1_scale)
  by_channel: present(x2_scale) and x2_scale.rank == 1
  # aclnn takes a transposed view for a transposed tensor. Shapes do not show that, except where int4 is packed.
  packed_along_k: level == 'aclnn' and a8w4 and not transpose_x2 and surely(x2.packed and x2.shape[-2] * 8 == x1.shape[-1])
  most_depth: [{until: 8.5, is: 18432}, {is: 29576}]
  mx_depth_step: [{until: 9.0, is: 64}, {is: 8}]
  mx_nz_step: [{until: 9.0, is: 64}, {is: 8}]

dtypes:
  - {socs: [ascend910b, ascend910_93], T: int8, TX2: int4, dtype: [float16, bfloat16]}
  - {socs: [ascend950], T: float8_e4m3fn, TX2: float4_e2m1, dtype: bfloat16}
  - {socs: [ascend950], since: 9.1, T: float8_e4m3fn, TX2: float4_e2m1, dtype: float16}

drift:
  dtypes: only the modes with a 4-bit weight and 8-bit activations are described

inputs:
  x1:
    dtype: T
    unpack: true
    formats: [ND]
    shape:
      - {when: transpose_x1, is: [K, M]}
      - is: [M, K]
    says: [Input x1 dimension should equal to 2, A8W4 of npu_quant_matmul only support 2D input]
  x2:
    dtype: TX2
    unpack: true
    formats: [ND, NZ]
    shape:
      - {when: packed_along_k, is: [K / 8, 8 * N]}
      - {when: transpose_x2, is: [N, K]}
      - is: [K, N]
    says: [The size of k dimension in, The k-axis of a]
  bias:
    optional: true
    dtype: [{when: mx, is: dtype}]
    shape: [{when: mx, is: [1, N]}]
  x1_scale:
    doc: One for each row of x1; with MX scales, one for each 32 elements of a row.
    optional: true
    dtype: float8_e8m0 if mx else float32
    shape:
      - {when: mx, is: [M, "ceil_div(K, 64)", 2]}
      - {when: by_channel, is: [M]}
      - is: [M, 1]
    typical: {range: [0.5, 1.5]}
    says: [x1Scale size should equal to, x1Scale inner dim should equal to, x1Scale outer dim should equal to, Input x1Scale dimension]
  x2_scale:
    doc: For each channel, or each 256 elements of K in it; 64 bits hold a float32. With MX scales, for each 32.
    optional: true
    dtype:
      - {when: mx, is: float8_e8m0}
      - {when: level == 'kernel', is: uint64}
      - is: [uint64, int64]
    shape:
      - {when: mx and transpose_x2, is: [N, "ceil_div(K, 64)", 2]}
      - {when: mx, is: ["ceil_div(K, 64)", N, 2]}
      - {when: by_channel, is: [N]}
      - is: ["ceil_div(K, 256)", N]
    typical:
      - {when: mx, range: [0.25, 2]}
      - {make: "opcheck.reference.matmul.scales:packed_scale"}
    says: [x2Scale size should equal to, x2Scale inner dim should equal to, x2Scale outer dim should equal to, Input dtype of x2Scale]
  y_scale: {optional: true, doc: Only for float8 activations with no x1_scale.}
  x1_offset: {optional: true, doc: Reserved.}
  x2_offset: {optional: true, doc: Only for int4 activations.}
  y_offset:
    doc: Makes up for the shift of an int8 x1. It is torch_npu's offset.
    optional: true
    dtype: [{when: a8w4, is: float32}]
    shape: [{when: a8w4, is: [N]}]
    says: [Input yOffset size should equal to, Input yOffset dimension should equal to, Input dtype of yOffset]
  x2_table: {optional: true, doc: Reserved.}

attrs:
  dtype: {type: dtype, doc: The result's dtype., says: [Output dtype should be float16 or bfloat16]}
  compute_type: {type: int, default: -1, doc: Reserved.}
  transpose_x1: {type: bool, default: false}
  transpose_x2: {type: bool, default: false}
  group_size: {type: int, default: -1, doc: "Block sizes along M, N and K, 16 bits each, for scales by group."}

outputs:
  y: {dtype: dtype, shape: [M, N]}

rules:
  nz-given: {fails: {example: weight-nz, with: {x2: "i32[64,4]"}}}

  scales-given:
    require: present(x1_scale) and present(x2_scale)
    message: "{T} with {TX2} needs a scale for x1 and one for x2"
    hint: give x1_scale, which torch_npu calls pertoken_scale, and x2_scale
    fails: {x1_scale: null}

  not-empty:
    require: min(M, K, N) > 0
    message: "M, K and N are {M}, {K} and {N}, but none may be 0"
    hint: skip the call when there are no tokens
    fails: {x1: "i8[0,512]", x1_scale: "f32[0,1]"}

  x1-upright:
    require: not transpose_x1
    message: x1 may not be transposed
    hint: store x1 as [M, K]
    says: [Only transposeX1 = false is supported]
    fails: {x1: "i8[512,4]", transpose_x1: true}

  unused-inputs:
    require: not (present(y_scale) or present(x2_offset) or present(x1_offset) and x1_offset.numel > 0)
    message: "{T} with {TX2} takes no y_scale, x1_offset or x2_offset"
    hint: leave them out
    fails: {y_scale: "u64[1,32]"}

  w4a8:
    doc: int8 activations and an int4 weight, perhaps carried eight to an int32.
    when: a8w4
    socs: [ascend910b, ascend910_93]
    rules:
      w4a8-offset:
        require: present(y_offset)
        message: int8 with an int4 weight needs y_offset, which torch_npu calls offset
        hint: give 8 * x2 * x2_scale, summed over K, as float32
        fails: {y_offset: null}
      w4a8-bias:
        require: not present(bias)
        message: int8 with an int4 weight takes no bias
        hint: add the bias to the result
        fails: {bias: "f32[1,32]"}
      w4a8-group-size:
        after: [three-group-sizes, w4a8-by-channel]
        require: group_size == (0 if by_channel else 256)
        message: >-
          the block sizes are {block_sizes if group_size >= 0 else 'not set'}, but a scale for each
          {'channel needs [0, 0, 0]' if by_channel else 'group needs [0, 0, 256]'}
        suggest: {group_size: 0 if by_channel else 256}
        says: [Group size only support group k 256, A8W4 perchannel groupSize should be 0]
        fails: {group_size: 128}
      w4a8-depth:
        require: K <= most_depth
        message: "K is {K}, and the limit is {most_depth}"
        hint: split the matmul along K, and add the results
        says: [on the A8W4 scenario]
        fails: {example: by-channel, with: {x1: "i8[4,29578]", x2: "i32[29578,4]"}}
      w4a8-whole-groups:
        require: K % (2 if by_channel else 256) == 0
        message: "K is {K}, but must be {'even' if by_channel else 'a multiple of the group size, 256'}"
        hint: choose a tensor-parallel size that leaves such a K, or pad it
        says: [K should be divisible by groupSizek]
        fails: {x1: "i8[4,384]", x2: "i32[384,4]"}
      w4a8-by-channel:
        until: 8.5
        require: not by_channel
        message: "x2_scale is {x2_scale.shape}, but int8 with an int4 weight needs a scale for each 256 elements of K"
        hint: repeat the scales for each group, pass x1_scale as [M, 1], and set the block sizes to [0, 0, 256]
        fails: {example: by-channel, with: {}}
      w4a8-grouped-weight:
        when: not by_channel
        require: x2.format != 'NZ' and not (transpose_x2 or packed_along_k)
        message: with a scale for each group, x2 may be neither transposed nor in NZ
        hint: store x2 as [K, N] in ND, packed along N
        says: [Only transposeX2 = false is supported, bFormat Only support Nd]
        fails: {x2: "i32[512,4]@NZ"}

  nz-needs-its-function:
    when: api == 'aclnnQuantMatmulV5'
    after: [w4a8-grouped-weight]
    require: x2.format != 'NZ'
    message: "{api} does not take a 4-bit x2 in NZ"
    hint: call aclnnQuantMatmulWeightNz
    fails: {example: aclnn, with: {x2: "i32[64,4]@NZ"}}

  mx-scales:
    doc: float8 activations and a float4 weight, with a power of two for each 32 elements of K.
    when: mx
    socs: [ascend950]
    example: mx
    rules:
      mx-group-size:
        after: [three-group-sizes]
        require: group_size == 32 or level != 'kernel' and block_sizes == (1, 1, 32)
        message: "the block sizes are {block_sizes if group_size >= 0 else 'not set'}, but MX scales need [0, 0, 32]"
        suggest: {group_size: 32}
        fails: {group_size: 64}
      mx-depth:
        require: K % mx_depth_step == 0
        message: "K is {K}, but must be a multiple of {mx_depth_step}"
        fails: {x1: "float8_e4m3fn[4,126]", x2: "float4_e2m1[16,126]"}
      mx-weight-transposed:
        doc: Behind an API, x2 and its scale may be transposed views instead.
        when: level == 'kernel'
        require: transpose_x2
        message: with MX scales, x2 must be stored as [N, K], with transpose_x2
        hint: store x2 as [N, K] and x2_scale as [N, K / 64, 2]
        fails: {x2: "float4_e2m1[128,16]", x2_scale: "float8_e8m0[2,16,2]", transpose_x2: false}
      mx-nz-columns:
        when: x2.format == 'NZ'
        require: N % mx_nz_step == 0
        message: "an NZ weight needs a multiple of {mx_nz_step} channels, not {N}"
        says: [nSize only support aligned to, nSize must be aligned to]
        fails: {x2: "float4_e2m1[12,128]@NZ", x2_scale: "float8_e8m0[12,2,2]"}
      mx-no-offset:
        require: not (present(y_offset) and y_offset.numel > 0)
        message: MX scales take no offset
        fails: {y_offset: "f32[16]"}

unchecked:
  - when: level == 'kernel' and surely(x1.dtype == x2.dtype and x1.dtype in (int8, int4))
    message: scales by group or block, for inputs of one dtype, are not modelled
    waives: all
  # Only ascend950 takes these dtypes, so it keeps its say when no chip is named: hence no `socs`.
  - when: soc == 'ascend950' and surely(x1.dtype == float8_e4m3fn and (x2.dtype == float32 or not present(x1_scale)))
    message: float4 carried in float32, and float8 activations with no x1_scale, are not modelled
    waives: all

apis:
  npu_quant_matmul:
    with: {x1_scale: pertoken_scale, x2_scale: scale, y_offset: offset}

reference: opcheck.reference.matmul.products:four_bit_weight_matmul

examples:
  by-group:
    doc: Each int32 carries eight int4 values, so N is 32. Each scale serves 256 elements along K.
    call: {x1: "i8[4,512]", x2: "i32[512,4]", x1_scale: "f32[4,1]", x2_scale: "u64[2,32]", y_offset: "f32[32]", dtype: float16, group_size: 256}
    gives: {y: "f16[4,32]"}
  by-channel:
    call: {x1: "i8[4,64]", x2: "i32[64,4]", x1_scale: "f32[4]", x2_scale: "u64[32]", y_offset: "f32[32]", dtype: bfloat16, group_size: 0}
    gives: {y: "bf16[4,32]"}
  mx:
    soc: ascend950
    call:
      x1: float8_e4m3fn[4,128]
      x2: float4_e2m1[16,128]
      x1_scale: float8_e8m0[4,2,2]
      x2_scale: float8_e8m0[16,2,2]
      dtype: bfloat16
      transpose_x2: true
      group_size: 32
    gives: {y: "bf16[4,16]"}
  torch:
    api: npu_quant_matmul
    call:
      x1: i8[1,512]
      x2: i32[512,4]
      scale: i64[2,32]
      offset: f32[32]
      pertoken_scale: f32[1,1]
      output_dtype: torch.bfloat16
      group_sizes: [0, 0, 256]
    gives: {y: "bf16[1,32]"}
  aclnn:
    api: aclnnQuantMatmulV5
    call: {x1: "i8[4,64]", x2: "i32[64,4]", x1_scale: "f32[4]", x2_scale: "u64[32]", y_offset: "f32[32]", out: "f16[4,32]"}
    gives: {y: "f16[4,32]"}
  weight-nz:
    api: aclnnQuantMatmulWeightNz
    like: aclnn
    call: {x2: "i32[64,4]@NZ"}
