opcheck: 2
name: DropoutGenMask
summary: Draws a dropout mask, a bit for each element, as training attention takes it.
doc: The reference's bits are not the chip's. They are those that attention's references draw from the same seed and offset.
upstream: op-plugin DropoutGenMaskKernelNpuOpApi.cpp and ops-math random/dsa_gen_bit_mask, of August 2026
releases: [8.5, 9.0, 9.1, 9.2]
socs: [ascend910b, ascend910_93, ascend950]

unchecked:
  - {until: 9.1, message: only the newest release's source was read}

inputs:
  like: {dtype: [float16, bfloat16, float32], doc: Only its dtype and device count., says: [Scalar p not implemented for]}

attrs:
  size: {type: list_int, doc: The shape of the tensor whose elements are dropped.}
  p: {type: float, doc: The share that is dropped.}
  seed: {type: int}
  offset: {type: int}

outputs:
  mask: {dtype: uint8, shape: ["align(prod(size), 128) // 8"], standard: exact, doc: "1 keeps an element; the lowest bit comes first."}

rules:
  probability:
    require: 0 <= p <= 1
    message: "p is {p}, but must be from 0 to 1"
    hint: pass 1 - keep_prob
    says: [dropout probability has to be between 0 and 1, The value of prob has to be between 0 and 1]
    fails: {p: 1.5}
  sizes:
    require: all(each >= 0 for each in size)
    message: "size is {size}, but no size can be negative"
    hint: give every size as a number
    fails: {size: [-1, 16]}

apis:
  _npu_dropout_gen_mask.Tensor:
    signature: >-
      (Tensor self, int[] size, float p, int seed, int offset, *, bool? parallel=True, bool? sync=None) -> Tensor
    with: {like: self}
    ignores: [parallel, sync]

reference: {function: opcheck.reference.attention.dropout:dropout_gen_mask, widen: false}

examples:
  basic:
    call: {like: "f16[1]", size: [2, 4, 5, 5], p: 0.1, seed: 1, offset: 0}
    gives: {mask: "u8[32]"}
  torch: {like: basic, api: _npu_dropout_gen_mask.Tensor}
