# GroupedMatmul's rules about which scales go with which dtypes.
rules:
  scales-need-quantised-x:
    when: is_float(T) and not (mx or scaled_float8)
    require: not (has_scale or has_offset or has_token_scale)
    message: "scale, offset and per_token_scale belong to a quantised x, but x is {T}"
    hint: leave them out; a quantised weight alone takes antiquant_scale
    says: [but quant inputs is not empty, but quant inputs are not empty]
    fails: {scale: ["f32[3,16]"]}

  antiquant-needs-quantised-weight:
    when: not weight_only
    require: not (has_antiquant_scale or has_antiquant_offset)
    message: "antiquant_scale and antiquant_offset belong to a floating-point x with an integer weight, not {T} with {TWeight}"
    hint: leave them out
    says: [but antiquant inputs is not empty, but antiquant inputs are not empty]
    fails: {antiquant_scale: ["f16[3,16]"]}

  activation-needs-int8:
    when: act_type != 0
    require: a8w8
    message: "act_type {act_type} needs int8 for both x and weight, not {T} and {TWeight}"
    suggest: {act_type: 0}
    says: [dose not support activation]
    fails: {act_type: 1}

  float-result:
    doc: The kernel ignores dtype here, but torch_npu makes the result tensor from it.
    when: is_float(T) and not (mx or scaled_float8) and api == 'npu_grouped_matmul' and present(dtype)
    require: (int8, float16, bfloat16, int32, float32)[dtype + 1] == T
    message: "output_dtype must be x's dtype, {T}"
    hint: leave output_dtype out, and cast the result
    fails: {example: torch, with: {x: ["bf16[12,32]"], weight: ["bf16[3,32,32]"], scale: null}}

  quantised:
    doc: x and the weight are both integers.
    when: not is_float(T) and not cuts_k
    example: w8a8
    rules:
      scale-given:
        when: Y != int32
        require: has_scale
        message: "{T} inputs need a scale to give {Y}"
        hint: give a scale for each channel of each group, or ask for int32
        says: [must not be nullptr in quant, scale must not be null]
        fails: {scale: null}
      result-dtype:
        when: not a8w8 or has_scale and Y != int32 and not on_950
        require: Y == scale_gives if a8w8 else Y in (float16, bfloat16)
        message: "a scale of {scale.dtype} can't give {Y} from {T} and {TWeight}"
        hint: >-
          {'with int8 weights, pass a bfloat16 scale for bfloat16, float32 for float16, and a packed 64-bit one for int8'
          if a8w8 else 'with int4 weights, ask for float16 or bfloat16'}
        says: [quant case only supports scale, are not supported when A8W8, output y dtype should be]
        fails: {scale: ["f32[3,32]"]}
      sums-take-no-scale:
        doc: An int32 result is not scaled, and its kernel is registered only beside a 64-bit scale.
        when: a8w8 and Y == int32 and has_scale
        require: not is_float(scale.dtype)
        message: "an int32 result is not scaled, and takes no scale of {scale.dtype}"
        hint: leave scale out, or ask for float16 or bfloat16
        fails: {dtype: int32, act_type: 0}
      token-scale:
        when: has_token_scale and Y != int32
        after: [result-dtype]
        require: Y != int8 and len(x) == 1 and one_result
        message: per_token_scale needs a single x, and a single floating-point result
        hint: give a bfloat16 or float32 scale, with split_item 2 or 3
        says: [per-token quant case]
        fails: {scale: ["u64[3,32]"], dtype: int8, act_type: 0}
      no-offset:
        when: not a8w4
        require: not has_offset
        message: "{T} with {TWeight} takes no offset"
        says: [offset must be null, offset must be nullptr in quant]
        fails: {offset: ["f32[3,32]"]}
      activation-of-integers:
        severity: warning
        when: act_type != 0
        require: is_float(Y)
        message: "the docs allow no activation on a result of {Y}"
        suggest: {act_type: 0}
        fails: {dtype: int32, scale: null}

  int4-weight:
    doc: A quantised x with an int4 weight.
    when: not is_float(T) and TWeight == int4
    example: w4a4
    rules:
      int4-layout:
        when: stacked or T == int4 or len(weight) == 1
        require: stacked and (not transpose_weight or T == int4 and weight.format == 'NZ')
        message: "{T} with int4 takes one weight of shape [E, K, N]; only with an int4 x, and in NZ, may it be transposed"
        hint: stack the weights, and pack them along N
        says: [only support split m]
        fails: {weight: ["i4[3,16,32]"], transpose_weight: true}
      int4-bias:
        when: T == int4
        require: not has_bias
        message: int4 for both x and weight takes no bias
        says: [bias must be null]
        fails: {bias: ["f32[3,16]"]}
      int4-columns:
        when: T == int4
        require: N % 8 == 0
        message: "{N} columns are not a multiple of 8"
        says: [n axis should align with]
        fails: {weight: ["i4[3,32,12]"], scale: ["u64[3,12]"]}
      int4-scale-groups:
        when: has_scale and scale.rank == 3
        require: K % ((2 if T == int4 else 1) * scale.shape[1]) == 0
        message: "K = {K} can't be cut into {scale.shape[1]} equal groups of whole bytes"
        says: [needs to be divisible by, k should be divisible by quantGroupNum]
        fails: {scale: ["u64[3,3,16]"]}

  w4a8:
    doc: An int8 x with an int4 weight.
    when: a8w4 and stacked
    example: w4a8
    rules:
      w4a8-depth:
        when: len(tuning_config) <= 1
        require: K % 64 == 0 and K <= 18432
        message: "K is {K}, but int8 with int4 weights needs a multiple of 64, up to 18432"
        hint: choose a tensor-parallel size that leaves such a K, or pad it
        says: ["k should be divisible by 64", on the A8W4 scenario]
        fails: {x: ["i8[12,96]"], weight: ["i32[3,96,8]"]}
      w4a8-token-scale:
        require: has_token_scale
        message: int8 with int4 weights needs per_token_scale
        hint: give one float32 scale for each row of x
        says: [perTokenScale must not be null]
        fails: {per_token_scale: null}
      w4a8-offset:
        when: has_offset
        after: [result-dtype]
        require: Y == float16 and has_bias
        message: with an offset, int8 with int4 weights needs a bias, and gives only float16
        says: [output y dtype should be float16, bias must not be null]
        fails: {scale: ["u64[3,1,64]"], offset: ["f32[3,1,64]"], per_token_scale: "f32[12,1]"}
      w4a8-bias:
        caveat: docs
        after: [w4a8-offset]
        require: has_bias
        message: int8 with int4 weights has no bias
        hint: give 8 * weight * scale, summed over K, which makes up for how the kernel splits x
        fails: {bias: null}
      w4a8-group-sizes:
        severity: warning
        require: group_list_type != 0
        message: the docs say that with int8 and int4, group_list is read as sizes even when group_list_type is 0
        hint: pass each group's size, with group_list_type 1
        fails: {group_list: [5, 5, 12], group_list_type: 0}

  quantised-weight:
    doc: A floating-point x with an integer weight.
    when: weight_only and not cuts_k
    example: w4a16
    rules:
      antiquant-given:
        require: has_antiquant_scale and (has_antiquant_offset or TWeight == int4 and stacked)
        message: "x is {T} and weight is {TWeight}, which needs antiquant_scale and antiquant_offset"
        hint: give both, with zeros for the offset of a symmetric weight
        says: [must not be nullptr in antiquant]
        fails: {antiquant_scale: null}
      antiquant-offset-of-older-releases:
        until: 8.5
        after: [antiquant-given]
        require: has_antiquant_offset
        message: an int4 weight needs antiquant_offset, even if it is symmetric
        hint: give an offset of zeros
        says: [antiquantOffset must not be nullptr]
        fails: {antiquant_offset: null}
      antiquant-groups:
        when: has_antiquant_scale and TWeight == int4 and antiquant_scale.rank == weight.rank
        for: k, t in zip(Ks if paired else (K,) * len(weight), antiquant_scale)
        require: k % ((2 if transpose_weight else 1) * t.shape[-2]) == 0
        message: "K = {k} can't be cut into {t.shape[-2]} equal groups of whole bytes"
        says: [perGroupNum must be larger than, pergroupSize should be even]
        fails: {antiquant_scale: ["f16[3,3,16]"], antiquant_offset: ["f16[3,3,16]"]}
