opcheck: 2
name: RmsNorm
summary: Divides each row by its root mean square, and weights it.
upstream: ops-nn norm/rms_norm, at v8.5.0, v9.0.0, v9.1.0 and e5c3fa932
releases: [8.5, 9.0, 9.1, 9.2]
include: [_rms_norm.yaml, _epsilon.yaml]

dtypes:
  - {T: float16, TGamma: float16}
  - {T: float32, TGamma: float32}
  - {T: float16, TGamma: float32, socs: [ascend910b, ascend910_93, ascend950]}
  - {T: bfloat16, TGamma: [bfloat16, float32], socs: [ascend910b, ascend910_93, ascend950]}

inputs:
  x: {dtype: T, shape: [...leading, H], typical: {spread: [0.001, 8], along: "range(-gamma.rank, 0)"}}
  gamma:
    dtype: TGamma
    says:
      - The shape of input gamma must be the same as the shape consisting of the last
      - The shape dim of input gamma must be less than or equal to that of input x
      - x dim num should not be smaller than gamma dim num
      - gamma shape is not equal dy last few dim
      - gamma's dim num should not greater than input x
      - Input gamma cannot be an empty tensor
      - Input gamma shape can not be 0

outputs:
  y: {dtype: T, shape: x.shape}
  rstd: {dtype: float32, shape: [...rows, ...ones], doc: "1 / sqrt(mean square + epsilon)."}

rules:
  rank-limit: {fails: {x: "f16[1,1,1,1,1,1,2,3,32]"}}
  short-rows: {fails: {x: "f16[2,3,8]", gamma: "f16[8]"}}
  not-empty:
    require: x.numel > 0
    message: "x is empty ({x.shape})"
    hint: skip the call when there is nothing to normalise
    says: [Input x cannot be an empty tensor, Input x shape can not be 0]
    fails: {x: "f16[0,3,32]"}

apis:
  aclnnRmsNorm:
    signature: (Tensor x, Tensor gamma, float epsilon, Tensor! yOut, Tensor! rstdOut)
  npu_rms_norm:
    signature: (Tensor self, Tensor gamma, float epsilon=1e-06) -> (Tensor, Tensor)
    with: {x: self}

reference: {function: opcheck.reference.norm.last_axes:rms_norm_in_blocks, widen: false}

examples:
  basic:
    call: {x: "f16[2,3,32]", gamma: "f16[32]"}
    gives: {y: "f16[2,3,32]", rstd: "f32[2,3,1]"}
  two-axes:
    doc: As many axes are normalised as gamma has.
    call: {x: "bf16[3,4,16]", gamma: "f32[4,16]", epsilon: 1e-5}
    gives: {y: "bf16[3,4,16]", rstd: "f32[3,1,1]"}
