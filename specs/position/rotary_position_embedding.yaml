opcheck: 2
name: RotaryPositionEmbedding
summary: Rotary position embedding (RoPE) of one tensor.
doc: >-
  y = x · cos + rotate(x) · sin. torch_npu's npu_rotary_mul first casts cos and sin to the dtype of x.
socs: [ascend910b, ascend910_93, ascend950, {is: ascend310p, since: 9.0}]
include: [_rotary.yaml]

let:
  rotated: x.shape
  by_matrix: present(rotate)
  heads_first: X0 != C0 and X1 != C1 and C2 != 1
  heads_at_a_position: 1 if one_row or C2 != 1 else X1 * X2 if C1 != X1 else X2
  half_aligned: D // 2 * bytes(T) % 32 == 0

dtypes:
  - {T: [float16, float32]}
  - {T: bfloat16, socs: [ascend910b, ascend910_93, ascend950]}

inputs:
  x:
    dtype: T
    shape:
      any:
        - [A0, A1, A2, D]
        - [A0, A1, D]
    says: ["only supports float, float16 and bfloat16 data type", Inconsistent dimensions of input shape, "the dtype of input x, cos and sin must be the same"]
  cos:
    dtype:
      - {when: level == 'torch', is: [float16, bfloat16, float32]}
      - is: T
  sin:
    dtype:
      - {when: level == 'torch', is: [float16, bfloat16, float32]}
      - is: T
  rotate:
    doc: "In place of the mode's pairs: rotate(x) = x @ rotate."
    socs: [ascend910b, ascend910_93]
    since: 9.0
    dtype: T
    shape: [D, D]
    optional: true
    typical: {range: [-1, 1]}

attrs:
  mode: {}

outputs:
  y: {dtype: T, shape: x.shape}

rules:
  even-head:
    fails: {x: "f16[2,8,4,7]", cos: "f16[1,8,1,7]", sin: "f16[1,8,1,7]"}

  ascend950:
    rules:
      head-in-quarters:
        fails: {x: "f16[2,8,4,6]", cos: "f16[1,8,1,6]", sin: "f16[1,8,1,6]", mode: 2}
      head-at-most-1024:
        fails: {x: "f16[2,8,4,2048]", cos: "f16[1,8,1,2048]", sin: "f16[1,8,1,2048]"}
      four-axes:
        fails: {x: "f16[8,4,32]", cos: "f16[8,1,32]", sin: "f16[8,1,32]"}
      not-empty:
        doc: aclnn returns before tiling can refuse it.
        when: level == 'kernel'
        require: not empty
        message: "x is empty ({rotated})"
        hint: skip the call when there is nothing to rotate
        says: [can not be an empty tensor, has non positive shape]
        fails: {x: "f16[2,8,0,32]"}

  torch-modes:
    fails: {example: torch, with: {rotary_mode: quarter}}

  matrix-four-axes:
    socs: [ascend910b, ascend910_93]
    since: 9.0
    when: by_matrix
    require: x.rank == 4
    message: "with rotate, x needs four axes, but it is {rotated}"
    hint: add a leading axis of 1 to x, cos and sin
    says: ["The shape dims of input x, cos and sin must be", "the x, cos, and sin shape must be 4-dimensional"]
    fails: {example: matrix, with: {x: "f16[8,4,32]", cos: "f16[8,1,32]", sin: "f16[8,1,32]"}}

  ascend310p:
    doc: The inference card has the kernels of Atlas A2 for half mode, at a few head sizes.
    socs: [ascend310p]
    since: 9.0
    when: level == 'kernel' or not empty
    rules:
      half-only:
        after: [half-or-interleave]
        require: mode == 0
        message: "mode is {mode}, but this chip has only 0 (half)"
        says: [current soc does not support interleaved]
        fails: {mode: 1}
      head-size:
        after: [even-head, head-at-most-896, head-not-empty]
        require: D in (32, 64, 96, 128)
        message: "a head has {D} features, but this chip takes 32, 64, 96 or 128"
        says: [current soc only support d =]
        fails: {x: "f16[2,8,4,48]", cos: "f16[1,8,1,48]", sin: "f16[1,8,1,48]"}
      some-heads:
        doc: With none, the kernel's step from one position to the next comes out negative.
        when: mode == 0 and empty
        require: heads_at_a_position > 0
        message: "x is {rotated}, so a position has no heads"
        hint: skip the call when there is nothing to rotate
        fails: {x: "f16[2,8,0,32]"}
      rows-close:
        doc: The kernel steps from one position to the next by a 16-bit count of 32-byte blocks.
        when: mode == 0 and not empty
        require: (heads_at_a_position - 1) * D * bytes(T) // 32 <= 65535
        message: "the {heads_at_a_position} heads of one position take over 2 MiB"
        hint: rotate fewer heads in a call
        says: [DataCopy Stride should be less than]
        fails: {x: "f16[2,8,40000,32]"}

  atlas:
    socs: [ascend910b, ascend910_93, ascend310p]
    rules:
      head-at-most-896:
        fails: {x: "f16[2,8,4,1024]", cos: "f16[1,8,1,1024]", sin: "f16[1,8,1,1024]"}
      documented-head:
        fails: {x: "f16[2,8,4,1024]", cos: "f16[1,8,1,1024]", sin: "f16[1,8,1,1024]", mode: 1}
      row-per-token:
        fails: {x: "f16[8,4,32]", cos: "f16[1,4,32]", sin: "f16[1,4,32]"}
      interleave-by-position:
        fails: {cos: "f16[2,8,1,32]", sin: "f16[2,8,1,32]", mode: 1}
      head-not-empty:
        when: mode == 0 or by_matrix
        require: D > 0
        message: "x is {rotated}, so a head has no features"
        says: [head_dim shape is too large to compute]
        fails: {x: "f16[2,8,4,0]", cos: "f16[1,8,1,0]", sin: "f16[1,8,1,0]"}
      interleave-head-fits:
        when: mode == 1 and not by_matrix
        require: align(D, 32 // bytes(T)) * (16 if T == float32 else 22) <= 196608
        message: "a head of {D} features does not fit the 192 KiB on-chip buffer"
        says: [The D dimension of the input shape is too large]
        fails: {x: "f16[2,8,4,16384]", cos: "f16[1,8,1,16384]", sin: "f16[1,8,1,16384]", mode: 1}
      half-layout:
        when: mode == 0 and x.rank == 4 and not by_matrix
        require: not (A0 != C0 and C1 != 1 and C2 != 1)
        message: "cos {table} is shared along the first axis of x {rotated} alone, which no kernel does"
        hint: expand cos and sin to the shape of x
        says: [unknow input layout]
        fails: {cos: "f16[1,8,4,32]", sin: "f16[1,8,4,32]"}
      one-row-one-position:
        doc: Tiling lets this through, and gives the kernel no rows to work on.
        when: mode != 1 and x.rank == 4 and one_row
        require: A0 == 1 or A1 == 1 or A2 == 1
        message: "cos {table} holds one position, but x {rotated} has no axis of length 1 for it"
        hint: expand cos and sin along the sequence axis
        fails: {cos: "f16[1,1,1,32]", sin: "f16[1,1,1,32]"}
      bnsd-enough-positions:
        when: mode == 0 and not by_matrix and heads_first and half_aligned
        require: A0 * A1 <= 8 * A2
        message: "in the BNSD layout B * N is at most 8 * S, but {A0} * {A1} is over 8 * {A2}"
        hint: "transpose to BSND, or expand cos and sin to [B,1,S,D]"
        says: [B * N is large or D is not aligned]
        fails: {x: "f16[4,8,2,32]", cos: "f16[1,1,2,32]", sin: "f16[1,1,2,32]"}
      bnsd-unaligned-head:
        doc: The figure is for 40 vector cores. A chip with 48 needs a fifth more positions.
        when: mode == 0 and not by_matrix and heads_first and not half_aligned and D < 80
        after: [even-head]
        require: 2 * A0 * A1 <= ceil_div(A2, 40)
        message: >-
          in the BNSD layout, half a head of {D} features is no multiple of 32 bytes, so {A0} * {A1} heads need over
          {40 * (2 * A0 * A1 - 1)} positions, not {A2}
        hint: "transpose to BSND, or expand cos and sin to [B,1,S,D]"
        says: [B * N is large or D is not aligned]
        fails: {x: "f16[2,4,8,24]", cos: "f16[1,1,8,24]", sin: "f16[1,1,8,24]"}

apis:
  aclnnRotaryPositionEmbedding:
    signature: (Tensor x, Tensor cos, Tensor sin, int mode, Tensor! out)
  aclnnRotaryPositionEmbeddingV2:
    since: 9.0
    signature: (Tensor x, Tensor cos, Tensor sin, int mode, Tensor? rotate, Tensor! out)
  npu_rotary_mul:
    signature: (Tensor self, Tensor r1, Tensor r2, str rotary_mode='half', Tensor? rotate=None) -> Tensor
    with: {x: self, cos: r1, sin: r2, mode: rotary_mode}
    runs:
      - {socs: [ascend310p], is: RotaryMul}
    gradient:
      function: npu_rotary_mul_backward
      with: {grad: y.grad}
      gives: [self, r1, r2]

reference: {function: opcheck.reference.position:rotary_position_embedding, widen: false}

examples:
  bsnd:
    call: {x: "f16[2,8,4,32]", cos: "f16[1,8,1,32]", sin: "f16[1,8,1,32]"}
    gives: {y: "f16[2,8,4,32]"}
  bnsd:
    call: {x: "f32[2,4,8,16]", cos: "f32[2,1,8,16]", sin: "f32[2,1,8,16]"}
    gives: {y: "f32[2,4,8,16]"}
  torch:
    doc: Megatron's SBND layout, with a float32 table that torch_npu casts.
    api: npu_rotary_mul
    call: {input: "bf16[8,2,4,32]", r1: "f32[8,1,1,32]", r2: "f32[8,1,1,32]", rotary_mode: interleave}
    gives: {y: "bf16[8,2,4,32]"}
  tnd-quarter:
    soc: ascend950
    call: {x: "bf16[8,4,32]", cos: "bf16[8,1,32]", sin: "bf16[8,1,32]", mode: 2}
    gives: {y: "bf16[8,4,32]"}
  interleave-half: {like: bsnd, soc: ascend950, call: {mode: 3}}
  matrix:
    like: bsnd
    call: {rotate: "f16[32,32]"}
    gives: {y: "f16[2,8,4,32]"}
