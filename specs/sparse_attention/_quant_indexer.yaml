# The indexer on 8-bit queries and keys, as CANN and vLLM Ascend both have it.
include: [_indexer.yaml]
drift:
  query_quant_mode: The def file requires it, but also gives this value.
  key_quant_mode: The def file requires it, but also gives this value.

inputs:
  query: {}
  key: {}
  weights: {}
  query_dequant_scale:
    doc: One factor for each head of each token.
    dtype: TScale
    shape:
      - {when: packed, is: [Tq, N]}
      - is: [B, S, N]
    typical: {range: [0.005, 0.02]}
    says: [of query_dequant_scale must be, of query_dequant_scale and query should be same, query_dequant_scale and key_dequant_scale must be]
  key_dequant_scale:
    doc: One factor for each key. It is paged as the keys are.
    dtype: TScale
    shape:
      - {when: paged, is: [blocks, block_size, Nk]}
      - {when: packed_keys, is: [Tk, Nk]}
      - is: [B, Sk, Nk]
    typical: {range: [0.005, 0.02]}
    says: [shape dim of key_dequant_scale must be, of key_dequant_scale and key should be same]
  actual_seq_lengths_query: {}
  actual_seq_lengths_key: {}
  block_table: {}

attrs:
  query_quant_mode: {type: int, default: 0, choices: [0], doc: 0 is a scale for each token and head., says: [query_quant_mode must be 0, query_quant_mode only support]}
  key_quant_mode: {type: int, default: 0, choices: [0], doc: 0 is a scale for each token and head., says: [key_quant_mode must be 0, key_quant_mode only support]}
  layout_query: {}
  layout_key: {}
  sparse_count: {}
  sparse_mode: {}
  pre_tokens: {}
  next_tokens: {}

outputs:
  sparse_indices:
    # The products of int8 pass through float16, and the scores of 8-bit floats are ranked as bfloat16.
    rounded_to: float16 if T == int8 else bfloat16

rules:
  one-key-head: {fails: {key: "i8[2,24,2,128]", key_dequant_scale: "f16[2,24,2]"}}
  head-of-128: {fails: {query: "i8[2,3,64,64]", key: "i8[2,24,1,64]"}}
  at-most-64-heads: {fails: {query: "i8[2,3,65,128]", weights: "f16[2,3,65]", query_dequant_scale: "f16[2,3,65]"}}
  keys-not-empty: {fails: {example: paged, with: {key: "i8[0,16,1,128]", key_dequant_scale: "f16[0,16,1]"}}}
  block-size: {fails: {key: "i8[6,24,1,128]", key_dequant_scale: "f16[6,24,1]"}}

reference: {function: opcheck.reference.sparse_attention.indexer:lightning_indexer, widen: false}

examples:
  padded:
    call:
      query: "i8[2,3,64,128]"
      key: "i8[2,24,1,128]"
      weights: "f16[2,3,64]"
      query_dequant_scale: "f16[2,3,64]"
      key_dequant_scale: "f16[2,24,1]"
      layout_key: BSND
      sparse_count: 8
    gives: {sparse_indices: "i32[2,3,1,8]"}
  packed:
    call:
      query: "i8[5,64,128]"
      key: "i8[40,1,128]"
      weights: "f16[5,64]"
      query_dequant_scale: "f16[5,64]"
      key_dequant_scale: "f16[40,1]"
      actual_seq_lengths_query: [2, 5]
      actual_seq_lengths_key: [10, 40]
      layout_query: TND
      layout_key: TND
      sparse_count: 16
    gives: {sparse_indices: "i32[5,1,16]"}
  paged:
    doc: DeepSeek-V3.2's indexer on an int8 cache, decoding two sequences.
    call:
      query: "i8[2,64,128]"
      key: "i8[6,128,1,128]"
      weights: "f16[2,64]"
      query_dequant_scale: "f16[2,64]"
      key_dequant_scale: "f16[6,128,1]"
      actual_seq_lengths_query: "i32[2]"
      actual_seq_lengths_key: "i32[2]"
      block_table: "i32[2,3]"
      layout_query: TND
      layout_key: PA_BSND
    gives: {sparse_indices: "i32[2,1,2048]"}
