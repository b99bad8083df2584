opcheck: 2
name: SparseFlashAttention
summary: MLA attention over the keys of a KV cache that an indexer chose, the sparse attention (DSA) of DeepSeek-V3.2 and GLM-5.
doc: >-
  Each query attends only to the keys that its row of sparse_indices lists, as LightningIndexer gives them.
  A score is scale_value · (query · key + query_rope · key_rope). A query with no key gives zeros.
upstream: ops-transformer v8.5.0, v9.0.0, 9.1.0 and 5778144 (9.2), attention/sparse_flash_attention
releases: [8.5, 9.0, 9.1, 9.2]
socs: [ascend910b, ascend910_93, {is: ascend950, since: 9.1}]
include: [_float_attention.yaml]

inputs:
  query: {}
  key: {}
  value: {}
  sparse_indices: {}
  block_table: {}
  actual_seq_lengths_query: {}
  actual_seq_lengths_kv: {}
  query_rope: {}
  key_rope: {}
  sinks:
    doc: For each head, the score of one more key, whose value is zero.
    socs: [ascend950]
    since: 9.2
    dtype: float32
    shape: [N]
    optional: true
    says: [sinks input of aclnnSparseFlashAttentionV2 is only supported on, dim of sinks must be]

rules:
  head-count:
    socs: [ascend910b, ascend910_93]
    after: [queries-not-empty, one-key-head]
    require: N in powers_of_two
    message: "query has {N} heads, but this chip takes only a power of two up to 128"
    hint: pad query and query_rope with heads of zeros, and drop their results
    says: ["should be in 1, 2, 4, 8, 16, 32, 64, 128"]
    fails: {query: "f16[2,3,6,512]", query_rope: "f16[2,3,6,64]"}
  at-most-128-heads:
    socs: [ascend950]
    require: N <= 128
    message: "query has {N} heads, which is over the limit of 128"
    hint: split the heads over several calls
    says: [should be in 1 ~ 128]
    fails: {query: "f16[2,3,129,512]", query_rope: "f16[2,3,129,64]"}
  no-statistics-when-paged:
    require: not (return_softmax_lse and paged)
    message: return_softmax_lse is set, but the statistics are not returned for a paged cache
    says: [when return_softmax_lse is true ... PA_BSND]
    fails: {example: paged, with: {return_softmax_lse: true}}
  documented-not-empty: {fails: {key: "f16[2,0,1,512]", value: "f16[2,0,1,512]", key_rope: "f16[2,0,1,64]"}}

apis:
  aclnnSparseFlashAttention:
    signature: >-
      (Tensor query, Tensor key, Tensor value, Tensor sparseIndices, Tensor? blockTableOptional,
      Tensor? actualSeqLengthsQueryOptional, Tensor? actualSeqLengthsKvOptional, Tensor? queryRopeOptional,
      Tensor? keyRopeOptional, float scaleValue, int sparseBlockSizeOptional, str? layoutQueryOptional,
      str? layoutKvOptional, int sparseMode, int preTokens, int nextTokens, int attentionMode, bool returnSoftmaxLse,
      Tensor! attentionOut, Tensor! softmaxMax, Tensor! softmaxSum)
  aclnnSparseFlashAttentionV2:
    since: 9.2
    signature: >-
      (Tensor query, Tensor key, Tensor value, Tensor sparseIndices, Tensor? blockTableOptional,
      Tensor? actualSeqLengthsQueryOptional, Tensor? actualSeqLengthsKvOptional, Tensor? queryRopeOptional,
      Tensor? keyRopeOptional, Tensor? sinksOptional, float scaleValue, int sparseBlockSizeOptional,
      str? layoutQueryOptional, str? layoutKvOptional, int sparseMode, int preTokens, int nextTokens, int attentionMode,
      bool returnSoftmaxLse, Tensor! attentionOut, Tensor! softmaxMax, Tensor! softmaxSum)
  npu_sparse_flash_attention:
    signature: >-
      (Tensor query, Tensor key, Tensor value, Tensor sparse_indices, float scale_value, *, Tensor? block_table=None,
      Tensor? actual_seq_lengths_query=None, Tensor? actual_seq_lengths_kv=None, Tensor? query_rope=None,
      Tensor? key_rope=None, int sparse_block_size=1, str layout_query="BSND", str layout_kv="BSND", int sparse_mode=3,
      int pre_tokens=9223372036854775807, int next_tokens=9223372036854775807, int attention_mode=0,
      bool return_softmax_lse=False, Tensor? sinks=None) -> (Tensor, Tensor, Tensor)
    gradient:
      function: npu_sparse_flash_attention_grad
      with: {d_out: attention_out.grad}
      gives: [query, key, value, query_rope, key_rope]
