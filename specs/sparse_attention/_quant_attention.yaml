# Sparse attention on an 8-bit cache, as CANN and vLLM Ascend both have it.
include: [_attention.yaml]
sizes: {D: features in a head, entry: bytes in a cache entry}
drift:
  key_quant_mode: The def file requires it, but also gives this value.
  value_quant_mode: The def file requires it, but also gives this value.
  dtypes: Tiling holds value to key's dtype.

let:
  cache_dtype: TCache
  largest_sparse_block: 1 if soc == 'ascend950' else 16
  head_counts: (1, 2, 4, 8, 16, 32, 48, 64, 128) if soc == 'ascend950' else powers_of_two

inputs:
  query: {doc: "Each head's 512 latent features, then its 64 rotary ones."}
  key:
    doc: >-
      A token's entry has 656 bytes: 512 quantised latent features, 64 rotary features in query's dtype,
      and a float32 scale for each 128 latent features.
    dtype: TCache
    shape:
      - {when: paged, is: [blocks, block_size, Nk, entry]}
      - {when: packed_keys, is: [Tk, Nk, entry]}
      - is: [B, Sk, Nk, entry]
    typical: {make: opcheck.reference.sparse_attention.typical:quantised_cache}
    says: [kvDimNum must be 4, dtype of key and value must be, key and value dtype only support]
  value:
    doc: Never read, as the values are key's latent features, so any shape will do. Callers pass key again.
    dtype: TCache
    typical: {make: opcheck.reference.sparse_attention.typical:same_as_key}
    says: [dtype of value must be]
  sparse_indices: {}
  key_dequant_scale: {doc: Never read; the scales are in key., dtype: float32, optional: true}
  value_dequant_scale: {doc: Never read., dtype: float32, optional: true}
  block_table: {}
  actual_seq_lengths_query: {}
  actual_seq_lengths_kv: {}

attrs:
  scale_value: {}
  key_quant_mode: {type: int, default: 1, doc: 2 is a scale for each tile of features.}
  value_quant_mode: {type: int, default: 1}
  sparse_block_size: {}
  layout_query: {}
  layout_kv: {}
  sparse_mode: {}
  pre_tokens: {}
  next_tokens: {}
  attention_mode: {}
  quant_scale_repo_mode: {type: int, default: 1, choices: [1], doc: 1 keeps the scales inside the cache., says: [quant_scale_repo_mode should be 1]}
  tile_size: {type: int, default: 128, choices: [128], doc: How many features share a scale., says: [tile_size should be 128]}
  rope_head_dim: {type: int, default: 64, choices: [64], says: [rope_head_dim should be 64]}

outputs:
  attention_out: {dtype: T, shape: "(Tq, N, D - rope_head_dim) if packed else (B, S, N, D - rope_head_dim)"}

rules:
  quantised-cache:
    doc: The cache is quantised by tiles, and holds its rotary features and scales itself.
    rules:
      keys-by-tile:
        require: key_quant_mode == 2
        message: "key_quant_mode is {key_quant_mode}, but only 2 (by tile) runs"
        suggest: {key_quant_mode: 2}
        says: [key_quant_mode should be 2]
        fails: {key_quant_mode: 1}
      values-by-tile:
        require: value_quant_mode == 2
        message: "value_quant_mode is {value_quant_mode}, but only 2 (by tile) runs"
        suggest: {value_quant_mode: 2}
        says: [value_quant_mode should be 2]
        fails: {value_quant_mode: 1}
      head-of-576:
        require: D == 576
        message: "a head of query has {D} features, but the kernel takes only 576"
        hint: join each head's 512 latent and 64 rotary features
        says: [q_head_dim only support 576]
        fails: {query: "bf16[2,3,4,512]"}
      entry-of-656:
        require: entry == 656
        message: "an entry of key has {entry} bytes, but the kernel takes only 656"
        hint: join the bytes of 512 quantised features, 64 rotary features and 4 float32 scales
        says: [k_head_dim only support 656]
        fails: {key: "i8[2,24,1,512]"}
  head-count:
    after: [queries-not-empty, one-key-head]
    require: N in head_counts
    message: "query has {N} heads, but this chip takes only {head_counts}"
    hint: pad query with heads of zeros, and drop their results
    says: ["group num should be in 1, 2, 4, 8, 16, 32"]
    fails: {query: "bf16[2,3,6,576]"}
  hifloat8-takes-2048:
    socs: [ascend950]
    when: TCache == hifloat8
    after: [some-index]
    require: K == 2048
    message: "sparse_indices lists {K} keys for a query, but hifloat8 takes only 2048"
    hint: pad the rows of sparse_indices with -1
    says: [sparse block count must be 2048]
    fails: {key: "hifloat8[2,24,1,656]", value: "hifloat8[2,24,1,656]"}
  layouts-agree: {fails: {layout_kv: TND}}
  one-key-head: {fails: {key: "i8[2,24,2,656]", sparse_indices: "i32[2,3,2,8]"}}
  queries-not-empty: {fails: {query: "bf16[2,3,0,576]"}}
  keys-not-empty: {fails: {example: paged, with: {key: "i8[0,16,1,656]"}}}
  block-size: {fails: {key: "i8[4,24,1,656]"}}

reference: {function: opcheck.reference.sparse_attention.attention:kv_quant_sparse_flash_attention, widen: false}

examples:
  padded:
    call:
      query: "bf16[2,3,4,576]"
      key: "i8[2,24,1,656]"
      value: "i8[2,24,1,656]"
      sparse_indices: "i32[2,3,1,8]"
      scale_value: 0.125
      key_quant_mode: 2
      value_quant_mode: 2
      attention_mode: 2
    gives: {attention_out: "bf16[2,3,4,512]"}
  packed:
    like: padded
    call:
      query: "f16[5,4,576]"
      key: "i8[40,1,656]"
      value: "i8[40,1,656]"
      sparse_indices: "i32[5,1,8]"
      actual_seq_lengths_query: [2, 5]
      actual_seq_lengths_kv: [10, 40]
      layout_query: TND
      layout_kv: TND
    gives: {attention_out: "f16[5,4,512]"}
  paged:
    doc: DeepSeek-V3.2 on an int8 cache, decoding two sequences.
    like: padded
    call:
      query: "bf16[2,128,576]"
      key: "i8[4,128,1,656]"
      value: "i8[4,128,1,656]"
      sparse_indices: "i32[2,1,2048]"
      block_table: "i32[2,2]"
      actual_seq_lengths_query: "i32[2]"
      actual_seq_lengths_kv: "i32[2]"
      layout_query: TND
      layout_kv: PA_BSND
    gives: {attention_out: "bf16[2,128,512]"}
  float8:
    like: padded
    soc: ascend950
    call: {key: "float8_e4m3fn[2,24,1,656]", value: "float8_e4m3fn[2,24,1,656]"}
    gives: {attention_out: "bf16[2,3,4,512]"}
