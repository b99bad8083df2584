opcheck: 2
name: RmsNormGrad
summary: The gradient of RmsNorm, from the saved rstd.
upstream: ops-nn norm/rms_norm_grad, at v8.5.0, v9.0.0, v9.1.0 and e5c3fa932
releases: [8.5, 9.0, 9.1, 9.2]
include: [_rms_norm.yaml]

dtypes:
  - {T: float16, TGamma: float16}
  - {T: float32, TGamma: float32}
  - {T: float16, TGamma: float32, socs: [ascend910b, ascend910_93, ascend950]}
  - {T: bfloat16, TGamma: [bfloat16, float32], socs: [ascend910b, ascend910_93, ascend950]}

inputs:
  dy:
    dtype: T
    shape: [...leading, H]
    says:
      - The shape dims of input dy and input x must be the same
      - The shapes of input x and input dy must be the same
      - Input dy/x shape
  x:
    dtype: T
    shape: [...leading, H]
    typical: {spread: [0.001, 8], along: "range(-gamma.rank, 0)"}
    says: [The dtypes of input x and input dy must be the same]
  rstd:
    doc: One value for each row. Trailing axes of size 1 may be added or left out.
    dtype: float32
    shape: {any: [[...rows, ...ones], [...]]}
    typical: {from: RmsNorm.rstd}
  gamma:
    dtype: TGamma
    says:
      - The shape of input gamma must be the same as the shape consisting of the last
      - The shape dim of input gamma must be less than or equal to that of input
      - gamma shape is not equal dy last few dim
      - gamma's dim num should not greater than input x
      - The dtype of input gamma must be FLOAT or the same as

outputs:
  dx: {dtype: T, shape: dy.shape}
  dgamma: {dtype: float32, shape: gamma.shape}

rules:
  rank-limit:
    fails: {dy: "f16[2,3,1,1,1,1,1,1,32]", x: "f16[2,3,1,1,1,1,1,1,32]"}
  short-rows: {fails: {dy: "f16[2,3,8]", x: "f16[2,3,8]", gamma: "f16[8]"}}
  rstd-for-each-row:
    require: rstd.numel == prod(rows) and all(a == b for a, b in zip(rstd.shape, rows))
    message: "rstd is {rstd.shape}, but the rows of x are laid out as {rows}"
    hint: pass the rstd that RmsNorm gave for this x
    says: [The shape of input rstd must be the same as the shape consisting of the first, Rstd shape invalid, Input rstd shape]
    fails: {rstd: "f32[6,1]"}
  rows-not-empty:
    require: gamma.numel > 0
    message: "the rows are empty (gamma is {gamma.shape})"
    hint: skip the call when there is nothing to normalise
    says: [The last axis of input dy can not be 0, Input dy last shape can not be 0]
    fails: {dy: "f16[2,3,0]", x: "f16[2,3,0]", gamma: "f16[0]"}
  some-rows:
    socs: [ascend910b, ascend910_93, ascend310p]
    require: prod(rows) > 0
    message: "x has no rows ({x.shape})"
    hint: skip the call, and take dgamma as zeros
    says: [Parameter dy does not support empty tensor, Input dy shape can not be 0]
    fails: {dy: "f16[0,3,32]", x: "f16[0,3,32]", rstd: "f32[0,3,1]"}

apis:
  aclnnRmsNormGrad:
    signature: (Tensor dy, Tensor x, Tensor rstd, Tensor gamma, Tensor! dxOut, Tensor! dgammaOut)
  npu_rms_norm_backward:
    signature: (Tensor dy, Tensor self, Tensor gamma, Tensor rstd) -> (Tensor, Tensor)
    with: {x: self}

reference: opcheck.reference.norm.last_axes:rms_norm_grad

examples:
  basic:
    call: {dy: "f16[2,3,32]", x: "f16[2,3,32]", rstd: "f32[2,3,1]", gamma: "f16[32]"}
    gives: {dx: "f16[2,3,32]", dgamma: "f32[32]"}
  two-axes:
    call: {dy: "bf16[3,4,16]", x: "bf16[3,4,16]", rstd: "f32[3]", gamma: "f32[4,16]"}
    gives: {dx: "bf16[3,4,16]", dgamma: "f32[4,16]"}
