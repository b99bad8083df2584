opcheck: 2
name: RmsNorm
summary: Divides each row by its root mean square, and weights it.
upstream: ops-nn norm/rms_norm, at v8.5.0, v9.0.0, v9.1.0 and e5c3fa932
releases: [8.5, 9.0, 9.1, 9.2]
include: [_rms_norm_of_x.yaml]

dtypes:
  - {T: float16, TGamma: float16}
  - {T: float32, TGamma: float32}
  - {T: float16, TGamma: float32, socs: [ascend910b, ascend910_93, ascend950]}
  - {T: bfloat16, TGamma: [bfloat16, float32], socs: [ascend910b, ascend910_93, ascend950]}

inputs: {x: {}, gamma: {}}

rules:
  short-rows: {fails: {x: "f16[2,3,8]", gamma: "f16[8]"}}

apis:
  aclnnRmsNorm:
    signature: (Tensor x, Tensor gamma, float epsilon, Tensor! yOut, Tensor! rstdOut)
  npu_rms_norm:
    signature: (Tensor self, Tensor gamma, float epsilon=1e-06) -> (Tensor, Tensor)
    with: {x: self}
    gradient:
      function: npu_rms_norm_backward
      with: {dy: y.grad}
      gives: [self, gamma]

reference: {function: opcheck.reference.norm.last_axes:rms_norm_in_blocks, widen: false}

examples:
  basic:
    call: {x: "f16[2,3,32]", gamma: "f16[32]"}
    gives: {y: "f16[2,3,32]", rstd: "f32[2,3,1]"}
  two-axes:
    doc: As many axes are normalised as gamma has.
    call: {x: "bf16[3,4,16]", gamma: "f32[4,16]", epsilon: 1e-5}
    gives: {y: "bf16[3,4,16]", rstd: "f32[3,1,1]"}
