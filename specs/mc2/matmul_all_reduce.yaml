opcheck: 2
name: MatmulAllReduce
summary: A row-parallel linear layer of tensor parallelism; each rank's matmul, plain or quantised, summed by an all-reduce.
doc: >-
  y = Σ over the ranks of x1 @ x2 + bias + x3, so a bias that every rank passes is added that many times. With int8
  activations a rank's term is (x1 @ x2 + bias) · dequant_scale · pertoken_scale + x3. With only the weight quantised,
  x2 stands for (x2 + antiquant_offset) · antiquant_scale. Atlas A3 does not have it.
upstream: ops-transformer v8.5.0, v9.0.0, 9.1.0 (3311e26e5) and master (577814407), mc2/matmul_all_reduce
releases: [8.5, 9.0, 9.1, 9.2]
socs: [ascend910b, {is: ascend950, since: 9.0}, ascend310p]
ranks: {tp: rank_size}
sizes: {K: inner features, N: output features}

unchecked:
  - {socs: [ascend950, ascend310p], message: "this chip's limits are not recorded", waives: all}

let:
  M: prod(x1.shape[:-1])
  quantised: T == int8
  weight_only: T != int8 and TWeight in (int8, int4)
  Y: T if not quantised else bfloat16 if present(dequant_scale) and dequant_scale.dtype == bfloat16 else float16
  packed_scale: not is_float(dequant_scale.dtype)
  by_group: weight_only and antiquant_group_size > 0
  inner: K if is_trans_b else N
  for_plain: false
  for_quantised: false
  for_weights: false

dtypes:
  - {T: float16, TWeight: float16}
  - {T: bfloat16, TWeight: bfloat16}
  - {T: int8, TWeight: int8}
  - {T: [float16, bfloat16], TWeight: [int8, int4]}
drift: {dtypes: "The 8- and 4-bit floats of ascend950 are left out, and the scales' dtypes are stated on each."}

inputs:
  x1:
    dtype: T
    shape: {any: [[_, K], [_, _, K]]}
    says: [The shape dim of x1 must be 2 or 3, x1 must have at least 2 dimensions]
  x2:
    doc: This rank's rows of the weight.
    dtype: TWeight
    formats: [ND, NZ]
    shape:
      - {when: is_trans_b, is: [N, K]}
      - is: [K, N]
    says: [of x1 must be equal to ... first dim of x2, The k dimension of x1 must be equal, K of x1 and x2 should be same, x2 needs to be 2D]
  bias:
    dtype: int32 if quantised else T
    optional: true
    shape: [N]
    says: [The shape of bias must be, The shape dim of bias must be 1, The n dimension of bias, The value of bias dtype must be]
  x3:
    dtype: Y
    optional: true
    shape: ["...x1.shape[:-1]", N]
    says: [The shape of x3 must be the same, x3 with shape, x3 with dtype]
  antiquant_scale:
    dtype: [{when: weight_only, is: T}]
    optional: true
    shape:
      - {when: not weight_only or K == 0, is: [...]}
      - {when: by_group and is_trans_b, is: [N, "ceil_div(K, antiquant_group_size)"]}
      - {when: by_group, is: ["ceil_div(K, antiquant_group_size)", N]}
      - {when: is_trans_b, any: [[1 | N], [1, N], [N, 1]]}
      - any: [[1 | N], [1, N]]
    typical: {range: [0.001, 0.004]}
    says: [The shape of antiquantScale must be, for per-group calculation, The dtypes of antiquantScale and x1]
  antiquant_offset:
    dtype: [{when: weight_only, is: T}]
    optional: true
    shape: [{when: weight_only and present(antiquant_scale), is: [...antiquant_scale.shape]}]
    typical: {range: [-4, 4]}
    says: [antiquantOffset must be equal to that of antiquantScale]
  dequant_scale:
    doc: bfloat16 gives a bfloat16 result. For float16, it is float32 beside pertoken_scale, and else packed by TransQuantParam.
    dtype:
      - {when: quantised and present(pertoken_scale), is: [float32, bfloat16]}
      - {when: quantised, is: [int64, uint64, bfloat16]}
    optional: true
    shape: {any: [[1 | N], [1, N]]}
    typical: {make: "opcheck.reference.matmul.all_reduce:typical_scale"}
    says: [The shape of dequantScale(x2Scale) must be, The value of dequantScale dtype must be]
  pertoken_scale:
    dtype: float32
    optional: true
    shape: [M]
    typical: {range: [0.5, 1.5]}
    says: [pertokenScale(x1Scale) must be, pertoken_scale with shape, pertoken_scale with dtype]
  comm_quant_scale_1:
    doc: Each rank's term travels as int8, divided by this. All ranks pass the same.
    dtype: Y
    optional: true
    shape: {any: [[N], [1, N]]}
    typical: {make: "opcheck.reference.matmul.all_reduce:term_scale"}
    says: [The shape of comm_quant_scale must be, "shape do not match [1,n] or [n]", comm_quant_scale_1 with dtype]
  comm_quant_scale_2:
    doc: The sum travels as int8, divided by this.
    dtype: Y
    optional: true
    shape:
      - {when: present(comm_quant_scale_1), is: [...comm_quant_scale_1.shape]}
    typical: {make: "opcheck.reference.matmul.all_reduce:sum_scale"}

attrs:
  group: {type: string, group_of: tp, doc: The name of the tensor-parallel group.}
  reduce_op: {type: string, default: sum, choices: [sum], says: [The value of reduceOp must be sum]}
  is_trans_a: {type: bool, default: false, choices: [false], says: [trans_x1]}
  is_trans_b: {type: bool, default: false, doc: "The functions set it for a transposed view, whose shape stays [K, N]."}
  comm_turn: {type: int, default: 0, choices: [0], says: [The value of commTurn must be 0]}
  antiquant_group_size: {type: int, default: 0, doc: "So many rows of x2 share a row of antiquant_scale; 0 is all."}
  group_size: {type: int, default: 0, doc: For ascend950's scales by block.}
  y_dtype: {type: dtype, default: null, doc: For ascend950's 8- and 4-bit floats.}
  comm_quant_mode: {type: int, default: 0, doc: For ascend950's 8-bit floats.}
  comm_mode:
    type: string
    default: ai_cpu
    since: 9.1
    choices: [ai_cpu, {is: ccu, socs: [ascend950]}]
    says: [commMode only support]
  rank_size:
    doc: The ranks in the group. Upstream asks HCCL for it; `exec` and `gen` run so many.
    type: int
    default: 2
    environment: OPCHECK_RANK_SIZE
    choices: [1, 2, 4, {is: 8, socs: [ascend910b, ascend950]}, {is: 16, socs: [ascend950]}, {is: 32, socs: [ascend950]}, {is: 64, socs: [ascend950]}]
    says: [The value of rankSize is not supported]

outputs:
  y: {dtype: Y, shape: ["...x1.shape[:-1]", N]}

rules:
  not-empty:
    require: M > 0 and N > 0
    message: "the result would be empty: there are {M} rows and {N} columns"
    hint: skip the call on every rank
    says: [non-empty tensor]
    fails: {x1: "bf16[0,64]"}
  sizes-fit-int32:
    require: max(M, K, N) < 2 ** 31
    message: "M, K and N are {M}, {K} and {N}, and each must fit in int32"
    hint: split the matmul into smaller ones
    says: [exceeds the upper limit INT32_MAX]
    fails: {x1: "bf16[2147483648,64]"}
  result-dtype:
    when: level == 'kernel' and present(y_dtype)
    require: y_dtype == Y
    message: "y_dtype is {y_dtype}, but these inputs give {Y}"
    suggest: {y_dtype: Y}
    fails: {y_dtype: float32}
  plain-not-nz:
    socs: [ascend910b, ascend950]
    when: not quantised and not weight_only
    require: x2.format != 'NZ'
    message: "an x2 of {TWeight} can't be in NZ"
    hint: keep this weight in ND
    fails: {x2: "bf16[64,16]@NZ"}
  no-activation-scales:
    when: not quantised
    require: not (present(dequant_scale) or present(pertoken_scale) or present(comm_quant_scale_1) or present(comm_quant_scale_2))
    message: "x1 is {T}, and only an int8 x1 goes with dequant_scale, pertoken_scale and the comm_quant_scales"
    says: [must be nullptr in A16W16 mode, must be nullptr in A16W8 mode, must be nullptr in antiquant mode, dequantScale should be null]
    fails: {dequant_scale: "bf16[16]"}
  no-weight-scales:
    when: not weight_only
    require: not (present(antiquant_scale) or present(antiquant_offset))
    message: "x1 is {T} and x2 is {TWeight}, but antiquant_scale and antiquant_offset are for a float x1 with an integer x2"
    says: [must be nullptr in A8W8 mode, antiquantOffset should both be null]
    fails: {antiquant_scale: "bf16[16]"}

  w8a8:
    doc: Both x1 and x2 are int8.
    when: quantised
    example: w8a8
    rules:
      dequant-scale-needed:
        require: present(dequant_scale)
        message: int8 inputs need dequant_scale
        hint: pass the weight's scale, one for each column of x2 or one for all
        fails: {dequant_scale: null}
      w8a8-sizes:
        require: 1 <= K <= 65535 and inner <= 65535
        message: "K is {K} and x2's last axis is {inner}, but with int8 each must be 1 to 65535"
        says: [The value of k of x1 exceeds the upper limit UINT16_MAX, The value of x2 dimensions exceeds the upper limit]
        fails: {x1: "i8[4,65536]", x2: "i8[65536,16]"}
      wire-scales-together:
        require: present(comm_quant_scale_1) == present(comm_quant_scale_2)
        message: comm_quant_scale_1 and comm_quant_scale_2 go together
        says: [should both be null or not null]
        fails: {comm_quant_scale_1: "bf16[16]"}

  weight-only:
    doc: W8A16 and W4A16.
    when: weight_only
    example: w8a16
    rules:
      antiquant-scale-needed:
        require: present(antiquant_scale)
        message: "an x2 of {TWeight} needs antiquant_scale"
        fails: {antiquant_scale: null}
      scale-not-empty:
        when: K == 0
        require: antiquant_scale.numel > 0
        message: "antiquant_scale is {antiquant_scale.shape}, but can't be empty even where K is 0"
        says: [antiquantScale of MatmulAllReduce is required]
        fails: {x1: "f16[4,0]", x2: "i8[0,16]", antiquant_scale: "f16[0,16]"}
      weight-sizes:
        require: max(K, N) <= 65535
        message: "x2 is {K} by {N}, and the limit of each is 65535"
        says: [must not exceed UINT16_MAX, The value of MKN of x1 and x2]
        fails: {x2: "i8[64,65536]", antiquant_scale: "f16[2,65536]"}
      group-size:
        when: antiquant_group_size != 0 and K != 0
        require: antiquant_group_size % 32 == 0 and 32 <= antiquant_group_size < K
        message: "antiquant_group_size is {antiquant_group_size}, but must be a multiple of 32 below K, which is {K}"
        says: [The value of antiquantGroupSize must be in]
        fails: {antiquant_group_size: 48}
      int4-pairs:
        when: TWeight == int4
        require: inner % 2 == 0
        message: "an int4 x2 needs an even last axis, not {inner}"
        says: [the inner dimension of x2 must be even]
        fails: {x2: "int4[64,15]", antiquant_scale: "f16[2,15]"}
      nz-by-channel:
        when: x2.format == 'NZ'
        require: TWeight == int8 and not by_group and antiquant_scale.numel > 1
        message: in NZ, x2 must be int8 with one scale for each column
        hint: keep this weight in ND
        says: [antiQuantType must be per-channel]
        fails: {x2: "i8[64,16]@NZ"}
      int4-not-from-torch:
        when: level == 'torch'
        require: TWeight == int8
        message: "{api} takes no int4 weight on this chip"
        hint: call aclnnWeightQuantMatmulAllReduce
        says: [x2 must be an int8 tensor for weight quant]
        fails: {api: npu_mm_all_reduce_base, with: {x2: "int4[64,16]"}}

  aclnn:
    doc: Each aclnn function is for one kind of input.
    when: level == 'aclnn'
    rules:
      right-function:
        require: for_quantised if quantised else for_weights if weight_only else for_plain
        message: "{api} is not for an x1 of {T} with an x2 of {TWeight}"
        hint: call aclnnMatmulAllReduce for floats, aclnnQuantMatmulAllReduce for int8, or aclnnWeightQuantMatmulAllReduce for a mix
        fails: {api: aclnnMatmulAllReduce, with: {x1: "i8[4,64]", x2: "i8[64,16]"}}
      stream-mode:
        when: present(streamMode)
        require: streamMode == 1
        message: "streamMode is {streamMode}, but must be 1, which stops on a failure"
        hint: pass 1
        fails: {api: aclnnMatmulAllReduce, with: {streamMode: 0}}

apis:
  aclnnMatmulAllReduce:
    signature: (Tensor x1, Tensor x2, Tensor? bias, str group, str reduceOp, int commTurn, int streamMode, Tensor! output)
    ignores: [streamMode]
    traits: [for_plain]
  aclnnMatmulAllReduceV2:
    like: aclnnMatmulAllReduce
    signature: >-
      (Tensor x1, Tensor x2, Tensor? bias, Tensor? x3, str group, str reduceOp, int commTurn, int streamMode, Tensor! output)
  aclnnMatmulAllReduceV3:
    like: aclnnMatmulAllReduce
    since: 9.1
    signature: >-
      (Tensor x1, Tensor x2, Tensor? bias, Tensor? x3, str group, str reduceOp, str commMode, int commTurn,
      int streamMode, Tensor! output)
  aclnnQuantMatmulAllReduce:
    signature: >-
      (Tensor x1, Tensor x2, Tensor? bias, Tensor? x3, Tensor dequantScale, str group, str reduceOp, int commTurn,
      int streamMode, Tensor! output)
    ignores: [streamMode]
    traits: [for_quantised]
  aclnnQuantMatmulAllReduceV2:
    like: aclnnQuantMatmulAllReduce
    signature: >-
      (Tensor x1, Tensor x2, Tensor? biasOptional, Tensor? x3Optional, Tensor dequantScale, Tensor? pertokenScaleOptional,
      str group, str reduceOp, int commTurn, int streamMode, Tensor! output)
  aclnnQuantMatmulAllReduceV3:
    like: aclnnQuantMatmulAllReduce
    signature: >-
      (Tensor x1, Tensor x2, Tensor? biasOptional, Tensor? x3Optional, Tensor dequantScale, Tensor? pertokenScaleOptional,
      Tensor? commQuantScale1Optional, Tensor? commQuantScale2Optional, str group, str reduceOp, int commTurn,
      int streamMode, Tensor! output)
  aclnnQuantMatmulAllReduceV4:
    like: aclnnQuantMatmulAllReduce
    since: 9.0
    signature: >-
      (Tensor x1, Tensor x2, Tensor? biasOptional, Tensor? x3Optional, Tensor? x1ScaleOptional, Tensor x2Scale,
      Tensor? commQuantScale1Optional, Tensor? commQuantScale2Optional, str group, str reduceOp, int commTurn,
      int streamMode, int groupSize, int commQuantMode, Tensor! output)
    with: {pertoken_scale: x1ScaleOptional, dequant_scale: x2Scale}
  aclnnQuantMatmulAllReduceV5:
    like: aclnnQuantMatmulAllReduceV4
    since: 9.1
    signature: >-
      (Tensor x1, Tensor x2, Tensor? biasOptional, Tensor? x3Optional, Tensor? x1ScaleOptional, Tensor x2Scale,
      Tensor? commQuantScale1Optional, Tensor? commQuantScale2Optional, str group, str reduceOp, str commMode,
      int commTurn, int streamMode, int groupSize, int commQuantMode, Tensor! output)
  aclnnWeightQuantMatmulAllReduce:
    signature: >-
      (Tensor x1, Tensor x2, Tensor? bias, Tensor antiquantScale, Tensor? antiquantOffset, Tensor? x3, str group,
      str reduceOp, int commTurn, int streamMode, int antiquantGroupSize, Tensor! output)
    ignores: [streamMode]
    traits: [for_weights]
  aclnnWeightQuantMatmulAllReduceV2:
    like: aclnnWeightQuantMatmulAllReduce
    since: 9.1
    signature: >-
      (Tensor x1, Tensor x2, Tensor? bias, Tensor antiquantScale, Tensor? antiquantOffset, Tensor? x3, str group,
      str reduceOp, str commMode, int commTurn, int streamMode, int antiquantGroupSize, Tensor! output)
  npu_mm_all_reduce_base:
    signature: >-
      (Tensor x1, Tensor x2, str hcom, *, str reduce_op='sum', Tensor? bias=None, Tensor? antiquant_scale=None,
      Tensor? antiquant_offset=None, Tensor? x3=None, Tensor? dequant_scale=None, Tensor? pertoken_scale=None,
      Tensor? comm_quant_scale_1=None, Tensor? comm_quant_scale_2=None, int antiquant_group_size=0, int comm_turn=0,
      int[]? group_sizes=None, int? y_dtype=None, int? x1_dtype=None, int? x2_dtype=None, int? dequant_scale_dtype=None,
      int? pertoken_scale_dtype=None, int comm_quant_mode=0, str? comm_mode=None) -> Tensor
    with: {group: hcom}

reference: opcheck.reference.matmul.all_reduce:matmul_all_reduce

examples:
  basic:
    call: {x1: "bf16[4,64]", x2: "bf16[64,16]", group: tp}
    gives: {y: "bf16[4,16]"}
  qwen3-30b-a3b:
    doc: The attention's output projection on 8 ranks, with the residual.
    api: npu_mm_all_reduce_base
    call: {x1: "bf16[1,4,512]", x2: "bf16[512,2048]", x3: "bf16[1,4,2048]", group: tp, rank_size: 8}
    gives: {y: "bf16[1,4,2048]"}
  w8a8:
    call: {x1: "i8[4,64]", x2: "i8[64,16]", bias: "i32[16]", dequant_scale: "bf16[16]", pertoken_scale: "f32[4]", group: tp}
    gives: {y: "bf16[4,16]"}
  int8-on-the-wire:
    like: w8a8
    call: {dequant_scale: "i64[16]", pertoken_scale: null, comm_quant_scale_1: "f16[16]", comm_quant_scale_2: "f16[16]"}
    gives: {y: "f16[4,16]"}
  w8a16:
    call: {x1: "f16[4,64]", x2: "i8[64,16]", antiquant_scale: "f16[2,16]", antiquant_group_size: 32, group: tp}
    gives: {y: "f16[4,16]"}
