opcheck: 2
name: SoftmaxV2
summary: exp(x), scaled to sum to 1 along an axis.
include: [_eight_axes.yaml]

dtypes:
  - {T: [float16, float32, float64]}
  - {T: bfloat16, socs: [ascend910b, ascend910_93, ascend950]}

let:
  # A scalar is taken as if it had one axis.
  axis_count: max(x.rank, 1)

inputs:
  x: {dtype: T, shape: [...sizes], says: [self not implemented for], typical: {spread: [0.5, 4], along: axes, shift: 100}}

attrs:
  axes: {type: list_int, default: [-1], doc: A negative axis counts from the end.}
  half_to_float: {type: bool, default: false, doc: Whether a float16 x gives a float32 y.}

outputs:
  y: {dtype: float32 if T == float16 and half_to_float else T, shape: [...sizes]}

rules:
  axes-in-range:
    for: axis in axes
    require: -axis_count <= axis < axis_count
    message: "axes names {axis}, but x has {x.rank} axes"
    suggest: {axes: "[-1]"}
    says: [not in the range of input size]
    fails: {axes: [3]}
  one-axis:
    socs: [ascend950]
    require: len(axes) == 1
    message: "axes is {axes}, but this chip takes exactly one"
    hint: merge neighbouring axes with a reshape
    fails: {axes: [1, 2]}
  widens-float16-only:
    socs: [ascend950]
    require: T == float16 or not half_to_float
    message: "half_to_float is for a float16 x, not {T}"
    fails: {x: "f32[2,3,4]", half_to_float: true}

unchecked:
  - when: surely(len(axes) != 1) and soc != 'ascend950'
    message: the sources don't say which sets of several axes this chip takes

apis:
  aclnnSoftmax:
    signature: (Tensor self, int dim, Tensor! out)
    with: {x: self, axes: dim}
  torch.softmax:
    like: aclnnSoftmax
    signature: (Tensor self, int dim, ScalarType? dtype=None) -> Tensor
    unchecked:
      - {when: present(dtype) and dtype != self.dtype, message: it casts self to dtype before the operator sees it}

reference: opcheck.reference.plain.reduction:softmax

examples:
  basic:
    call: {x: "f16[2,3,4]"}
    gives: {y: "f16[2,3,4]"}
  widened:
    call: {x: "f16[5,7]", axes: [0], half_to_float: true}
    gives: {y: "f32[5,7]"}
