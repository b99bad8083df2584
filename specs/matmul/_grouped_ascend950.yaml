# GroupedMatmul on ascend950 without MX scales: plain floats, and int8 or float8 on both sides.
let:
  on_950: [{socs: [ascend950], is: true}, {is: false}]
  plain_floats: x.dtype == weight.dtype and x.dtype in (float16, bfloat16, float32)
  scaled_float8: float8s and not mx
  by_tile: scaled_float8 and has_scale and scale.rank == 3
  one_scale_a_group: >-
    has_scale and (scale.rank == 1 or scale.rank == 2 and scale.shape[1] == 1 and N != 1)
    or scaled_float8 and not by_tile and has_token_scale and per_token_scale.shape in [[E], [E, 1]] and per_token_scale.shape != [M]
  described_on_950: >-
    surely(plain_floats)
    or surely((a8w8 or scaled_float8) and not cuts_k and (not one_scale_a_group if stacked else weight.format != 'NZ'))

rules:
  ascend950-not-empty:
    doc: aclnn returns before tiling can refuse it.
    socs: [ascend950]
    when: level == 'kernel' and not mx
    after: [depth-not-empty]
    require: any(t.numel > 0 for t in x) and any(t.numel > 0 for t in weight)
    message: "x is {x.shape} and weight is {weight.shape}, but this chip's tiling needs both to hold something"
    hint: skip the call
    says: [nsupported empty tensor here, Non split axis' dim value cannot be zero]
    fails: {weight: ["f16[3,32,0]"]}

  ascend950-same-ranks:
    doc: Tiling finds the axis of K in the first x, and reads that axis of every x.
    socs: [ascend950]
    when: paired and plain_floats
    after: [list-ranks]
    require: all(t.rank == x.rank for t in x)
    message: "x holds tensors of {[t.rank for t in x]} axes, but on this chip all must have as many"
    hint: fold the leading axes of each into its rows
    fails: {example: pairs, with: {x: ["f16[2,3,8]", "f16[5,4]"]}}

  ascend950-quantised:
    doc: >-
      int8 or float8 on both sides, with a scale for each channel. float8 may have them by tile instead: for each 128 by
      128 of a weight, and each 128 of a row of x.
    socs: [ascend950]
    when: (a8w8 or scaled_float8) and not cuts_k
    example: w8a8
    rules:
      ascend950-stacked:
        require: stacked
        message: "on this chip, {T} takes one weight of shape [E, K, N]"
        hint: stack the weights and their scales, and set group_type to 0 and split_item to 3
        fails: {example: pairs, with: {x: ["i8[5,8]"], weight: ["i8[8,6]"], bias: null, dtype: int32}}
      ascend950-functions:
        when: level == 'aclnn' and stacked
        require: >-
          api not in ('aclnnGroupedMatmul', 'aclnnGroupedMatmulV2') and (api != 'aclnnGroupedMatmulV3' or Y == int8)
          and (weight.format == 'NZ') == (api == 'aclnnGroupedMatmulWeightNz')
        message: "on this chip, {api} does not give {Y} from a weight of {TWeight} in {weight.format}"
        hint: call aclnnGroupedMatmulWeightNz for a weight in NZ, and aclnnGroupedMatmulV5 for one in ND
        fails: {api: aclnnGroupedMatmulV5, with: {weight: ["i8[3,32,32]@NZ"]}}
      ascend950-nz:
        when: stacked and weight.format == 'NZ'
        require: a8w8 and Y != int8 and K != 1 and N != 1
        message: without MX scales, an NZ weight must be int8, with K and N above 1 and a result that is not int8
        hint: keep this weight in ND
        fails: {example: float8-tiles, with: {weight: ["float8_e4m3fn[3,256,384]@NZ"]}}
      ascend950-int8-result:
        when: a8w8 and has_scale and Y != int32
        require: >-
          Y in (float16, bfloat16, int8) and (not has_token_scale if not is_float(scale.dtype)
          else Y == bfloat16 or Y == float16 and scale.dtype == float32)
        message: "a scale of {scale.dtype} can't give {Y} from int8{', with per_token_scale' if has_token_scale else ''}"
        hint: pass a float32 scale for float16 or bfloat16, or a packed 64-bit one and no per_token_scale
        fails: {dtype: float16}
      ascend950-activation:
        when: act_type != 0 and a8w8
        after: [ascend950-int8-result]
        require: has_scale and is_float(scale.dtype) and is_float(Y)
        message: on this chip, an activation needs a floating-point scale and result
        suggest: {act_type: 0}
        fails: {scale: null, per_token_scale: null, dtype: int32}
      ascend950-sums-need-scale:
        until: 9.0
        when: a8w8 and Y == int32
        require: has_scale
        message: in this release, even an int32 result needs a scale, though it is not applied
        hint: give a uint64 scale of shape [E, N], or use CANN 9.1
        says: [tensor of scale cannot be empty]
        fails: {scale: null, per_token_scale: null, dtype: int32, act_type: 0}
      ascend950-sums-take-no-token-scale:
        when: a8w8 and Y == int32 and weight.format == 'NZ'
        require: not has_token_scale
        message: with an NZ weight, an int32 result takes no per_token_scale
        fails: {weight: ["i8[3,32,32]@NZ"], scale: null, dtype: int32, act_type: 0}
      ascend950-float8:
        when: scaled_float8
        example: float8-tiles
        rules:
          float8-scales-given:
            require: has_scale and (has_token_scale or not by_tile)
            message: "{T} needs scale, and with scales by tile per_token_scale too"
            hint: give the weight's scales as scale, and x's as per_token_scale
            fails: {per_token_scale: null}
          float8-scales-agree:
            when: has_token_scale and has_scale
            require: scale.dtype == float32
            message: "scale is {scale.dtype}, but beside per_token_scale must be float32"
            suggest: {scale: float32}
            fails: {scale: ["u64[3,2,3]"]}
          float8-result:
            require: is_float(Y) and (present(dtype) or level != 'torch')
            message: "{T} gives float16, bfloat16 or float32, and the call must ask for one of them"
            suggest: {dtype: 1}
            fails: {dtype: int8}
          float8-extras:
            require: not (has_bias or has_offset)
            message: "{T} takes no bias or offset"
            hint: leave them out, and add the bias to the result
            fails: {bias: ["f32[3,384]"]}
