# What CANN's and vLLM Ascend's GroupedMatmulSwigluQuant have in common.
socs: [ascend910b, ascend910_93]
sizes: {M: tokens, K: hidden features, N: gate and up features, E: experts, G: groups along K}

let:
  w4: TWeight == int4
  tiled: weight.rank == 5
  tile: 64 if w4 else 32
  needs_nz: false
  deepest: 19999 if w4 else 65535

dtypes:
  - {TWeight: int8, TScale: [float32, bfloat16, float16]}
  - {TWeight: int4, TScale: [uint64, int64]}
drift: {dtypes: aclnn also takes an int64 weight_scale as uint64.}

inputs:
  x: {dtype: int8, shape: [M, K], formats: [ND, NZ]}
  weight:
    doc: Each expert's gate columns and then its up columns. With five axes, it shows NZ's tiles.
    dtype: TWeight
    unpack: true
    formats: [ND, NZ]
    shape:
      - {when: tiled, is: [E, N // tile, K // 16, 16, tile]}
      - is: [E, K, N]
    says: [Expected tensor for weight to have same size]
  weight_scale:
    doc: For an int4 weight, float32 bits in the low half of each element; with three axes, a row for each group along K.
    dtype: TScale
    shape:
      - {when: w4, any: [[E, N], [E, G, N]]}
      - is: [E, N]
    typical: {make: "opcheck.reference.matmul.swiglu_quant:typical_scale"}
    says: [Expected tensor for weightScale to have same size, but got weightScale with sizes]
  x_scale:
    dtype: float32
    shape: [M]
    typical: {range: [0.005, 0.02]}
    says: [Expected tensor for xScale to have same size, but got xScale with sizes]
  weight_assistance_matrix:
    doc: 8 · Σₖ weight · weight_scale, which makes up for the 8 that the int4 kernel takes off x. The functions call it bias.
    dtype: float32
    optional: true
    shape: [{when: w4, is: [E, N]}]
    typical: {make: "opcheck.reference.matmul.swiglu_quant:assistance_matrix"}
    says: [Expected tensor for bias to have same size, but got bias with sizes]
  group_list:
    doc: Running totals of the experts' tokens. Rows beyond the last are not written.
    dtype: int64
    shape: [_]
    contents: {range: [0, M], ascending: true, total: M}
    says: [but got groupList with sizes]

attrs:
  is_enable_weight_assistance_matrix: {type: bool, default: true, doc: Tiling does not read it.}
  dequant_mode: {type: int, default: 0, doc: "Tiling does not read it, but goes by the axes of weight_scale."}

outputs:
  y: {dtype: int8, shape: [M, N // 2], standard: quant}
  y_scale: {dtype: float32, shape: [M]}

rules:
  sizes:
    doc: Limits on the matrices.
    rules:
      two-halves:
        require: N % 2 == 0
        message: "{N} columns do not split into a gate half and an up half"
        says: [N must be even, not an even number, which must even number]
        fails: {weight: "i8[2,32,63]@NZ", weight_scale: "f32[2,63]"}
      some-columns:
        doc: aclnn returns at once from such a call, but tiling divides by the width.
        when: level == 'kernel' and M > 0
        require: N > 0
        message: the weight has no columns
        hint: skip the call
        fails: {weight: "i8[2,32,0]@NZ", weight_scale: "f32[2,0]"}
      width-limit:
        require: N <= 10240
        message: "the gate and up projections have {N} columns together, and the limit is 10240"
        hint: split the experts over more ranks, or use GroupedMatmul and then DequantSwigluQuant
        says: [N must be less than or equal to 10240, the scenario that N( ... is greater than, where N after halve is]
        fails: {weight: "i8[2,32,10304]@NZ", weight_scale: "f32[2,10304]"}
      depth-limit:
        when: K != 0 or M > 0
        require: 1 <= K <= deepest
        message: "x has {K} columns, but with an {TWeight} weight must have 1 to {deepest}"
        says: [tail axis dimension must be lower than, The tail axis dimension of input0]
        fails: {x: "i8[6,65536]", weight: "i8[2,65536,64]@NZ"}
      groups-within-experts:
        require: group_list.shape[0] <= E
        message: "group_list has {group_list.shape[0]} entries, but there are {E} experts"
        says: [length should be in range of, Length of 'groupList' out of range]
        fails: {group_list: "i64[3]"}

  formats:
    doc: The weight is stored in FRACTAL_NZ, unless it is int4.
    rules:
      weight-nz:
        when: needs_nz or not w4 or tiled
        require: weight.format == 'NZ' or tiled and needs_nz
        message: "the weight must be in NZ, but is in {weight.format}"
        hint: cast it with npu_format_cast(weight, 29), and write @NZ after its shape
        says: [weight Format expect is FRACTAL_NZ, "the format of [weight] is not supported", storage shape dim num must be 5, The dimnum of storageShape]
        fails: {weight: "i8[2,32,64]"}
      x-plain:
        require: x.format != 'NZ'
        message: x can't be in NZ
        hint: leave x in ND
        says: [x Format Not support Private Format, "the format of [x] is not supported"]
        fails: {x: "i8[6,32]@NZ"}
      whole-tiles:
        doc: Nothing checks this, and the kernel then takes the padded width for N.
        when: (weight.format == 'NZ' or tiled) and M > 0
        after: [sizes]
        require: N % tile == 0
        message: "an {TWeight} weight in NZ needs N in multiples of {tile}, but it is {N}"
        fails: {weight: "i8[2,32,48]@NZ", weight_scale: "f32[2,48]"}
      tiles-cover-k:
        when: tiled and M > 0
        require: K % 16 == 0
        message: "the weight's tiles have {16 * weight.shape[2]} rows, but x has {K} columns"
        fails: {example: w8a8, with: {x: "i8[6,40]", weight: "i8[2,2,2,16,32]@NZ"}}

  four-bit-weights:
    doc: W4A8.
    when: w4
    example: w4a8
    rules:
      matrix-needed:
        require: present(weight_assistance_matrix)
        message: an int4 weight needs weight_assistance_matrix
        says: ["[bias] must not be nullptr", the scenario that without bias]
        fails: {weight_assistance_matrix: null}
      whole-tiles-along-k:
        doc: Nothing checks this, and this kernel steps through the weight as if it had no padding.
        when: weight.format == 'NZ' and not tiled and M > 0
        require: K % 16 == 0
        message: "an int4 weight in NZ needs K in multiples of 16, but it is {K}"
        fails: {x: "i8[6,72]", weight: "int4[2,72,64]@NZ"}
      groups-split:
        when: weight_scale.rank == 3
        require: G > 0 and K % G == 0
        message: "{K} rows of the weight do not split into {G} groups"
        says: [number of groups along the k-axis is]
        fails: {weight_scale: "uint64[2,3,64]"}

  no-bias:
    severity: warning
    when: not w4
    require: not present(weight_assistance_matrix)
    message: with an int8 weight the kernel adds no bias, so weight_assistance_matrix must hold zeros
    fails: {weight_assistance_matrix: "f32[2,64]"}
  no-offset:
    severity: warning
    when: level != 'kernel'
    require: not present(offset)
    message: the operator never gets offset, so it must hold zeros
    hint: leave it out
    fails: {example: torch, with: {offset: "f32[2,64]"}}

examples:
  w8a8:
    call: {x: "i8[6,32]", weight: "i8[2,32,64]@NZ", weight_scale: "f32[2,64]", x_scale: "f32[6]", group_list: "i64[2]"}
    gives: {y: "i8[6,32]", y_scale: "f32[6]"}
  w4a8:
    doc: With a scale for every 32 rows.
    like: w8a8
    call: {x: "i8[6,64]", weight: "int4[2,64,64]@NZ", weight_scale: "uint64[2,2,64]", weight_assistance_matrix: "f32[2,64]"}
    gives: {y: "i8[6,32]", y_scale: "f32[6]"}
