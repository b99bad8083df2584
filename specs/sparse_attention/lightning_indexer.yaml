opcheck: 2
name: LightningIndexer
summary: Picks the top-k keys of a KV cache for each query, for the sparse attention (DSA) of DeepSeek-V3.2 and GLM-5.
doc: >-
  A key's score is the sum over the heads of weight · ReLU(query · key).
  The positions of the best keys are the sparse_indices that SparseFlashAttention takes.
upstream: ops-transformer v8.5.0, v9.0.0, 9.1.0 and 5778144 (9.2), attention/lightning_indexer
releases: [8.5, 9.0, 9.1, 9.2]
socs: [ascend910b, ascend910_93, {is: ascend950, since: 9.1}]
include: [_float_indexer.yaml]
drift: {dtypes: "The def file has float32 weights on ascend950 too, where tiling refuses them."}

let:
  most_chosen: [{until: 8.5, is: 2048}, {is: 8192}]
  needs_queries: level == 'torch' or soc == 'ascend950'
  needs_keys: level == 'torch' or soc == 'ascend950'

dtypes:
  - {T: float16, TWeights: float16}
  - {T: bfloat16, TWeights: bfloat16}
  - {T: [float16, bfloat16], TWeights: float32, socs: [ascend910b, ascend910_93], since: 9.0}

rules:
  heads-on-ascend950:
    doc: Tiling has this check from 9.1, but does not reach it until 9.2.
    socs: [ascend950]
    after: [at-most-64-heads, queries-not-empty]
    require: N in (8, 16, 24, 32, 64)
    message: "query has {N} heads, but this chip takes 8, 16, 24, 32 or 64"
    hint: add heads whose weights are 0
    says: [N1 must equal 64 or 32, The head num of query must equal 64]
    fails: {query: "f16[2,3,4,128]", weights: "f16[2,3,4]"}
  documented-heads:
    until: 8.5
    caveat: docs
    after: [at-most-64-heads, documented-not-empty]
    require: N == 64
    message: "query has {N} heads, but this release is meant for 64"
    hint: add heads whose weights are 0, or use CANN 9.0
    fails: {query: "f16[2,3,32,128]", weights: "f16[2,3,32]"}
  no-values-when-paged:
    require: not (return_values and paged)
    message: return_values is set, but the scores are not returned for a paged cache
    says: [when return_value is true]
    fails: {example: paged, with: {return_values: true}}
  queries-not-empty: {fails: {soc: ascend950, with: {query: "f16[2,0,64,128]", weights: "f16[2,0,64]"}}}
  documented-not-empty: {fails: {key: "f16[2,0,1,128]"}}

apis:
  aclnnLightningIndexer:
    signature: >-
      (Tensor query, Tensor key, Tensor weights, Tensor? actualSeqLengthsQueryOptional,
      Tensor? actualSeqLengthsKeyOptional, Tensor? blockTableOptional, str? layoutQueryOptional, str? layoutKeyOptional,
      int sparseCount, int sparseMode, int preTokens, int nextTokens, bool returnValues, Tensor! sparseIndicesOut,
      Tensor! sparseValuesOut)
  npu_lightning_indexer:
    signature: >-
      (Tensor query, Tensor key, Tensor weights, *, Tensor? actual_seq_lengths_query=None,
      Tensor? actual_seq_lengths_key=None, Tensor? block_table=None, str layout_query="BSND", str layout_key="BSND",
      int sparse_count=2048, int sparse_mode=3, int pre_tokens=9223372036854775807, int next_tokens=9223372036854775807,
      bool return_value=False) -> (Tensor, Tensor)
    with: {return_values: return_value}
    gradient:
      function: npu_lightning_indexer_grad
      with: {dy: sparse_values.grad}
      gives: [query, key, weights]
