opcheck: 1
name: GatherV2
summary: Picks slices along one axis by index, as an embedding look-up does.
include: [_moves_data.yaml, _eight_axes.yaml]

let:
  rare_dtypes: [float8_e8m0, complex32]
  most_axes: max(x.rank, indices.rank)
  along: axis.values[0] % max(x.rank, 1)
  batch_axes: batch_dims + indices.rank if batch_dims < 0 else batch_dims

inputs:
  indices:
    dtype: [int32, int64]
    shape: [...picks]
    contents: {range: ["-sizes[along] if negative_index_support else 0", "sizes[along] - 1"]}
  axis: {dtype: [int32, int64], values: true, doc: One number. A negative axis counts from the end.}

attrs:
  batch_dims: {type: int, default: 0, doc: How many leading axes x and indices share.}
  negative_index_support: {type: bool, default: false, doc: Whether a negative index counts from the end.}

outputs:
  y:
    dtype: T
    shape: ["...sizes[:along]", "...picks[batch_axes:]", "...sizes[along + 1:]"]
    standard: exact

rules:
  one-axis:
    require: axis.numel == 1
    message: "axis holds {axis.numel} numbers, and must hold one"
    hint: gather along one axis at a time
    fails: {axis: [0, 1]}
  axis-in-range:
    after: one-axis
    require: -x.rank <= axis.values[0] < x.rank
    message: "axis is {axis.values[0]}, but x has {x.rank} axes"
    hint: the axes are counted from 0
    says: [not in valid range, Dimension out of range]
    fails: {axis: 2}
  batch-before-axis:
    after: [one-axis, axis-in-range]
    require: batch_dims == 0 or 0 <= batch_axes <= min(along, indices.rank)
    message: "batch_dims is {batch_dims}, but the shared axes must lie within indices' {indices.rank}, and before axis {along}"
    suggest: {batch_dims: 0}
    fails: {batch_dims: 1}
  batch-sizes-agree:
    after: [one-axis, axis-in-range, batch-before-axis]
    when: batch_dims != 0
    require: x.shape[:batch_axes] == indices.shape[:batch_axes]
    message: "x starts with {x.shape[:batch_axes]}, but indices with {indices.shape[:batch_axes]}"
    suggest: {indices: "x.shape[:batch_axes] + indices.shape[batch_axes:]"}
    fails: {example: batched, with: {indices: "i64[4,2]"}}
  something-to-pick:
    after: [one-axis, axis-in-range]
    when: x.rank > 0
    require: x.shape[along] > 0 or indices.numel == 0
    message: "axis {along} of x is empty, so no index can be in range"
    hint: skip the call when x is empty
    fails: {x: "f16[0,8]"}
  flat-index:
    when: api == 'aclnnIndexSelect'
    require: indices.rank <= 1
    message: "aclnnIndexSelect takes a flat index, not one of {indices.rank} axes"
    suggest: {indices: "[indices.numel]"}
    says: [should not greater than 1]
    fails: {api: aclnnIndexSelect, with: {}}

unchecked:
  - {when: "api != '' and surely(x.rank == 0)", message: the aclnn functions treat a scalar x apart, waives: [axis-in-range]}

apis:
  aclnnGatherV2:
    order: [self, dim, index]
    returns: [y]
    rename: &torch-names {self: x, input: x, dim: axis, index: indices, out: y}
  aclnnIndexSelect:
    order: [self, dim, index]
    returns: [y]
    rename: *torch-names
  aclnnEmbedding:
    order: [weight, indices]
    returns: [y]
    rename: {weight: x}
    sets: {axis: 0}

reference: {function: opcheck.reference.movement:gather, widen: false}

examples:
  embedding:
    call: {x: "f16[50,8]", indices: "i32[2,3]", axis: 0}
    gives: {y: "f16[2,3,8]"}
  batched:
    call: {x: "f32[3,9,4]", indices: "i64[3,2]", axis: 1, batch_dims: 1, negative_index_support: true}
    gives: {y: "f32[3,2,4]"}
