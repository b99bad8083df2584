# RecurrentGatedDeltaRule, as CANN and vLLM Ascend both have it.
include: [_delta_rule.yaml]
sizes: {slots: states}

let:
  most_heads: 256
  widest_head: 512
  # Where tiling does not check the inputs that the kernel only indexes, they need only be long enough.
  checks_every_shape: false
  step_counts: actual_seq_lengths.values

inputs:
  query: {}
  key: {}
  value: {}
  beta: {}
  state:
    doc: A pool of states, written in place. Note that the value's features come before the key's.
    dtype: TState
    shape: [slots, Nv, Dv, Dk]
    says: [state dtype should be, The shape of state parameter, of state and ... should be the same]
  actual_seq_lengths: {}
  ssm_state_indices:
    doc: For each token, the slot of state that takes the state after it. A sequence starts from its first token's slot.
    dtype: int32
    shape:
      - {when: checks_every_shape, is: [T]}
      - is: [at_least(T)]
    contents: {range: [0, slots - 1], in_use: sum(actual_seq_lengths.values)}
    typical: {distinct: true}
    says: [The shape of ssm_state_indices parameter, dimensions of ssm_state_indices should be]
  g:
    shape:
      - {when: checks_every_shape, is: [T, Nv]}
      - is: [..., at_least(T), Nv]
  gk:
    doc: A further logarithmic decay for each key feature, as in Kimi Delta Attention (KDA).
    dtype: float32
    shape:
      - {when: checks_every_shape, is: [T, Nv, Dk]}
      - is: [..., at_least(T), Nv, Dk]
    optional: true
    typical: {range: [-0.2, -0.001]}
    says: [gk dtype should be float32, gamaK dtype should be, The shape of gk parameter, gk parameter is not supported]
  num_accepted_tokens:
    doc: In speculative decoding (MTP), which of its tokens' slots each sequence starts from, counting from 1.
    dtype: int32
    shape:
      - {when: checks_every_shape, is: [B]}
      - is: [..., at_least(B)]
    optional: true
    typical: {make: opcheck.reference.linear_attention.typical:accepted_tokens}
    says: [num_accepted_tokens dtype should be int32, The shape of num_accepted_tokens parameter]

outputs:
  out: {}
  state: {dtype: TState, shape: state.shape}

rules:
  not-empty: {fails: {actual_seq_lengths: "i32[0]"}}
  head-limit: {fails: {value: "bf16[6,258,8]", beta: "bf16[6,258]", state: "bf16[8,258,8,16]", g: null}}
  head-size-limit: {fails: {value: "bf16[6,4,513]", state: "bf16[8,4,513,16]"}}
  some-state:
    require: slots != 0
    message: state has no slots
    hint: pass the pool of states
    fails: {state: "bf16[0,4,8,16]"}
  steps:
    doc: The kernel holds all the tokens of a sequence at once, and has room for only a few. Nothing checks this.
    rules:
      few-steps:
        require: not surely(any(n > most_steps for n in step_counts))
        message: "a sequence has {max(step_counts)} tokens, but the kernel has room for {most_steps}"
        hint: use ChunkGatedDeltaRule for a prefill
      few-tokens:
        after: [not-empty, few-steps]
        when: not surely(known(sum(step_counts))) # else few-steps decides, and further tokens are padding
        require: T <= most_steps * B
        message: "{T} tokens are too many for {B} sequences, as the kernel has room for {most_steps} of each"
        hint: use ChunkGatedDeltaRule for a prefill

reference: {function: opcheck.reference.linear_attention.delta_rule:recurrent_gated_delta_rule, widen: false}
