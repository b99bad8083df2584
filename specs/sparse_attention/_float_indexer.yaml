# LightningIndexer, as CANN and vLLM Ascend both have it.
include: [_indexer.yaml]

let:
  most_chosen: 8192

inputs: {query: {}, key: {}, weights: {}, actual_seq_lengths_query: {}, actual_seq_lengths_key: {}, block_table: {}}

attrs:
  layout_query: {}
  layout_key: {}
  sparse_count: {}
  sparse_mode: {}
  pre_tokens: {}
  next_tokens: {}
  return_values: {type: bool, default: false}

outputs:
  sparse_indices: {}
  sparse_values:
    doc: The chosen keys' scores, and -inf beside each -1. Empty without return_values.
    dtype: T
    when: return_values or level != 'aclnn'
    shape: chosen_shape if return_values else (0,)

rules:
  large-count-in-steps:
    after: [count-in-range]
    require: sparse_count <= 2048 or sparse_count % 1024 == 0
    message: "sparse_count is {sparse_count}, but above 2048 it must be a multiple of 1024"
    suggest: {sparse_count: "align(sparse_count, 1024)"}
    says: [multiple of 1024]
    fails: {sparse_count: 2049}
  one-key-head: {fails: {key: "f16[2,24,2,128]"}}
  head-of-128: {fails: {query: "f16[2,3,64,64]", key: "f16[2,24,1,64]"}}
  at-most-64-heads: {fails: {query: "f16[2,3,65,128]", weights: "f16[2,3,65]"}}
  keys-not-empty: {fails: {example: paged, with: {key: "bf16[0,16,1,128]"}}}
  block-size: {fails: {key: "bf16[6,24,1,128]"}}

reference: {function: opcheck.reference.sparse_attention.indexer:lightning_indexer, widen: false}

examples:
  padded:
    call: {query: "f16[2,3,64,128]", key: "f16[2,24,1,128]", weights: "f16[2,3,64]", sparse_count: 8}
    gives: {sparse_indices: "i32[2,3,1,8]", sparse_values: "f16[0]"}
  packed:
    call:
      query: "bf16[5,64,128]"
      key: "bf16[40,1,128]"
      weights: "bf16[5,64]"
      actual_seq_lengths_query: [2, 5]
      actual_seq_lengths_key: [10, 40]
      layout_query: TND
      layout_key: TND
      sparse_count: 16
      return_values: true
    gives: {sparse_indices: "i32[5,1,16]", sparse_values: "bf16[5,1,16]"}
  paged:
    doc: DeepSeek-V3.2's indexer, decoding two sequences.
    call:
      query: "bf16[2,64,128]"
      key: "bf16[6,128,1,128]"
      weights: "bf16[2,64]"
      actual_seq_lengths_query: "i32[2]"
      actual_seq_lengths_key: "i32[2]"
      block_table: "i32[2,3]"
      layout_query: TND
      layout_key: PA_BSND
    gives: {sparse_indices: "i32[2,1,2048]"}
