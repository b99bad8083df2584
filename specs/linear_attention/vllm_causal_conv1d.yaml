opcheck: 2
name: VllmCausalConv1d
summary: vLLM Ascend's short causal convolution for Gated DeltaNet (Qwen3.5, Qwen3-Next), with its cache, for prefill and decode.
doc: >-
  Each channel's output is the activation of bias plus the taps times its latest tokens.
  Unlike CANN's CausalConv1d, it runs on Atlas A2 and A3, and runMode says whether a call decodes.
upstream: vllm-ascend of 2026-08, csrc/moe/causal_conv1d
releases: [8.5, 9.0, 9.1, 9.2]
socs: [ascend910b, ascend910_93, ascend950]
include: [_causal_conv1d.yaml]
rename:
  conv_states: convStates
  query_start_loc: queryStartLoc
  cache_indices: cacheIndices
  initial_state_mode: initialStateMode
  num_accepted_tokens: numAcceptedTokens

let:
  decodes: runMode == 1
  ragged: has_starts and x.rank == 2 and not (decodes and queryStartLoc.numel == T + 1)
  needs_starts: not decodes
  least_lines: 1 if has_indices else B

inputs:
  x: {}
  weight: {}
  bias: {}
  convStates: {in_place: true}
  queryStartLoc: {dtype: [int32, int64]}
  cacheIndices:
    doc: Each sequence's line of convStates; without it, its own number. Of a table, only the first column is read.
    dtype: [int32, int64]
    shape: [{when: has_indices, any: [[B], [B, at_least(1)]]}]
    contents:
      - {when: cacheIndices.rank == 2, range: [0, lines - 1], unused: padSlotId, in_use: 1}
      - {when: has_indices, range: [0, lines - 1], unused: padSlotId}
    typical: {distinct: true}
  initialStateMode: {dtype: [bool, int32, int64]}
  numAcceptedTokens: {dtype: [int32, int64]}

attrs:
  activationMode: {type: int, default: 0, choices: [0, 1], words: {none: 0, silu: 1}, says: [activationMode only supports 0/1]}
  padSlotId: {type: int, default: -1, doc: A sequence with this cache index is skipped.}
  runMode: {type: int, default: 0, choices: [0, 1], words: {prefill: 0, decode: 1}, says: [runMode only supports 0/1]}

rules:
  speculation-only-in-decode:
    when: not decodes
    require: not speculates
    message: numAcceptedTokens is given, but runMode 0 is a prefill
    says: [numAcceptedTokens is only supported in runMode=1]
    fails: {numAcceptedTokens: "i32[2]"}

apis:
  torch.ops._C_ascend.npu_causal_conv1d_custom:
    # It writes to output and conv_state, though the schema that it registers marks neither.
    signature: >-
      (Tensor(a!) output, Tensor x, Tensor weight, Tensor(b!) conv_state, Tensor? bias_opt,
      Tensor? query_start_loc_opt, Tensor? cache_indices_opt, Tensor? initial_state_mode_opt,
      Tensor? num_accepted_tokens_opt, int activation_mode, int pad_slot_id, int run_mode) -> (Tensor output)
    with:
      convStates: conv_state
      bias: bias_opt
      queryStartLoc: query_start_loc_opt
      cacheIndices: cache_indices_opt
      initialStateMode: initial_state_mode_opt
      numAcceptedTokens: num_accepted_tokens_opt
    returns: [y]

reference: {function: opcheck.reference.linear_attention.convolution:vllm_causal_conv1d, widen: false}

examples:
  prefill:
    call:
      x: "bf16[12,64]"
      weight: "bf16[4,64]"
      convStates: "bf16[4,3,64]"
      queryStartLoc: "i32[3]"
      cacheIndices: "i32[2]"
      initialStateMode: "bool[2]"
      activationMode: 1
    gives: {y: "bf16[12,64]"}
  decode:
    doc: Qwen3-Next, decoding two sequences.
    call:
      x: "bf16[2,8192]"
      weight: "bf16[4,8192]"
      convStates: "bf16[4,3,8192]"
      cacheIndices: "i32[2]"
      activationMode: 1
      runMode: 1
    gives: {y: "bf16[2,8192]"}
  speculative:
    call:
      x: "bf16[6,64]"
      weight: "bf16[4,64]"
      convStates: "bf16[4,5,64]"
      bias: "bf16[64]"
      queryStartLoc: "i32[3]"
      cacheIndices: "i32[2]"
      numAcceptedTokens: "i32[2]"
      runMode: 1
    gives: {y: "bf16[6,64]"}
