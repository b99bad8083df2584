# What the gated delta rule's operators share: packed tokens, and value heads that share key heads in groups.
sizes: {T: tokens, B: sequences, Nk: key heads, Nv: value heads, Dk: features in a key head, Dv: features in a value head}

inputs:
  query:
    dtype: bfloat16
    shape: [T, Nk, Dk]
    typical: &unit {make: opcheck.reference.linear_attention.typical:unit_vectors}
    says: ["query dtype, key dtype and value dtype should be bfloat16", dimensions of query should be, dimensons of query should be]
  key:
    dtype: bfloat16
    shape: [T, Nk, Dk]
    typical: *unit
    says: [The shape of key parameter, key shape is invalid, of query and key should be the same]
  value:
    dtype: bfloat16
    shape: [T, Nv, Dv]
    says: [The shape of value parameter, value shape is invalid, value dim should be, of value and query should be the same]
  beta:
    doc: How much of each token is written to the state, from 0 to 1.
    dtype: bfloat16
    shape: [T, Nv]
    typical: {range: [0.05, 0.95]}
    says: [beta dtype ... should be bfloat16, The shape of beta parameter, beta shape is invalid, of beta and ... should be the same]
  actual_seq_lengths:
    doc: Each sequence's number of tokens, not their running totals.
    dtype: int32
    shape: [B]
    values: true
    typical: {make: opcheck.reference.linear_attention.typical:lengths}
    says: [actual_seq_lengths dtype ... should be int32, cuSeqlens dtype and ssmStateIndices dtype, dimensions of actual_seq_lengths should be]
  g:
    doc: The logarithm of the state's decay, so at most 0. Without it, the state does not decay.
    dtype: float32
    shape: [T, Nv]
    optional: true
    typical: {range: [-0.2, -0.001]}
    says: [g dtype should be float32, gama dtype should be, gamma dtype should be, The shape of g parameter, g shape is invalid]

attrs:
  scale_value: {type: float, default: 1.0, doc: "The factor of query, usually 1 / sqrt(Dk)."}

outputs:
  out: {dtype: bfloat16, shape: [T, Nv, Dv]}

rules:
  not-empty:
    require: not surely(0 in (T, B, Nk, Nv, Dk, Dv))
    message: "there are {B} sequences, query is {query.shape} and value is {value.shape}, but no size may be 0"
    hint: skip the call when there are no tokens
    says: [should greater than 0, "Dv should be greater than 0, but", not support empty tensor, value cannot be empty]

  needs-scale:
    when: level == 'torch'
    require: present(scale) or scale_value != 1 # a call may give it under the def file's name
    message: scale is missing; its default of None is refused
    hint: pass scale, usually 1 / sqrt(Dk)
    says: [scale cannot be empty]
    fails: {example: torch, with: {scale: null}}

  heads:
    doc: Each key head serves an equal group of neighbouring value heads.
    rules:
      head-limit:
        require: max(Nk, Nv) <= most_heads
        message: "there are {Nk} key heads and {Nv} value heads, but the limit for each is {most_heads}"
        hint: split the heads over several calls, or over more ranks
        says: [nk and nv should no bigger than, Nk should be greater than 0 and less than, Nv should be greater than 0 and less than]
      head-size-limit:
        require: max(Dk, Dv) <= widest_head
        message: "a key head has {Dk} features and a value head {Dv}, but the limit for each is {widest_head}"
        hint: split a wide value head into several; a key head can't be split
        says: [dv and dk should be no bigger than, Dk should be greater than 0 and less than, Dv should be greater than 0 and less than]
      equal-groups:
        after: [not-empty]
        require: Nv % max(Nk, 1) == 0
        message: "{Nv} value heads can't share {Nk} key heads equally"
        hint: repeat the heads of query and key, so that there is one for each value head
        says: [should be an integer multiple of]
        fails: {query: "bf16[6,3,16]", key: "bf16[6,3,16]"}

  lengths:
    doc: >-
      The lengths lie on the device, where tiling can't see them, and the kernel follows wrong ones into other memory.
      Their values are judged when the call gives them.
    rules:
      lengths-not-negative:
        require: not surely(any(n < 0 for n in actual_seq_lengths.values))
        message: "actual_seq_lengths holds {min(actual_seq_lengths.values)}"
        hint: pass each sequence's number of tokens
        fails: {actual_seq_lengths: [-1, 4]}
      lengths-fit:
        require: not surely(sum(actual_seq_lengths.values) > T)
        message: "actual_seq_lengths adds up to {sum(actual_seq_lengths.values)}, but there are only {T} tokens"
        hint: pass each sequence's own length, not running totals
        fails: {actual_seq_lengths: [2, 6]}
