opcheck: 2
name: Scatter
summary: Writes each sequence's new tokens into an unpaged KV cache, from its own position along one axis (scatter_update).
doc: It is not PyTorch's scatter, which is ScatterElements. The tiling for Atlas A2 and A3 is not public, so their limits are aclnn's and its manual's.
upstream: ops-nn v8.5.0, v9.0.0, v9.1.0 and master of August 2026 (9.2), index/scatter
releases: [8.5, 9.0, 9.1, 9.2]
include: [_caveats.yaml]
socs: [ascend910b, ascend910_93, ascend950]
sizes: {B: sequences}
drift:
  socs: Only the def file for ascend950 is public.
  reduce: aclnn always passes update.

let:
  along: axis % var.rank

dtypes:
  - {T: [float16, bfloat16, float32, int8, int32]}
  - {T: uint8, socs: [ascend950]}
  - {T: [hifloat8, float8_e4m3fn, float8_e5m2], socs: [ascend950], since: 9.0}

inputs:
  var: {dtype: T, shape: [rows, _, ...], says: [data not implemented for]}
  indices:
    doc: For each sequence, where its tokens start along axis; or its row of var, and that start.
    dtype: [int32, int64]
    shape:
      - {when: indices.rank == 0 and B == 1, is: []}
      - {when: indices.rank == 2, is: [B, 2]}
      - is: [B]
    typical: {make: "opcheck.reference.cache.typical:starts_in_rows"}
    says:
      - dimension of indices should be
      - batch axis of updates should be 1
      - the shape of 2nd axis must be 2
      - 1st axis of updates must be equal to the same axis of indices
  updates: {dtype: T, shape: [B, ...], says: [The dtype of x must be the same as updates]}

attrs:
  reduce: {type: string, default: update, choices: [update, none], words: {"": none}}
  axis: {type: int, default: 0, doc: The axis of the positions. It has to be given.}

outputs:
  var: {dtype: T, shape: var.shape, standard: exact}

rules:
  not-empty:
    require: var.numel > 0 and updates.numel > 0
    message: "var is {var.shape} and updates is {updates.shape}, but neither may be empty"
    hint: skip the call when there is nothing to write
    says: [input tensors can not be empty tensor, do not support empty tensors]
    fails: {updates: "f16[2,3,0,8]"}
  axis-of-positions:
    require: axis != 0 and -var.rank < axis < var.rank
    message: "axis is {axis}, but must be one of the {var.rank} axes of var, and not the first, which holds the sequences"
    suggest: {axis: -2}
    says: [The value of axis must less than the shape dims of x]
    fails: {axis: 0}
  same-rank:
    require: updates.rank == var.rank
    message: "updates has {updates.rank} axes, but var has {var.rank}"
    hint: keep the axis of the positions, even for one token
    says: [dimension of data and updates should equal, The shape dims of x and updates must be the same]
    fails: {updates: "f16[2,3,8]"}
  other-axes-agree:
    after: [axis-of-positions, same-rank, not-empty]
    require: updates.shape[1:along] == var.shape[1:along] and updates.shape[along + 1:] == var.shape[along + 1:]
    message: "updates is {updates.shape} and var is {var.shape}, but only the first axis and axis {along} may differ"
    suggest: {updates: "[B] + var.shape[1:along] + [updates.shape[along]] + var.shape[along + 1:]"}
    says: [axis of updates must be equal to the same axis of x]
    fails: {updates: "f16[2,4,1,8]"}
  rows-fit:
    after: not-empty
    require: B <= rows
    message: "updates has {B} sequences, but var has room for {rows}"
    says: [The 1st axis of updates must be less than or equal to that of x]
    fails: {var: "f16[1,3,16,8]"}
  tokens-fit:
    doc: Nothing checks this, and the write runs past the row.
    after: [axis-of-positions, same-rank, not-empty]
    require: updates.shape[along] <= var.shape[along]
    message: "updates has {updates.shape[along]} positions along axis {along}, but var has room for {var.shape[along]}"
    hint: allocate a longer cache
    fails: {updates: "f16[2,3,17,8]"}
  indices-fit-buffer:
    socs: [ascend910b, ascend910_93]
    caveat: docs
    require: indices.numel * bytes(indices.dtype) + 224 <= 196352
    message: "indices take {indices.numel * bytes(indices.dtype)} bytes, more than the on-chip buffer has room for"
    hint: split the sequences over several calls
    fails: {var: "f16[50000,3,16,8]", indices: "i32[50000]", updates: "f16[50000,3,1,8]"}
  eight-axes:
    caveat: docs
    require: var.rank <= 8
    message: "var has {var.rank} axes, over the limit of 8"
    hint: merge neighbouring axes
    fails: {var: "f16[2,1,1,1,1,1,3,16,8]", updates: "f16[2,1,1,1,1,1,3,1,8]"}

apis:
  aclnnInplaceScatterUpdate:
    signature: (Tensor! data, Tensor indices, Tensor updates, int axis)
    with: {var: data}
  torch_npu.scatter_update_:
    signature: (Tensor(a!) self, Tensor indices, Tensor updates, int axis) -> Tensor(a!)
    with: {var: self}
  torch_npu.scatter_update:
    like: torch_npu.scatter_update_
    signature: (Tensor self, Tensor indices, Tensor updates, int axis) -> Tensor

reference: {function: opcheck.reference.cache.by_index:scatter, widen: false}

examples:
  decode:
    call: {var: "f16[2,3,16,8]", indices: "i32[2]", updates: "f16[2,3,1,8]", axis: -2}
    gives: {var: "f16[2,3,16,8]"}
  chosen-rows:
    call: {var: "i8[5,16,8]", indices: "i64[2,2]", updates: "i8[2,4,8]", axis: 1}
  qwen3-5:
    doc: One token's keys for each of 4 sequences.
    api: torch_npu.scatter_update_
    call: {self: "bf16[4,2,64,256]", indices: "i64[4]", updates: "bf16[4,2,1,256]", axis: -2}
