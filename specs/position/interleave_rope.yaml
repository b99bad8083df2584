opcheck: 2
name: InterleaveRope
summary: The rotary embedding (RoPE) of DeepSeek's MLA, which moves neighbouring features into halves before it turns them.
upstream: ops-transformer v8.5.0, v9.0.0, 9.1.0 and 5778144 (9.2), posembedding/interleave_rope
releases: [8.5, 9.0, 9.1, 9.2]
socs: [ascend910b, ascend910_93, ascend950]
drift: {socs: "On ascend950, aclnnInterleaveRope runs RotaryPositionEmbedding in mode 3."}
sizes: {B: sequences, N: heads, S: positions, D: features in a head}

dtypes:
  - {T: [float16, bfloat16]}
  - {T: float32, socs: [ascend950]}

inputs:
  x:
    dtype: T
    shape:
      - {socs: [ascend950], since: 9.1, any: [[B, N, S, D], [S, N, D]]}
      - is: [B, N, S, D]
    says: ["Shape must be (B,N,S,D)"]
  cos:
    dtype: T
    shape:
      - {socs: [ascend950], since: 9.1, when: x.rank == 3, is: [1 | S, 1 | N, D]}
      - {socs: [ascend950], is: [1 | B, 1 | N, 1 | S, D]}
      - is: [B, 1, 1 | S, D]
    typical: {range: [-1, 1]}
    says:
      - cos or sin batchSize must same as x batchSize
      - cos or sin numHead must be
      - or the same as x seqLength
      - cos or sin hiddenDim must same as x hiddenDim
  sin: {dtype: T, shape: [...cos.shape], typical: {range: [-1, 1]}, says: [cos and sin shape must be the same]}

outputs:
  y: {dtype: T, shape: x.shape}

rules:
  head-of-64:
    socs: [ascend910b, ascend910_93]
    require: D == 64
    message: "a head has {D} features, but the kernel takes only 64"
    hint: pass only the rotary part of each head
    says: [hiddenDim must be]
    fails: {x: "f16[2,4,3,128]", cos: "f16[2,1,3,128]", sin: "f16[2,1,3,128]"}

  not-empty:
    socs: [ascend910b, ascend910_93]
    require: B > 0 and N > 0 and S > 0
    message: "x is empty ({x.shape})"
    hint: skip the call when there is nothing to rotate
    says: [batchSize should be greater than, numHead should be greater than, seqLength should be greater than]
    fails: {x: "f16[2,0,3,64]"}

  ascend950:
    doc: The limits of RotaryPositionEmbedding, which runs in its place.
    socs: [ascend950]
    when: not surely(x.numel == 0)
    rules:
      even-head:
        require: D % 2 == 0
        message: "a head of {D} features can't be turned in pairs"
        fails: {x: "f16[2,4,3,7]", cos: "f16[2,1,3,7]", sin: "f16[2,1,3,7]"}
      head-at-most-1024:
        require: D <= 1024
        message: "a head of {D} features is over the limit of 1024"
        fails: {x: "f16[2,4,3,2048]", cos: "f16[2,1,3,2048]", sin: "f16[2,1,3,2048]"}

apis:
  aclnnInterleaveRope:
    signature: (Tensor x, Tensor cos, Tensor sin, Tensor! out)
  npu_interleave_rope:
    signature: (Tensor x, Tensor cos, Tensor sin) -> Tensor

reference: {function: opcheck.reference.position:interleave_rope, widen: false}

examples:
  prefill:
    call: {x: "f16[2,4,3,64]", cos: "f16[2,1,3,64]", sin: "f16[2,1,3,64]"}
    gives: {y: "f16[2,4,3,64]"}
  one-position:
    call: {x: "bf16[2,4,3,64]", cos: "bf16[2,1,1,64]", sin: "bf16[2,1,1,64]"}
    gives: {y: "bf16[2,4,3,64]"}
