# SparseFlashAttention, as CANN and vLLM Ascend both have it.
include: [_attention.yaml]
sizes: {D: latent features, Dr: rotary features}

let:
  largest_sparse_block: 1 if soc == 'ascend950' else 128
  needs_queries: level == 'torch' or soc == 'ascend950' or packed or return_softmax_lse or surely(B * N == 0)
  needs_keys: level == 'torch' or soc == 'ascend950'

dtypes:
  - {T: [float16, bfloat16]}

inputs:
  query: {}
  key:
    dtype: T
    shape: &cache
      - {when: paged, is: [blocks, block_size, Nk, D]}
      - {when: packed_keys, is: [Tk, Nk, D]}
      - is: [B, Sk, Nk, D]
    typical: {spread: 1}
    says: [kvDimNum must be 4, dtype of key must be]
  value:
    doc: The same cache as key. Up to a sparse_block_size of 4, the chip reads key in its place.
    dtype: T
    shape: *cache
    typical: {make: opcheck.reference.sparse_attention.typical:same_as_key}
    says: [dtype of value must be, qk_head_dim and v_head_dim must be same]
  sparse_indices: {}
  block_table: {}
  actual_seq_lengths_query: {}
  actual_seq_lengths_kv: {}
  query_rope:
    dtype: T
    shape:
      - {when: packed, is: [Tq, N, Dr]}
      - is: [B, S, N, Dr]
    optional: true
    typical: {spread: [0.5 / score_size, 4 / score_size]}
    says: [dtype of query_rope must be, The dimensions of query and query_rope should be equal]
  key_rope:
    dtype: T
    shape:
      - {when: paged, is: [blocks, block_size, Nk, Dr]}
      - {when: packed_keys, is: [Tk, Nk, Dr]}
      - is: [B, Sk, Nk, Dr]
    optional: true
    typical: {spread: 1}
    says: [dtype of key_rope must be]

attrs:
  scale_value: {}
  sparse_block_size: {}
  layout_query: {}
  layout_kv: {}
  sparse_mode: {}
  pre_tokens: {}
  next_tokens: {}
  attention_mode: {}
  return_softmax_lse: {type: bool, default: false}

outputs:
  attention_out: {dtype: T, shape: query.shape}
  softmax_max: &statistic
    doc: Each head's largest score. Empty without return_softmax_lse.
    dtype: float32
    when: return_softmax_lse or level != 'aclnn'
    shape: statistics_shape if return_softmax_lse else (0,)
  softmax_sum:
    <<: *statistic
    doc: Each head's sum of exp(score - softmax_max). Empty without return_softmax_lse.

rules:
  mla-head:
    doc: A head is a latent vector of 512 features, and 64 rotary features in tensors of their own.
    rules:
      latent-of-512:
        require: D == 512
        message: "a head has {D} features, but the kernel takes only 512"
        hint: pass the latent part alone, and the rotary part as query_rope and key_rope
        says: [qk_head_dim only support 512]
        fails: {query: "f16[2,3,4,576]", key: "f16[2,24,1,576]", value: "f16[2,24,1,576]"}
      needs-rope:
        require: present(query_rope) and present(key_rope)
        message: "{'key_rope' if present(query_rope) else 'query_rope'} is missing, but the kernel needs both rotary parts"
        hint: pass query_rope and key_rope; zeros will do for a model that has none
        says: [must also be an empty tensor, Shape of tensor queryRope is null, desc of keyRope and queryRope should not be null]
        fails: {key_rope: null}
      rope-of-64:
        require: Dr == 64
        message: "the rotary part has {Dr} features, but the kernel takes only 64"
        hint: pad query_rope and key_rope with zeros to 64 features
        says: [rope_head_dim should be 64]
        fails: {query_rope: "f16[2,3,4,32]", key_rope: "f16[2,24,1,32]"}
  whole-sparse-blocks:
    when: paged
    after: [sparse-block-size, block-size]
    require: block_size % sparse_block_size == 0
    message: "a cache block of {block_size} tokens can't be cut into sparse blocks of {sparse_block_size}"
    says: [must be divided by sparse_block_size]
    fails: {example: paged, with: {key: "bf16[4,16,1,512]", value: "bf16[4,16,1,512]", key_rope: "bf16[4,16,1,64]", sparse_block_size: 32}}
  layouts-agree: {fails: {layout_kv: TND}}
  one-key-head: {fails: {key: "f16[2,24,2,512]", value: "f16[2,24,2,512]", key_rope: "f16[2,24,2,64]", sparse_indices: "i32[2,3,2,8]"}}
  queries-not-empty: {fails: {query: "f16[2,3,0,512]", query_rope: "f16[2,3,0,64]"}}
  keys-not-empty: {fails: {example: paged, with: {key: "bf16[0,16,1,512]", value: "bf16[0,16,1,512]", key_rope: "bf16[0,16,1,64]"}}}
  block-size: {fails: {key: "bf16[4,24,1,512]", value: "bf16[4,24,1,512]", key_rope: "bf16[4,24,1,64]"}}

reference: {function: opcheck.reference.sparse_attention.attention:sparse_flash_attention, widen: false}

examples:
  padded:
    call:
      query: "f16[2,3,4,512]"
      key: "f16[2,24,1,512]"
      value: "f16[2,24,1,512]"
      sparse_indices: "i32[2,3,1,8]"
      query_rope: "f16[2,3,4,64]"
      key_rope: "f16[2,24,1,64]"
      scale_value: 0.125
      attention_mode: 2
    gives: {attention_out: "f16[2,3,4,512]", softmax_max: "f32[0]"}
  packed:
    call:
      query: "bf16[5,4,512]"
      key: "bf16[40,1,512]"
      value: "bf16[40,1,512]"
      sparse_indices: "i32[5,1,8]"
      actual_seq_lengths_query: [2, 5]
      actual_seq_lengths_kv: [10, 40]
      query_rope: "bf16[5,4,64]"
      key_rope: "bf16[40,1,64]"
      scale_value: 0.125
      layout_query: TND
      layout_kv: TND
      attention_mode: 2
      return_softmax_lse: true
    gives: {attention_out: "bf16[5,4,512]", softmax_max: "f32[1,5,4]", softmax_sum: "f32[1,5,4]"}
  paged:
    doc: DeepSeek-V3.2, decoding two sequences.
    call:
      query: "bf16[2,128,512]"
      key: "bf16[4,128,1,512]"
      value: "bf16[4,128,1,512]"
      sparse_indices: "i32[2,1,2048]"
      block_table: "i32[2,2]"
      actual_seq_lengths_query: "i32[2]"
      actual_seq_lengths_kv: "i32[2]"
      query_rope: "bf16[2,128,64]"
      key_rope: "bf16[4,128,1,64]"
      scale_value: 0.135
      layout_query: TND
      layout_kv: PA_BSND
      attention_mode: 2
    gives: {attention_out: "bf16[2,128,512]"}
