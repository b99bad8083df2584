opcheck: 2
name: LightningIndexerQuant
summary: vLLM Ascend's indexer on an int8 KV cache, which picks the top-k keys for sparse attention (DSA).
doc: It computes what CANN's QuantLightningIndexer does, and takes fewer than 64 heads on every release.
upstream: vllm-ascend of 2026-08, csrc/attention/lightning_indexer_quant
releases: [8.5, 9.0, 9.1, 9.2]
socs: [ascend910b, ascend910_93]
include: [_quant_indexer.yaml]

let: {needs_queries: true, needs_keys: true}

dtypes:
  - {T: int8, TWeights: float16, TScale: float16}

attrs:
  layout_key: {default: PA_BSND}
  pre_tokens: null
  next_tokens: null

rules:
  at-most-64-heads:
    doc: Its tiling does not check this, but that of CANN's QuantLightningIndexer does.
    severity: warning
    message: "query has {N} heads, but the kernel is known to work only up to 64"
  queries-not-empty: {fails: {query: "i8[2,0,64,128]", weights: "f16[2,0,64]", query_dequant_scale: "f16[2,0,64]"}}
  documented-not-empty: null
  no-window: null

apis:
  torch.ops._C_ascend.npu_lightning_indexer_quant:
    signature: >-
      (Tensor query, Tensor key, Tensor weights, Tensor query_dequant_scale, Tensor key_dequant_scale, *,
      Tensor? actual_seq_lengths_query=None, Tensor? actual_seq_lengths_key=None, Tensor? block_table=None,
      int query_quant_mode=0, int key_quant_mode=0, str layout_query='BSND', str layout_key='BSND',
      int sparse_count=2048, int sparse_mode=3) -> Tensor
