# What MatMulV2 and BatchMatMulV2 share. Their kernels are closed: the contract is REG_OP's, with the open InferShape.
include: [_product.yaml]

let:
  vectors: "True"

dtypes:
  - {T: float16, TY: float16}
  - {T: float32, TY: float32}
  - {T: bfloat16, TY: bfloat16, socs: [ascend910b, ascend910_93, ascend950]}
  - {T: [int8, int4, int32], TY: int32}
  - {T: hifloat8, TY: hifloat8, socs: [ascend950]}

drift:
  dtypes: REG_OP lists each argument's dtypes, and not which go together or on which chip

inputs:
  x1: {dtype: T}
  x2: {dtype: T}
  bias:
    dtype:
      - {when: is_float(T), is: [float16, bfloat16, float32]}
      - is: int32
  offset_w: {}

attrs:
  offset_x: {type: int, default: 0, doc: The negative offset of an int8 x1.}

rules:
  offset-range:
    when: T == int8
    require: -128 <= offset_x <= 127
    message: "offset_x is {offset_x}, outside int8's range"
    fails: {example: integers, with: {offset_x: 200}}

unchecked:
  - when: T not in (float16, bfloat16, float32)
    message: which chips have a kernel for {T}, and the dtype that it gives, are not public
    waives: [dtype]

examples:
  integers:
    call: {x1: "i8[4,32]", x2: "i8[32,16]", bias: "i32[16]"}
    gives: {y: "i32[4,16]"}
