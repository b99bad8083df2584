opcheck: 2
name: WeightQuantBatchMatmulV2
summary: A matmul whose weight alone is quantised, as in a W8A16 or W4A16 linear layer.
doc: >
  y = x @ ((weight + antiquant_offset) * antiquant_scale) + bias. With quant_scale, y is quantised to int8.
  An empty optional input counts as absent.
upstream: ops-nn matmul/weight_quant_batch_matmul_v2, at v8.5.0, v9.0.0, v9.1.0 and e5c3fa932
releases: [8.5, 9.0, 9.1, 9.2]

sizes: {M: tokens, N: channels}

let:
  # An API takes a transposed view for a transposed tensor. Shapes do not show that, except where int4 is packed.
  packed_along_k: >-
    level != 'kernel' and weight.packed and not transpose_weight and not transpose_x
    and weight.shape[-2] * 8 == x.shape[-1]
  has_offset: present(antiquant_offset) and antiquant_offset.numel > 0
  has_bias: present(bias) and bias.numel > 0
  requantises: present(quant_scale) and quant_scale.numel > 0
  has_quant_offset: present(quant_offset) and quant_offset.numel > 0
  Y: int8 if requantises else T
  needs_nz: false

dtypes:
  - {T: float16, TWeight: int8, TScale: float16}
  - {T: float16, TWeight: int4, TScale: float16, socs: [ascend910b, ascend910_93, ascend950]}
  - {T: bfloat16, TWeight: [int8, int4], TScale: bfloat16, socs: [ascend910b, ascend910_93, ascend950]}
  - {T: float16, TWeight: int8, TScale: [uint64, int64], socs: [ascend910b, ascend910_93]}
  - {T: float16, TWeight: [float8_e4m3fn, hifloat8], TScale: float16, socs: [ascend950]}
  - {T: bfloat16, TWeight: [float8_e4m3fn, hifloat8], TScale: bfloat16, socs: [ascend950]}
  - {T: float16, TWeight: [float4_e2m1, float32], TScale: [float16, float8_e8m0], socs: [ascend950]}
  - {T: bfloat16, TWeight: [float4_e2m1, float32], TScale: [bfloat16, float8_e8m0], socs: [ascend950]}

drift:
  dtypes: int32 is read as packed int4; tiling refuses a float32 quant_scale, and an int8 result without one

inputs:
  x:
    dtype: T
    shape:
      - {when: transpose_x, is: [..., K, M]}
      - is: [..., M, K]
    says: [Input x dtype must be]
  weight:
    dtype: TWeight
    unpack: true
    formats: [ND, NZ]
    shape:
      - {when: transpose_weight, is: [..., N, K]}
      - {when: packed_along_k, is: [..., K / 8, 8 * N]}
      - is: [..., K, N]
    says: ["x's k and weight's k should be equal", K dim of x and weight must equal, The k of x and weight should be equal]
  antiquant_scale:
    dtype: TScale
    shape:
      - {when: antiquant_group_size > 0 and transpose_weight, is: [N, "ceil_div(K, antiquant_group_size)"]}
      - {when: antiquant_group_size > 0, is: ["ceil_div(K, antiquant_group_size)", N]}
      - {when: transpose_weight, any: [[N | 1], [N | 1, 1]]}
      - any: [[N | 1], [1, N | 1]]
    doc: One for all, one for each channel, or one for each group of K in each channel. It is transposed with the weight.
    typical:
      - {when: "TScale in (uint64, int64)", make: "opcheck.reference.matmul.scales:packed_scale"}
      - {range: [0.005, 0.02]}
    says: [antiquantScale shape must be, Antiquant shape expect, Antiquant size should be n size, "must be same as antiquantScale's dtype"]
  antiquant_offset:
    dtype:
      - {when: has_offset and not is_float(TScale), is: int32}
      - {when: has_offset, is: T}
    shape:
      - {when: has_offset, is: [...antiquant_scale.shape]}
    optional: true
    typical: {range: [-3, 3]}
    says: [antiquant offset must same with scale, Antiquant scale and offset should be same, Antiquant offset dtype must be]
  quant_scale:
    dtype:
      - {when: "requantises and level == 'torch'", is: [uint64, int64, float32]}
      - {when: "requantises and level != 'kernel'", is: [uint64, int64]}
      - {when: requantises, is: uint64}
    shape:
      - {when: requantises, any: [[N | 1], [1, N]]}
    optional: true
    doc: A float32 scale and an offset in 64 bits, as TransQuantParam packs them.
    typical:
      - {when: not is_float(quant_scale.dtype), make: "opcheck.reference.matmul.scales:packed_output_scale"}
    says: [The type of quantScale only supports, "when quantScale's shape size is", Quant scale dtype should be]
  quant_offset:
    dtype:
      - {when: has_quant_offset, is: float32}
    shape:
      - {when: has_quant_offset and requantises, is: [...quant_scale.shape]}
    optional: true
    typical: {range: [-5, 5]}
    says: [expected tensor for quantOffset to have same size]
  bias:
    dtype:
      - {when: has_bias and T == float16, is: float16}
      - {when: has_bias and is_float(TWeight), socs: [ascend950], is: bfloat16}
      - {when: "has_bias and (TWeight == int4 or weight.format != 'NZ')", socs: [ascend950], is: [bfloat16, float32]}
      - {when: has_bias, is: float32}
    shape:
      - {when: has_bias, socs: [ascend310p], any: [[N], [..., 1, N]]}
      - {when: has_bias, any: [[N], [1, N]]}
    optional: true
    says: ["biasOptional's dtype should be", Bias dtype must be, "when bias's shape size is", Bias should be]

attrs:
  transpose_x: {type: bool, default: false}
  transpose_weight: {type: bool, default: false}
  antiquant_group_size: {type: int, default: 0, doc: How many elements along K share a scale; 0 for all.}
  dtype: {type: dtype, default: null, doc: "The result's dtype, which the inputs already decide."}
  inner_precise: {type: int, default: 0, choices: [0, 1], doc: 1 trades precision for speed., says: [cannot support innerPrecise]}

outputs:
  y:
    dtype: Y
    shape: ["...broadcast(x.shape[:-2], weight.shape[:-2])", M, N]
    standard:
      - {when: requantises, is: quant}
    rounded_to: T

rules:
  matrices:
    socs: [ascend910b, ascend910_93, ascend950]
    require: x.rank == 2 and weight.rank == 2
    message: "x has {x.rank} axes and weight has {weight.rank}, but both must be matrices"
    hint: fold x's leading axes into its rows with reshape
    says: [dim should be in range, OriginalShape of x must be]
    fails: {x: "f16[2,4,128]"}

  batches-broadcast:
    socs: [ascend310p]
    require: max(x.rank, weight.rank) <= 6 and broadcastable(x.shape[:-2], weight.shape[:-2])
    message: "x has the batch axes {x.shape[:-2]} and weight {weight.shape[:-2]}; they must broadcast, and be at most 4"
    hint: on each batch axis the sizes must be equal, or one of them 1
    says: ["batch of xShape and batch of wShape can't broadcast"]
    fails: {soc: ascend310p, with: {x: "f16[2,4,128]", weight: "i8[3,128,64]"}}

  torch-batches:
    when: level == 'torch' and min(x.rank, weight.rank) > 2
    socs: [ascend310p]
    after: batches-broadcast
    require: x.shape[:-2] == weight.shape[:-2]
    message: "x has the batch axes {x.shape[:-2]} and weight {weight.shape[:-2]}, and {api} does not broadcast them"
    hint: expand them to the same sizes, or share a weight of two axes
    says: [batch of x is diff from batch of weight, x dim is not the same as weight dim]
    fails: {example: torch-view, soc: ascend310p, with: {x: "f16[2,4,128]", weight: "i8[1,128,64]"}}

  bias-batches:
    socs: [ascend310p]
    when: has_bias and bias.rank > 2
    after: batches-broadcast
    require: >-
      bias.rank <= max(x.rank, weight.rank)
      and all(own in (1, whole) for own, whole in zip(reversed(bias.shape[:-2]), reversed(broadcast(x.shape[:-2], weight.shape[:-2]))))
    message: "bias has the batch axes {bias.shape[:-2]}, which the result does not"
    suggest: {bias: "[N]"}
    fails: {soc: ascend310p, with: {bias: "f16[5,1,64]"}}

  not-empty:
    require: min(M, K, N) > 0
    message: "M, K and N are {M}, {K} and {N}, but none may be 0"
    hint: skip the call when there are no tokens
    says: ["m,k,n shouldn't be smaller than", Not yet support empty tensor]
    fails: {x: "f16[0,128]"}

  size-limit:
    when: soc in ('ascend910b', 'ascend910_93') or soc == 'ascend950' and TWeight == int8 and weight.format == 'NZ'
    require: K <= 65535 and N <= 65535
    message: "K is {K} and N is {N}, but each may be at most 65535"
    hint: split the weight, or leave this layer unquantised
    says: ["k,n shouldn't be larger than", Dim of k or n should not more than]
    fails: {weight: "i8[128,65536]", antiquant_scale: "f16[1]"}

  transposed-rows-limit:
    when: transpose_x
    socs: [ascend910b, ascend910_93]
    require: M <= 65535
    message: "a transposed x may have at most 65535 tokens, not {M}"
    says: [Dim of m should not more than]
    fails: {x: "f16[128,65536]", transpose_x: true}

  grouped-elements-limit:
    when: antiquant_group_size > 0
    socs: [ascend310p]
    require: M * K <= 512000000
    message: "with groups, x may have at most 512000000 elements in a batch, not {M} * {K}"
    hint: pass fewer tokens at a time
    says: ["m*k shouldn't be larger than"]
    fails: {soc: ascend310p, with: {x: "f16[4000001,128]", antiquant_scale: "f16[2,64]", antiquant_group_size: 64}}

  group-size:
    require: antiquant_group_size >= 0 and antiquant_group_size % 32 == 0
    message: "antiquant_group_size is {antiquant_group_size}, but must be 0 or a positive multiple of 32"
    says: [antiquantGroupSize should be an integer multiple of, antiquant_group_size can be either]
    fails: {antiquant_scale: "f16[3,64]", antiquant_group_size: 48}

  several-groups:
    when: antiquant_group_size > 0
    require: antiquant_group_size < K
    message: "antiquant_group_size is {antiquant_group_size}, but must be below K = {K}; a single group is written 0"
    suggest: {antiquant_group_size: 0}
    says: [antiquantGroupSize should not be greater than, Group sizes should not more than]
    fails: {antiquant_scale: "f16[1,64]", antiquant_group_size: 128}

  result-dtype:
    when: present(dtype)
    require: dtype == Y
    message: "dtype is {dtype}, but the result is {Y}: int8 with quant_scale, and x's dtype without"
    suggest: {dtype: Y}
    says: [Output dtype should be, "y's dtype should be"]
    fails: {dtype: int8}

  quant-offset-needs-scale:
    when: has_quant_offset
    require: requantises
    message: quant_offset is given without quant_scale
    hint: give quant_scale too for an int8 result, or leave quant_offset out
    says: [Quant offset should exist with scale, quantScaleOptional is null and, quant_offset cannot exist in isolation]
    fails: {quant_offset: "f32[64]"}

  int8-result:
    when: requantises
    require: soc in ('ascend910b', 'ascend910_93') and is_float(TScale) and weight.format != 'NZ'
    message: quant_scale needs Atlas A2 or A3, a floating-point antiquant_scale, and a weight that is not in NZ
    hint: leave quant_scale out, and quantise the result separately
    says: [Current Soc do not support quantScale, the dtype of y can not be, cannot support int8 output]
    fails: {soc: ascend310p, with: {quant_scale: "u64[64]"}}

  int4-whole-bytes:
    when: TWeight == int4
    require: weight.shape[-1] % 2 == 0 or level != 'kernel' and K % 2 == 0
    message: "weight is {weight.shape}, but int4 needs an even last axis"
    says: [should be an even number, Inner dim of weight must be even]
    fails: {weight: "i4[128,63]", antiquant_scale: "f16[63]"}

  torch-newer-parameters:
    until: 8.5
    when: level == 'torch'
    require: not present(weight_dtype)
    message: "{api} has no weight_dtype in the torch_npu of CANN 8.5"
    hint: leave it out; the weight's own dtype is used
    fails: {example: torch-view, with: {weight: "i8[128,64]", weight_dtype: torch.int8}}

  nz-function:
    doc: On ascend950, aclnn has one function for a weight in NZ, and others for one in ND. torch_npu picks between them.
    when: level == 'aclnn'
    example: aclnn-nz
    rules:
      nz-function-chips:
        when: needs_nz
        require: soc == 'ascend950'
        message: "{soc} does not have {api}"
        hint: call aclnnWeightQuantBatchMatmulV2, which takes an NZ weight on this chip
        says: [aclnn nz support for]
        fails: {soc: ascend910b, with: {weight: "i8[128,64]@NZ"}}
      nz-function-format:
        socs: [ascend950]
        require: (weight.format == 'NZ') == needs_nz
        message: "on {soc}, {api} needs weight in {'NZ' if needs_nz else 'ND'}, but it is in {weight.format}"
        hint: "call {'aclnnWeightQuantBatchMatmulV2' if needs_nz else 'aclnnWeightQuantBatchMatmulNz'}"
        fails: {weight: "i8[128,64]"}

  int8-nz:
    doc: An int8 weight stored in FRACTAL_NZ.
    when: TWeight == int8 and weight.format == 'NZ'
    socs: [ascend910b, ascend910_93, ascend950]
    rules:
      nz-not-per-tensor:
        require: antiquant_scale.numel > 1
        message: "an NZ weight needs a scale for each of its {N} channels, not one for all"
        hint: expand antiquant_scale and antiquant_offset, or keep the weight in ND
        says: [cannot support int8 output or per-tensor, can not be per-tensor]
        fails: {weight: "i8[128,64]@NZ", antiquant_scale: "f16[1]"}
      nz-groups-upright-x:
        when: antiquant_group_size > 0
        require: not transpose_x
        message: with groups and an NZ weight, x may not be transposed
        hint: store x as [M, K]
        says: [WeightNZ cannot support per-group with transA]
        fails: {x: "f16[128,4]", weight: "i8[128,64]@NZ", antiquant_scale: "f16[2,64]", antiquant_group_size: 64, transpose_x: true}

  int4-nz:
    doc: An int4 weight stored in FRACTAL_NZ.
    when: TWeight == int4 and weight.format == 'NZ'
    socs: [ascend910b, ascend910_93]
    example: int4-groups
    rules:
      nz-groups:
        when: antiquant_group_size > 0
        after: [group-size, several-groups]
        require: antiquant_group_size in (64, 128) and K % antiquant_group_size == 0 and N % 64 == 0
        message: "an int4 NZ weight needs groups of 64 or 128 that divide K, and N a multiple of 64; K is {K}, N is {N} and the groups are of {antiquant_group_size}"
        hint: keep this weight in ND, or quantise it again with such groups
        says: [k should be an integer multiple of, n should be an integer multiple of, but actual antiquantGroupSize is]
        fails: {antiquant_scale: "bf16[4,64]", antiquant_offset: null, antiquant_group_size: 32}
      nz-groups-not-transposed:
        when: antiquant_group_size > 0
        require: not (transpose_x or transpose_weight or packed_along_k)
        message: with groups, neither x nor an int4 NZ weight may be transposed
        hint: store the weight as [K, N] and x as [M, K]
        says: [x and weight should not be transposed]
        fails: {x: "bf16[128,4]", transpose_x: true}
      nz-channels:
        when: antiquant_group_size == 0
        require: antiquant_scale.numel > 1 and (transpose_weight or packed_along_k or level != 'kernel')
        message: without groups, an int4 NZ weight must be transposed and have a scale for each channel
        hint: store the weight as [N, K], or keep it in ND
        says: [antiquant mode should not be per-tensor, weight should be transposed]
        fails: {antiquant_scale: "bf16[64]", antiquant_offset: null, antiquant_group_size: 0}

  float-weight:
    doc: An 8-bit floating-point weight.
    when: TWeight in (float8_e4m3fn, hifloat8)
    socs: [ascend950]
    rules:
      float-weight-by-channel:
        require: antiquant_group_size == 0 and antiquant_scale.numel == N and not has_offset
        message: "a weight of {TWeight} takes one scale for each channel, no groups and no offset"
        hint: give an antiquant_scale of shape [N] alone
        says: [only perchannel quantization is supported, AntiQuantOffset is not supported with]
        fails: {soc: ascend950, with: {weight: "float8_e4m3fn[128,64]", antiquant_scale: "f16[1]"}}

unchecked:
  - when: weight.format == 'NZ' or surely(transpose_weight)
    socs: [ascend310p]
    message: this chip's layouts for a transposed or NZ weight and its scales are not modelled
    waives: [shape]
  # Only ascend950 takes these dtypes, so it keeps its say when no chip is named: hence no `socs`.
  - when: soc == 'ascend950' and surely(weight.dtype in (float4_e2m1, uint8) or weight.dtype == float32 and weight.format == 'NZ')
    message: float4 weights, and dtypes carried in float32 or uint8, are not modelled
    waives: all
  - {when: surely(weight.dtype == float32), socs: [ascend950], message: float4 carried in float32 is not modelled, waives: all}
  - when: soc == 'ascend950' and surely(weight.dtype in (float8_e4m3fn, hifloat8))
    message: the limits on transposes and formats for floating-point weights are not recorded
  - when: not is_float(weight.dtype) and weight.dtype != uint8
    socs: [ascend950]
    message: this chip's limits on transposes and NZ weights are not recorded
  - when: surely(antiquant_scale.dtype in (uint64, int64))
    message: the limits on sizes for a 64-bit antiquant_scale are not recorded

apis:
  aclnnWeightQuantBatchMatmulV2:
    signature: >-
      (Tensor x, Tensor weight, Tensor antiquantScale, Tensor? antiquantOffsetOptional, Tensor? quantScaleOptional,
      Tensor? quantOffsetOptional, Tensor? biasOptional, int antiquantGroupSize, Tensor! y)
    with: {dtype: y.dtype}
  aclnnWeightQuantBatchMatmulNz: {like: aclnnWeightQuantBatchMatmulV2, since: 9.0, traits: [needs_nz]}
  aclnnWeightQuantBatchMatmulV3:
    like: aclnnWeightQuantBatchMatmulV2
    signature: >-
      (Tensor x, Tensor weight, Tensor antiquantScale, Tensor? antiquantOffsetOptional, Tensor? quantScaleOptional,
      Tensor? quantOffsetOptional, Tensor? biasOptional, int antiquantGroupSize, int innerPrecise, Tensor! y)
  npu_weight_quant_batchmatmul:
    signature: >-
      (Tensor x, Tensor weight, Tensor antiquant_scale, Tensor? antiquant_offset=None, Tensor? quant_scale=None,
      Tensor? quant_offset=None, Tensor? bias=None, int antiquant_group_size=0, int inner_precise=0,
      int? weight_dtype=None) -> Tensor

reference: opcheck.reference.matmul.products:weight_quant_batch_matmul

examples:
  per-channel:
    call: {x: "f16[4,128]", weight: "i8[128,64]", antiquant_scale: "f16[64]"}
    gives: {y: "f16[4,64]"}
  int4-groups:
    doc: Each int32 carries eight int4 values, so N is 64. With bfloat16, the bias is float32.
    call:
      x: bf16[4,128]
      weight: i32[128,8]@NZ
      antiquant_scale: bf16[2,64]
      antiquant_offset: bf16[2,64]
      bias: f32[64]
      antiquant_group_size: 64
    gives: {y: "bf16[4,64]"}
  transposed-groups:
    doc: The last group may be short.
    call: {x: "f16[80,4]", weight: "i8[16,80]", antiquant_scale: "f16[16,3]", antiquant_group_size: 32, transpose_x: true, transpose_weight: true}
    gives: {y: "f16[4,16]"}
  requantised:
    like: per-channel
    call: {quant_scale: "u64[64]", quant_offset: "f32[64]"}
    gives: {y: "i8[4,64]"}
  torch-view:
    doc: A weight packed as [N, K / 8] and passed as its transposed view.
    api: npu_weight_quant_batchmatmul
    call: {x: "f16[4,128]", weight: "i32[16,64]", antiquant_scale: "f16[64]"}
    gives: {y: "f16[4,64]"}
  aclnn-nz:
    api: aclnnWeightQuantBatchMatmulNz
    soc: ascend950
    like: per-channel
    call: {weight: "i8[128,64]@NZ"}
