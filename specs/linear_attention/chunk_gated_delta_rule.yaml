opcheck: 2
name: ChunkGatedDeltaRule
summary: The prefill of Gated DeltaNet (GDN), the linear attention of Qwen3.5 and Qwen3-Next.
doc: >-
  For each token, the state S decays by exp(g), then gains beta · (value - S key) keyᵀ.
  The output is scale_value · S query. The kernel works through a sequence in chunks.
upstream: ops-transformer 9.1.0 and 5778144 (9.2), attention/chunk_gated_delta_rule
releases: [8.5, 9.0, 9.1, 9.2]
socs: [{is: ascend910b, since: 9.1}, {is: ascend910_93, since: 9.1}, {is: ascend950, since: 9.2}]
include: [_delta_rule.yaml]
drift: {dtypes: "The def file has float32 states on Atlas A2 and A3 too, where tiling refuses them."}

let: {most_heads: 64, widest_head: 128}

dtypes:
  - {TState: bfloat16}
  - {TState: float32, socs: [ascend950]}

inputs:
  query: {}
  key: {}
  value: {}
  beta: {}
  initial_state:
    doc: Each sequence's state so far; zeros for a new one. Note that the value's features come before the key's.
    dtype: TState
    shape: [B, Nv, Dv, Dk]
    says: [state dtype should be, state shape is invalid, FP32 initial_state is only supported on]
  actual_seq_lengths: {}
  g: {}

outputs:
  out: {}
  final_state: {dtype: TState, shape: [B, Nv, Dv, Dk], rounded_to: bfloat16} # the factors of each product are

rules:
  not-empty: {fails: {actual_seq_lengths: "i32[0]", initial_state: "bf16[0,4,8,16]"}}
  head-limit: {fails: {value: "bf16[6,66,8]", beta: "bf16[6,66]", initial_state: "bf16[2,66,8,16]", g: null}}
  head-size-limit: {fails: {value: "bf16[6,4,129]", initial_state: "bf16[2,4,129,16]"}}

apis:
  aclnnChunkGatedDeltaRule:
    signature: >-
      (Tensor query, Tensor key, Tensor value, Tensor beta, Tensor initialState, Tensor actualSeqLengths,
      Tensor? gOptional, float scaleValue, Tensor! out, Tensor! finalState)
  npu_chunk_gated_delta_rule:
    signature: >-
      (Tensor query, Tensor key, Tensor value, *, Tensor? beta=None, Tensor? initial_state=None,
      Tensor? actual_seq_lengths=None, float? scale=None, Tensor? g=None) -> (Tensor, Tensor)
    with: {scale_value: scale if present(scale) else 1.0}

reference: opcheck.reference.linear_attention.delta_rule:chunk_gated_delta_rule

examples:
  small:
    call:
      query: "bf16[6,2,16]"
      key: "bf16[6,2,16]"
      value: "bf16[6,4,8]"
      beta: "bf16[6,4]"
      initial_state: "bf16[2,4,8,16]"
      actual_seq_lengths: "i32[2]"
      g: "f32[6,4]"
      scale_value: 0.25
    gives: {out: "bf16[6,4,8]", final_state: "bf16[2,4,8,16]"}
  qwen3-next:
    doc: Qwen3-Next, with one prompt that is longer than a chunk.
    call:
      query: "bf16[70,16,128]"
      key: "bf16[70,16,128]"
      value: "bf16[70,32,128]"
      beta: "bf16[70,32]"
      initial_state: "bf16[1,32,128,128]"
      actual_seq_lengths: [70]
      g: "f32[70,32]"
      scale_value: 0.088
    gives: {out: "bf16[70,32,128]", final_state: "bf16[1,32,128,128]"}
  torch:
    like: small
    api: npu_chunk_gated_delta_rule
    call: {scale_value: null, scale: 0.25}
    gives: {out: "bf16[6,4,8]"}
