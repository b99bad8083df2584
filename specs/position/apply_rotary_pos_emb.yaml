opcheck: 2
name: ApplyRotaryPosEmb
summary: Rotary position embedding (RoPE) of query and key together, in place.
upstream: ops-transformer v8.5.0, v9.0.0, 9.1.0 and 5778144 (9.2), posembedding/apply_rotary_pos_emb
releases: [8.5, 9.0, 9.1, 9.2]
socs: [ascend910b, ascend910_93, ascend950, ascend310p]
sizes: {B: sequences, S: positions, Nq: query heads, Nk: key heads, D: features in a head, R: rotated features}

let:
  # Where a record leaves the layout out, the rank gives it away on every chip that has only BSND and TND.
  axes: layout if soc == 'ascend950' or surely(layout > 0) else 4 if query.rank == 3 else 1
  tokens: S if axes == 4 else B * S
  buffer_bytes: 262144 if soc == 'ascend310p' else 196608
  vector_cores: 8 if soc == 'ascend310p' else 48
  # bfloat16 is computed as float32, with a widened copy of cos and sin.
  heads_bytes: (Nq + Nk) * R * (2 if T == float16 else 4)
  widened_bytes: 8 * R if T == bfloat16 else 0
  looped_bytes: 5 * heads_bytes + 4 * R * bytes(T) + widened_bytes
  single_bytes: 4 * heads_bytes + 2 * R * bytes(T) + widened_bytes

dtypes:
  - {T: [float16, float32]}
  - {T: bfloat16, socs: [ascend910b, ascend910_93, ascend950]}

inputs:
  query:
    dtype: T
    shape:
      - {when: axes == 1, is: [B, S, Nq, D]}
      - {when: axes == 2, is: [S, B, Nq, D]}
      - {when: axes == 3, is: [B, Nq, S, D]}
      - {when: axes == 4, is: [S, Nq, D]}
    says: [q shape dims is not four, The shape dims of input query must be]
  key:
    dtype: T
    shape:
      - {when: axes == 1, is: [B, S, Nk, D]}
      - {when: axes == 2, is: [S, B, Nk, D]}
      - {when: axes == 3, is: [B, Nk, S, D]}
      - {when: axes == 4, is: [S, Nk, D]}
    says: [k shape dims is not same as q dims, The shape dims of input key should be, all input dim3 must equal, dtype not right]
  cos:
    dtype: T
    shape:
      - {when: axes == 1, socs: [ascend950], is: [1 | B, S, 1, R]}
      - {when: axes == 1, is: [B, S, 1, R]}
      - {when: axes == 2, is: [S, 1 | B, 1, R]}
      - {when: axes == 3, is: [1 | B, 1, S, R]}
      - {when: axes == 4, is: [S, 1, R]}
    typical: {range: [-1, 1]}
    says:
      - cos shape dims is not four
      - all input dim0 must equal
      - all input dim1 must equal
      - cos dim2 is not one
      - dtype not right
      - The shape dims of input cos should be the same as input query
      - "The batches of input query, key and cos should be equal"
      - "dims of input query, key and cos should be equal"
      - dim of input cos should be 1
  sin:
    dtype: T
    shape: [...cos.shape]
    typical: {range: [-1, 1]}
    says: [cos and sin shape not equal, The shape of input cos should be the same as input sin]

attrs:
  layout: {type: int, default: 1, choices: [1, 2, 3, 4], words: {BSND: 1, BSH: 1, SBND: 2, BNSD: 3, TND: 4}, says: [layout should in, "Parameter layout of ... has incorrect value ... 1, 2, 3 or 4"]}
  rotary_mode: {type: string, default: half, choices: [half, interleave, quarter]}

outputs:
  query: {dtype: T, shape: query.shape}
  key: {dtype: T, shape: key.shape}

rules:
  table-within-head:
    require: cos.shape[-1] <= query.shape[-1]
    message: "cos and sin are {R} wide, but a head has only {D} features"
    hint: "give them {D} features; a table that is already full width needs no repeating"
    says: [all input dim3 must equal, should be greater than or equal to the last dim of input cos, cannot broadcast]
    fails: {cos: "f16[2,4,1,256]", sin: "f16[2,4,1,256]"}

  not-empty:
    require: query.numel > 0 and key.numel > 0 and cos.numel > 0
    message: "query is {query.shape}, key is {key.shape} and cos is {cos.shape}, but none may be empty"
    hint: skip the call when there is nothing to rotate
    says:
      - input can not be empty
      - Each input can not be an empty tensor
      - All inputs must be non-empty
      - has non positive shape
    fails: {key: "f16[2,4,0,128]"}

  ascend950:
    doc: The limits of ascend950.
    socs: [ascend950]
    rules:
      head-divides:
        after: [table-within-head]
        for: width in (D, R)
        require: width % (4 if rotary_mode == 'quarter' else 2) == 0
        message: "{width} features can't be cut into equal parts for rotary_mode {rotary_mode}"
        hint: pad the heads, and cos and sin
        says: [D must be multiples of, The D axis of input query should be divisible by]
        fails: {query: "f16[2,4,4,7]", key: "f16[2,4,2,7]", cos: "f16[2,4,1,7]", sin: "f16[2,4,1,7]"}
      head-at-most-1024:
        require: D <= 1024
        message: "a head of {D} features is over the limit of 1024"
        says: [D must be small than, The D axis of input query can not be greater than]
        fails: {query: "f16[2,4,4,2048]", key: "f16[2,4,2,2048]", cos: "f16[2,4,1,2048]", sin: "f16[2,4,1,2048]"}
      four-axes:
        until: 8.5
        require: layout != 4
        message: this release has no layout TND on this chip
        hint: add a leading axis of 1 to every input, and use BSND
        fails: {query: "f16[8,4,128]", key: "f16[8,2,128]", cos: "f16[8,1,128]", sin: "f16[8,1,128]", layout: 4}

  atlas:
    doc: The limits of Atlas A2, A3 and the inference card, which hold all heads of a token on chip.
    socs: [ascend910b, ascend910_93, ascend310p]
    rules:
      tokens-first:
        require: layout in (1, 4)
        message: "layout {layout} needs ascend950; this chip takes 1 (BSND) and 4 (TND)"
        hint: transpose the inputs to BSND
        says: [layout is not one, layout is not 1 or 4, Parameter layout of ... has incorrect value]
        fails: {query: "f16[2,4,4,128]", key: "f16[2,2,4,128]", cos: "f16[2,1,4,128]", sin: "f16[2,1,4,128]", layout: 3}
      half-only:
        doc: Tiling never reads the mode, so the result is wrong with no message.
        require: rotary_mode == 'half'
        message: "rotary_mode {rotary_mode} needs ascend950; this chip would compute half instead"
        fails: {rotary_mode: interleave}
      head-size:
        after: [not-empty, table-within-head]
        require: D in (64, 128)
        message: "a head has {D} features, but the kernel takes 64 or 128"
        hint: "use RotaryPositionEmbedding (npu_rotary_mul), which takes any even size up to 896"
        says: [last dims is not 128, should be 64 or 128, The head_dim for cos/sin must be, last dim is not]
        fails: {query: "f16[2,4,4,96]", key: "f16[2,4,2,96]", cos: "f16[2,4,1,96]", sin: "f16[2,4,1,96]"}
      rotated-part:
        since: 9.0
        when: R < D
        after: [head-size, not-empty]
        require: R == 64
        message: "cos and sin are {R} wide, but must cover a head of {D} features, or the first 64 of 128"
        hint: rotate a slice of each head with RotaryPositionEmbedding (npu_rotary_mul)
        says: [all input dim3 must equal, The last dim of input cos should be, The head_dim for cos/sin must be]
        fails: {cos: "f16[2,4,1,32]", sin: "f16[2,4,1,32]"}
      head-limit:
        require: Nq + Nk <= 255
        message: "{Nq} query and {Nk} key heads are over the limit of 255 together"
        hint: split the heads over several calls, or use RotaryPositionEmbedding (npu_rotary_mul) on each tensor
        says:
          - The sum of the N axis of input query and the N axis of input key must not exceed
          - qkcNum exceeds the maximum range
        fails: {query: "f16[2,4,254,64]", key: "f16[2,4,2,64]", cos: "f16[2,4,1,64]", sin: "f16[2,4,1,64]"}
      heads-fit-buffer:
        doc: With at most one token for each vector core, a leaner kernel runs.
        after: [head-size, tokens-first, head-limit, table-within-head, rotated-part, whole-head]
        require: looped_bytes <= buffer_bytes or (tokens <= vector_cores and single_bytes <= buffer_bytes)
        message: >-
          {Nq} query and {Nk} key heads of {T} need {looped_bytes} bytes of the on-chip buffer, which has {buffer_bytes}
        hint: split the heads over several calls, or use RotaryPositionEmbedding (npu_rotary_mul) on each tensor
        says: [oneLoop is too large]
        fails: {query: "f16[2,4,250,128]"}
      heads-fit-at-any-length:
        severity: warning
        after: [heads-fit-buffer, head-size, tokens-first, head-limit, table-within-head, rotated-part, whole-head]
        when: tokens <= vector_cores
        require: looped_bytes <= buffer_bytes
        message: >-
          {Nq} query and {Nk} key heads fit the on-chip buffer only while each of the {tokens} tokens has a vector core
          to itself; a longer call will fail
        hint: split the heads over several calls
        says: [oneLoop is too large]
        fails: {query: "f16[2,4,160,128]"}

  whole-head:
    doc: From CANN 9.0, features past the width of cos and sin stay as they are.
    until: 8.5
    after: [head-size, head-divides, not-empty]
    require: cos.shape[-1] >= query.shape[-1]
    message: "cos and sin are {R} wide, but must cover all {D} features of a head"
    hint: repeat a half-width table to {D} features, or rotate a slice of each head with RotaryPositionEmbedding
    says: [all input dim3 must equal, cannot broadcast]
    fails: {cos: "f16[2,4,1,64]", sin: "f16[2,4,1,64]"}

apis:
  aclnnApplyRotaryPosEmb:
    signature: (Tensor! queryRef, Tensor! keyRef, Tensor cos, Tensor sin, int layout)
  aclnnApplyRotaryPosEmbV2:
    signature: (Tensor! queryRef, Tensor! keyRef, Tensor cos, Tensor sin, int layout, str rotaryMode)
  npu_apply_rotary_pos_emb:
    signature: >-
      (Tensor query, Tensor key, Tensor cos, Tensor sin, str layout='BSND', str rotary_mode='half') -> (Tensor, Tensor)
    overwrites: [query, key]
    returns: [query, key]

reference: {function: opcheck.reference.position:apply_rotary_pos_emb, widen: false}

examples:
  bsnd:
    call: {query: "f16[2,4,4,128]", key: "f16[2,4,2,128]", cos: "f16[2,4,1,128]", sin: "f16[2,4,1,128]"}
    gives: {query: "f16[2,4,4,128]", key: "f16[2,4,2,128]"}
  partial:
    doc: Only the first 64 features of each head turn.
    like: bsnd
    call: {cos: "f16[2,4,1,64]", sin: "f16[2,4,1,64]"}
    gives: {query: "f16[2,4,4,128]", key: "f16[2,4,2,128]"}
  sbnd:
    soc: ascend950
    call: {query: "f32[5,2,4,16]", key: "f32[5,2,1,16]", cos: "f32[5,1,1,16]", sin: "f32[5,1,1,16]", layout: 2, rotary_mode: quarter}
  bnsd:
    soc: ascend950
    api: npu_apply_rotary_pos_emb
    call: {query: "bf16[2,4,5,16]", key: "bf16[2,1,5,16]", cos: "bf16[1,1,5,16]", sin: "bf16[1,1,5,16]", layout: BNSD, rotary_mode: interleave}
    gives: {query: "bf16[2,4,5,16]", key: "bf16[2,1,5,16]"}
  tnd:
    soc: ascend950
    call: {query: "bf16[5,4,128]", key: "bf16[5,1,128]", cos: "bf16[5,1,128]", sin: "bf16[5,1,128]", layout: 4}
