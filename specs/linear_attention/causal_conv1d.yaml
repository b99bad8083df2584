opcheck: 2
name: CausalConv1d
summary: The short causal convolution of Mamba and Gated DeltaNet (Qwen3.5, Qwen3-Next), with its cache, for prefill and decode.
doc: >-
  Each channel's output is the activation of bias plus the taps times its latest tokens.
  A call decodes if it has num_accepted_tokens, or one token in each sequence; otherwise it is a prefill.
upstream: ops-transformer 5778144 (9.2), mamba/causal_conv1d
releases: [8.5, 9.0, 9.1, 9.2]
socs: [{is: ascend950, since: 9.2}]
include: [_causal_conv1d.yaml]

let:
  prefill_function: false
  update_function: false
  # A num_accepted_tokens of no axes is not read, but still makes the call a decode step.
  decodes: speculates or (present(num_accepted_tokens) and surely(num_accepted_tokens.rank == 0)) or (S == 1 if x.rank == 3 else not has_starts)
  ragged: >-
    has_starts and not prefill_function and query_start_loc.numel != x.shape[0] + 1 if decodes
    else has_starts and x.rank == 2
  needs_starts: true
  least_lines: B

inputs:
  cache_indices:
    contents: [{when: has_indices, range: [0, lines - 1], unused: null_block_id}]
    typical: [{when: null_block_id == 0, range: [1, lines - 1], distinct: true}, {distinct: true}]

attrs:
  activation_mode: {type: string, default: silu, choices: [silu, none, ""], doc: An empty string means silu., says: [Invalid activation, only supports "silu" or "none"]}
  null_block_id: {type: int, default: 0, doc: "A sequence with this cache index is skipped. By default, that is line 0."}

outputs:
  conv_states: {dtype: TX, shape: conv_states.shape}
  y: {}

rules:
  aclnn-limits:
    doc: Both aclnn functions check these; tiling does not.
    rules:
      channel-range:
        after: [not-empty]
        require: 64 <= D <= 16384
        message: "there are {D} channels, but there must be from 64 to 16384"
        hint: pad the channels, or split them over several calls
        says: ["dim must be in ["]
        fails: {x: "bf16[12,48]", weight: "bf16[4,48]", conv_states: "bf16[4,3,48]"}
      sequence-limit:
        after: [packed-needs-starts]
        require: B <= 1024
        message: "{B} sequences are over the limit of 1024"
        hint: split the sequences over several calls
        says: ["batch must be in ["]
        fails: {example: decode, with: {x: "bf16[1025,1,8192]", conv_states: "bf16[1025,3,8192]", cache_indices: null}}
      packed-update-speculates:
        when: update_function and x.rank == 2
        require: present(num_accepted_tokens)
        message: aclnnCausalConv1dUpdate takes packed tokens only with num_accepted_tokens
        hint: pass x as [sequences, 1, channels]
        says: [requires numAcceptedTokensOptional]
        fails: {example: update, with: {x: "bf16[2,8192]", query_start_loc: "i32[3]"}}

kernel:
  waives: [channel-range, sequence-limit, packed-needs-starts]

apis:
  aclnnCausalConv1dFn:
    signature: >-
      (Tensor x, Tensor weight, Tensor! convStatesRef, Tensor? biasOptional, Tensor? queryStartLocOptional,
      Tensor? cacheIndicesOptional, Tensor? initialStateModeOptional, Tensor? blockIdxFirstScheduledTokenOptional,
      Tensor? blockIdxLastScheduledTokenOptional, Tensor? initialStateIdxOptional, Tensor? numComputedTokensOptional,
      str activation, int nullBlockId, int blockSizeToAlign, Tensor! y)
    with: {activation_mode: activation}
    traits: [prefill_function]
    ignores:
      - blockIdxFirstScheduledTokenOptional
      - blockIdxLastScheduledTokenOptional
      - initialStateIdxOptional
      - numComputedTokensOptional
      - blockSizeToAlign
  aclnnCausalConv1dUpdate:
    signature: >-
      (Tensor x, Tensor weight, Tensor! convStatesRef, Tensor? biasOptional, Tensor? queryStartLocOptional,
      Tensor? cacheIndicesOptional, Tensor? numAcceptedTokensOptional, Tensor? blockIdxLastScheduledTokenOptional,
      Tensor? initialStateIdxOptional, str activation, int nullBlockId, int maxQueryLen, Tensor! y)
    with: {activation_mode: activation}
    traits: [update_function]
    ignores: [blockIdxLastScheduledTokenOptional, initialStateIdxOptional, maxQueryLen]

reference: {function: opcheck.reference.linear_attention.convolution:causal_conv1d, widen: false}

examples:
  prefill:
    call:
      x: "bf16[12,64]"
      weight: "bf16[4,64]"
      conv_states: "bf16[4,3,64]"
      query_start_loc: "i32[3]"
      cache_indices: "i32[2]"
      initial_state_mode: "i32[2]"
    gives: {y: "bf16[12,64]", conv_states: "bf16[4,3,64]"}
  decode:
    doc: Qwen3-Next, decoding two sequences.
    call: {x: "bf16[2,1,8192]", weight: "bf16[4,8192]", conv_states: "bf16[4,3,8192]", cache_indices: "i32[2]"}
    gives: {y: "bf16[2,1,8192]"}
  speculative:
    call:
      x: "bf16[6,64]"
      weight: "bf16[4,64]"
      conv_states: "bf16[4,5,64]"
      bias: "bf16[64]"
      query_start_loc: "i32[3]"
      cache_indices: "i32[2]"
      num_accepted_tokens: "i32[2]"
    gives: {y: "bf16[6,64]"}
  update:
    like: decode
    api: aclnnCausalConv1dUpdate
    gives: {y: "bf16[2,1,8192]"}
