opcheck: 2
name: ScatterNdUpdateV2
summary: vLLM Ascend's ScatterNdUpdate, which writes to a KV cache whose blocks have gaps between them.
upstream: vllm-ascend of August 2026, csrc/moe/scatter_nd_update_v2
releases: [8.5, 9.0, 9.1, 9.2]
include: [_scatter_nd.yaml]
socs: [ascend910b, ascend910_93]

dtypes:
  - {T: [float16, bfloat16, float32, bool, int8, int16, int32, int64]}

attrs:
  strides: {type: list_int, doc: "var's own strides, in elements."}
  use_locking: {}

rules:
  stride-for-each-indexed-axis:
    after: index-within-rank
    when: not idle
    require: len(strides) >= K
    message: "strides has {len(strides)} numbers, but {K} axes are indexed"
    suggest: {strides: "[prod(var.shape[axis + 1:]) for axis in range(var.rank)]"}
    fails: {strides: []}

apis:
  aclnnScatterNdUpdateV2:
    signature: (Tensor! varRef, Tensor indices, Tensor updates, int[] strides)
  torch.ops._C_ascend.npu_scatter_nd_update_v2:
    signature: (Tensor(a!) var, Tensor indices, Tensor update) -> ()
    returns: []
    with: {updates: update, strides: "[prod(var.shape[axis + 1:]) for axis in range(var.rank)]"}

examples:
  rows:
    call: {var: "f16[20,8]", indices: "i32[4,1]", updates: "f16[4,8]", strides: [8, 1]}
    gives: {var: "f16[20,8]"}
  indexer:
    doc: The int8 keys of DeepSeek's indexer, each placed by its block and its place there.
    api: torch.ops._C_ascend.npu_scatter_nd_update_v2
    call: {var: "i8[4,128,1,128]", indices: "i32[8,2]", update: "i8[8,1,128]"}
