opcheck: 2
name: GroupedMatmul
summary: One matmul for each expert or group, in a single call; plain, quantised or with quantised weights.
doc: >
  With group_type 0, group_list deals x's rows out to the weights, which are usually stacked as [E, K, N].
  With 2 it cuts K instead, which gives the weights' gradients. With -1, each x meets the weight in the same place
  of its list. An optional input of shape [0] counts as absent.
upstream: ops-transformer gmm/grouped_matmul, at v8.5.0, v9.0.0, 9.1.0 and 577814407
releases: [8.5, 9.0, 9.1, 9.2]
include: [_caveats.yaml, _grouped_layouts.yaml, _grouped_quantisation.yaml, _grouped_mx.yaml, _grouped_ascend950.yaml]

sizes: {E: groups, M: rows, N: columns}

let:
  stacked: len(weight) == 1 and (weight.rank == 3 or cut_axis == 0)
  cuts_k: not stacked and cut_axis == 2
  paired: not stacked and not cuts_k and (cut_axis == -1 or len(x) > 1)
  one_result: stacked or split_item >= 2
  # An API takes a transposed view for a transposed tensor. Shapes do not show that, except where int4 is packed.
  packed_along_k: level != 'kernel' and not transpose_weight and surely(weight.packed and weight.shape[-2] * 8 == x.shape[-1])
  # A profile does not record the attributes, but K shows which way a weight lies unless it is square.
  flipped: >-
    transpose_weight if surely(transpose_weight or not transpose_weight)
    or not surely(level == 'kernel' and weight.rank == 3 and x.rank == 2 and weight.shape[1] != weight.shape[2])
    else weight.shape[2] == x.shape[1]
  a8w8: T == int8 and TWeight == int8
  a8w4: T == int8 and TWeight == int4
  weight_only: is_float(T) and not is_float(TWeight)
  # Only a list of one tensor, of shape [0], stands for none.
  has_bias: present(bias) and (len(bias) > 1 or bias.numel > 0 or bias.rank > 1)
  has_scale: present(scale) and (len(scale) > 1 or scale.numel > 0 or scale.rank > 1)
  has_offset: present(offset) and (len(offset) > 1 or offset.numel > 0 or offset.rank > 1)
  has_antiquant_scale: present(antiquant_scale) and (len(antiquant_scale) > 1 or antiquant_scale.numel > 0 or antiquant_scale.rank > 1)
  has_antiquant_offset: present(antiquant_offset) and (len(antiquant_offset) > 1 or antiquant_offset.numel > 0 or antiquant_offset.rank > 1)
  has_token_scale: present(per_token_scale) and per_token_scale.numel > 0
  scale_gives: >-
    float16 if not a8w8 else int32 if not has_scale else bfloat16 if scale.dtype == bfloat16
    else float16 if scale.dtype == float32 else int8
  Y: T if is_float(T) and not (mx or scaled_float8) else (int8, float16, bfloat16, int32, float32)[dtype + 1] if present(dtype) else scale_gives
  counts: diff(group_list.values) if group_list_type == 0 else group_list.values[group_list_type - 1::group_list_type]
  dealt: K if cuts_k else sum(t.shape[0] for t in x)
  narrow_floats: surely(weight.dtype in (float8_e4m3fn, float8_e5m2, hifloat8, float4_e2m1, float4_e1m2, uint8))
  nz_block: 256 // bits(TWeight)
  python_list: false

dtypes:
  - {T: float16, TWeight: float16}
  - {T: bfloat16, TWeight: bfloat16, socs: [ascend910b, ascend910_93, ascend950]}
  - {T: float32, TWeight: float32, socs: [ascend910b, ascend910_93, ascend950]}
  - {T: [float16, bfloat16, int8], TWeight: [int8, int4], socs: [ascend910b, ascend910_93, ascend950]}
  - {T: int4, TWeight: int4, socs: [ascend910b, ascend910_93, ascend950]}
  - {T: [float8_e4m3fn, float8_e5m2], TWeight: [float8_e4m3fn, float8_e5m2], socs: [ascend950]}
  - {T: float4_e2m1, TWeight: float4_e2m1, socs: [ascend950]}
  - {T: [float4_e2m1, float4_e1m2], TWeight: [float4_e2m1, float4_e1m2], socs: [ascend950], since: 9.1}

drift:
  dtypes: the optional inputs' dtypes are stated on the inputs, as aclnn checks them
  dtype: aclnn ignores it and reads the output tensor, so when it is left out the scale's dtype decides
  group_type: its default of -1 is applied by cut_axis, since npu_grouped_matmul refuses a call that leaves it out
  weight: registered as a list that may be empty, which aclnn refuses

inputs:
  x:
    dtype: T
    list: true
    unpack: true
    each: [Ks]
    shape:
      - {when: paired, is: [..., _, Ks]}
      - {when: not stacked and transpose_x, is: [K, M]}
      - is: [M, K]
    says:
      - Dim num or format of tensor in tensor list x is invalid
      - x[...] dim num should be
      - there is no matching xDtype and weightDtype pattern
      - x dtype does not match with required dtype
      - Only float16 is supported on
  weight:
    dtype: TWeight
    list: true
    unpack: true
    formats: [ND, NZ]
    each: [Ks, Ns]
    shape:
      - {when: stacked and flipped, is: [E, N, K]}
      - {when: stacked and packed_along_k, is: [E, K / 8, 8 * N]}
      - {when: stacked, is: [E, K, N]}
      - {when: cuts_k, is: [K, N]}
      - {when: paired and transpose_weight, is: [Ns, Ks]}
      - {when: paired, is: [Ks, Ns]}
      - {when: transpose_weight, is: [Ns, K]}
      - is: [K, Ns]
    typical: [{when: bits(TWeight) > 8, spread: 0.1}]
    says:
      - k dim value of x and weight is not matched
      - K dim value of [x] and [weight] is mismatched
      - should be equal with dim
      - Dim num or format of tensor in tensor list weight is invalid
      - weight[...] dim num should be
  bias:
    dtype:
      - {when: has_bias and plain_floats, socs: [ascend950], is: "[T, float32]"}
      - {when: has_bias and a8w8 and is_float(Y) and has_scale and is_float(scale.dtype), socs: [ascend950], is: "[int32, Y, float32]"}
      - {when: has_bias and a8w8, socs: [ascend950], is: int32}
      - {when: has_bias and a8w8 and Y == bfloat16, is: [int32, bfloat16]}
      - {when: has_bias and a8w8, is: int32}
      - {when: has_bias, is: float16 if T == float16 else float32}
    list: true
    optional: true
    each: [Ns]
    shape:
      - {when: has_bias and stacked, is: [E, N]}
      - {when: has_bias and not cuts_k, is: [Ns]}
    typical: {spread: 1}
    says: [Invalid bias, bias dtype does not match with required dtype, bias dtype should be, bias shape is invalid, bias batch size]
  scale:
    dtype:
      - {when: has_scale and mx, is: float8_e8m0}
      - {when: has_scale and scaled_float8, is: [float32, uint64, int64]}
      - {when: has_scale and a8w8, is: [bfloat16, float32, uint64, int64]}
      - {when: has_scale and not is_float(T), is: [uint64, int64]}
    list: true
    optional: true
    each: [Ns]
    shape:
      - {when: has_scale and mx and cuts_k, is: [mx_pairs, N, 2]}
      - {when: has_scale and mx and stacked and flipped, is: [E, N, mx_pairs, 2]}
      - {when: has_scale and mx and stacked, is: [E, mx_pairs, N, 2]}
      - {when: by_tile and stacked and flipped, is: [E, "ceil_div(N, 128)", "ceil_div(K, 128)"]}
      - {when: by_tile and stacked, is: [E, "ceil_div(K, 128)", "ceil_div(N, 128)"]}
      - {when: has_scale and stacked and a8w4 and has_offset, is: [E, 1, N]}
      - {when: has_scale and stacked and a8w4, is: [E, _, N]}
      - {when: has_scale and stacked and TWeight == int4, any: [[E, N], [E, _, N]]}
      - {when: has_scale and stacked, is: [E, N]}
      - {when: has_scale and a8w8 and not cuts_k, is: [Ns]}
    doc: For each channel; with int4 weights, perhaps for each group of K too. 64 bits hold a float32, as TransQuantParam packs it.
    typical:
      - {when: not is_float(scale.dtype), make: "opcheck.reference.matmul.scales:packed_scale"}
      - {when: mx, range: [0.25, 2]}
      - {range: [0.0005, 0.002]}
    says: [Invalid scale, scale Dim must be, scale dtype does not match with required dtype, scale shape is invalid, of scale should be equal with, scale batch size]
  offset:
    dtype: float32
    list: true
    optional: true
    shape:
      - {when: has_offset and a8w4 and stacked, is: [E, 1, N]}
    doc: With an int8 x and int4 weights, each channel's zero point times its scale.
    typical: {range: [-0.005, 0.005]}
  antiquant_scale:
    dtype:
      - {when: has_antiquant_scale and weight_only, is: T}
    list: true
    optional: true
    each: [Ns]
    shape:
      - {when: has_antiquant_scale and stacked and TWeight == int4, any: [[E, N], [E, _, N]]}
      - {when: has_antiquant_scale and stacked, is: [E, N]}
      - {when: has_antiquant_scale and TWeight == int4, any: [[Ns], [_, Ns]]}
      - {when: has_antiquant_scale and not cuts_k, is: [Ns]}
    doc: For each channel; with int4 weights, perhaps for each group of K too.
    typical: {range: [0.005, 0.02]}
    says: [Invalid antiquantScale, antiquantScale dtype does not match with x dtype]
  antiquant_offset:
    dtype:
      - {when: has_antiquant_offset and weight_only, is: T}
    list: true
    optional: true
    each: [Ns]
    shape:
      - {when: has_antiquant_offset and has_antiquant_scale and stacked, is: [...antiquant_scale.shape]}
      - {when: has_antiquant_offset and not stacked and TWeight == int4, any: [[Ns], [_, Ns]]}
      - {when: has_antiquant_offset and not stacked and not cuts_k, is: [Ns]}
    typical: {range: [-3, 3]}
    says: [Invalid antiquantOffset, antiquantOffset dtype does not match with x dtype]
  group_list:
    dtype: int64
    optional: true
    values: true
    shape:
      - {when: stacked and group_list_type == 2, is: [E, 2]}
      - {when: stacked, is: [E]}
      - {when: cuts_k, is: [E]}
      - {when: group_list_type == 2, is: [len(weight), 2]}
      - is: [len(weight)]
    doc: The groups' sizes, in the form that group_list_type names.
    typical:
      - {when: group_list_type == 0, range: [0, dealt], ascending: true, total: dealt}
      - {when: group_list_type == 1, range: [0, dealt], total: dealt}
      - {make: "opcheck.reference.matmul.grouped:sparse_group_list"}
    says: [size of groupList, is supported for groupList, groupList dim only support]
  per_token_scale:
    dtype:
      - {when: has_token_scale, is: float8_e8m0 if mx else float32}
    optional: true
    shape:
      - {when: has_token_scale and mx and cuts_k and transpose_x, is: [mx_pairs, M, 2]}
      - {when: has_token_scale and mx, is: [M, mx_pairs, 2]}
      - {when: has_token_scale and by_tile and stacked, is: [M, "ceil_div(K, 128)"]}
      - {when: has_token_scale and a8w4 and has_offset, is: [M, 1]}
      - {when: has_token_scale and a8w4, any: [[M, 1], [M]]}
      - {when: has_token_scale, is: [M]}
    typical: {range: [0.5, 1.5]}
    says:
      - of perTokenScaleOptional should be equal with
      - perTokenScaleOptional dim num must be
      - perTokenScale shape is invalid
      - only support perTokenScale with
      - Check perTokenScale failed

attrs:
  split_item: {type: int, default: 0, choices: [0, 1, 2, 3], doc: 0 and 1 give a result for each group; 2 and 3 give one.}
  dtype:
    type: int
    default: null
    choices: [-1, 0, 1, 2, 3]
    words: {int8: -1, float16: 0, f16: 0, bfloat16: 1, bf16: 1, int32: 2, float32: 3}
    doc: The result's dtype when x is quantised. The codes are this operator's own.
  transpose_weight: {type: bool, default: false}
  transpose_x: {type: bool, default: false}
  group_type:
    type: int
    default: null
    choices: [-1, 0, 2]
    doc: "The axis that is cut into groups: none (-1), M (0) or K (2). Left out, it is -1."
    says: [groupType only support, Not support split n dim now]
  group_list_type:
    type: int
    default: 0
    choices: [0, 1, 2]
    doc: "What group_list holds: running totals (0), sizes (1), or pairs of a group's index and size (2)."
  act_type:
    type: int
    default: 0
    choices: [0, 1, 2, 4, 5]
    words: {none: 0, relu: 1, gelu_tanh: 2, fast_gelu: 4, silu: 5}
    says: [Activation function not support, Activation function only support]
  tuning_config: {type: list_int, default: [0], doc: The first item is the number of rows to expect in each group.}

outputs:
  y:
    dtype: Y
    list: true
    shape:
      - {when: stacked, is: "[(M, N)]"}
      - {when: cuts_k, is: "[(E, M, N)]"}
      - {when: one_result, is: "[(dealt, Ns[0])]"}
      - {when: paired, is: "[t.shape[:-1] + (n,) for t, n in zip(x, Ns)]"}
      - is: "[(counts[i], n) for i, n in enumerate(Ns)]"
    standard:
      - {when: Y == int8, is: quant}

rules:
  # These limits of the parts do not hold on ascend950.
  x-inner-axis: &not-950 {socs: [ascend910b, ascend910_93, ascend310p]}
  weight-inner-axis: *not-950
  long-weight-needs-view: *not-950
  activation-of-integers: *not-950

  group-type-given:
    when: needs_group_type
    require: present(group_type)
    message: "{api} needs group_type, unless group_list is a Python list"
    hint: pass group_type=0 to deal x's rows out by group_list, or -1 to pair each x with its weight
    says: [Requires manual passing group_type]
    fails: {example: torch, with: {group_type: null}}

  torch-groups-one-x:
    when: level == 'torch' and split_item < 2 and present(group_list)
    after: [group-type-given, stacked-one-x, stacked-one-result, list-results, cut-k-plain]
    require: len(x) == 1
    message: "with split_item {split_item}, {api} takes a group_list only for a single x, not for {len(x)}"
    hint: leave group_list out, since the list x already says how the rows are cut
    says: [length of x equals 1]
    fails: {example: torch-pairs, with: {group_list: "i64[2]"}}

  torch-newer-parameters:
    until: 8.5
    when: level == 'torch'
    require: not any(present(each) for each in (x_dtype, weight_dtype, scale_dtype, per_token_scale_dtype))
    message: "{api} has no x_dtype, weight_dtype, scale_dtype or per_token_scale_dtype in the torch_npu of CANN 8.5"
    hint: leave them out; the tensors' own dtypes are used
    fails: {example: torch, soc: ascend910b, with: {x_dtype: torch.int8}}

  python-list:
    doc: Only a warning, since a list is also how a call spells a tensor whose values are known.
    when: python_list
    severity: warning
    after: [group-sizes, groups-fit, groups-cover]
    require: >-
      not (stacked or cuts_k or has_token_scale) and group_list_type == 0 and act_type == 0
      and (T != float32 or soc == 'ascend950') and (not present(group_list) or sum(counts) == dealt)
    message: >-
      this call needs group_list as a tensor; a Python list goes to aclnnGroupedMatmul, which takes only a list of
      weights, running totals that cover x, and no float32, per_token_scale or activation
    hint: make sure that the program passes a tensor, and group_type
    fails: {example: torch, with: {group_list: [5, 5, 12]}}

  first-api-chips:
    when: api == 'aclnnGroupedMatmul'
    after: [inference-card]
    require: soc != 'ascend310p'
    message: "{soc} does not have {api}"
    hint: call aclnnGroupedMatmulV5
    fails:
      example: first-aclnn
      soc: ascend310p
      with: {x: ["f16[12,32]"], weight: ["f16[3,32,16]"], bias: null, group_list: [5, 5, 12], split_item: 3}

  nz-function-modes:
    when: api == 'aclnnGroupedMatmulWeightNz'
    require: not cuts_k and T != float32
    message: "{api} takes neither group_type 2 nor float32"
    hint: keep the weight in ND, and call aclnnGroupedMatmulV5
    fails: {example: aclnn-nz, with: {x: ["f32[12,32]"], weight: ["f32[3,32,16]@NZ"]}}

  float-out:
    when: is_float(T) and not (mx or scaled_float8) and level == 'aclnn' and present(dtype)
    require: (int8, float16, bfloat16, int32, float32)[dtype + 1] == T
    message: "the result must have x's dtype, {T}"
    hint: "give result tensors of {T}, and cast them afterwards"
    fails: {example: aclnn, with: {out: ["f16[12,6]"]}}

unchecked:
  - when: >-  # the refusal for want of group_type is the same on every chip
      not narrow_floats and not described_on_950 and (present(group_type) or not needs_group_type)
    socs: [ascend950]
    message: this chip's rules for a quantised weight alone, for int4, and for one scale for a whole group are not recorded
    waives: all
  # Only ascend950 takes these dtypes, so it keeps its say when no chip is named: hence no `socs`.
  - when: soc == 'ascend950' and narrow_floats and not surely(mx) and not described_on_950
    message: 8- and 4-bit floats are modelled only with MX scales, and float8 with scales by channel or tile and group_type 0
    waives: all
  - when: surely(mx and weight.rank == 2 and weight.format == 'NZ')
    since: 9.2
    message: MX scales with a list of NZ weights are not modelled
    waives: all
  - when: surely(cuts_k and len(weight) > 1)
    message: cutting K among a list of weights is not modelled
    waives: all
  - when: surely(a8w4 and (len(weight) > 1 or len(tuning_config) > 1 and tuning_config[1] != 0))
    message: int8 with a list of int4 weights, or with the weight layout that tuning_config selects, is not modelled
    waives: all

apis:
  aclnnGroupedMatmul:
    signature: >-
      (Tensor[] x, Tensor[] weight, Tensor[]? biasOptional, Tensor[]? scaleOptional, Tensor[]? offsetOptional,
      Tensor[]? antiquantScaleOptional, Tensor[]? antiquantOffsetOptional, int[]? groupListOptional, int splitItem,
      Tensor![] y)
    with:
      dtype: y.dtype
      group_type: -1 if split_item < 2 and len(x) == len(weight) else 0
  aclnnGroupedMatmulV2:
    signature: >-
      (Tensor[] x, Tensor[] weight, Tensor[]? biasOptional, Tensor[]? scaleOptional, Tensor[]? offsetOptional,
      Tensor[]? antiquantScaleOptional, Tensor[]? antiquantOffsetOptional, int[]? groupListOptional, int splitItem,
      int groupType, Tensor![] y)
    with: {dtype: y.dtype}
  aclnnGroupedMatmulV3:
    like: aclnnGroupedMatmulV2
    signature: >-
      (Tensor[] x, Tensor[] weight, Tensor[]? biasOptional, Tensor[]? scaleOptional, Tensor[]? offsetOptional,
      Tensor[]? antiquantScaleOptional, Tensor[]? antiquantOffsetOptional, Tensor? groupListOptional, int splitItem,
      int groupType, Tensor![] y)
    traits: [groups_on_device]
  aclnnGroupedMatmulV4:
    signature: >-
      (Tensor[] x, Tensor[] weight, Tensor[]? biasOptional, Tensor[]? scaleOptional, Tensor[]? offsetOptional,
      Tensor[]? antiquantScaleOptional, Tensor[]? antiquantOffsetOptional, Tensor[]? perTokenScaleOptional,
      Tensor? groupListOptional, Tensor[]? activationInputOptional, Tensor[]? activationQuantScaleOptional,
      Tensor[]? activationQuantOffsetOptional, int splitItem, int groupType, int groupListType, int actType,
      Tensor![] out, Tensor![]? activationFeatureOutOptional, Tensor![]? dynQuantScaleOutOptional)
    with: {dtype: out.dtype}
    traits: [groups_on_device]
    returns: [y, null, null]
    unchecked:
      - when: any(present(t) and t.numel > 0 for t in (activationFeatureOutOptional, dynQuantScaleOutOptional))
        message: activationFeatureOutOptional and dynQuantScaleOutOptional are reserved, and aclnn wants them null
  aclnnGroupedMatmulV5:
    like: aclnnGroupedMatmulV4
    signature: >-
      (Tensor[] x, Tensor[] weight, Tensor[]? biasOptional, Tensor[]? scaleOptional, Tensor[]? offsetOptional,
      Tensor[]? antiquantScaleOptional, Tensor[]? antiquantOffsetOptional, Tensor[]? perTokenScaleOptional,
      Tensor? groupListOptional, Tensor[]? activationInputOptional, Tensor[]? activationQuantScaleOptional,
      Tensor[]? activationQuantOffsetOptional, int splitItem, int groupType, int groupListType, int actType,
      int[]? tuningConfigOptional, Tensor![] out, Tensor![]? activationFeatureOutOptional,
      Tensor![]? dynQuantScaleOutOptional)
  aclnnGroupedMatmulWeightNz:
    like: aclnnGroupedMatmulV4
    signature: >-
      (Tensor[] x, Tensor[] weight, Tensor[]? biasOptional, Tensor[]? scaleOptional, Tensor[]? offsetOptional,
      Tensor[]? antiquantScaleOptional, Tensor[]? antiquantOffsetOptional, Tensor[]? perTokenScaleOptional,
      Tensor? groupListOptional, Tensor[]? activationInputOptional, Tensor[]? activationQuantScaleOptional,
      Tensor[]? activationQuantOffsetOptional, int splitItem, int groupType, int groupListType, int actType,
      int[]? tuningConfigOptional, int quantGroupSize, Tensor![] out, Tensor![]? activationFeatureOutOptional,
      Tensor![]? dynQuantScaleOutOptional)
    ignores: [quantGroupSize]  # read only on ascend950, for int4 weights
  npu_grouped_matmul:
    signature: >-
      (Tensor[] x, Tensor[] weight, *, Tensor[]? bias=None, Tensor[]? scale=None, Tensor[]? offset=None,
      Tensor[]? antiquant_scale=None, Tensor[]? antiquant_offset=None, Tensor[]? per_token_scale=None,
      Tensor? group_list=None, Tensor[]? activation_input=None, Tensor[]? activation_quant_scale=None,
      Tensor[]? activation_quant_offset=None, int? split_item=0, int? group_type=None, int? group_list_type=0,
      int? act_type=0, int[]? tuning_config=None, int? output_dtype=None, int? x_dtype=None, int? weight_dtype=None,
      int? scale_dtype=None, int? per_token_scale_dtype=None) -> Tensor[]
    with:
      # Left out, it is the dtype that holds x. For a floating-point x, that needs no saying.
      dtype: output_dtype if present(output_dtype) or is_float(x.dtype) else int8 if x.dtype == int8 else int32
    choices: {output_dtype: [1, 3, 5, 6, 15, 256, 257, 258, 259, 283]}
    traits: [groups_on_device, needs_group_type]
  npu_grouped_matmul.List:
    like: npu_grouped_matmul
    signature: >-
      (Tensor[] x, Tensor[] weight, *, Tensor[]? bias=None, Tensor[]? scale=None, Tensor[]? offset=None,
      Tensor[]? antiquant_scale=None, Tensor[]? antiquant_offset=None, Tensor[]? per_token_scale=None,
      int[]? group_list=None, Tensor[]? activation_input=None, Tensor[]? activation_quant_scale=None,
      Tensor[]? activation_quant_offset=None, int? split_item=0, int? group_type=None, int? group_list_type=0,
      int? act_type=0, ScalarType? output_dtype=None) -> Tensor[]
    with:
      # Left out, it is implied only for a list of weights: torch_npu refuses a stacked one.
      group_type: -1 if weight.rank == 3 or split_item < 2 and len(x) == len(weight) else 0
    traits: [python_list]

reference: opcheck.reference.matmul.grouped:grouped_matmul

examples:
  experts:
    call: {x: ["f16[12,32]"], weight: ["f16[3,32,16]"], group_list: [5, 0, 7], split_item: 3, group_type: 0, group_list_type: 1}
    gives: {y: ["f16[12,16]"]}
  transposed-with-bias:
    call: {x: ["bf16[12,32]"], weight: ["bf16[3,16,32]@NZ"], bias: ["f32[3,16]"], group_list: "i64[3]", split_item: 2, group_type: 0, transpose_weight: true}
    gives: {y: ["bf16[12,16]"]}
  w8a8:
    like: experts
    call: {x: ["i8[12,32]"], weight: ["i8[3,32,32]"], scale: ["bf16[3,32]"], per_token_scale: "f32[12]", dtype: bfloat16, act_type: silu}
    gives: {y: ["bf16[12,32]"]}
  sparse-list:
    like: experts
    call: {x: ["i8[12,32]"], weight: ["i8[3,32,32]"], bias: ["i32[3,32]"], scale: ["u64[3,32]"], group_list: "i64[3,2]", group_list_type: 2}
    gives: {y: ["i8[12,32]"]}
  w4a16:
    doc: Each int32 carries eight int4 values, so N is 16. Each scale serves 16 elements along K.
    like: experts
    call: {weight: ["i32[3,32,2]"], antiquant_scale: ["f16[3,2,16]"], antiquant_offset: ["f16[3,2,16]"]}
    gives: {y: ["f16[12,16]"]}
  w4a4:
    like: experts
    call: {x: ["i4[12,32]"], weight: ["i4[3,32,16]"], scale: ["u64[3,2,16]"], per_token_scale: "f32[12]"}
    gives: {y: ["f16[12,16]"]}
  w4a8:
    doc: Each scale serves 64 elements along K.
    like: experts
    call: {x: ["i8[12,128]"], weight: ["i32[3,128,8]"], bias: ["f32[3,64]"], scale: ["u64[3,2,64]"], per_token_scale: "f32[12]", dtype: bfloat16}
    gives: {y: ["bf16[12,64]"]}
  w4a8-offset:
    like: w4a8
    call: {scale: ["u64[3,1,64]"], offset: ["f32[3,1,64]"], per_token_scale: "f32[12,1]", dtype: float16}
    gives: {y: ["f16[12,64]"]}
  mxfp8:
    like: experts
    soc: ascend950
    call:
      x: ["float8_e4m3fn[12,128]"]
      weight: ["float8_e4m3fn[3,128,16]"]
      scale: ["float8_e8m0[3,2,16,2]"]
      per_token_scale: float8_e8m0[12,2,2]
      dtype: bfloat16
    gives: {y: ["bf16[12,16]"]}
  mxfp4:
    doc: The scale is transposed with the weight.
    like: mxfp8
    soc: ascend950
    call: {x: ["float4_e2m1[12,128]"], weight: ["float4_e2m1[3,16,128]"], bias: ["f32[3,16]"], scale: ["float8_e8m0[3,16,2,2]"], transpose_weight: true}
    gives: {y: ["bf16[12,16]"]}
  mx-weight-gradients:
    soc: ascend950
    call:
      x: ["float8_e5m2[160,8]"]
      weight: ["float8_e4m3fn[160,16]"]
      scale: ["float8_e8m0[4,16,2]"]
      per_token_scale: float8_e8m0[4,8,2]
      group_list: [70, 160]
      split_item: 3
      group_type: 2
      transpose_x: true
      dtype: float32
    gives: {y: ["f32[2,8,16]"]}
  float8-tiles:
    doc: Scales by tile, as DeepSeek-V3's experts have them.
    soc: ascend950
    call:
      x: ["float8_e4m3fn[12,256]"]
      weight: ["float8_e4m3fn[3,256,384]"]
      scale: ["f32[3,2,3]"]
      per_token_scale: f32[12,2]
      group_list: [5, 5, 12]
      split_item: 3
      group_type: 0
      dtype: bfloat16
    gives: {y: ["bf16[12,384]"]}
  mx-aclnn:
    api: aclnnGroupedMatmulV5
    like: mxfp8
    soc: ascend950
  weight-gradients:
    call: {x: ["f16[12,32]"], weight: ["f16[12,16]"], group_list: [5, 12], split_item: 3, group_type: 2, transpose_x: true}
    gives: {y: ["f16[2,32,16]"]}
  pairs:
    call: {x: ["f16[2,3,8]", "f16[1,5,4]"], weight: ["f16[8,6]", "f16[4,2]"], bias: ["f16[6]", "f16[2]"]}
    gives: {y: ["f16[2,3,6]", "f16[1,5,2]"]}
  weight-list:
    call: {x: ["f32[12,8]"], weight: ["f32[8,6]", "f32[8,6]"], group_list: [5, 12], split_item: 2, group_type: 0}
    gives: {y: ["f32[12,6]"]}
  aclnn:
    api: aclnnGroupedMatmulV5
    like: weight-list
    call: {group_list: "i64[2]", group_list_type: 1}
    gives: {y: ["f32[12,6]"]}
  first-aclnn:
    api: aclnnGroupedMatmul
    like: pairs
  second-aclnn:
    api: aclnnGroupedMatmulV2
    like: pairs
  torch:
    api: npu_grouped_matmul
    call: {x: ["i8[12,32]"], weight: ["i8[3,32,32]@NZ"], scale: ["f32[3,32]"], group_list: "i64[3]", split_item: 2, group_type: 0, output_dtype: torch.float16}
    gives: {y: ["f16[12,32]"]}
  aclnn-nz:
    api: aclnnGroupedMatmulWeightNz
    like: experts
    call: {weight: ["f16[3,32,16]@NZ"]}
  torch-pairs:
    api: npu_grouped_matmul
    like: pairs
    call: {group_type: -1}
