opcheck: 2
name: ZerosLike
summary: Zeros, in the shape and dtype of x.
include: [_moves_data.yaml, _caveats.yaml]

# On ascend310p, aclnn sends bfloat16 to the chip's CPU, whose kernel is not open.
dtypes:
  - {T: [float16, bfloat16, float32, float64, int8, uint8, int16, uint16, int32, uint32, int64, uint64, bool, complex64, complex128]}
  - {T: [float8_e4m3fn, float8_e5m2, hifloat8, float4_e2m1, float4_e1m2], socs: [ascend950]}

let:
  rare_dtypes: null

outputs:
  y: {dtype: T, shape: [...sizes], standard: exact}

rules:
  no-wide-unsigned:
    when: level != 'kernel'
    require: T not in (uint32, uint64)
    message: "x is {T}, which aclnnInplaceZero does not take"
    hint: make the zeros in {'int32' if T == uint32 else 'int64'}, and view them as {T}
    says: [self not implemented for]
    fails: {api: aclnnInplaceZero, with: {x: "uint64[4]"}}
  documented-dtype:
    socs: [ascend310p]
    caveat: docs
    require: T != bfloat16
    message: x is bfloat16, which this chip should not be given
    hint: make the zeros in float16, and view them as bfloat16
    fails: {soc: ascend310p, with: {x: "bf16[4]"}}

apis:
  aclnnInplaceZero:
    signature: (Tensor! selfRef)
    with: {x: selfRef}
  torch.zeros_like:
    signature: (Tensor self) -> Tensor
    with: {x: self}
  torch.zero_:
    like: torch.zeros_like
    signature: (Tensor(a!) self) -> Tensor(a!)

reference: {function: opcheck.reference.plain.movement:zeros_like, widen: false}

examples:
  basic:
    call: {x: "f16[2,3,4]"}
    gives: {y: "f16[2,3,4]"}
