opcheck: 2
name: ScatterNdUpdate
summary: Overwrites the slices of a tensor that indices name, in place, as when new tokens go into a flattened KV cache.
upstream: ops-nn v8.5.0, v9.0.0, v9.1.0 and master of August 2026 (9.2), index/scatter_nd_update
releases: [8.5, 9.0, 9.1, 9.2]
include: [_scatter_nd.yaml]
socs: [ascend910b, ascend910_93, ascend950, ascend310p]
drift:
  socs: aclnn and torch_npu also serve ascend310p, whose def file is not public.

dtypes:
  - {T: [float16, float32, bool]}
  - {T: [bfloat16, int8, int64], socs: [ascend910b, ascend910_93, ascend950]}
  - {T: [int16, int32], socs: [ascend910b, ascend910_93], since: 9.0}
  - {T: [float8_e4m3fn, float8_e5m2], socs: [ascend950], since: 9.0}
  - {T: float8_e8m0, socs: [ascend950], since: 9.0, until: 9.0}
  - {T: [uint8, hifloat8], socs: [ascend950], since: 9.1}

rules:
  index-ranks:
    socs: [ascend950]
    when: not idle
    after: index-within-rank
    require: indices.rank >= 2 and K <= 7
    message: "indices is {indices.shape}, but needs two axes or more, the last at most 7"
    hint: give indices a leading axis, or merge axes of var
    says: [The number of dimensions must be, rankSize must be in the range]
    fails: {indices: "i32[1]", updates: "f16[8]"}

unchecked:
  - {socs: [ascend310p], message: this chip's tiling is not public}

apis:
  aclnnScatterNdUpdate:
    signature: (Tensor! varRef, Tensor indices, Tensor updates)
  npu_scatter_nd_update_:
    signature: (Tensor(a!) self, Tensor indices, Tensor updates) -> Tensor(a!)
    with: {var: self}
  npu_scatter_nd_update:
    like: npu_scatter_nd_update_
    signature: (Tensor self, Tensor indices, Tensor updates) -> Tensor

examples:
  rows:
    call: {var: "f16[20,8]", indices: "i32[4,1]", updates: "f16[4,8]"}
    gives: {var: "f16[20,8]"}
  blocks-and-places:
    call: {var: "i8[5,16,8]", indices: "i64[2,3,2]", updates: "i8[2,3,8]"}
  qwen3-235b:
    doc: The keys of 8 tokens.
    api: npu_scatter_nd_update_
    call: {self: "bf16[256,4,128]", indices: "i64[8,1]", updates: "bf16[8,4,128]"}
    gives: {var: "bf16[256,4,128]"}
