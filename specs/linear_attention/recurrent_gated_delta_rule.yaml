opcheck: 2
name: RecurrentGatedDeltaRule
summary: The decode step of Gated DeltaNet (GDN), the linear attention of Qwen3.5 and Qwen3-Next, on a cache of states.
doc: >-
  For each token, the state S decays by exp(g) and exp(gk), then gains beta · (value - S key) keyᵀ.
  The output is scale_value · S query.
upstream: ops-transformer v8.5.0, v9.0.0, 9.1.0 and 5778144 (9.2), attention/recurrent_gated_delta_rule
releases: [8.5, 9.0, 9.1, 9.2]
socs: [ascend910b, ascend910_93, {is: ascend950, since: 9.1}]
include: [_recurrent.yaml]

let:
  checks_every_shape: [{since: 9.1, is: true}, {is: false}]
  most_steps: 8

dtypes:
  - {TState: bfloat16}
  - {TState: float32, since: 9.2}

inputs:
  gk: {since: 9.0}

rules:
  a-slot-for-each-token:
    since: 9.1
    after: [some-state]
    require: slots >= T
    message: "state has {slots} slots, which is fewer than the {T} tokens"
    hint: give state at least one slot for each token
    says: [BlockNum should be greater than or equal to T]
    fails: {state: "bf16[5,4,8,16]"}
  few-steps: {fails: {example: long, with: {actual_seq_lengths: [9, 1]}}}
  few-tokens: {fails: {example: long, with: {actual_seq_lengths: "i32[1]"}}}

apis:
  aclnnRecurrentGatedDeltaRule:
    signature: >-
      (Tensor query, Tensor key, Tensor value, Tensor beta, Tensor! stateRef, Tensor actualSeqLengths,
      Tensor ssmStateIndices, Tensor? g, Tensor? gk, Tensor? numAcceptedTokens, float scaleValue, Tensor! out)
  npu_recurrent_gated_delta_rule:
    signature: >-
      (Tensor query, Tensor key, Tensor value, Tensor(a!) state, *, Tensor? beta=None, float? scale=None,
      Tensor? actual_seq_lengths=None, Tensor? ssm_state_indices=None, Tensor? num_accepted_tokens=None, Tensor? g=None,
      Tensor? gk=None) -> Tensor
    with: {scale_value: scale if present(scale) else 1.0}
    returns: [out]
  npu_recurrent_gated_delta_rule_functional:
    signature: >-
      (Tensor query, Tensor key, Tensor value, Tensor state, *, Tensor? beta=None, float? scale=None,
      Tensor? actual_seq_lengths=None, Tensor? ssm_state_indices=None, Tensor? num_accepted_tokens=None, Tensor? g=None,
      Tensor? gk=None) -> (Tensor, Tensor)
    with: {scale_value: scale if present(scale) else 1.0}

examples:
  small:
    call:
      query: "bf16[6,2,16]"
      key: "bf16[6,2,16]"
      value: "bf16[6,4,8]"
      beta: "bf16[6,4]"
      state: "bf16[8,4,8,16]"
      actual_seq_lengths: "i32[2]"
      ssm_state_indices: "i32[6]"
      g: "f32[6,4]"
      scale_value: 0.25
    gives: {out: "bf16[6,4,8]", state: "bf16[8,4,8,16]"}
  speculative:
    like: small
    call: {gk: "f32[6,4,16]", num_accepted_tokens: "i32[2]"}
    gives: {out: "bf16[6,4,8]"}
  qwen3-next:
    doc: Qwen3-Next, decoding two sequences.
    call:
      query: "bf16[2,16,128]"
      key: "bf16[2,16,128]"
      value: "bf16[2,32,128]"
      beta: "bf16[2,32]"
      state: "bf16[2,32,128,128]"
      actual_seq_lengths: "i32[2]"
      ssm_state_indices: "i32[2]"
      g: "f32[2,32]"
      scale_value: 0.088
    gives: {out: "bf16[2,32,128]"}
  long:
    doc: Two sequences, each with four draft tokens.
    call:
      query: "bf16[10,1,16]"
      key: "bf16[10,1,16]"
      value: "bf16[10,1,16]"
      beta: "bf16[10,1]"
      state: "bf16[10,1,16,16]"
      actual_seq_lengths: [5, 5]
      ssm_state_indices: "i32[10]"
    gives: {out: "bf16[10,1,16]"}
  torch:
    like: small
    api: npu_recurrent_gated_delta_rule
    call: {scale_value: null, scale: 0.25}
    gives: {out: "bf16[6,4,8]"}
