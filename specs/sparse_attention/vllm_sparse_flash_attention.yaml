opcheck: 2
name: VllmSparseFlashAttention
summary: vLLM Ascend's SparseFlashAttention, MLA attention over the keys of a KV cache that an indexer chose (DSA).
doc: Unlike CANN's, it takes any number of heads up to 64, and returns the softmax's statistics for a paged cache too.
upstream: vllm-ascend of 2026-08, csrc/attention/sparse_flash_attention
releases: [8.5, 9.0, 9.1, 9.2]
socs: [ascend910b, ascend910_93, ascend950]
include: [_float_attention.yaml]

let: {needs_queries: true, needs_keys: true}

attrs:
  attention_mode: {default: 2}

rules:
  head-count:
    require: N <= 64 or N == 128
    message: "query has {N} heads, but the kernel takes up to 64, or 128"
    hint: pad query and query_rope with heads of zeros, or split the heads over several calls
    says: [group num should be in]
    fails: {query: "f16[2,3,65,512]", query_rope: "f16[2,3,65,64]"}
  documented-not-empty: null

apis:
  torch.ops._C_ascend.npu_sparse_flash_attention:
    signature: >-
      (Tensor query, Tensor key, Tensor value, Tensor sparse_indices, float scale_value, *, Tensor? block_table=None,
      Tensor? actual_seq_lengths_query=None, Tensor? actual_seq_lengths_kv=None, Tensor? query_rope=None,
      Tensor? key_rope=None, int sparse_block_size=1, str layout_query='BSND', str layout_kv='BSND', int sparse_mode=3,
      int pre_tokens=9223372036854775807, int next_tokens=9223372036854775807, int attention_mode=2,
      bool return_softmax_lse=False) -> (Tensor attention_out, Tensor softmax_max, Tensor softmax_sum)
