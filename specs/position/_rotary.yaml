# What RotaryPositionEmbedding and its gradient have in common. Each defines `rotated`, the shape of its first input.
upstream: ops-transformer c29bc10 (CANN 8.5.0.alpha001), posembedding/; ascend950 from the docs of 0eb0312
socs: [ascend910b, ascend910_93, ascend950]
sizes: {D: features in a head}
include: [_caveats.yaml]

let:
  table: cos.shape
  # Tiling tells the layouts apart by the three leading axes of the input (A) and of the table (C).
  C0: table[0]
  C1: table[1]
  C2: table[2]
  one_row: C0 == 1 and C1 == 1 and C2 == 1

inputs:
  cos:
    doc: Its leading axes are the input's, or 1.
    shape:
      - {when: len(rotated) == 3, is: [1 | A0, 1 | A1, D]}
      - is: [1 | A0, 1 | A1, 1 | A2, D]
    typical: {range: [-1, 1]}
    says:
      - input last dim (head_dim) should be equal
      - "The last dim of inputs x, cos, sin is inconsistent"
      - x and cos shape in dimension D are not equal
      - the input shape must be 3or4-dimensional
      - The D axes of input dy and cos should be the same
  sin:
    shape: [...cos.shape]
    typical: {range: [-1, 1]}
    says:
      - cos shape and sin shape should be equal
      - cos shape and sin shape are not equal
      - The shape of the input cos and sin is inconsistent
      - The shapes of input cos and sin should be the same

attrs:
  mode:
    type: int
    default: 0
    choices: [0, 1, 2, 3]
    words: {half: 0, interleave: 1, quarter: 2, interleave-half: 3}
    doc: Which features turn together. Halves, neighbours, the quarters of each half, or neighbours moved into halves.
    says: [should be half or interleave]

rules:
  even-head:
    require: D % 2 == 0
    message: "a head of {D} features can't be turned in pairs"
    says: [must be an even number, dimension D is not a multiple of 2, The D axis of input dy should be divisible by]

  ascend950:
    doc: The limits of ascend950.
    socs: [ascend950]
    rules:
      head-in-quarters:
        when: mode == 2
        after: [even-head]
        require: D % 4 == 0
        message: "a head of {D} features can't be cut into quarters"
      head-at-most-1024:
        require: D <= 1024
        message: "a head of {D} features is over the limit of 1024"

  atlas:
    doc: The limits of Atlas A2 and A3, whose kernels know a few layouts.
    socs: [ascend910b, ascend910_93]
    when: not surely(prod(rotated) == 0)
    rules:
      half-or-interleave:
        doc: Tiling takes any other mode for half, so the result is wrong with no message.
        require: mode <= 1
        message: "mode {mode} needs ascend950; this chip would compute mode 0 (half) instead"
        fails: {mode: 2}
      head-at-most-896:
        when: mode == 0
        require: D <= 896
        message: "a head of {D} features is over the limit of 896"
        says: [input last dim (head_dim) should be less than, dimension D should be less than, of input dy can not be greater than]
      documented-head:
        when: mode == 1
        caveat: docs
        require: D <= 896
        message: "a head of {D} features is over 896"
      four-axes:
        caveat: later
        require: len(rotated) == 4
        message: "the input {rotated} has three axes (TND)"
        hint: add a leading axis of 1 to every input
        says: [the input shape must be 4-dimensional, only support 4-d input]
      row-per-token:
        when: len(rotated) == 3
        caveat: docs
        require: C0 == A0 and (mode != 1 or C1 == 1)
        message: "cos is {table}, where TND takes [{A0},1,{D}], or in half mode the input's shape"
        hint: expand cos and sin to a row for each token
      interleave-by-position:
        when: mode == 1 and len(rotated) == 4
        require: >-
          (C1 == 1 and C2 == 1 and C0 == A0) or (C0 == 1 and C2 == 1 and C1 == A1) or (C0 == 1 and C1 == 1 and C2 == A2)
        message: "in interleave mode cos must follow exactly one leading axis of {rotated}, but it is {table}"
        hint: "fold batch and sequence into one axis, so that cos is [1,S,1,D]"
        says: ["The shape of the input x, cos and sin is not supported"]
