opcheck: 2
name: SwiGlu
summary: Cuts x in two, and multiplies the second half by Swish of the first.
releases: [8.5, 9.0, 9.1, 9.2]
include: [_swi_glu.yaml]

inputs:
  x: {dtype: T, shape: [...], typical: {spread: [0.5, 4]}}

outputs:
  y: {dtype: T, shape: halved}

rules:
  halves-aligned: {fails: {x: "f16[4,48]"}}
  kernel-not-empty: {socs: [ascend910b, ascend910_93, ascend310p], fails: {x: "f16[0,64]"}}
  not-empty: {socs: [ascend310p], fails: {example: aclnn, with: {x: "f16[0,64]"}}}

apis:
  aclnnSwiGlu:
    signature: (Tensor x, int dim, Tensor! out)
  npu_swiglu:
    signature: (Tensor self, int dim=-1) -> Tensor
    with: {x: self}
    gradient:
      function: npu_swiglu_backward
      with: {grad_output: y.grad}
      gives: [self]

reference: {function: "opcheck.reference.activation.swiglu:swiglu", widen: false}

examples:
  basic:
    call: {x: "f16[4,64]"}
    gives: {y: "f16[4,32]"}
  inner-axis:
    call: {x: "bf16[3,6,5]", dim: 1}
    gives: {y: "bf16[3,3,5]"}
  aclnn: {api: aclnnSwiGlu, like: basic}
