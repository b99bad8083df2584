# Writing slices by index, as CANN's ScatterNdUpdate and vLLM Ascend's ScatterNdUpdateV2 both do.
include: [_caveats.yaml]
sizes: {K: indexed axes}

let:
  wanted: picks + var.shape[K:]
  # aclnn returns before it looks at any shape when there is nothing to write.
  idle: surely(indices.numel == 0 and updates.numel == 0)

inputs:
  var: {dtype: T, says: [varRef not implemented for]}
  indices:
    doc: Along its last axis, a place in the first axes of var.
    dtype: [int32, int64]
    shape: [...picks, K]
    typical: {make: "opcheck.reference.cache.typical:distinct_places"}
    says: [indices not implemented for]
  updates: {dtype: T, says: [should be in same with varRef dtype, updates and var must have the same dtype]}

attrs:
  use_locking: {type: bool, default: false, doc: It has no effect.}

outputs:
  var: {dtype: T, shape: var.shape, standard: exact}

rules:
  places:
    doc: The shapes. Atlas A2 and A3 check none of them, and read or write the wrong memory.
    when: not idle
    rules:
      index-within-rank:
        require: 1 <= K <= var.rank
        message: "indices' last axis is {K}, but it counts the axes of var that are indexed, from 1 to {var.rank}"
        suggest: {indices: "indices.shape + [1]"}
        hint: for a list of rows, add a last axis of 1
        says: [var dimension count must be, rankSize must be in the range]
        fails: {indices: "i32[4]"}
      somewhere-to-write:
        after: index-within-rank
        require: prod(var.shape[:K]) > 0 or indices.numel == 0
        message: "var is empty ({var.shape}), so no index can be in range"
        hint: allocate var first
        says: [varShapeSize must be greater than 0]
        fails: {var: "f16[0,8]"}
      slice-for-each-index:
        doc: Only the order of the elements matters on Atlas A2 and A3, so other groupings of the same axes, and spare slices, do no harm.
        after: index-within-rank
        require: >-
          updates.shape == wanted or (soc != 'ascend950' and any(prod(updates.shape[:cut]) >= prod(picks)
          and prod(updates.shape[cut:]) == prod(var.shape[K:]) for cut in range(updates.rank + 1)))
        message: "updates is {updates.shape}, but indices {indices.shape} into var {var.shape} need {wanted}"
        suggest: {updates: wanted}
        says: [The trailing dimension counts of updateRank and outputRank must match]
        fails: {updates: "f16[4,6]"}
      documented-shapes:
        socs: [ascend910b, ascend910_93]
        caveat: docs
        after: [index-within-rank, slice-for-each-index]
        require: updates.shape == wanted
        message: "updates is {updates.shape}, not {wanted}"
        suggest: {updates: wanted}
        fails: {updates: "f16[4,1,8]"}
      documented-ranks:
        socs: [ascend910b, ascend910_93]
        caveat: docs
        after: index-within-rank
        require: indices.rank >= 2 and K <= 7 and var.rank <= 8
        message: "indices is {indices.shape} and var is {var.shape}, but indices should have two axes or more, the last at most 7, and var at most 8"
        hint: give indices a leading axis, or merge axes of var
        fails: {indices: "i32[1]", updates: "f16[8]"}

reference: {function: opcheck.reference.cache.by_index:scatter_nd_update, widen: false}
