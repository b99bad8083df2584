opcheck: 2
name: AddRmsNorm
summary: Adds a residual, then applies RmsNorm to the sum.
upstream: ops-nn norm/add_rms_norm, at v8.5.0, v9.0.0, v9.1.0 and e5c3fa932
releases: [8.5, 9.0, 9.1, 9.2]
include: [_add_rms_norm.yaml, _epsilon.yaml]

dtypes:
  - {T: [float16, float32]}
  - {T: bfloat16, socs: [ascend910b, ascend910_93, ascend950]}

let:
  # From 9.0, aclnn answers an empty call without the kernel.
  skips_empty: [{until: 8.5, is: "False"}, {is: level != 'kernel'}]

inputs: {x1: {}, x2: {}, gamma: {}}

outputs:
  y: {dtype: T, shape: x1.shape}
  rstd: {dtype: float32, shape: [...rows, ...ones], doc: "1 / sqrt(mean square + epsilon).", rounded_to: T}
  x: {dtype: T, shape: x1.shape, doc: x1 + x2.}

rules:
  short-rows: null
  not-empty:
    when: not skips_empty
    require: x1.numel > 0
    message: "x1 is empty ({x1.shape})"
    hint: skip the call; from CANN 9.0, aclnnAddRmsNorm does so itself
    says: [x1 cannot be an empty tensor, Input x1 shape can not be 0]
    fails: {x1: "f16[0,32]", x2: "f16[0,32]"}

unchecked:
  - when: level == 'aclnn' and surely(gamma.shape == (1, x1.shape[-1]) and x1.shape[-2:] != gamma.shape)
    since: 9.0
    message: a gamma of one row is right only if rstdOut is null, which is not checked
    waives: [shape]

apis:
  aclnnAddRmsNorm:
    signature: (Tensor x1, Tensor x2, Tensor gamma, float epsilon, Tensor! yOut, Tensor!? rstdOut, Tensor!? xOut)
  npu_add_rms_norm:
    signature: (Tensor x1, Tensor x2, Tensor gamma, float epsilon=1e-06) -> (Tensor, Tensor, Tensor)

reference: opcheck.reference.norm.last_axes:add_rms_norm

examples:
  basic:
    call: {x1: "f16[4,32]", x2: "f16[4,32]", gamma: "f16[32]"}
    gives: {y: "f16[4,32]", rstd: "f32[4,1]", x: "f16[4,32]"}
  two-axes:
    call: {x1: "bf16[3,4,16]", x2: "bf16[3,4,16]", gamma: "bf16[4,16]", epsilon: 1e-5}
    gives: {y: "bf16[3,4,16]", rstd: "f32[3,1,1]", x: "bf16[3,4,16]"}
