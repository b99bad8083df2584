opcheck: 2
name: VllmRecurrentGatedDeltaRule
summary: vLLM Ascend's decode step of Gated DeltaNet (GDN), the linear attention of Qwen3.5 and Qwen3-Next.
doc: >-
  It computes what CANN's RecurrentGatedDeltaRule does, but actual_seq_lengths has one more entry at its front.
  It takes float32 states on every release, and 16 tokens of a sequence.
upstream: vllm-ascend of 2026-08, csrc/attention/recurrent_gated_delta_rule
releases: [8.5, 9.0, 9.1, 9.2]
socs: [ascend910b, ascend910_93, ascend950]
include: [_recurrent.yaml]

let:
  most_steps: 16
  starts_with_offset: true
  step_counts: actual_seq_lengths.values[1:]
  # The bytes of the unified buffer that the kernel needs: for a sequence's inputs, and for eight rows of a state.
  token_bytes: >-
    (16 if present(gk) else 12) * align(Dk, 16) + 6 * align(Dv, 16) + (10 if present(g) else 6) * align(Nv, 16)
  buffer_bytes: 128 + most_steps * token_bytes + 8 * ((2 * bytes(TState) + 8) * align(Dk, 16) + 12)
  buffer_room: 253952 if soc == 'ascend950' else 196352

dtypes:
  - {TState: [bfloat16, float32]}

inputs:
  actual_seq_lengths:
    doc: The position of the first sequence's first token, usually 0, and then each sequence's number of tokens.
    shape: [B + 1]

rules:
  fits-the-buffer:
    after: [head-limit, head-size-limit]
    require: buffer_bytes <= buffer_room
    message: "{Nv} heads with {Dk} key and {Dv} value features need {buffer_bytes} bytes on a core, which has {buffer_room}"
    hint: split the value heads or their features over several calls
    says: [vStep should be bigger than 8]
    fails: {query: "bf16[6,2,512]", key: "bf16[6,2,512]", value: "bf16[6,4,512]", state: "f32[8,4,512,512]"}
  not-empty: {fails: {actual_seq_lengths: "i32[1]"}}
  lengths-not-negative: {fails: {actual_seq_lengths: [0, -1, 4]}}
  lengths-fit: {fails: {actual_seq_lengths: [0, 2, 6]}}
  few-steps: {fails: {example: long, with: {actual_seq_lengths: [0, 17, 1]}}}
  few-tokens: {fails: {example: long, with: {actual_seq_lengths: "i32[2]"}}}

apis:
  torch.ops._C_ascend.npu_recurrent_gated_delta_rule:
    signature: >-
      (Tensor query, Tensor key, Tensor value, Tensor(a!) state, *, Tensor? beta=None, float? scale=None,
      Tensor? actual_seq_lengths=None, Tensor? ssm_state_indices=None, Tensor? num_accepted_tokens=None, Tensor? g=None,
      Tensor? gk=None) -> Tensor
    with: {scale_value: scale if present(scale) else 1.0}
    returns: [out]

examples:
  small:
    call:
      query: "bf16[6,2,16]"
      key: "bf16[6,2,16]"
      value: "bf16[6,4,8]"
      beta: "bf16[6,4]"
      state: "bf16[8,4,8,16]"
      actual_seq_lengths: "i32[3]"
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
      state: "f32[2,32,128,128]"
      actual_seq_lengths: "i32[3]"
      ssm_state_indices: "i32[2]"
      g: "f32[2,32]"
      scale_value: 0.088
    gives: {out: "bf16[2,32,128]"}
  long:
    doc: Two sequences, each with eight draft tokens.
    call:
      query: "bf16[18,1,16]"
      key: "bf16[18,1,16]"
      value: "bf16[18,1,16]"
      beta: "bf16[18,1]"
      state: "f32[18,1,16,16]"
      actual_seq_lengths: [0, 9, 9]
      ssm_state_indices: "i32[18]"
    gives: {out: "bf16[18,1,16]"}
  torch:
    like: small
    api: torch.ops._C_ascend.npu_recurrent_gated_delta_rule
    call: {scale_value: null, scale: 0.25}
    gives: {out: "bf16[6,4,8]"}
