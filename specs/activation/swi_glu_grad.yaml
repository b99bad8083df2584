opcheck: 2
name: SwiGluGrad
summary: The gradient of SwiGlu.
doc: Except on ascend950, tiling never looks at y_grad, and the kernel reads past the end of one that is too short.
releases: [8.5, 9.0, 9.1, 9.2]
include: [_swi_glu.yaml]

inputs:
  y_grad:
    dtype: T
    shape:
      - {when: "surely(not -x.rank <= dim < x.rank or x.shape[dim] % 2 != 0)", is: [...]}
      - {socs: [ascend950], is: [...halved]}
      - any: [[...halved], [...]]
    says: [of y_grad must be equal to Shape, "The shape dims of y_grad, x must be the same"]
  x: {dtype: T, shape: [...], typical: {spread: [0.5, 4]}}

outputs:
  x_grad: {dtype: T, shape: x.shape}

rules:
  halves-aligned: {fails: {y_grad: "f16[4,24]", x: "f16[4,48]"}}
  kernel-not-empty: {fails: &empty {y_grad: "f16[0,32]", x: "f16[0,64]"}}
  not-empty: {fails: {example: aclnn, with: *empty}}
  gradient:
    socs: [ascend910b, ascend910_93, ascend310p]
    after: [dim-in-range, even-split]
    rules:
      half-of-x:
        require: y_grad.numel * 2 == x.numel and (y_grad.rank != x.rank or y_grad.shape == halved)
        message: "y_grad is {y_grad.shape}, but SwiGlu's result for this x is {halved}"
        hint: pass the gradient of SwiGlu's result, with the dim that it was given
        fails: {y_grad: "f16[4,64]"}
      same-rank:
        severity: warning
        after: half-of-x
        require: y_grad.rank == x.rank
        message: "y_grad has {y_grad.rank} axes and x has {x.rank}, which the docs forbid"
        hint: reshape y_grad to the shape of SwiGlu's result
        fails: {y_grad: "f16[128]"}

apis:
  aclnnSwiGluGrad:
    signature: (Tensor yGrad, Tensor x, int dim, Tensor! out)
  npu_swiglu_backward:
    signature: (Tensor grad_output, Tensor self, int dim=-1) -> Tensor
    with: {y_grad: grad_output, x: self}

reference: {function: "opcheck.reference.activation.swiglu:swiglu_grad", widen: false}

examples:
  basic:
    call: {y_grad: "f16[4,32]", x: "f16[4,64]"}
    gives: {x_grad: "f16[4,64]"}
  inner-axis:
    call: {y_grad: "bf16[3,3,5]", x: "bf16[3,6,5]", dim: 1}
    gives: {x_grad: "bf16[3,6,5]"}
  aclnn: {api: aclnnSwiGluGrad, like: basic}
