opcheck: 2
name: ConvertWeightToInt4Pack
summary: Packs a weight's 4-bit values, eight to an element, for W4 matmuls.
doc: torch_npu does this on the host; no CANN operator runs. On ascend950, a float32 weight holds float4_e2m1 values.
upstream: op-plugin ConvertWeightToINT4PackKernelNpuOpApi.cpp, at 7.3.0, 26.0.0, 26.1.0 and master
releases: [8.5, 9.0, 9.1, 9.2]
sizes: {batch: the expert axis, K: rows, N: columns}

dtypes:
  - {T: int32}
  - {T: float32, socs: [ascend950], since: 9.0}

let:
  most_axes: [{socs: [ascend950], since: 9.0, is: 3}, {is: 2}]
  packed_format: >-
    'NZ' if weight.format == 'NZ' else 'ND' if soc != 'ascend950'
    else 'FRACTAL_NZ_C0_2' if weight.format == 'FRACTAL_NZ_C0_16'
    else 'FRACTAL_NZ_C0_4' if weight.format == 'FRACTAL_NZ_C0_32' else 'ND'

inputs:
  weight:
    doc: One value in each element. It must be contiguous.
    dtype: T
    shape: [...batch, K, N]
    formats: [ND, NZ, FRACTAL_NZ_C0_16, FRACTAL_NZ_C0_32]
    typical: [{when: T == int32, range: [-8, 7]}, {make: opcheck.reference.quantisation.packing:float4_values}]
    says: [weight dtype only support]

attrs:
  inner_k_tiles: {type: int, default: 0, doc: Never read.}

outputs:
  y: {dtype: T, shape: [...batch, K, N // 8], format: packed_format, standard: exact}

rules:
  rank-limit:
    doc: From CANN 9.0, torch_npu takes three axes on any chip, but before ascend950 returns only the first matrix.
    require: weight.rank <= most_axes
    message: "weight has {weight.rank} axes, but only {most_axes} can be packed here"
    hint: pack weight.flatten(0, -2), and view the result with the leading axes again
    says: [weight shape only support dim num]
    fails: {weight: "i32[1,2,4,16]"}
  in-eights:
    require: N % 8 == 0
    message: "values are packed eight to an element, but a row has {N}"
    hint: pad the last axis to a multiple of 8
    says: [weight last dim should be the multiple of 8]
    fails: {weight: "i32[4,12]"}
  not-empty:
    require: weight.numel > 0
    message: "weight is empty ({weight.shape})"
    says: [weight dim should be greater than 0]
    fails: {weight: "i32[0,16]"}

apis:
  npu_convert_weight_to_int4pack:
    signature: (Tensor weight, int inner_k_tiles=0) -> Tensor

reference: {function: opcheck.reference.quantisation.packing:pack_weight, widen: false}

examples:
  basic:
    call: {weight: "i32[4,16]"}
    gives: {y: "i32[4,2]"}
  float4:
    soc: ascend950
    call: {weight: "f32[2,16,32]@FRACTAL_NZ_C0_16"}
    gives: {y: "f32[2,16,4]@FRACTAL_NZ_C0_2"}
  qwen3-moe:
    doc: An expert's down projection in Qwen3-30B-A3B, on one of eight ranks.
    api: npu_convert_weight_to_int4pack
    call: {weight: "i32[96,2048]@NZ"}
    gives: {y: "i32[96,256]@NZ"}
