opcheck: 2
name: VllmLightningIndexer
summary: vLLM Ascend's LightningIndexer, which picks the top-k keys of a KV cache for sparse attention (DSA).
doc: Unlike CANN's, it returns the scores for a paged cache too, and its limits are the same on every release.
upstream: vllm-ascend of 2026-08, csrc/attention/lightning_indexer
releases: [8.5, 9.0, 9.1, 9.2]
socs: [ascend910b, ascend910_93, ascend950]
include: [_float_indexer.yaml]
drift: {dtypes: "The def file has float32 weights on ascend950 too, where tiling refuses them."}

let: {needs_queries: true, needs_keys: true}

dtypes:
  - {T: float16, TWeights: float16}
  - {T: bfloat16, TWeights: bfloat16}
  - {T: [float16, bfloat16], TWeights: float32, socs: [ascend910b, ascend910_93]}

outputs:
  sparse_indices: &ranked {rounded_to: [{socs: [ascend950], is: bfloat16}]}
  sparse_values: *ranked

rules:
  queries-not-empty: {fails: {query: "f16[2,0,64,128]", weights: "f16[2,0,64]"}}
  documented-not-empty: null

apis:
  torch.ops._C_ascend.npu_lightning_indexer:
    signature: >-
      (Tensor query, Tensor key, Tensor weights, *, Tensor? actual_seq_lengths_query=None,
      Tensor? actual_seq_lengths_key=None, Tensor? block_table=None, str layout_query="BSND", str layout_key="BSND",
      int sparse_count=2048, int sparse_mode=3, int pre_tokens=9223372036854775807, int next_tokens=9223372036854775807,
      bool return_value=False) -> (Tensor sparse_indices, Tensor sparse_values)
    with: {return_values: return_value}
