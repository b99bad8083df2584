# What the sparse attentions share: MLA in its absorbed form, over the keys that sparse_indices lists.
include: [_sequences.yaml]
rename: {actual_seq_lengths_key: actual_seq_lengths_kv, layout_key: layout_kv}
sizes: {K: chosen keys}
drift: {scale_value: "The def file requires it, but also gives this value."}

let:
  statistics_shape: (Nk, Tq, N) if packed else (B, Nk, S, N)
  powers_of_two: (1, 2, 4, 8, 16, 32, 64, 128)
  # In BSND, Atlas A2 and A3 let sequences of no tokens through.
  needs_queries: level == 'torch' or packed or surely(B * N == 0)
  score_size: max(abs(scale_value) * 24, 0.01) # the spread of the scores of a standard normal query and key, for `gen`

inputs:
  query:
    typical: {spread: [0.5 / score_size, 4 / score_size]} # from nearly flat attention to a few keys that take all
  sparse_indices:
    doc: >-
      The positions within its sequence that each query attends to, in units of sparse_block_size; -1 ends a row.
      A query that sees n such units reads only its first n entries, and passes over those that the mask hides.
    dtype: int32
    shape:
      - {when: packed, is: [Tq, Nk, K]}
      - is: [B, S, Nk, K]
    typical: {make: opcheck.reference.sparse_attention.typical:sparse_indices}
    says: [dtype of sparse_indices must be, sparse_indices ... should be, shape dim of sparse_indices must be]

attrs:
  scale_value: {type: float, default: 1.0, doc: The factor of query · key.}
  sparse_block_size: {type: int, default: 1, doc: How many neighbouring keys one index stands for.}
  attention_mode: {type: int, default: 0, doc: "2 is MLA with absorbed projections, where one latent vector is both key and value."}

rules:
  absorbed-mla-only:
    require: attention_mode == 2
    message: "attention_mode is {attention_mode}, but only 2 (absorbed MLA) runs"
    suggest: {attention_mode: 2}
    says: [attentionMode only support 2, attention_mode should be 2, attention_mode only support]
    fails: {attention_mode: 0}

  selection:
    doc: An index stands for one key, or for a block of sparse_block_size keys.
    rules:
      some-index:
        doc: Only torch_npu checks this.
        require: K != 0
        message: sparse_indices lists no keys
        hint: give sparse_indices at least one column
        says: [Tensor sparse_indices is empty]
        fails: {sparse_indices: "i32[2,3,1,0]"}
      sparse-block-size:
        require: sparse_block_size in powers_of_two and sparse_block_size <= largest_sparse_block
        message: "sparse_block_size is {sparse_block_size}, but this chip takes only {[n for n in powers_of_two if n <= largest_sparse_block]}"
        suggest: {sparse_block_size: 1}
        says: [be a power of 2, sparse_block_size only support 1, sparse block size must be 1]
        fails: {sparse_block_size: 3}
