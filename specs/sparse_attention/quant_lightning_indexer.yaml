opcheck: 2
name: QuantLightningIndexer
summary: LightningIndexer on an int8 or float8 KV cache, which picks the top-k keys for sparse attention (DSA).
doc: A key's score is its scale times the sum over the heads of weight · query scale · ReLU(query · key).
upstream: ops-transformer v8.5.0, v9.0.0, 9.1.0 and 5778144 (9.2), attention/quant_lightning_indexer
releases: [8.5, 9.0, 9.1, 9.2]
socs: [ascend910b, ascend910_93, {is: ascend950, since: 9.0}]
include: [_quant_indexer.yaml]

let:
  head_counts:
    - {socs: [ascend950], since: 9.1, is: "(8, 16, 24, 32, 64)"}
    - {socs: [ascend950], is: "(24, 64)"}
    - is: (64,)

dtypes:
  - {T: int8, TWeights: float16, TScale: float16, socs: [ascend910b, ascend910_93]}
  - {T: [float8_e4m3fn, hifloat8], TWeights: bfloat16, TScale: float32, socs: [ascend950]}
  - {T: [float8_e4m3fn, int8], TWeights: float16, TScale: float16, socs: [ascend950], since: 9.1}

attrs:
  query_quant_mode: {}
  key_quant_mode: {}
  layout_query: {}
  layout_key: {}
  sparse_count: {}
  sparse_mode: {}
  pre_tokens: {}
  next_tokens: {}
  key_stride0: {type: int, default: -1, since: 9.1, doc: "The stride of key's first axis, which aclnn fills in; -1 if key is contiguous."}
  key_dequant_scale_stride0: {type: int, default: -1, since: 9.1, doc: The same for key_dequant_scale.}

rules:
  heads-on-ascend950:
    socs: [ascend950]
    after: [at-most-64-heads]
    require: N in head_counts
    message: "query has {N} heads, but this chip and release take only {head_counts}"
    hint: add heads whose weights are 0
    says: [must equal 64 or]
    fails: {example: float8, with: {query: "float8_e4m3fn[2,3,4,128]", weights: "bf16[2,3,4]", query_dequant_scale: "f32[2,3,4]"}}
  exactly-64-heads:
    socs: [ascend910b, ascend910_93]
    until: 9.0
    after: [at-most-64-heads]
    require: N in head_counts
    message: "query has {N} heads, but this release takes only 64"
    hint: add heads whose weights are 0, or use CANN 9.1
    says: [N1 divided by N2 must equal 64]
    fails: {query: "i8[2,3,32,128]", weights: "f16[2,3,32]", query_dequant_scale: "f16[2,3,32]"}
  hifloat8-keeps-2048:
    socs: [ascend950]
    since: 9.1
    when: T == hifloat8
    after: [count-in-range]
    require: sparse_count == 2048
    message: "sparse_count is {sparse_count}, but hifloat8 takes only 2048"
    suggest: {sparse_count: 2048}
    says: ["When query type is hifloat8, sparse_count must be 2048"]
    fails: {example: float8, with: {query: "hifloat8[2,3,64,128]", key: "hifloat8[2,24,1,128]"}}
  strides-not-negative:
    since: 9.1
    require: min(key_stride0, key_dequant_scale_stride0) >= -1
    message: "the strides are {key_stride0} and {key_dequant_scale_stride0}, but only -1 may be negative"
    hint: leave out key_stride0 and key_dequant_scale_stride0
    says: [stride0 must >]
    fails: {key_stride0: -2}
  queries-not-empty: {fails: {example: torch, with: {query: "i8[2,0,64,128]", weights: "f16[2,0,64]", query_dequant_scale: "f16[2,0,64]"}}}
  documented-not-empty: {fails: {key: "i8[2,0,1,128]", key_dequant_scale: "f16[2,0,1]"}}

apis:
  aclnnQuantLightningIndexer:
    signature: >-
      (Tensor query, Tensor key, Tensor weights, Tensor queryDequantScale, Tensor keyDequantScale,
      Tensor? actualSeqLengthsQueryOptional, Tensor? actualSeqLengthsKeyOptional, Tensor? blockTableOptional,
      int queryQuantMode, int keyQuantMode, str? layoutQueryOptional, str? layoutKeyOptional, int sparseCount,
      int sparseMode, int preTokens, int nextTokens, Tensor! out)
  npu_quant_lightning_indexer:
    signature: >-
      (Tensor query, Tensor key, Tensor weights, Tensor query_dequant_scale, Tensor key_dequant_scale,
      int query_quant_mode, int key_quant_mode, *, Tensor? actual_seq_lengths_query=None,
      Tensor? actual_seq_lengths_key=None, Tensor? block_table=None, str layout_query="BSND", str layout_key="BSND",
      int sparse_count=2048, int sparse_mode=3, int pre_tokens=9223372036854775807, int next_tokens=9223372036854775807,
      int? query_dtype=None, int? key_dtype=None) -> Tensor
    choices: {query_dtype: [290], key_dtype: [290]}

examples:
  padded: {}
  packed: {}
  paged: {}
  float8:
    like: padded
    soc: ascend950
    call:
      query: "float8_e4m3fn[2,3,64,128]"
      key: "float8_e4m3fn[2,24,1,128]"
      weights: "bf16[2,3,64]"
      query_dequant_scale: "f32[2,3,64]"
      key_dequant_scale: "f32[2,24,1]"
    gives: {sparse_indices: "i32[2,3,1,8]"}
  torch:
    like: padded
    api: npu_quant_lightning_indexer
    call: {query_quant_mode: 0, key_quant_mode: 0}
    gives: {sparse_indices: "i32[2,3,1,8]"}
