opcheck: 2
name: Cast
summary: Converts each element to another dtype.
doc: A float becomes an integer by dropping its fraction. What comes of one that is out of range is not defined.
include: [_eight_axes.yaml]

let:
  # torch_npu has no tensors of 4-bit elements, and returns their bytes.
  packs: level == 'torch' and bits(dst_type) == 4

dtypes:
  - T: &everywhere [float16, float32, float64, int8, uint8, int16, uint16, int32, uint32, int64, uint64, bool, complex64, complex128]
    dst_type: *everywhere
  - T: &newer [bfloat16, float16, float32, float64, int8, uint8, int16, uint16, int32, uint32, int64, uint64, bool, complex64, complex128]
    dst_type: *newer
    socs: [ascend910b, ascend910_93, ascend950]
  - {T: [float16, bfloat16, float32], dst_type: [hifloat8, float8_e4m3fn, float8_e5m2, float4_e2m1, float4_e1m2], socs: [ascend950]}
  - {T: [hifloat8, float8_e4m3fn, float8_e5m2], dst_type: [float16, bfloat16, float32, float4_e2m1, float4_e1m2], socs: [ascend950]}
  - {T: [float4_e2m1, float4_e1m2], dst_type: [float16, bfloat16, float32, hifloat8, float8_e4m3fn, float8_e5m2], socs: [ascend950]}
  - {T: [float16, complex64], dst_type: complex32, socs: [ascend950]}
  - {T: complex32, dst_type: [float16, complex64], socs: [ascend950]}
  - {T: int32, dst_type: int4, socs: [ascend950]}

inputs:
  x:
    dtype: T
    shape: [...sizes]
    says: [self not implemented for]
    typical: [{when: "dst_type in (uint8, uint16, uint32, uint64, int4)", range: [0, 7]}, {when: is_float(T), range: [-6, 6]}]

attrs:
  dst_type: {type: dtype, says: [The param dtype not implemented for]}

outputs:
  y:
    dtype:
      - {when: packs, is: uint8}
      - is: dst_type
    shape:
      - {when: packs and x.rank > 0, is: ["...sizes[:-1]", "sizes[-1] // 2"]}
      - is: [...sizes]
    standard: [{when: "T != float64 and dst_type not in (complex32, complex64, complex128)", is: exact}]

rules:
  whole-bytes:
    when: packs
    require: x.rank > 0 and sizes[-1] % 2 == 0
    message: "{dst_type} goes two to a byte, so x needs a last axis of even size, but is {x.shape}"
    hint: pad the last axis
    says: [The last dim input shape must be divisible by 2]
    fails: {example: packed, with: {self: "i32[2,3]"}, soc: ascend950}

  torch-has-input-dtype:
    until: 8.5
    when: level == 'torch'
    require: not present(input_dtype)
    message: "this release's {api} has no input_dtype"
    hint: leave it out, and view the tensor as that dtype
    fails: {api: npu_dtype_cast, soc: ascend950, with: {x: "u8[2,3,4]", input_dtype: hifloat8}}

unchecked:
  - when: surely(x.dtype == uint1)
    message: the unpacking of a uint1 mask is not modelled
    waives: [dtype]
  - when: surely(level != 'kernel' and x.dtype == dst_type and bits(dst_type) <= 8 and is_float(dst_type))
    message: aclnnCast copies a tensor that already has the dtype, with no kernel of Cast
    waives: [dtype]

apis:
  aclnnCast:
    signature: (Tensor self, ScalarType dtype, Tensor! out)
    with: {x: self, dst_type: dtype}
  npu_dtype_cast:
    like: aclnnCast
    signature: (Tensor self, int dtype, int? input_dtype=None) -> Tensor
    words: {dtype: {"45": null}}  # the wrapper halves the last axis only for torch_npu's own float4 types
    gradient:
      function: npu_dtype_cast_backward
      with: {grad: y.grad, dtype: self.dtype, grad_dtype: dtype}
      gives: [self]
  _npu_dtype_cast:
    like: aclnnCast
    signature: (Tensor self, ScalarType dtype) -> Tensor
    gradient:
      function: _npu_dtype_cast_backward
      with: {grad: y.grad, dtype: self.dtype}
      gives: [self]
  npu_dtype_cast_backward:
    signature: (Tensor grad, ScalarType dtype, int? grad_dtype=None, int? input_dtype=None) -> Tensor
    with: {x: grad, dst_type: dtype}
  _npu_dtype_cast_backward:
    like: npu_dtype_cast_backward
    signature: (Tensor grad, ScalarType dtype) -> Tensor
  torch.Tensor.type_as:
    signature: (Tensor self, Tensor other) -> Tensor
    with: {x: self, dst_type: other.dtype}
  torch.Tensor.float:
    signature: (Tensor self) -> Tensor
    with: {x: self, dst_type: float32}
  torch.Tensor.half: {like: torch.Tensor.float, with: {dst_type: float16}}
  torch.Tensor.bfloat16: {like: torch.Tensor.float, with: {dst_type: bfloat16}}
  torch.Tensor.to:
    like: aclnnCast
    signature: (Tensor self, ScalarType dtype, bool non_blocking=False, bool copy=False) -> Tensor
    ignores: [non_blocking, copy]

reference: {function: opcheck.reference.plain.elementwise:cast, widen: false}

examples:
  narrow:
    call: {x: "f32[2,3,4]", dst_type: float16}
    gives: {y: "f16[2,3,4]"}
  by-number:
    doc: 27 is CANN's number for bfloat16.
    call: {x: "i64[32]", dst_type: 27}
    soc: ascend910b
    gives: {y: "bf16[32]"}
  packed:
    api: npu_dtype_cast
    call: {self: "i32[2,4]", dtype: torch_npu.int4}
    soc: ascend950
    gives: {y: "u8[2,2]"}
