opcheck: 2
name: RepeatInterleave
summary: Repeats each slice along an axis, and keeps its copies together.
aliases: [RepeatInterleaveV2]
include: [_eight_axes.yaml]

drift:
  axis: The def file's default is 1000, which InferShape refuses.
  output_size: An argument of the functions, which allocate y before the operator runs.

dtypes:
  - {T: [float16, float32, int8, uint8, int16, int32, int64, bool]}
  - {T: bfloat16, socs: [ascend910b, ascend910_93, ascend950]}
  - {T: [uint16, uint32, uint64], socs: [ascend950]}

let:
  may_flatten: false
  # With this trait, what is repeated is 0, 1, 2 and so on.
  counts_up: false
  extents: sizes if present(axis) else [x.numel]
  along: axis % max(x.rank, 1) if present(axis) else 0
  slices: extents[along]
  total: slices * repeats.values[0] if repeats.numel == 1 else sum(repeats.values)
  length: output_size if present(output_size) and not surely(known(total)) else total

inputs:
  x: {dtype: T, shape: [...sizes], says: [self not implemented for]}
  repeats:
    doc: How many copies to make of each slice, or one number for all.
    dtype: [int32, int64]
    values: true
    typical: {make: opcheck.reference.plain.movement:typical_repeats}
    says: [repeats not implemented for, repeats has to be Long or Int tensor]

attrs:
  axis: {type: int, default: null, doc: "A negative axis counts from the end. Without one, a function flattens x."}
  output_size: {type: int, default: null, doc: "The length of y along the axis. Only the functions have it."}

outputs:
  y:
    dtype: T
    shape: ["...extents[:along]", length, "...extents[along + 1:]"]
    standard: exact

rules:
  needs-axis:
    require: present(axis) or may_flatten
    message: axis is missing
    hint: name the axis; to repeat every element, flatten x and pass 0
    says: [axisAttr is 1000]
    fails: {axis: null}
  axis-in-range:
    require: -x.rank <= axis < x.rank
    message: "axis is {axis}, but x has {x.rank} axes"
    hint: the axes are counted from 0
    says: [Dimension out of range, but tensor has no dimensions, dim value is not in valid range, axis is invalid, axisAttr is ... not support]
    fails: {axis: 2}
  flat-repeats:
    require: repeats.rank == 1 or (repeats.rank == 0 and not counts_up) or (api == 'aclnnRepeatInterleaveTensor' and repeats.numel == 0)
    message: "repeats has {repeats.rank} axes, but must be flat"
    suggest: {repeats: "[repeats.numel]"}
    says: [repeats should be 1D tensor, repeats must be an empty tensor / 1D tensor, only accept 1D vector as repeat]
    fails: {repeats: "i64[1,1]"}
  a-count-for-each-slice:
    after: [needs-axis, axis-in-range, flat-repeats]
    require: repeats.numel in (1, slices)
    message: "repeats holds {repeats.numel} numbers, but there are {slices} slices to repeat"
    hint: pass one number for each slice, or one for all
    says:
      - repeats must be size 1 or have the same size
      - must be 1 or the number of elements in tensor self
      - repeats must have the same size as input along dim
      - repeats shape should be 1 or a scalar
    fails: {repeats: [1, 2]}
  counts-not-negative:
    require: not surely(any(n < 0 for n in repeats.values))
    message: "repeats holds {min(repeats.values)}"
    hint: pass 0 to drop a slice
    says: [can not be negative, repeats cannot be negative]
    fails: {repeats: -1}
  size-not-negative:
    require: output_size >= 0
    message: "output_size is {output_size}"
    hint: pass the number of copies in all
    fails: {example: torch, with: {repeats: "i64[3]", output_size: -1}}
  size-is-the-total:
    doc: Where the counts lie on the device, nothing checks this, and the kernel writes past y or leaves part of it.
    after: [needs-axis, axis-in-range, a-count-for-each-slice, counts-not-negative, size-not-negative]
    when: present(output_size) and x.numel != 0
    require: not surely(output_size != total or (repeats.numel == 1 and output_size % slices != 0))
    message: "output_size is {output_size}, which is not the number of copies that repeats makes of {slices} slices"
    suggest: {output_size: total}
    says: [Allocated size does not match required size]
    fails: {example: torch, with: {output_size: 5}}

apis:
  aclnnRepeatInterleaveWithDim:
    signature: (Tensor self, Tensor repeats, int dim, int outputSize, Tensor! out)
    with: {x: self, axis: dim}
  aclnnRepeatInterleaveIntWithDim:
    like: aclnnRepeatInterleaveWithDim
    signature: (Tensor self, int repeats, int dim, int outputSize, Tensor! out)
  aclnnRepeatInterleave:
    signature: (Tensor self, Tensor repeats, int outputSize, Tensor! out)
    with: {x: self}
    traits: [may_flatten]
  aclnnRepeatInterleaveInt:
    like: aclnnRepeatInterleave
    signature: (Tensor self, int repeats, int outputSize, Tensor! out)
  aclnnRepeatInterleaveTensor:
    signature: (Tensor repeats, int outputSize, Tensor! out)
    with: {x: (repeats)}
    traits: [may_flatten, counts_up]
  torch.ops.aten.repeat_interleave.self_Tensor:
    signature: (Tensor self, Tensor repeats, int? dim=None, *, SymInt? output_size=None) -> Tensor
    with: {x: self, axis: dim}
    traits: [may_flatten]
  torch.ops.aten.repeat_interleave.self_int:
    like: torch.ops.aten.repeat_interleave.self_Tensor
    signature: (Tensor self, SymInt repeats, int? dim=None, *, SymInt? output_size=None) -> Tensor
  torch.ops.aten.repeat_interleave.Tensor:
    like: aclnnRepeatInterleaveTensor
    signature: (Tensor repeats, *, SymInt? output_size=None) -> Tensor

reference: {function: opcheck.reference.plain.movement:repeat_interleave, widen: false}

examples:
  basic:
    call: {x: "f16[3,4]", repeats: 2, axis: 1}
    gives: {y: "f16[3,8]"}
  uneven:
    call: {x: "i32[3,4]", repeats: [2, 0, 3], axis: 0}
    gives: {y: "i32[5,4]"}
  torch:
    api: torch.ops.aten.repeat_interleave.self_Tensor
    call: {self: "f32[3,4]", repeats: [1, 2, 3], dim: 0, output_size: 6}
    gives: {y: "f32[6,4]"}
  qwen3:
    doc: Qwen3-32B's 8 key heads, repeated for its 64 query heads.
    api: torch.ops.aten.repeat_interleave.self_int
    call: {self: "bf16[1,8,16,128]", repeats: 8, dim: 1}
    gives: {y: "bf16[1,64,16,128]"}
