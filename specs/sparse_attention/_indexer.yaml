# What the lightning indexers share: each scores a sequence's keys for every query, and keeps the best.
include: [_sequences.yaml]
sizes: {D: features in a head}

let:
  chosen_shape: (Tq, Nk, sparse_count) if packed else (B, S, Nk, sparse_count)
  most_chosen: 2048

inputs:
  query: {}
  key:
    dtype: T
    shape:
      - {when: paged, is: [blocks, block_size, Nk, D]}
      - {when: packed_keys, is: [Tk, Nk, D]}
      - is: [B, Sk, Nk, D]
    says:
      - The dtype of query and key must be
      - The data types of the input query
      - The shape dim of key must be
      - the dim num of key's shape should be
      - key shape last dim must be same
      - The last dim of query and key shape must be same
  weights:
    doc: How much each head counts in a token's scores.
    dtype: TWeights
    shape:
      - {when: packed, is: [Tq, N]}
      - is: [B, S, N]
    says:
      - key, and weights must be
      - key and weights must be same
      - The dtype of weights must be
      - The shape dim of weights must be
      - the dim num of weights's shape should be
      - dim N1 must be same
      - The head num of query and weights must be same

attrs:
  sparse_count: {type: int, default: 2048, doc: "How many keys each query keeps: the k of top-k."}

outputs:
  sparse_indices:
    doc: The positions of the best keys within their sequence, best first. Where a query sees too few, -1 follows.
    dtype: int32
    shape: chosen_shape

rules:
  head-of-128:
    require: D == 128
    message: "a head has {D} features, but the kernel takes only 128"
    hint: pad the heads of query and key with zeros to 128 features
    says: [head_dim only support 128, The head num of query only supports 128]
  at-most-64-heads:
    require: N <= 64
    message: "query has {N} heads, which is over the limit of 64"
    hint: pass the indexer's own heads, not those of attention
    says: [must be no greater than, head_num must <=]
  count-in-range:
    doc: Some releases let 0 or a larger multiple of 1024 through tiling, though the kernel has no room for it.
    require: 0 < sparse_count <= most_chosen
    message: "sparse_count is {sparse_count}, but must be from 1 to {most_chosen}"
    suggest: {sparse_count: most_chosen}
    says: [sparse_count must > 0, sparse count should be greater than 0]
    fails: {sparse_count: 0}
