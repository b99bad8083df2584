# Element-wise on two tensors, which broadcast.
include: [_eight_axes.yaml]

let:
  most_axes: max(x1.rank, x2.rank)
  common: promote(x1.dtype, x2.dtype)

inputs:
  x1: {dtype: T1}
  x2: {dtype: T2, doc: "Where an aclnn function takes a number here, pass a tensor of shape []."}

outputs:
  y: {dtype: common, shape: "broadcast(x1.shape, x2.shape)"}

rules:
  at-most-eight-axes:
    fails: {x1: "f16[1,1,1,1,1,1,2,3,4]"}

  shapes-broadcast:
    for: axis, a, b in zip(range(-1, -65, -1), reversed(x1.shape), reversed(x2.shape))
    require: a == b or a == 1 or b == 1
    message: "x1 {x1.shape} and x2 {x2.shape} do not broadcast: on axis {axis}, {a} is not {b}, and neither is 1"
    hint: shapes line up from the right; reshape one side to put a 1 where it should repeat
    says: [cannot broadcast, must match the size of tensor]
    fails: {x2: "f16[5]"}

  same-dtype:
    doc: The aclnn functions cast both sides to a common dtype first. The operator itself does not.
    when: api == ''
    require: x1.dtype == x2.dtype or mixes
    message: "x1 is {x1.dtype} and x2 is {x2.dtype}, for which there is no kernel"
    hint: cast them to one dtype, or make the call under its aclnn name, which does so
    suggest: {x1: common, x2: common}
    fails: {x2: "i32[4]"}

examples:
  broadcast:
    call: {x1: "f16[2,3,4]", x2: "f16[4]"}
    gives: {y: "f16[2,3,4]"}
  both-ways:
    call: {x1: "f32[5,1]", x2: "f32[1,7]"}
    gives: {y: "f32[5,7]"}
  scalar:
    call: {x1: "f32[6]", x2: "f32[]"}
    gives: {y: "f32[6]"}
