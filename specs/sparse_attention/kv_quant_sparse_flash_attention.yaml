opcheck: 2
name: KvQuantSparseFlashAttention
summary: Sparse MLA attention (DSA) over an int8 or float8 KV cache, as in DeepSeek-V3.2 and GLM-5 with a C8 cache.
doc: It computes what SparseFlashAttention does, after multiplying each tile of a cache entry by its scale.
upstream: ops-transformer v8.5.0, v9.0.0, 9.1.0 and 5778144 (9.2), attention/kv_quant_sparse_flash_attention
releases: [8.5, 9.0, 9.1, 9.2]
socs: [ascend910b, ascend910_93, {is: ascend950, since: 9.0}]
include: [_quant_attention.yaml]

let:
  largest_sparse_block: [{socs: [ascend950], since: 9.1, is: 1}, {is: 16}]

dtypes:
  - {T: [float16, bfloat16], TCache: int8, socs: [ascend910b, ascend910_93]}
  - {T: bfloat16, TCache: [float8_e4m3fn, hifloat8], socs: [ascend950], until: 9.0}
  - {T: [float16, bfloat16], TCache: [int8, float8_e4m3fn, hifloat8], socs: [ascend950], since: 9.1}

inputs:
  query: {}
  key: {}
  value: {}
  sparse_indices: {}
  key_dequant_scale: {}
  value_dequant_scale: {}
  block_table: {}
  actual_seq_lengths_query: {}
  actual_seq_lengths_kv: {}
  sinks:
    doc: For each head, the score of one more key, whose value is zero.
    socs: [ascend950]
    since: 9.2
    dtype: float32
    shape: [N]
    optional: true
    says: [sinks is not supported on the current platform, dim of sinks must be]

rules:
  hifloat8-takes-2048: {since: 9.1}
  documented-not-empty: {fails: {key: "i8[2,0,1,656]", value: "i8[2,0,1,656]"}}

apis:
  aclnnKvQuantSparseFlashAttention:
    signature: >-
      (Tensor query, Tensor key, Tensor value, Tensor sparseIndices, Tensor? keyDequantScaleOptional,
      Tensor? valueDequantScaleOptional, Tensor? blockTableOptional, Tensor? actualSeqLengthsQueryOptional,
      Tensor? actualSeqLengthsKvOptional, float scaleValue, int keyQuantMode, int valueQuantMode, int sparseBlockSize,
      str? layoutQueryOptional, str? layoutKvOptional, int sparseMode, int preTokens, int nextTokens, int attentionMode,
      int quantScaleRepoMode, int tileSize, int ropeHeadDim, Tensor! out)
  aclnnKvQuantSparseFlashAttentionV2:
    since: 9.2
    signature: >-
      (Tensor query, Tensor key, Tensor value, Tensor sparseIndices, Tensor? keyDequantScaleOptional,
      Tensor? valueDequantScaleOptional, Tensor? blockTableOptional, Tensor? actualSeqLengthsQueryOptional,
      Tensor? actualSeqLengthsKvOptional, Tensor? sinksOptional, float scaleValue, int keyQuantMode, int valueQuantMode,
      int sparseBlockSize, str? layoutQueryOptional, str? layoutKvOptional, int sparseMode, int preTokens,
      int nextTokens, int attentionMode, int quantScaleRepoMode, int tileSize, int ropeHeadDim, Tensor! out)
  npu_kv_quant_sparse_flash_attention:
    signature: >-
      (Tensor query, Tensor key, Tensor value, Tensor sparse_indices, float scale_value, int key_quant_mode,
      int value_quant_mode, *, Tensor? key_dequant_scale=None, Tensor? value_dequant_scale=None,
      Tensor? block_table=None, Tensor? actual_seq_lengths_query=None, Tensor? actual_seq_lengths_kv=None,
      int sparse_block_size=1, str layout_query="BSND", str layout_kv="BSND", int sparse_mode=3,
      int pre_tokens=9223372036854775807, int next_tokens=9223372036854775807, int attention_mode=0,
      int quant_scale_repo_mode=1, int tile_size=128, int rope_head_dim=64, int? key_dtype=None, int? value_dtype=None,
      Tensor? sinks=None) -> Tensor
    choices: {key_dtype: [290], value_dtype: [290]}
